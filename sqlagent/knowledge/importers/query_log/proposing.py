"""From a log's statements to drafts."""

from collections import Counter, defaultdict
from dataclasses import replace

from sqlagent.knowledge.importers.draft import Draft, LeftOut, Logged
from sqlagent.knowledge.importers.query_log.filters import propose_filters
from sqlagent.knowledge.importers.query_log.joins import propose_joins
from sqlagent.knowledge.importers.query_log.metrics import propose_metrics
from sqlagent.knowledge.importers.query_log.resolving import resolved
from sqlagent.knowledge.importers.query_log.tally import FEWEST_RUNS, tally
from sqlagent.knowledge.importers.query_log.usage import Usage, UsageReader
from sqlagent.knowledge.names import Names

_PLACES_SHOWN = 3


def propose(draft: Draft) -> None:
    assert draft.data
    names, reader = Names(draft.data.catalog, draft.hidden), UsageReader(draft, draft.data)
    uses: list[tuple[Logged, Usage]] = []
    unused = defaultdict(list)
    for logged in _different(draft.log):
        try:
            query = resolved(logged, draft, names)
        except LeftOut as kind:
            unused[str(kind)].append(logged.place)
        else:
            uses += [(logged, reader.read(query, select)) for select in query.selects()]
    draft.remarks.append(f"Looked at {tally(logged for logged, _ in uses)}.")
    for what, places in unused.items():
        draft.leave(what, f"{len(places):,}, such as {', '.join(places[:_PLACES_SHOWN])}")
    keys = propose_joins(uses, draft, draft.data)
    propose_metrics(uses, keys, draft, draft.data)
    propose_filters(uses, draft, draft.data.catalog.dialect)
    if not draft.proposals:
        draft.remarks.append(f"Found nothing to propose. It takes {FEWEST_RUNS} runs for something to recur.")


def _different(log: list[Logged]) -> list[Logged]:
    """Each text once, with all its runs."""
    firsts: dict[str, Logged] = {}
    runs: Counter[str] = Counter()
    for logged in log:
        text = " ".join(logged.sql.split())
        firsts.setdefault(text, logged)
        runs[text] += logged.runs
    return [replace(first, runs=runs[text]) for text, first in firsts.items()]
