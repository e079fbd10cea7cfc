"""The public API, and the only place that wires objects together."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, get_args

from sqlagent.access.doors import UserDoors
from sqlagent.access.file import read_access
from sqlagent.access.people import Access, User, state_id
from sqlagent.access.tokens import Tokens
from sqlagent.conversation import correcting
from sqlagent.core.errors import SetupError
from sqlagent.core.given_text import LONGEST_QUESTION, required
from sqlagent.core.records import Effort, Event, Finding, Outcome, Share, drain
from sqlagent.core.settings import allowed_share, model_settings
from sqlagent.dashboards.board import Board
from sqlagent.dashboards.build import dashboard
from sqlagent.dashboards.edits import assembled
from sqlagent.dashboards.running import run_board
from sqlagent.dashboards.spec_file import read_spec
from sqlagent.db.database import Database
from sqlagent.db.sample import sample_database, sample_knowledge
from sqlagent.db.source import DataSource
from sqlagent.expert import sql_jobs
from sqlagent.expert.execution import check_sql
from sqlagent.expert.expert import Policy, SQLExpert
from sqlagent.expert.team import Team
from sqlagent.knowledge.annotate import annotate
from sqlagent.knowledge.dialects import for_duckdb, prose_for_duckdb
from sqlagent.knowledge.load import load_knowledge
from sqlagent.knowledge.lost_joins import lost_joins
from sqlagent.knowledge.records import Knowledge
from sqlagent.linking.linker import Links
from sqlagent.llm.chat import ChatModel
from sqlagent.llm.embeddings import Embedder, select_embedder
from sqlagent.llm.select import select_models
from sqlagent.memory import teaching
from sqlagent.memory.conversations import Conversations
from sqlagent.memory.memory import Memory, Remembered
from sqlagent.memory.places import note_place
from sqlagent.memory.turns import Saved, Turn
from sqlagent.reports.build import report
from sqlagent.results.answer import Answer, last_answer, outcome_of
from sqlagent.results.answering import answering, direct_answer, prepared, typed_answer
from sqlagent.results.chat import Chat
from sqlagent.results.dashboard import Dashboard
from sqlagent.results.report import Report
from sqlagent.review.following import follow_knowledge
from sqlagent.review.recording import Request
from sqlagent.review.shared import Shared, open_shared
from sqlagent.review.team import ReviewedTeam, logged_board, logged_steps
from sqlagent.routing.dispatch import handle, register

if TYPE_CHECKING:
    from sqlagent.workflow import Flow, Run


def connect(
    source: DataSource | None = None,
    knowledge: str | os.PathLike[str] | None = None,
    model: str | None = None,
    base_url: str | None = None,
    api_key: str | None = None,
    share: Share = "values",
    max_rows: int = 10_000,
    timeout: float = 30,
    effort: Effort = "balanced",
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    date_order: Literal["dmy", "mdy"] | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    access: str | os.PathLike[str] | None = None,
) -> "Assistant":
    """Open a database read-only, or several sources by their names. With no `source`, open the sample shop.

    No model is loaded until a question needs one. `access` is a file of users and roles, for `as_user`.
    """
    settings = model_settings(model, base_url, api_key)
    (chat_model, roles), embedder = select_models(settings), select_embedder(settings)
    for name, value, allowed in (("date_order", date_order, ("dmy", "mdy")), ("decimal", decimal, (".", ","))):
        if value not in (None, *allowed):
            raise SetupError(f"{name} must be {allowed[0]!r} or {allowed[1]!r}, not {value!r}.")
    hidden = {"include": _patterns("include", include), "exclude": _patterns("exclude", exclude)}
    reading = {"date_order": date_order, "decimal": decimal, "encoding": encoding}
    options: dict[str, Any] = {**hidden, **reading, "access": access}
    return assemble(source, knowledge, chat_model, share, effort, max_rows, timeout, embedder, roles, **options)


def assemble(
    source: DataSource | None,
    knowledge: str | os.PathLike[str] | None,
    model: ChatModel,
    share: Share = "values",
    effort: Effort = "balanced",
    max_rows: int = 10_000,
    timeout: float = 30,
    embedder: Embedder | None = None,
    roles: dict[str, ChatModel] | None = None,
    access: str | os.PathLike[str] | None = None,
    **options: Any,
) -> "Assistant":
    """`connect` with a model that is already chosen. Internal."""
    for name, value, allowed in (("share", share, get_args(Share)), ("effort", effort, get_args(Effort))):
        if value not in allowed:
            raise SetupError(f"{name} must be one of {', '.join(allowed)}, not {value!r}.")
    if not isinstance(max_rows, int) or max_rows < 1:
        raise SetupError(f"max_rows must be a whole number above 0, not {max_rows!r}.")
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise SetupError(f"timeout must be a number of seconds above 0, not {timeout!r}.")
    folder = Path(knowledge).expanduser().absolute() if knowledge else None  # never the sample's, which is installed
    if source is None:
        source, knowledge = sample_database(), knowledge or sample_knowledge()
    known = load_knowledge(os.fspath(knowledge)) if knowledge else Knowledge()
    embedder = embedder or select_embedder(model_settings(None, None, None))
    people = None if access is None else read_access(access)
    database = Database(source, max_rows, timeout, partial(annotate, known), **options)
    with ExitStack() as opened:
        opened.callback(database.close)
        policy = Policy(allowed_share(share), effort)
        shared = open_shared(database, known, folder) if people else None
        if shared:
            opened.callback(shared.log.close)
        models = {"": model, **(roles or {})}
        assistant = Assistant(database, known, models, policy, embedder, folder, people, shared=shared)
        if access is not None and people:
            assistant._doors = UserDoors(database, people, partial(lost_joins, known))
            # A link is not followed: what it leads to may change with each release.
            assistant._tokens = Tokens(database.identity, Path(access).expanduser().absolute())
        opened.pop_all()
    return assistant


class Assistant:
    """Made by `connect`, or by `as_user`."""

    def __init__(
        self,
        database: Database,
        knowledge: Knowledge,
        models: dict[str, ChatModel],
        policy: Policy,
        embedder: Embedder,
        folder: Path | None = None,
        access: Access | None = None,
        user: User | None = None,
        shared: Shared | None = None,
    ) -> None:
        self._database, self._knowledge, self._shared = database, knowledge, shared
        kept_as = state_id(database.identity, user)
        self._memory = Memory(database, knowledge.examples, kept_as, shared.stores if shared else None)
        expert = SQLExpert(policy, models.get("reviewer")).bind(models.get("expert", models[""]))
        self._expert = expert.bind(database).bind(knowledge).bind(self._memory).build()
        conversations = Conversations(database, lambda outcome: Answer(outcome, []).text, kept_as)
        make_team = partial(ReviewedTeam, shared=shared) if shared else Team
        self._team: Team = make_team(
            database, self._memory, policy, embedder, self._expert, models, conversations, folder, access, user
        )
        if shared and shared.latest_knowledge:
            follow_knowledge(database, shared.latest_knowledge, self._use_knowledge)
        if not user:
            self._team.notices.extend(note_place(database))

        # Only the assistant that `connect` gives for an access file has users. `assemble` sets the first two.
        self._doors: UserDoors | None = None
        self._tokens: Tokens | None = None
        self._users: dict[str, Assistant] = {}
        self._registered: list[Callable[[Assistant], None]] = []
        self._adding_user = threading.Lock()

    def _use_knowledge(self, knowledge: Knowledge) -> None:
        self._expert.bind(knowledge)
        self._memory.use_examples(knowledge.examples)

    def as_user(self, name: str) -> "Assistant":
        """The assistant of a user of the access file, with that user's rows, conversations and memory."""
        team = self._team
        if team.user:
            raise SetupError(f"This is the assistant of {team.user.name}. Call as_user on the one that connect gave.")
        if not team.access or not self._doors:
            raise SetupError("There are no users. Name an access file, with --access or connect(access=...).")
        user = team.access.user(name)
        with self._adding_user:
            if user.name not in self._users:
                theirs = Assistant(
                    self._doors.open(user),
                    self._knowledge,
                    dict(team.models),
                    team.policy,
                    team.embedder,
                    team.knowledge_folder,
                    team.access,
                    user,
                    self._shared,
                )
                for add_agent in self._registered:
                    add_agent(theirs)
                self._users[user.name] = theirs
            return self._users[user.name]

    def ask(self, text: str, execute: bool = True) -> Answer:
        """Answer a question. It stands alone, whatever was asked before. Without `execute`, its SQL is only checked."""
        return last_answer(self.stream(text, execute))

    def stream(self, text: str, execute: bool = True) -> Iterator[Event | Answer]:
        """The steps of `ask` as they happen, and then its answer."""
        question = required(text, "question", "How many orders were placed in 2025?")
        steps = self._team.surviving(lambda: handle(self._team, question, execute))
        return answering(self._team, steps, Request("ask", question))

    def chat(self, id: str | None = None) -> Chat:
        """Start a conversation, or go on with a saved one."""
        return Chat(self._team, id)

    def chats(self) -> list[Saved]:
        """The saved conversations about this database, the latest first."""
        self._database.refresh()
        return self._team.conversations.listed()

    def run(self, sql: str) -> Answer:
        """Check and run SQL exactly as it is written, with no model."""
        required(sql, "SQL", "SELECT COUNT(*) FROM orders")
        return direct_answer(self._team, Request("run", given=sql), lambda: self._expert.run(sql))

    def query(
        self,
        metrics: Sequence[str] = (),
        by: Sequence[str] = (),
        where: Sequence[str] = (),
        period: str | int | date | Sequence[str | int | date | None] | None = None,
        order: Sequence[str] = (),
        limit: int | None = None,
        per: Sequence[str] = (),
    ) -> Answer:
        """Compute metrics by dimensions. Code writes the SQL, with no model."""
        lists = {"metrics": metrics, "by": by, "where": where, "order": order, "per": per}
        return typed_answer(self._team, {**lists, "period": period, "limit": limit})

    def check(self, sql: str) -> list[Finding]:
        """What is wrong or misleading in a query. The query itself is not run."""
        required(sql, "SQL", "SELECT COUNT(*) FROM orders")
        self._database.refresh()
        return check_sql(sql, self._database)

    def fix(self, sql: str, question: str | None = None, use_model: bool = True) -> Answer:
        """Mend a query in code, then with the model if it still fails, and run it."""
        required(sql, "SQL", "SELECT COUNT(*) FROM orders")
        asked = required(question, "question", longest=LONGEST_QUESTION) if question and question.strip() else ""
        steps = self._expert.fix(sql, asked, use_model)
        return last_answer(answering(self._team, steps, Request("fix", asked, sql), "fix"))

    def translate(self, sql: str, read: str = "postgres", write: str | None = None, use_model: bool = True) -> Answer:
        """Rewrite SQL in another dialect. In this database's, which is the default, a query is also run."""
        sql = required(sql, "SQL", "SELECT COUNT(*) FROM orders")
        steps = self._team.surviving(lambda: sql_jobs.translate(self._team, sql, read, write, use_model))
        return last_answer(answering(self._team, steps, Request("translate", given=sql)))

    def optimize(self, sql: str) -> Answer:
        """Find a form of a query that proves equal and faster, and advise on indexes."""
        sql = required(sql, "SQL", "SELECT COUNT(*) FROM orders")
        steps = self._team.surviving(lambda: sql_jobs.optimize(self._team, sql))
        return last_answer(answering(self._team, steps, Request("optimize", given=sql)))

    def explain(self, sql: str) -> Answer:
        """Say what a query does and what is suspect in it, with no model. The query itself is not run."""
        sql = required(sql, "SQL", "SELECT COUNT(*) FROM orders")
        return last_answer(answering(self._team, sql_jobs.explain(self._team, sql), Request("explain", given=sql)))

    def link(self, question: str, limit: int = 15) -> Links:
        """The tables, columns, values, terms and joins that a question is about, with no chat model."""
        question = required(question, "question", "Which products sell best?", LONGEST_QUESTION)
        if not isinstance(limit, int) or limit < 1:
            raise SetupError(f"limit must be a whole number above 0, not {limit!r}.")
        self._team.prepare()
        return self._expert.linker.link(question, limit, self._expert.glossary)

    def dashboard(
        self,
        goal: str,
        progress: Callable[[Event], object] = lambda event: None,
        *,
        answers: Iterable[Answer | Turn] | Chat | None = None,
    ) -> Dashboard:
        """Plan, answer and lay out a dashboard; or make one of `answers`, with `goal` as its title and no model."""
        goal = required(goal, "goal", "Sales overview", LONGEST_QUESTION)
        if answers is not None:
            listed = answers.turns if isinstance(answers, Chat) else answers
            given = listed if isinstance(listed, Iterable) else [listed]
            held = [outcome_of(each) if isinstance(each, Answer) else each for each in given]
            return self._logged_board(goal, lambda: assembled(self._team, goal, held))
        steps = prepared(self._team, dashboard(self._team, goal))
        outcome = drain(logged_steps(self._team, Request("dashboard", goal), steps), progress)
        if not outcome.artifact:
            raise SetupError(outcome.findings[0].message)
        return Dashboard(self._team, outcome.artifact)

    def open_dashboard(self, path: str | os.PathLike[str]) -> Dashboard:
        """Run a saved dashboard on today's data, with no model."""
        return self._logged_board(Path(path).name, lambda: run_board(self._team, read_spec(path)))

    def _logged_board(self, name: str, run: Callable[[], Board]) -> Dashboard:
        return Dashboard(self._team, logged_board(self._team, name, run))

    def report(self, goal: str, progress: Callable[[Event], object] = lambda event: None) -> Report:
        """Plan, query, drill down and write. `progress` is told of each step."""
        goal = required(goal, "goal", "Why did revenue fall in March?")
        steps = prepared(self._team, self._team.surviving(lambda: report(self._team, goal)))
        return Report(drain(logged_steps(self._team, Request("report", goal), steps), progress).artifact)

    def register(
        self, name: str, description: str, run: Callable[[str, Self], Answer | str], examples: Sequence[str] = ()
    ) -> None:
        """Add an agent of your own. `run(text, assistant)` gets the requests that are like its examples."""
        if not callable(run):
            raise SetupError("run must be a function that takes the request and the assistant.")

        def work(text: str) -> Outcome | str:
            given = run(text, self)
            return outcome_of(given) if isinstance(given, Answer) else given

        register(self._team, name, description, examples, work)

        def add_agent(theirs: Any) -> None:  # so that `run` gets the user's assistant, and never this one
            theirs.register(name, description, run, examples)

        with self._adding_user:
            self._registered.append(add_agent)
            for theirs in self._users.values():
                add_agent(theirs)

    def run_workflow(
        self,
        flow: "Flow | str | os.PathLike[str]",
        progress: Callable[[Event], object] = lambda event: None,
        /,
        **parameters: Any,
    ) -> "Run":
        """Check and run a flow, or a workflow's YAML file. `progress` is told of each step."""
        from sqlagent.workflow.logged import run_logged

        return run_logged(self._team, flow, parameters, progress)

    def remember(self, question: str, sql: str | None = None) -> Remembered:
        """Keep a question with its confirmed SQL. Text alone is a definition or a standing instruction."""
        text = required(question, "text", "Always leave out test accounts")
        self._database.refresh()
        if sql is None:
            entry = teaching.definition(text, self._database) or teaching.instruction(text, self._database)
            return self._memory.keep([entry])[0][0]
        outcome = self._expert.run(required(sql, "SQL", "SELECT COUNT(*) FROM orders"), text)
        return self._memory.confirm(teaching.pair(outcome, self._database))

    def correct(self, answer: Answer, correction: str) -> Answer:
        """Put an answer right, with SQL or in words, and learn from it."""
        if not isinstance(answer, Answer) or not answer.question:
            raise SetupError("Only the answer to a question can be corrected. Pass what `ask` gave.")
        correction = required(correction, "correction", "cancelled means status 9")
        steps = correcting.correct(self._team, outcome_of(answer), correction)
        return last_answer(answering(self._team, steps, Request("correction", answer.question, correction)))

    def memories(self) -> list[Remembered]:
        """What is remembered about this database, newest first, and then what an admin approved for everyone."""
        self._database.refresh()
        return self._memory.listed()

    def forget(self, id: int) -> None:
        self._memory.forget(id)

    def promote(self, id: int, folder: str | os.PathLike[str] | None = None) -> Path:
        """Move a lesson or a pair into the knowledge folder. Gives the file that now holds it."""
        from sqlagent.memory.promotion import promote
        from sqlagent.review.desk import Desk

        if not self._team.is_admin:
            raise SetupError("Only an admin can move a memory into the knowledge folder. Ask one to.")
        entry, named = self._memory.entry(id), Path(folder).expanduser() if folder else None
        path = promote(entry, named or self._team.knowledge_folder)
        has_users = self._shared is not None and not self._shared.is_on_upload
        is_read_again = has_users and Desk(self._team).yield_to_folder(entry, named)
        self._memory.forget(id, promoted=not is_read_again)
        return path

    def close(self) -> None:
        if self._shared and self._doors:
            self._shared.log.close()
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def team_of(assistant: Assistant) -> Team:
    """What an assistant works with. For the interfaces; not public."""
    return assistant._team


