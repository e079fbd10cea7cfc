"""Formulas that cannot be computed: those that name no metric, or that lead back to themselves."""

from collections.abc import Sequence
from difflib import get_close_matches

from sqlagent.knowledge.records import Figure, Formula, Knowledge, Metric


def broken_formulas(formulas: Sequence[Formula], metrics: Sequence[Metric], written: Knowledge) -> dict[Formula, str]:
    """Each with its fault. One that only rests on a skipped entry has none to tell, as that entry may be hidden."""
    usable = by_name([*metrics, *formulas])
    defined = by_name([*written.metrics, *written.formulas])
    faults: dict[Formula, str | None] = {}

    def fault_of(formula: Formula, trail: tuple[Formula, ...]) -> str | None:
        if formula in trail:
            circle = [*trail[trail.index(formula) :], formula]
            return f"its formula goes in a circle: {' → '.join(each.name for each in circle)}"
        if formula not in faults:
            found = (part_fault(name, (*trail, formula)) for name in formula.parts)
            faults[formula] = next((fault for fault in found if fault is not None), None)
        return faults[formula]

    def part_fault(name: str, trail: tuple[Formula, ...]) -> str | None:
        part = usable.get(name.casefold())
        if part:
            return fault_of(part, trail) if isinstance(part, Formula) else None
        if name.casefold() in defined:
            return ""
        close = get_close_matches(name.casefold(), usable, n=1)
        hint = f" (did you mean {{{usable[close[0]].name}}}?)" if close else ""
        return f"no metric is named '{name}'{hint}"

    return {formula: fault for formula in formulas if (fault := fault_of(formula, ())) is not None}


def by_name(figures: Sequence[Figure]) -> dict[str, Figure]:
    """Under each name and synonym, in lower case. A name wins over another figure's synonym."""
    synonyms = {word.casefold(): figure for figure in reversed(figures) for word in figure.synonyms}
    return synonyms | {figure.name.casefold(): figure for figure in reversed(figures)}
