"""The shape of an English question: what it asks SQL to do, whatever it is about."""

import re

from sqlagent.core.words import content_stems, stems, words

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
SPELT = {word: number for number, word in enumerate(_NUMBER_WORDS)} | {
    "once": 1, "single": 1, "twice": 2, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50,
    "hundred": 100, "thousand": 1_000, "million": 1_000_000,
}  # fmt: skip
_NOT_SUPERLATIVE = "(?!(?:inter|gu|requ|t|cont|w|r|for|harv|inv|sugg|prot|arr|midw|northw|southw|ch|manif)est\\b)"
_PATTERNS = {
    "count": r"how many|numbers? of|count\w*(?<!country)(?<!countries)(?<!county)(?<!counties)|total number|frequency"
    r"|how often|amount of|the number",
    "sum": r"totals?|sum\w*|how much|combined|altogether|overall|cumulative|in all",
    "average": r"averag\w+|mean|avg|typical\w*",
    "extreme": rf"(?<!at )(?:most|least)|{_NOT_SUPERLATIVE}\w+est|max\w*|min|minim\w+|top|bottom|worst|peak|leading"
    r"|(?<!that )(?<!first and )(?:first|last)(?! and last)(?! (?:\w+ )?(?:day|week|month|quarter|year)s?\b)(?! ?(?:and (?:the )?last.|, middle,? (?:and )?last.)?names?)|majority",
    "sorted": r"sort\w*|ordered (?:\w+ ){0,2}by|order (?:them |these |it |(?:the )?(?:results?|list) )?by|in (?:(?!each|an? )\w+ ){0,3}order|by order|ordered (?:from|in|according)|\w+scending|alphabetic\w*"
    r"|lexicograph\w+|(?:in|de)creasing|rank(?:ed)? by|from (?:the )?(?:\w+ ){1,2}to (?:the )?(?:\w+est|least|most|low|high|old|young)",
    "negation": r"not(?! (?:more|less|fewer|later|earlier) than)|no(?! (?:more|less|fewer|later|earlier) than)|never|without|\w+n't|except|exclud\w+|other than|besides|neither|nor|none|non|outside"
    r"|cannot|apart from|lack\w*|missing|unsold|unused",
    "comparison": r"than|over|under|above|below|at (?:least|most)|between|exceed\w*|before|after|since|until"
    r"|or (?:more|less|fewer|later|earlier|higher|lower)|within|prior|multiple|several|up to",
    "both": r"both|as well as|also|shared by|in common",
    "either": r"or|either",
    "distinct": r"distinct\w*|different|unique",
    "percentage": r"percent(?:age)?s?|ratio|share of|proportion|fraction",
    "arithmetic": r"differences? (?:between|in)|divided|multiplied|minus|plus|growth|median|running total|cumulative|how long|(?:by|per|each) quarter|quarterly|compared?|versus|vs"
    r"|rates?|average (?:number|count) of|half|weekends?|(?:second|third|fourth|fifth)(?! quarter)",
    "pattern": r"contain\w*|includ\w+|(?:start|begin|end)\w* (?:with|in)|letters?|substring|words?|like|prefix|suffix|in (?:its|their)",
    "everything": r"information|info|everything|all (?:the )?(?:details?|data|records|rows|columns)",
    "every_group": r"each|per|(?:for|in) (?:all )?different|by|breakdown|monthly|yearly|daily|weekly|trend|over time",
    "most_often": r"(?:most|least) (?:\w+ )?(?:common|frequent|popular|often)\w*|majority",
    "asks_count": r"^(?:how many|count|(?:what is|find|give|give me|show|return|tell me|list) the (?:total )?(?:number|count) of)",
    "benchmark": r"(?:than|above|below|over|under|exceed\w*) (?:the |that of |those of )*(?:\w+ )?(?:average|mean|m..imum|\w+est|any|all|every|some|at least one)"
    r"|\w+er than (?!(?:\w+ ){0,3}(?:\W?\d|(?:one|two|three|four|five|once|twice|or)\b))\w+",
    "relative_time": r"today|yesterday|ago|ytd|to date|so far"
    r"|(?:last|this|past|next|previous|current) (?:\w+ ){0,2}(?:day|week|month|quarter|year)s?",
}
_CUES = {cue: re.compile(rf"\b(?:{pattern})\b", re.I) for cue, pattern in _PATTERNS.items()}
_CHINESE_RELATIVE_TIME = re.compile("今|昨|本[周月季年]|上个?[周月季]|去年|最近")
_IMPLIED = {
    r"\b(old|young)(er|est)?\b": "age birth dob date year",
    r"\b(heav(y|ier|iest)|light(er|est)|weighs?)\b": "weight",
    r"\b(tall(er|est)?|short(er|est))\b": "height",
    r"\b(long|short)(er|est)\b|how long": "length duration distance",
    r"\b(cheap\w*|expensive|costs?|pric(y|ey|iest))\b": "price cost",
    r"\b(earli(er|est)|lat(er|est)|recent\w*|newest|when)\b": "date year time",
    r"\b(earn\w*|paid)\b": "salary wage",
    r"full name": "first last",
    r"surname|family name": "last surname",
    r"given name": "first",
    r"^where\b": "address location city",
    r"\b(fast|slow)(er|est)\b": "speed",
    r"\b(people|populous|residents|inhabitants)\b": "population",
    r"\b(male|female|men|women|boys?|girls?|gender|sex)s?\b": "sex gender",
}
_ORDERING = re.compile(
    r"\border(?:ed)? (?:them |the results? )?(?:by|in)\b|(?<=ing) order\b|(?<=al) order\b|(?<=ic) order\b|in (?:the )?order\b"
    r"|(?<=the )(?:total |most |least |\w+est )?numbers? of\b|^count\b|\bat (?:least|most)\b",
    re.I,
)
_QUOTED = re.compile(r"""(?<!\w)['‘](.+?)['’](?!\w)|["“「](.+?)["”」]""")
_ENGLISH = frozenset(
    ("the", "of", "is", "are", "what", "which", "how", "who", "by", "for", "and", "with", "list", "show", "all", "find")
)


