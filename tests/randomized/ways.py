"""Which joins lead from one table to another, found by trying them all."""

from randomized.terms import Column, Step


class Ambiguous(Exception):
    """A column can be reached in several ways."""


def steps_from(schema, table):
    ups = [Step(key, True) for key in schema.keys if key.child == table]
    return ups + [Step(key, False) for key in schema.keys if key.parent == table]


def best_ways(schema, start, end):
    """Up through parents if that is possible, else down and then up, else any. The shortest of that kind."""
    ways = list(_all_ways(schema, start, end, {start}))
    best = min(map(_rank, ways), default=None)
    return [way for way in ways if _rank(way) == best]


def only_up(way):
    return all(step.up for step in way)


def way_to(schema, start, column, roots=()):
    """`roots` are the tables of the query's metrics. A path that suits one of them is no detour for the others."""
    ways = best_ways(schema, start, column.table)
    is_parent = len(ways) == 1 and only_up(ways[0])
    if not is_parent and any(_suits(schema, root, column) for root in roots):
        ways = {_direct(start, way, column.path) for way in ways}
    else:
        ways = {way + column.path for way in ways}
    if len(ways) > 1:
        raise Ambiguous(column)
    return ways.pop()


def is_ambiguous(schema, column, roots):
    try:
        for root in roots:
            way_to(schema, root, column, roots)
    except Ambiguous:
        return True
    return False


def is_above(schema, start, column):
    """Whether each row of `start` has at most one value of the column."""
    return only_up(best_ways(schema, start, column.table)[0] + column.path)


def own_date(schema, table):
    """The date of a table whose metrics name none, if there is just one that it could be."""
    dates = schema.tables[table].dates
    return Column(table, dates[0]) if len(dates) == 1 else None


def read_choice(schema, text):
    """The column that a choice such as `shops.visits.other_shops_id.kind` names."""
    tables = {name.lower(): name for name in schema.tables}
    first, *names, last = [name.strip('"`').lower() for name in text.split(".")]
    here, path = tables[first], []
    while names:
        name, steps = names.pop(0), steps_from(schema, here)
        fitting = [step for step in steps if step.up and name in step.key.columns]
        if not fitting:
            fitting = [step for step in steps if not step.up and step.target == tables[name]]
            keyed = [step for step in fitting if names and names[0] in step.key.columns]
            if keyed:
                fitting, names = keyed, names[1:]
        [step] = fitting
        here, path = step.target, [*path, step]
    [column] = [name for name in schema.tables[here].columns if name.lower() == last]
    return Column(tables[first], column, tuple(path))


def _suits(schema, root, column):
    way, *others = best_ways(schema, root, column.table)
    return not others and _direct(root, way, column.path) == way + column.path


def _direct(here, way, path):
    """Go along the way, and change to the path where they first meet."""
    if not way:
        return path
    for place, step in enumerate(path, 1):
        if step.target == here and not only_up(way + path[:place]):
            return path[place:]
    return (way[0], *_direct(way[0].target, way[1:], path))


def _all_ways(schema, here, end, seen):
    if here == end:
        yield ()
        return
    for step in steps_from(schema, here):
        if step.target not in seen:
            for rest in _all_ways(schema, step.target, end, seen | {step.target}):
                yield (step, *rest)


def _rank(way):
    ups = [step.up for step in way]
    if all(ups):
        return 0, len(way)
    return (1 if ups == sorted(ups) else 2), len(way)
