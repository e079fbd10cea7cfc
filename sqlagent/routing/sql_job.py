"""What is to be done with SQL that someone has pasted."""

from collections.abc import Generator

from sqlagent.agents.choosing import choose
from sqlagent.core.records import Event, Usage
from sqlagent.language.job_words import OF_RUNNING, SQL_JOBS, says_any
from sqlagent.language.small_words import read_gap
from sqlagent.llm.chat import ChatModel
from sqlagent.routing.pasted_sql import Pasted, named_dialects

_RULES = (
    "A user pasted some code, shown here as SQL, with a message in any language. Say what they want, in one word. "
    "explain: they ask what it means or does. fix: it fails or is wrong. optimize: it is slow. "
    "translate: they want it for another database. run: they only want its result."
)
_CHOICES = ("explain", "fix", "optimize", "translate", "run")
_EXAMPLES = (
    ("A colleague left me SQL and I can't follow it", "explain"),
    ("SQL returns twice what it should", "fix"),
    ("Show me the rows from SQL", "run"),
    ("SQL 要等半天", "optimize"),
    ("We are moving warehouses, so I need SQL in their syntax", "translate"),
    ("SQL 提示找不到列", "fix"),
)


def job_for(pasted: Pasted, model: ChatModel) -> Generator[Event, None, tuple[str, Usage]]:
    """The model is asked unless the words name one job. `query` runs the SQL."""
    if pasted.writes or pasted.is_alone:
        return "write_request" if pasted.writes else "query", Usage()
    named = [job for job, names in SQL_JOBS.items() if says_any(pasted.words, names)]
    if not named and named_dialects(pasted.words)[1]:
        return "translate", Usage()
    # People also say how a query runs, when they want it explained, mended or made faster.
    may_mean_another = named == ["query"] and bool(read_gap(pasted.words, OF_RUNNING).unknown)
    if len(named) == 1 and not may_mean_another:
        return named[0], Usage()
    purpose = "Reading what to do with the query"
    job, usage = yield from choose(model, _RULES, pasted.words, _CHOICES, purpose, _EXAMPLES)
    return "query" if job in ("", "run") else job, usage
