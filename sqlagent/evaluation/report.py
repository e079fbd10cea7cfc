"""A run in words: a few lines for the terminal, and a Markdown report."""

import re
from collections.abc import Iterator, Sequence

from sqlagent.core.cells import printable
from sqlagent.evaluation.results import Result
from sqlagent.evaluation.summary import Score, Summary


def label(result: Result) -> str:
    detail = result.kind if result.gold else "model-judged"
    return f"{result.verdict} ({detail})" if detail else result.verdict


def figures(summary: Summary) -> Iterator[str]:
    if summary.execution.cases:
        yield f"Execution accuracy: {_share(summary.execution)}"
    if summary.model_judged.cases:
        yield f"Model-judged, counted apart: {_share(summary.model_judged)}"
    if summary.broken:
        yield f"Broken cases, not counted as right: {', '.join(summary.broken)}"
    if summary.ungraded:
        yield f"No verdict from the judge, not counted as right: {', '.join(summary.ungraded)}"
    if summary.failures:
        yield "Failures: " + ", ".join(f"{kind} {count}" for kind, count in summary.failures.items())
    for level, score in summary.by_confidence.items():
        yield f"With {level} confidence: {_share(score)}"
    usage, replayed = summary.usage, summary.replayed_calls
    yield f"Model calls: {usage.calls:,}" + f" ({replayed:,} replayed, at their recorded times)" * bool(replayed)
    yield f"Tokens: {usage.prompt_tokens:,} in, {usage.completion_tokens:,} out"
    each = "" if summary.seconds_per_right is None else f", {summary.seconds_per_right:.2f} per right answer"
    yield f"Seconds, without loading the model: {summary.median_seconds:.2f} median, {usage.seconds:.2f} total{each}"
    if change := summary.comparison:
        yield f"Cases shared with the other run: {change.shared} ({len(change.gained)} gained, {len(change.lost)} lost)"


def changes(summary: Summary, results: Sequence[Result]) -> Iterator[str]:
    if change := summary.comparison:
        for word, names in (("Gained", change.gained), ("Lost", change.lost)):
            yield from (f"{word} {each.id}: {' '.join(each.question.split())}" for each in results if each.id in names)


def markdown(summary: Summary, results: Sequence[Result], title: str) -> str:
    lines = (*figures(summary), *changes(summary, results))
    blocks = [f"# {_plain(title)}", "\n".join(f"- {_plain(line)}" for line in lines)]
    for result in results:
        if result.verdict != "right" or not result.gold:
            blocks += _case(result)
    return "\n\n".join(blocks) + "\n"


def _case(result: Result) -> Iterator[str]:
    yield f"## {_plain(result.id)}: {_plain(label(result))}"
    facts = {"Question": result.question, "Rubric": result.rubric, "Confidence": result.confidence, "Note": result.note}
    listed = [*facts.items(), *(("Finding", f"{each.code}: {each.message}") for each in result.findings)]
    yield "\n".join(f"- {name}: {_plain(text)}" for name, text in listed if text)
    for name, sql in (*(("Gold", sql) for sql in result.gold), ("Ours", result.sql)):
        if sql:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", sql))])
            yield f"{name}:\n\n{fence}sql\n{printable(sql)}\n{fence}"


def _share(score: Score) -> str:
    return f"{score.accuracy:.1%} ({score.right} of {score.cases})"


def _plain(text: str) -> str:
    """Text that Markdown shows as written, anywhere but at the start of a line."""
    return re.sub(r"[\\`*_\[\]<>&~$#|]", r"\\\g<0>", printable(" ".join(text.split())))
