"""An outcome in a sentence that answers its question. Every figure is exact, and comes from the rows.

A conversation saves each sentence and no table, so a sentence names only a few rows.
"""

from sqlagent.core.records import Outcome
from sqlagent.language.messages import say
from sqlagent.results.wording import listing, series, standings
from sqlagent.results.wording.outline import Outline, outline_of
from sqlagent.results.wording.phrases import Phrases, cell_text

__all__ = ["cell_text", "in_words"]


def in_words(outcome: Outcome) -> str:
    if outcome.status != "answered":
        why = " ".join(finding.message for finding in outcome.findings if finding.severity == "error")
        return say(outcome.question, "answer_refused" if outcome.status == "refused" else "answer_failed", why=why)
    if not outcome.result.rows:
        return say(outcome.question, "answer_no_rows" if outcome.ran else "answer_not_run")
    outline = outline_of(outcome)
    phrases = Phrases(outcome, outline.labels)
    return phrases.text(_sentences(phrases, outline))


def _sentences(phrases: Phrases, outline: Outline) -> list[str]:
    """Whatever cannot be shown to be a ranking, a series or a whole breakdown is only listed, which claims nothing."""
    result, arrangement = phrases.outcome.result, outline.arrangement
    cut = [phrases.say("answer_cut", count=len(result.rows))] if result.truncated else []
    if outline.is_ranking and arrangement.per:
        return [*standings.best_of_each(phrases, outline), *cut]
    if outline.is_ranking:
        return [standings.ranking(phrases, outline), *cut]
    if result.truncated:
        return [*cut, listing.beginning(phrases, outline)]
    if len(result.rows) == 1:
        return [listing.one_row(phrases, outline)]
    if outline.is_series:
        return series.course(phrases, outline)
    if outline.is_breakdown:
        return [standings.breakdown(phrases, outline), *series.latest_leader(phrases, outline)]
    return [listing.rows(phrases, outline)]
