"""What is remembered about one database: confirmed pairs, lessons and standing instructions.

With an access file, a memory is one user's. It also reads what an admin approved, and never changes that.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import partial

from sqlagent.core.catalog import Catalog
from sqlagent.core.errors import SetupError
from sqlagent.core.words import content_stems
from sqlagent.db.database import Database
from sqlagent.knowledge.records import Example, Note
from sqlagent.linking.index_files import erase
from sqlagent.memory.needed_names import fits, missing
from sqlagent.memory.question_match import has_moved, question_key
from sqlagent.memory.state_file import state_path
from sqlagent.memory.store import Entry, Kind, Store
from sqlagent.memory.stores import Stores
from sqlagent.memory.teaching import follows, uses

_LEAST_OVERLAP = 0.2
# Recency and importance settle near ties. They never make up for a question that is less alike.
_RECENCY, _IMPORTANCE, _HALF_LIFE_DAYS = 0.05, 0.05, 30


@dataclass(frozen=True)
class Remembered:
    """One line of `sa.memories()`."""

    id: int
    kind: Kind
    text: str
    sql: str | None
    when: datetime
    stale: str | None = None  # why it is not used
    approved: bool = False  # by an admin, for every user of the access file


@dataclass(frozen=True)
class _View:
    """The entries that can be used with one catalog."""

    stored: tuple[Entry, ...]
    catalog: Catalog | None
    usable: tuple[Entry, ...] = ()
    lessons: tuple[Note, ...] = ()
    approved: tuple[Entry, ...] = ()  # all of them, as stored
    own: tuple[Entry, ...] = ()  # the usable ones that are not approved


class Memory:
    def __init__(
        self, database: Database, examples: Iterable[Example] = (), state_id: str = "", stores: Stores | None = None
    ) -> None:
        self._database = database
        kept_as = state_id or database.identity
        alone = Store(state_path("memory", kept_as) if database.lasting else None)
        self._store = stores.own(kept_as) if stores else alone
        self._approved = stores.approved if stores else Store(None)
        self._examples = tuple(examples)
        # Not in the store: on trial, another's, or moved to the knowledge folder.
        self._promoted: tuple[Entry, ...] = ()
        self._seen = _View((), None)
        self._displaced: dict[int, list[Entry]] = {}  # by the id of a confirmed pair: what it took the place of

    def use_examples(self, examples: Iterable[Example]) -> None:
        """Those of the knowledge, after it has changed."""
        self._examples = tuple(examples)

    def learn_from(self, other: "Memory", reword: Callable[[str], str]) -> None:
        """Use another's lessons and standing instructions as they now are. They stay stored with that one."""
        taught = (entry for entry in other._view().usable if entry.kind in ("lesson", "instruction"))  # noqa: SLF001
        self._promoted = tuple(replace(entry, text=reword(entry.text)) for entry in taught)
        self._seen = replace(self._seen, catalog=None)

    def verified(self, question: str) -> Example | None:
        """The confirmed pair for this very question."""
        key, today = question_key(question), date.today()
        for entry in self._view().usable:
            if entry.kind in ("pair", "note") and question_key(entry.subject) == key:
                return _example(entry) if entry.kind == "pair" and not _has_moved(entry) else None
        same = [example for example in self._examples if question_key(example.question) == key]
        if len({example.sql for example in same}) != 1 or has_moved(question, same[0].sql, None, today):
            return None
        return same[0] if fits(same[0].sql, self._database) else None

    def recall(self, question: str, limit: int) -> list[Example]:
        """Confirmed pairs that share words with the question, the best first. A small model copies these closely."""
        asked, overlaps = set(content_stems(question)), {}
        for confirmed in self.questions(self._examples):
            terms = set(content_stems(confirmed))
            overlap = len(asked & terms) / max(1, len(asked | terms))
            if overlap >= _LEAST_OVERLAP:
                overlaps[confirmed] = overlap
        return self.best(overlaps, self._examples, limit)

    def questions(self, examples: Sequence[Example]) -> tuple[str, ...]:
        """Those of the pairs in use, and of these examples from the knowledge."""
        return tuple(example.question for example, _ in self._weighted_pairs(examples))

    def best(self, likeness: Mapping[str, float], examples: Sequence[Example], limit: int) -> list[Example]:
        """The pairs and examples whose questions have the highest `likeness`."""
        pairs = self._weighted_pairs(examples)
        scored = [(likeness[each.question] + weight, each) for each, weight in pairs if each.question in likeness]
        found: list[Example] = []
        for _, example in sorted(scored, key=lambda pair: -pair[0]):
            if len(found) < limit and self._may_show(example):
                found.append(example)
        return found

    def pairs(self) -> list[Example]:
        return [example for example, _ in self._weighted_pairs(self._examples) if self._may_show(example)]

    def lessons(self) -> tuple[Note, ...]:
        """Newest first. The same object while nothing changed."""
        return self._view().lessons

    def instructions(self) -> tuple[str, ...]:
        return tuple(entry.text for entry in reversed(self._view().usable) if entry.kind == "instruction")

    def notes(self, question: str) -> tuple[Entry, ...]:
        """What the user said in correcting this very question, oldest first."""
        notes = (entry for entry in reversed(self._view().usable) if entry.kind == "note")
        return tuple(entry for entry in notes if question_key(entry.subject) == question_key(question))

    def pair_with(self, sql: str, question: str | None) -> Entry | None:
        """The newest stored pair that has this SQL, for this question or, with None, for any."""
        pairs = (entry for entry in self._store.entries() if entry.kind == "pair" and entry.sql.strip() == sql.strip())
        for entry in pairs:
            if question is None or question_key(entry.subject) == question_key(question):
                return entry
        return None

    def confirm(self, pair: Entry) -> Remembered:
        """Keep a pair so that `unconfirm` can take it back."""
        displaced = [old for old in self._store.entries() if replaces(pair, old)]
        kept = self.keep([pair])[0][0]
        self._displaced[kept.id] = []
        for old in displaced:
            is_same = old.sql == pair.sql  # confirmed twice, and yet one undo takes it back
            self._displaced[kept.id] += self._displaced.pop(old.id, []) if is_same else [old]
        return kept

    def unconfirm(self, id: int) -> None:
        """Forget a pair. If this object confirmed it, the pair or notes that it replaced come back."""
        entry, displaced = self.entry(id), self._displaced.pop(id, [])
        restored, _ = self._store.change(displaced[::-1], lambda old: old.id == id)
        for old, new in zip(displaced[::-1], restored, strict=True):
            self._displaced[new.id] = self._displaced.pop(old.id, [])
        erase(self._database, {entry.subject})

    def keep(
        self, entries: Sequence[Entry], contradicted: Callable[[Entry], bool] = lambda entry: False
    ) -> tuple[list[Remembered], list[Remembered]]:
        """Store entries in place of those that they replace. Gives what was kept, and what was dropped."""
        drops = partial(self._is_dropped, entries, contradicted)
        added, dropped = self._store.change(entries, drops)
        erase(self._database, {entry.subject for entry in dropped})
        self._promoted = tuple(entry for entry in self._promoted if not drops(entry))
        return self.described(added), self.described(dropped)

    def supposing(self, entries: Sequence[Entry], contradicted: Callable[[Entry], bool]) -> "Memory":
        """As it would read after `keep`. Nothing is stored."""
        kept = (old for old in self._view().own if not self._is_dropped(entries, contradicted, old))
        trial = Memory(self._database, self._examples)
        trial._store, trial._promoted = Store(None), (*reversed(entries), *kept)
        trial._approved = self._approved
        return trial

    def _is_dropped(self, entries: Sequence[Entry], contradicted: Callable[[Entry], bool], old: Entry) -> bool:
        return any(replaces(new, old) for new in entries) or (not self._is_hidden(old) and contradicted(old))

    def listed(self) -> list[Remembered]:
        """The user's own, and then the approved ones."""
        return [*self.described(self._store.entries()), *map(self._beside_own, self._shown_approved())]

    def entries(self) -> tuple[Entry, ...]:
        """Those in use."""
        return self._view().usable

    def entry(self, id: int) -> Entry:
        for entry in self._store.entries():
            if entry.id == id and not isinstance(id, bool) and not self._is_hidden(entry):
                return entry
        if any(entry.id == id for entry in self._shown_approved()):
            cure = "An admin can take it back, on the Review page or with `sqlagent memory withdraw`."
            raise SetupError(f"Memory {id} is approved for everyone. {cure}")
        raise SetupError(f"This database has no memory {id!r}. `sqlagent memory list` and `memories()` give the ids.")

    def forget(self, id: int, promoted: bool = False) -> None:
        entry = self.entry(id)
        if promoted:
            self._promoted = (entry, *(old for old in self._promoted if not replaces(entry, old)))
        self._store.change((), lambda old: old.id == id)
        self._displaced.pop(id, None)
        erase(self._database, {entry.subject})

    def described(self, entries: Iterable[Entry]) -> list[Remembered]:
        """Entries of any store, as this user may see them."""
        return [self._described(entry) for entry in entries if not self._is_hidden(entry)]

    def _view(self) -> _View:
        seen, catalog = self._seen, self._database.catalog
        stored, approved = self._store.entries(), self._approved.entries()
        if stored is seen.stored and approved is seen.approved and catalog is seen.catalog:
            return seen
        promoted = (old for old in self._promoted if not any(replaces(new, old) for new in stored))
        own = tuple(entry for entry in (*stored, *promoted) if not missing(entry.names, catalog))
        fitting = (entry for entry in approved if not missing(entry.names, catalog))
        # In use, an entry with an id is one that this user gave.
        usable = (*own, *(replace(entry, id=0) for entry in fitting if not self._is_overruled(entry, own)))
        lessons = tuple(_note(entry) for entry in usable if entry.kind == "lesson")
        self._seen = _View(stored, catalog, usable, seen.lessons if lessons == seen.lessons else lessons, approved, own)
        return self._seen

    def _is_overruled(self, approved: Entry, own: Sequence[Entry]) -> bool:
        if any(replaces(entry, approved) for entry in own):
            return True
        if approved.kind != "pair":
            return False
        lessons = (entry for entry in own if entry.kind == "lesson" and uses(approved.subject, entry.subject))
        return not all(follows(approved, lesson, self._database) for lesson in lessons)

    def _shown_approved(self) -> list[Entry]:
        return [entry for entry in self._approved.entries() if not self._is_hidden(entry)]

    def _beside_own(self, approved: Entry) -> Remembered:
        described = self._described(approved)
        differing = [entry for entry in self._view().own if not says_the_same(entry, approved)]
        if not described.stale and self._is_overruled(approved, differing):
            return replace(described, stale="A memory of your own takes its place.")
        return described

    def _weighted_pairs(self, examples: Sequence[Example]) -> list[tuple[Example, float]]:
        own = [entry for entry in self._view().usable if entry.kind in ("pair", "note")]
        overruled = {question_key(entry.subject) for entry in own}
        pairs = [(_example(entry), _weight(entry)) for entry in own if entry.kind == "pair" and not _has_moved(entry)]
        return pairs + [(each, 0.0) for each in examples if question_key(each.question) not in overruled]

    def _may_show(self, example: Example) -> bool:
        return not self._database.hidden or fits(example.sql, self._database)

    def _is_hidden(self, entry: Entry) -> bool:
        """Where anything is hidden, a name that is gone cannot be told from one that is hidden."""
        return bool(self._database.hidden and missing(entry.names, self._database.catalog))

    def _described(self, entry: Entry) -> Remembered:
        stale = self._staleness(entry)
        return Remembered(entry.id, entry.kind, _text(entry), entry.sql or None, entry.when, stale, entry.is_approved)

    def _staleness(self, entry: Entry) -> str | None:
        if name := missing(entry.names, self._database.catalog):
            return f"The database no longer has {name}."
        return "Its dates were for an earlier day." if entry.kind == "pair" and _has_moved(entry) else None


