"""All that an admin reads and does for everyone. The command line and the web app both come here."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlagent.access.people import state_id
from sqlagent.core.errors import SetupError
from sqlagent.core.given_text import LONGEST_QUESTION, required
from sqlagent.core.records import Outcome
from sqlagent.core.words import fold
from sqlagent.expert.team import Team
from sqlagent.linking.index_files import erase
from sqlagent.memory import promotion, teaching
from sqlagent.memory.memory import Remembered, replaces, says_the_same
from sqlagent.memory.question_match import question_key
from sqlagent.memory.store import Entry
from sqlagent.review import cases, synonyms
from sqlagent.review.log import Row
from sqlagent.review.team import ReviewedTeam
from sqlagent.review.unmatched import unmatched_words

_MOST_WORDS, _MOST_TARGETS, _LONGEST_SYNONYM = 200, 50, 100
_NO_FOLDER = (
    "There is no knowledge folder to write to. Make a folder that holds a .md or .yaml file, if only an empty one, "
    "and start again with --knowledge and that folder."
)


class NoSuchMemoryError(SetupError):
    pass


@dataclass(frozen=True)
class Waiting:
    user: str
    memory: Remembered
    replaces: list[Remembered]  # the approved ones whose place it would take


@dataclass(frozen=True)
class Word:
    word: str
    count: int
    users: int
    question: str  # the last that had it


class Desk:
    def __init__(self, team: Team) -> None:
        if not isinstance(team, ReviewedTeam) or not team.access or not team.shared.stores:
            raise SetupError("There are no users, and so nothing to review. Name an access file, with --access.")
        if not team.is_admin:
            raise SetupError("Only an admin can review and approve. Ask one to.")
        self._team, self._access, self._stores = team, team.access, team.shared.stores
        self._approved = self._stores.approved
        self.log = team.shared.log
        team.database.refresh()

    @property
    def users(self) -> list[str]:
        return list(self._access.users)

    @property
    def has_folder(self) -> bool:
        return self._team.shared.latest_knowledge is not None

    def waiting(self) -> list[Waiting]:
        """Users' memories that are not yet everyone's, newest first."""
        approved, passed_over = self._approved.entries(), self.log.passed_over()
        described, knowledge = self._team.memory.described, self._team.expert.knowledge
        found: list[Waiting] = []
        for user in self.users:
            for entry in self._entries_of(user):
                is_shared = any(says_the_same(entry, each) for each in approved) or promotion.is_known(entry, knowledge)
                if is_shared or (user, entry.id) in passed_over:
                    continue
                replaced = described(old for old in approved if replaces(entry, old))
                found += [Waiting(user, memory, replaced) for memory in described([entry]) if not memory.stale]
        return sorted(found, key=lambda each: each.memory.when, reverse=True)

    def approved(self) -> list[Remembered]:
        return self._team.memory.described(self._approved.entries())

    def approve(self, user: str, id: int) -> Remembered:
        """The user keeps their own, so a withdrawal takes nothing from them."""
        return self._keep(self._usable(user, id))

    def pass_over(self, user: str, id: int) -> None:
        """It stays the user's, and no longer waits."""
        self.log.pass_over(user, self._entry(user, id).id)

    def withdraw(self, id: int) -> None:
        withdrawn = self._entry(None, id)
        self._approved.change((), lambda old: old.id == id)
        erase(self._team.database, {withdrawn.subject})

    def promote(self, user: str | None, id: int, folder: Path | None = None) -> Path:
        """With no user, `id` is an approved memory's."""
        entry = self._usable(user, id)
        path = promotion.promote(entry, folder or self._folder())
        self.yield_to_folder(entry, folder)
        return path

    def yield_to_folder(self, promoted: Entry, folder: Path | None) -> bool:
        """Withdraw what would overrule a promoted entry. False if its folder is not the one that everyone reads."""
        is_read = self.has_folder and (folder is None or folder.resolve() == self._folder().resolve())
        if is_read and any(replaces(promoted, old) for old in self._approved.entries()):
            self._approved.change((), lambda old: replaces(promoted, old))
        return is_read

    def requests(
        self, limit: int, before: int | None = None, user: str | None = None, to_check: bool = False
    ) -> list[dict[str, Any]]:
        """The log as plain values, newest first. A request is `confirmed` while its asker's memory holds its SQL."""
        rows = self.log.rows(limit, before, user, to_check)
        entries = {name: self._entries_of(name) for name in {row.user for row in rows} & set(self.users)}
        return [_plain(row, entries.get(row.user, ())) for row in rows]

    def words(self) -> list[Word]:
        """Those that matched nothing, and still do not."""
        counted = [Word(*found) for found in self.log.unmatched(_MOST_WORDS)]
        self._team.prepare()
        still = {each.question: unmatched_words(each.question, self._team.expert) for each in counted}
        return [each for each in counted if each.word in still[each.question]]

    def targets(self, search: str) -> list[synonyms.Target]:
        sought = fold(search).split()
        found = [each for each in self._targets() if all(word in _searched(each) for word in sought)]
        found.sort(key=lambda each: fold(each.name) != fold(search))
        return found[:_MOST_TARGETS]

    def add_synonym(self, word: str, kind: synonyms.Kind, name: str) -> Path:
        folder = self._folder()
        word = " ".join(required(word, "synonym", "takings", _LONGEST_SYNONYM).split())
        target = next((each for each in self._targets() if (each.kind, each.name) == (kind, name)), None)
        if not target:
            raise SetupError(f"There is no {kind} {name[:80]!r}. Pick one from the list.")
        self._check_is_free(word, target)
        return synonyms.add_synonym(folder, word, target)

    def confirm(self, question: str, sql: str) -> Remembered:
        return self._keep(self._pair(question, sql))

    def add_case(self, question: str, sql: str) -> Path:
        folder, pair = self._folder(), self._pair(question, sql)
        return cases.add_case(folder, pair.subject, pair.sql)

    def try_query(self, sql: str, question: str = "") -> Outcome:
        """As an admin's check, it is not in the log."""
        return self._team.expert.run(required(sql, "SQL"), question)

    def _pair(self, question: str, sql: str) -> Entry:
        outcome = self.try_query(sql, required(question, "question", longest=LONGEST_QUESTION))
        if outcome.status != "answered":
            faults = " ".join(finding.message for finding in outcome.findings if finding.severity == "error")
            raise SetupError(f"The SQL does not run, so nothing was kept. {faults}")
        return teaching.pair(outcome, self._team.database)

    def _check_is_free(self, word: str, target: synonyms.Target) -> None:
        """Columns may share a word, but a term wins over any other meaning, and the first term over a second."""
        if fold(word) in map(fold, (target.name, *target.words)):
            raise SetupError(f"“{word}” already stands for {target.name}.")
        known = self._team.expert.known
        for figure in (*known.metrics, *known.formulas):
            _refuse_if_among(word, figure.name, figure.synonyms)
        for condition in known.filters:
            _refuse_if_among(word, condition.name, condition.synonyms)

    def _keep(self, entry: Entry) -> Remembered:
        kept, dropped = self._approved.change([entry], lambda old: replaces(entry, old))
        erase(self._team.database, {old.subject for old in dropped})
        return self._team.memory.described(kept)[0]

    def _entries_of(self, user: str) -> tuple[Entry, ...]:
        return self._stores.own(state_id(self._team.database.identity, self._access.user(user))).entries()

    def _entry(self, user: str | None, id: int) -> Entry:
        for entry in self._approved.entries() if user is None else self._entries_of(user):
            if entry.id == id and self._team.memory.described([entry]):
                return entry
        missing = f"There is no approved memory {id}" if user is None else f"{user} has no memory {id}"
        raise NoSuchMemoryError(f"{missing}. It may have been forgotten, replaced or withdrawn.")

    def _usable(self, user: str | None, id: int) -> Entry:
        entry = self._entry(user, id)
        stale = self._team.memory.described([entry])[0].stale
        if stale:
            raise SetupError(f"That memory can no longer be used. {stale}")
        return entry

    def _targets(self) -> list[synonyms.Target]:
        return synonyms.targets(self._team.database.catalog, self._team.expert.known)

    def _folder(self) -> Path:
        if not self.has_folder or not self._team.knowledge_folder:
            raise SetupError(_NO_FOLDER)
        return self._team.knowledge_folder


def _plain(row: Row, askers_own: Sequence[Entry]) -> dict[str, Any]:
    plain = asdict(row)
    when = datetime.fromtimestamp(plain.pop("at")).astimezone().isoformat(timespec="seconds")
    return {"when": when, **plain, "confirmed": any(_confirms(entry, row) for entry in askers_own)}


def _confirms(entry: Entry, row: Row) -> bool:
    if entry.kind != "pair" or row.on_upload or entry.sql.strip() != row.sql.strip():
        return False
    return not row.question or question_key(entry.subject) == question_key(row.question)


def _searched(target: synonyms.Target) -> str:
    return fold(" ".join((target.name, *target.words)))


def _refuse_if_among(word: str, term: str, others: tuple[str, ...]) -> None:
    if fold(word) in map(fold, (term, *others)):
        raise SetupError(f"“{word}” already stands for the term “{term}”. Take it out of the knowledge folder first.")