def tokens_of(assistant: Assistant) -> Tokens | None:
    """The users' tokens, if this is the assistant that `connect` gave for an access file. Not public."""
    return assistant._tokens


def connect_like(team: Team, source: DataSource, **reading: Any) -> Assistant:
    """Open other data with a team's models and limits, but not its knowledge, which describes its own data."""
    return _assistant_like(
        team, Database(source, team.database.max_rows, team.database.timeout, **reading), Knowledge()
    )


def connect_beside(team: Team, named: Mapping[str, Any], **reading: Any) -> Assistant:
    """A team's data with more sources beside it. Its tables keep their names, and what is known of them holds."""
    own = team.database
    known = for_duckdb(team.expert.known, own)
    database = Database(named, own.max_rows, own.timeout, partial(annotate, known), beside=own, **reading)
    joined = _assistant_like(team, database, known, is_beside=True)
    share_lessons(team, team_of(joined))
    return joined


def _assistant_like(team: Team, database: Database, known: Knowledge, is_beside: bool = False) -> Assistant:
    """For the same user. The access file's rules are about the team's own data."""
    access = team.access if team.user else None
    shared = team.shared.on_upload(team if is_beside else None) if isinstance(team, ReviewedTeam) else None
    return Assistant(database, known, dict(team.models), team.policy, team.embedder, None, access, team.user, shared)


def share_lessons(team: Team, joined: Team) -> None:
    joined.memory.learn_from(team.memory, partial(prose_for_duckdb, data=team.database))


def _patterns(name: str, given: str | Sequence[str] | None) -> tuple[str, ...]:
    patterns = (given,) if isinstance(given, str) else given or ()
    if not isinstance(patterns, list | tuple | set | frozenset) or not all(isinstance(each, str) for each in patterns):
        raise SetupError(f'{name} must be a list of names, such as ["orders", "staff.pay"].')
    return tuple(patterns)
