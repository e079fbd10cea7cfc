"""Terms by name, and the formulas that cannot be computed: those that name no metric, or lead back to themselves."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import TypeVar

from sqlagent.knowledge.records import Filter, Formula, Knowledge, Metric

_Term = TypeVar("_Term", bound=Metric | Formula | Filter)
_SILENT = ""  # the fault of a formula that rests on a skipped entry, which may be hidden


def broken_formulas(formulas: Sequence[Formula], metrics: Sequence[Metric], written: Knowledge) -> dict[Formula, str]:
    """Each with its fault, which is empty if there is none to tell."""
    usable: dict[str, Metric | Formula] = by_name([*metrics, *formulas])
    defined: dict[str, Metric | Formula] = by_name([*written.metrics, *written.formulas])
    sound, faults = set[Formula](), dict[Formula, str]()

    def visit(formula: Formula, trail: tuple[Formula, ...]) -> None:
        for name in formula.parts:
            part = usable.get(term_key(name))
            if part is None:
                faults[formula] = _SILENT if term_key(name) in defined else _unknown(name, usable)
            elif part in trail:
                circle = [*trail[trail.index(part) :], part]
                faults[formula] = f"its formula goes in a circle: {' → '.join(each.name for each in circle)}"
            elif isinstance(part, Formula) and part not in sound:
                if part not in faults:
                    visit(part, (*trail, part))
                if part in faults:
                    faults[formula] = faults[part]
            if formula in faults:
                return
        sound.add(formula)

    for formula in formulas:
        if formula not in faults:
            visit(formula, (formula,))
    return faults


def by_name(terms: Sequence[_Term]) -> dict[str, _Term]:
    """Under the key of each name and synonym. A name wins over another term's synonym."""
    synonyms = {term_key(word): term for term in reversed(terms) for word in term.synonyms}
    return synonyms | {term_key(term.name): term for term in reversed(terms)}


def term_key(name: str) -> str:
    """`net_revenue` and "Net revenue" are one name."""
    return " ".join(name.casefold().replace("_", " ").split())


def _unknown(name: str, known: dict[str, Metric | Formula]) -> str:
    close = get_close_matches(term_key(name), known, n=1)
    hint = f" (did you mean {{{known[close[0]].name}}}?)" if close else ""
    return f"no metric is named '{name}'{hint}"
