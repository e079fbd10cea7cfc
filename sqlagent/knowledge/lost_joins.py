"""The joins that a team wrote, or may have written, and that cannot be used. A row rule would have followed them."""

from collections.abc import Iterator

from sqlagent.core.catalog import Catalog
from sqlagent.core.joins import LostJoin
from sqlagent.knowledge.load import title
from sqlagent.knowledge.names import Names, Stale
from sqlagent.knowledge.records import Knowledge


def lost_joins(knowledge: Knowledge, catalog: Catalog) -> Iterator[LostJoin]:
    yield from map(LostJoin, knowledge.unread)
    names = Names(catalog)
    for join in knowledge.joins:
        try:
            names.join(join)
        except Stale as error:
            target = names.find(join.target)
            yield LostJoin(
                f"{knowledge.places[join]}: {title(join)} does not fit: {error}.", target.name if target else ""
            )
