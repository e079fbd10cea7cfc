"""Each term under its names, before its definition is read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sqlagent.knowledge.records import FiscalYear, Knowledge, Note
from sqlagent.metrics.definitions import Term, terms_of

FISCAL_NAMES = ("fiscal year", "financial year", "fiscal", "FY", "财年", "财政年度")
_BRACKET = re.compile(r"\s*[(（]([^()（）]*)[)）]")
_ALSO = re.compile(r"^(?:a\.?k\.?a\.?|also(?: known as| called)?|or)\s+", re.I)
_VERB = re.compile(r"^[\s\"”*_:：=–—-]*(?:(?:means?|is|are|refers? to)\b(?: defined as)?)?[\s:]*", re.I)
_CALL = r"(?:SUM|AVG|MIN|MAX|COUNT)\((?:[^()`]|\([^()`]*\))*\)"
_BARE_FORMULA = re.compile(rf"(`[^`]*`)|(?<=^){_CALL}(?: ?[-+*/] ?(?:{_CALL}|\d+(?:\.\d+)?))*(?! ?[-+*/(])")
_RULE = re.compile(r"\b(?:exclud\w+|except|left out|only|must|counts?|counted|now)\b", re.I)
_THE_REST = re.compile(
    r"(?:(?:every(?:one|body|thing)|any(?:one|body|thing)) else|the (?:rest|remainder|others)|all others?(?: \w+)?"
    r"|otherwise,? (?:it|they)) (?:is|are|counts? as) (?:called |considered )?(?:an? )?[*_\"“]*([\w -]+?)[*_\"”]*\.?",
    re.I,
)


@dataclass(frozen=True, eq=False)
class Entry:
    names: tuple[str, ...]
    source: Term | FiscalYear | Note
    sentences: tuple[str, ...] = ()  # of a definition in prose
    rest_of: "Entry | None" = None  # it names the rows that this other term leaves over

    @property
    def name(self) -> str:
        return self.names[0]


def entries(knowledge: Knowledge, more: Sequence[Note] = ()) -> Iterator[Entry]:
    """What is given as SQL comes first, and so wins over prose of the same name."""
    yield from (Entry((term.name, *term.synonyms), term) for term in terms_of(knowledge))
    if knowledge.fiscal_year:
        yield Entry(FISCAL_NAMES, knowledge.fiscal_year)
    for note in (*more, *knowledge.notes):
        yield from _from_note(note)


def _from_note(note: Note) -> Iterator[Entry]:
    before, title, body = note.text.partition(note.title)
    if not title or len(before.split()) > 1:  # its title is a heading
        body = note.text
    others = _BRACKET.match(body)
    listed = [_BRACKET.sub("", note.title), *_BRACKET.findall(note.title), others[1] if others else ""]
    names = [_ALSO.sub("", name.strip(' *_`"“”')) for each in listed for name in re.split("[,，、;/]", each)]
    names += FISCAL_NAMES if any(name.lower() in FISCAL_NAMES for name in names) else ()
    sentences = _sentences(_VERB.sub("", body[others.end() if others else 0 :]))
    rests = {sentence: found[1] for sentence in sentences if (found := _THE_REST.fullmatch(sentence))}
    kept = tuple(sentence for sentence in sentences if sentence not in rests)
    entry = Entry(tuple(filter(None, names)) or (note.title,), note, kept)
    yield entry
    yield from (replace(entry, names=(name,), rest_of=entry) for name in rests.values())


def _sentences(text: str) -> list[str]:
    """Code is never split. A sentence in brackets is an aside, unless it sets a rule."""
    text = _BARE_FORMULA.sub(lambda found: found[1] or f"`{found[0]}`", text)
    masked = re.sub(r"`[^`]*`", lambda code: "x" * len(code[0]), text)
    cuts = [0, *(gap.end() for gap in re.finditer(r"(?<=[.;!?])(?<!e\.g\.)(?<!i\.e\.)\)?\s+|\n|。", masked)), len(text)]
    parts = (text[start:end].strip() for start, end in pairwise(cuts))
    return [part for part in parts if part and (not part.startswith("(") or _RULE.search(part))]