def cues(question: str) -> frozenset[str]:
    text = _QUOTED.sub("x", question).replace("’", "'")
    found = {cue for cue, pattern in _CUES.items() if pattern.search(text)}
    if _CHINESE_RELATIVE_TIME.search(text):
        found.add("relative_time")
    return frozenset(found | ({"number"} if numbers(question) else set()))


def after(cue: str, question: str) -> str:
    """The text from a cue's first place on, or "" if it has none."""
    masked = _QUOTED.sub(lambda found: "x" * len(found[0]), question).replace("’", "'")
    found = _CUES[cue].search(masked)
    return question[found.start() :] if found else ""


def is_descending(question: str, by_age: bool) -> bool | None:
    """Which end comes first, or None if the question does not plainly say. The oldest date is the lowest."""
    if said := re.search(r"\b(?:(desc\b|descending|decreasing|revers)|asc\b|ascending|increasing)", question, re.I):
        return bool(said[1])
    high = "most|highest|largest|greatest|biggest|longest|latest|newest|max|maximum|heaviest|tallest|high"
    low = "least|fewest|lowest|smallest|shortest|earliest|min|minimum|cheapest|lightest|low"
    old, young = "oldest|eldest|old", "youngest|young"
    first = re.search(
        rf"(?<!at )\b(?:({high}|{old if by_age else young})|{low}|{young if by_age else old})\b", question, re.I
    )
    return bool(first[1]) if first else None if "extreme" in cues(question) else False


def is_english(question: str) -> bool:
    """Only then does a missing cue mean anything."""
    return not _ENGLISH.isdisjoint(words(question))


def quoted(question: str) -> list[str]:
    return [single or double for single, double in _QUOTED.findall(question)]


def numbers(question: str) -> list[float]:
    written = re.findall(r"(?<![A-Za-z\d.])\d+(?:,\d{3})*(?:\.\d+)?", question)
    spelt = [SPELT[word] for word in words(question) if word in SPELT]
    return [float(text.replace(",", "")) for text in written] + [float(number) for number in spelt]


def subject_words(question: str) -> list[str]:
    """The terms that could name a table or a column."""
    return list(dict.fromkeys(content_stems(_ORDERING.sub(" ", question))))


def implied_words(question: str) -> list[str]:
    """What "oldest" or "cheaper" is a measure of, and "first name" as it is often clipped."""
    nouns = " ".join(nouns for pattern, nouns in _IMPLIED.items() if re.search(pattern, question, re.I))
    said = words(f"{question} {nouns}")
    clipped = [f"{word[0]}name" for word in ("first", "last") if word in said and "name" in stems(question)]
    return [*content_stems(nouns), *clipped]


def without_cues(question: str) -> str:
    for pattern in _CUES.values():
        question = pattern.sub(" ", question)
    return " ".join(word for word in question.split() if word.lower() not in SPELT)
