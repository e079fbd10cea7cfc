"""A board whose tiles filter each other, as the JSON that the app and an exported page both draw."""

from dataclasses import replace

from sqlagent.dashboards.cross_filters import CrossFiltered
from sqlagent.dashboards.page.views import View, as_of, board_data
from sqlagent.language.messages import say


def drawn_data(shown: CrossFiltered) -> View:
    """Each tile is drawn under its own filters. The summary is of those in which nothing is chosen."""
    main, *others = shown.parts
    drawn = board_data(main)
    views = {tile.spec.id: view for tile, view in zip(main.tiles, drawn["tiles"], strict=True)}
    compared = [tile for tile in main.tiles if tile.change]  # a tile says so where its period is not theirs
    for part in others:
        [tile] = part.tiles
        views[tile.spec.id] = board_data(replace(part, tiles=(tile, *compared)))["tiles"][0]
    return drawn | {"as_of": as_of(shown.board), "tiles": [views[tile.spec.id] for tile in shown.board.tiles]}


def exported_data(shown: CrossFiltered) -> View:
    """A file has no chips, and its reader made no click. So it says in words what was chosen, and where."""
    drawn, title = drawn_data(shown), shown.board.spec.title
    views = {tile.spec.id: view for tile, view in zip(shown.board.tiles, drawn["tiles"], strict=True)}
    for choice in shown.choices:
        view = views[choice.tile]
        view["notes"] = [say(title, "page_chosen_here", label=choice.label), *view["notes"]]
        view["chosen_row"] = choice.row
    labels = "; ".join(choice.label for choice in shown.choices)
    said = [say(title, "page_chosen", labels=labels)] if labels else []
    return drawn | {"choices": " ".join([*said, *shown.dropped]), "as_of": ""}  # the page's header has the time
