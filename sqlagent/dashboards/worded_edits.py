"""An edit of a dashboard in words. Code reads what is plain; the model may only move a tile."""

import re
from collections.abc import Generator

from sqlagent.agents.agent import call
from sqlagent.charts import named_kind
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Event, drain
from sqlagent.core.words import content_stems, fold, has_chinese
from sqlagent.dashboards import edits as edits
from sqlagent.dashboards.board import Board
from sqlagent.expert.team import Team
from sqlagent.llm.chat import Request
from sqlagent.sql.extract import without_thinking

_FORMS = (
    ("add", r"(?:add|append) (?:a |an )?(?:(?:new )?(?:tile|chart) (?:for|of|with|showing|on) )?(?P<rest>.+)"),
    ("add", r"(?:添加|增加|新增|加上|加)(?:一个|一张|个)?(?P<rest>.+)"),
    ("remove", r"(?:remove|delete|drop|get rid of) (?P<tile>.+?)(?: from the (?:dash)?board)?"),
    ("remove", r"(?:删除|删掉|去掉|移除)(?P<tile>.+)"),
    ("remove", r"[把将]?(?P<tile>.+?)(?:删除|删掉|去掉|移除|删了)"),
    ("retitle", r"(?:rename|retitle|change the title of) (?P<tile>.+?) (?:to|as) (?P<rest>.+)"),
    ("retitle", r"[把将]?(?P<tile>.+?)(?:改名|重命名|的?标题改)[为成叫](?P<rest>.+)"),
    ("move", r"(?:move|put) (?P<tile>.+?) (?P<rest>(?:to|at|on|before|after|above|below|under) .+|up|down|first|last)"),
    ("move", r"[把将]?(?P<tile>.+?)(?:[移放挪]动?[到至在]|(?=[上下]移|置顶))(?P<rest>.+)"),
    ("redraw", r"(?:show|draw|make|turn|change|replace) (?P<tile>.+?) (?:as|into|to|with|an?) (?P<rest>.+)"),
    ("redraw", r"[把将]?(?P<tile>.+?)(?:改成|改为|替?换成|替?换为|显示为)(?P<rest>.+)"),
    ("reask", r"(?:replace|re-?ask) (?P<tile>.+?) (?:with|as) (?P<rest>.+)"),
    ("reask", r"[把将]?(?P<tile>.+?)替?换[成为](?P<rest>.+)"),
    ("reask", r"(?:re-?ask |重新提问|重新生成)(?P<tile>.+)"),
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_DIGITS = "一二三四五六七八九十"
_NOUNS = r"\b(?:the|tile|chart|graph|plot|table|figure|headline|card|one)\b|的?(?:图表|图块|卡片|表格|图)$|这个|那个"
_QUOTES = "\"'“”‘’「」《》 "
_CHOICES = ("top", "bottom")  # a tile is removed only on the user's own word


def edit(team: Team, board: Board, text: str) -> Board:
    plain = re.sub(r"^(?:please |请|帮我)+|,? please$", "", " ".join(text.split()).rstrip(".。!！"), flags=re.I)
    for action, form in _FORMS if len(plain) < 1_000 else ():
        if (found := re.fullmatch(form, plain, re.I)) and (done := _apply(team, board, action, found.groupdict())):
            return done
    return drain(team.surviving(lambda: _by_model(team, board, plain)))


def _apply(team: Team, board: Board, action: str, parts: dict[str, str]) -> Board | None:
    rest = parts.get("rest", "").strip(_QUOTES)
    if action == "add":
        return edits.add(team, board, edits.asked(team, rest))
    place = _place(board, parts["tile"])
    if place is None:  # a model would pick the nearest tile, and that one would be lost
        titles = "; ".join(tile.title for tile in board.tiles)
        raise SetupError(f"No tile is {parts['tile'][:60]!r}. Name one of: {titles}.")
    match action:
        case "remove":
            return edits.remove(board, place)
        case "retitle":
            return edits.retitle(board, place, rest) if rest else None
        case "move":
            to = _destination(board, place, rest.lower())
            return None if to is None else edits.move(board, place, to)
        case "redraw":
            name = re.sub(r"^an? ", "", rest, flags=re.I)
            kind = named_kind(f"as a {name}") if len(name) <= (8 if has_chinese(name) else 24) else None
            return edits.redraw(board, place, kind) if kind and not re.search(r"\b(?:of|by|per)\b", name) else None
    return edits.reask(team, board, place, rest)


def _place(board: Board, words: str) -> int | None:
    said = fold(words.strip(_QUOTES))
    bare = " ".join(re.sub(_NOUNS, " ", said).split()).strip(_QUOTES)
    titles = [fold(tile.title) for tile in board.tiles]
    found = [place for place, tile in enumerate(board.tiles) if said in (tile.spec.id, titles[place])]
    if not found and (number := _position(bare)) is not None:
        noun = re.search(r"chart|graph|plot|table|headline|图表?$|表格", said)
        among = [place for place in range(len(titles)) if not noun or _is_kind(board, place, said)]
        return among[number] if -len(among) <= number < len(among) else None
    if not found:
        wanted = set(content_stems(bare))
        found = [
            place
            for place, title in enumerate(titles)
            if (
                bare in title if has_chinese(bare) else wanted <= {*content_stems(title), board.tiles[place].chart.kind}
            )
        ]
        found = [place for place in found if _is_kind(board, place, said)] or (found if bare else [])
        found = [place for place in found if titles[place] == bare] or found
    if len(found) > 1:
        named = "; ".join(f"{place + 1}. {board.tiles[place].title}" for place in found)
        raise SetupError(f"Several tiles could be {words[:60]!r}. Name one by its title or number: {named}.")
    return found[0] if found else None


def _is_kind(board: Board, place: int, said: str) -> bool:
    kind = board.tiles[place].chart.kind
    if re.search(r"\b(?:chart|graph|plot)\b|图表?$", said):
        return kind not in ("headline", "table")
    if re.search(r"\btable\b|表格", said):
        return kind == "table"
    return kind == "headline" or not re.search(r"\b(?:headline|figure)\b", said)


def _position(words: str) -> int | None:
    """People count from one."""
    if words in ("last", "最后", "最后一个", "最后一张"):
        return -1
    if words in _ORDINALS:
        return _ORDINALS.index(words)
    found = re.fullmatch(
        rf"(?:#|number |position |第)?([1-9]\d?|[{_DIGITS}])(?:st|nd|rd|th|[个张位])?(?: place)?", words
    )
    return None if not found else int(found[1]) - 1 if found[1].isdigit() else _DIGITS.index(found[1])


def _destination(board: Board, place: int, words: str) -> int | None:
    last = len(board.tiles) - 1
    words = re.sub(r"^(?:to|at|on) (?:the )?(?:very )?| of the (?:(?:dash)?board|page)$", "", words)
    ends = {
        "top|first|start|beginning|front|置顶|顶部|开头|最[上前][面边方]?": 0,
        "bottom|last|end|底部|末尾|最[下后][面边方]?": last,
        "up|上移": max(place - 1, 0),
        "down|下移": min(place + 1, last),
    }
    for form, to in ends.items():
        if re.fullmatch(form, words):
            return to
    if (number := _position(words)) is not None:
        return min(number, last)
    found = re.fullmatch(r"(?P<side>before|above|after|below|under) (?P<tile>.+)", words)
    found = found or re.fullmatch(r"(?P<tile>.+?)[的之]?(?P<side>[前上后下])[面边方]?", words)
    if not found or (other := _place(board, found["tile"])) is None:
        return None
    return place if other == place else other - (other > place) + (found["side"] not in ("before", "above", "前", "上"))


def _by_model(team: Team, board: Board, text: str) -> Generator[Event, None, Board]:
    model, numbers = team.model("reporter"), [str(number + 1) for number in range(len(board.tiles))]
    listed = "\n".join(f"{number}. {tile.title}" for number, tile in zip(numbers, board.tiles, strict=True))
    rules = (
        "A user wants to change one tile of a dashboard. Reply with an action and the tile's number: "
        "top N (move it to the top) or bottom N. Reply none if the request is for anything else."
    )
    messages = ({"role": "system", "content": rules}, {"role": "user", "content": f"{listed}\nRequest: {text[:1_000]}"})
    choices = ["none", *(f"{action} {number}" for action in _CHOICES for number in numbers)]
    grammar = "root ::= " + " | ".join(f'"{choice}"' for choice in choices)
    model.load()
    completion = yield from call(
        model, Request(messages, 8 if model.embedded else 2_000, grammar=grammar), "Reading the edit"
    )
    choice = without_thinking(completion.replies[0].text).strip("`. \n").lower()
    if choice not in choices[1:]:
        raise SetupError('The edit was not understood. Try "move the revenue chart to the top" or "remove tile 3".')
    action, place = choice.split()[0], int(choice.split()[1]) - 1
    return edits.move(board, place, 0 if action == "top" else len(numbers))