def _example(entry: Entry) -> Example:
    return Example(question=entry.subject, sql=entry.sql)


def _note(lesson: Entry) -> Note:
    own_source = f"memory {lesson.id}" if lesson.id else "your correction"
    return Note(title=lesson.subject, text=lesson.text, source="approved memory" if lesson.is_approved else own_source)


def _text(entry: Entry) -> str:
    return f"{entry.subject} ({entry.text})" if entry.kind == "note" else entry.text


def _has_moved(entry: Entry) -> bool:
    return has_moved(entry.subject, entry.sql, entry.when.date(), date.today())


def _weight(entry: Entry) -> float:
    days = max(0, (date.today() - entry.when.date()).days)
    return float(_RECENCY * 0.5 ** (days / _HALF_LIFE_DAYS) + _IMPORTANCE * (entry.importance - 1))


def says_the_same(one: Entry, other: Entry) -> bool:
    is_same_pair = one.kind == other.kind == "pair" and one.sql.strip() == other.sql.strip()
    is_same_text = one.kind == other.kind != "pair" and one.text == other.text
    return (is_same_pair or is_same_text) and question_key(one.subject) == question_key(other.subject)


def replaces(new: Entry, old: Entry) -> bool:
    if {new.kind, old.kind} <= {"pair", "note"}:  # notes on a question add up
        differ = new.kind == old.kind == "note" and new.text != old.text
        return not differ and question_key(new.subject) == question_key(old.subject)
    return new.kind == old.kind and question_key(new.subject) == question_key(old.subject)
