"""The English that a question's shape is read from. Each pattern matches whole words, in any letter case."""

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
SPELT = {word: number for number, word in enumerate(_UNITS)} | {
    "once": 1, "single": 1, "twice": 2, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50,
    "hundred": 100, "thousand": 1_000, "million": 1_000_000,
}  # fmt: skip

_SUPERLATIVE = r"(?!(?:inter|gu|requ|t|cont|w|r|for|harv|inv|sugg|prot|arr|midw|northw|southw|ch|manif)est\b)\w+est"
_PERIOD = "(?:day|week|month|quarter|year)s?"
# Not as in "first name" or "last month".
_FIRST_OR_LAST = (
    rf"(?<!that )(?<!first and )(?:first|last)(?! and last)(?! (?:\w+ )?{_PERIOD}\b)"
    r"(?! ?(?:and (?:the )?last.|, middle,? (?:and )?last.)?names?)"
)

CUES = {
    "count": "how many|numbers? of|count(?:s|ed|ing)?|total number|frequency|how often|amount of|the number",
    "asks_count": "^(?:how many|count"
    "|(?:what is|find|give|give me|show|return|tell me|list) the (?:total )?(?:number|count) of)",
    "sum": "totals?|sum(?:s|med|ming)?|how much|combined|altogether|overall|cumulative|in all",
    "average": r"averag\w+|mean|avg|typical\w*",
    "extreme": rf"(?<!at )(?:most|least)|{_SUPERLATIVE}|{_FIRST_OR_LAST}|max|maxim\w+|min|minim\w+|top|bottom|worst"
    "|peak|leading|majority",
    "most_often": r"(?:most|least) (?:\w+ )?(?:common|frequent|popular|often)\w*|majority",
    "sorted": r"sort\w*|ordered (?:\w+ ){0,2}by|order (?:them |these |it |(?:the )?(?:results?|list) )?by|by order"
    r"|in (?:(?!each|an? )\w+ ){0,3}order|ordered (?:from|in|according)|\w+scending|alphabetic\w*|lexicograph\w+"
    r"|(?:in|de)creasing|rank(?:ed)? by"
    r"|from (?:the )?(?:\w+ ){1,2}to (?:the )?(?:\w+est|least|most|low|high|old|young)",
    "negation": r"not?(?! (?:more|less|fewer|later|earlier) than)|never|without|\w+n't|except|exclud\w+|other than"
    r"|besides|neither|nor|none|non|outside|cannot|apart from|lack\w*|missing|unsold|unused",
    "comparison": r"than|over|under|above|below|at (?:least|most)|between|exceed\w*|before|after|since|until"
    "|or (?:more|less|fewer|later|earlier|higher|lower)|within|prior|multiple|several|up to",
    # A comparison with something that must itself be looked up.
    "benchmark": r"(?:than|above|below|over|under|exceed\w*) (?:the |that of |those of )*(?:\w+ )?"
    r"(?:average|mean|m..imum|\w+est|any|all|every|some|at least one)"
    r"|\w+er than (?!(?:\w+ ){0,3}(?:\W?\d|(?:one|two|three|four|five|once|twice|or)\b))\w+",
    "both": "both|as well as|also|shared by|in common",
    "either": "or|either",
    "distinct": r"distinct\w*|different|unique",
    "percentage": "percent(?:age)?s?|ratio|share of|proportion|fraction",
    "arithmetic": "differences? (?:between|in)|divided|multiplied|minus|plus|growth|gr[eo]w|median"
    "|running total|cumulative"
    "|how long|(?:by|per|each) quarter|quarterly|compared?|versus|vs|rates?|average (?:number|count) of|half"
    "|weekends?|(?:second|third|fourth|fifth)(?! quarter)",
    "pattern": r"contain\w*|includ\w+|(?:start|begin|end)\w* (?:with|in)|letters?|substring|words?|like|prefix|suffix"
    "|in (?:its|their)",
    "everything": "information|info|everything|all (?:the )?(?:details?|data|records|rows|columns)",
    "every_group": "each|per|(?:for|in) (?:all )?different|by|breakdown|monthly|yearly|daily|weekly|trend|over time",
    "relative_time": "today|yesterday|ago|ytd|to date|so far"
    rf"|(?:last|this|past|next|previous|current) (?:\w+ ){{0,2}}{_PERIOD}",
}

# Words that speak of a column without naming it.
IMPLIED = {
    "(old|young)(er|est)?": "age birth dob date year",
    "heav(y|ier|iest)|light(er|est)|weighs?": "weight",
    "tall(er|est)?|short(er|est)": "height",
    "(long|short)(er|est)|how long": "length duration distance",
    "long(er|est)|short(er|est)|how long|lengths?|durations?|minutes|hours": "milliseconds seconds",
    r"cheap\w*|expensive|costs?|pric(y|ey|iest)": "price cost",
    r"earli(er|est)|lat(er|est)|recent\w*|newest|when": "date year time",
    r"earn\w*|paid": "salary wage",
    "full names?": "first last",
    "surnames?|family names?": "last surname",
    "given names?": "first",
    "^where": "address location city",
    "(fast|slow)(er|est)": "speed",
    "people|populous|residents|inhabitants": "population",
    "(male|female|men|women|boy|girl|gender|sex)s?": "sex gender",
}

# Uses of "order", "number" and "count" that name no table or column.
ASKING = (
    r"order(?:ed)? (?:them |the results? )?(?:by|in)|(?:(?<=ing )|(?<=al )|(?<=ic )|in (?:the )?)order"
    r"|(?<=the )(?:total |most |least |\w+est )?numbers? of|^count|at "
    r"(?:least|most)"
)
