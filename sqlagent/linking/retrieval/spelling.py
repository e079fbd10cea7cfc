"""Names as people would write them out: `purchaseorderlines`, `dept`, `mgr`."""

import re
from collections.abc import Iterable
from functools import lru_cache

from sqlagent.core.words import content_stems, has_chinese, stem, words

_SHORTEST_PIECE = 4
_SHORT_PIECES = frozenset(("id", "key", "ip", "no"))
_ENDING = re.compile(r"(e?s|e?d|ing|e?rs?|ors?|ments?|a?t?ions?|al|ly|able|ness|ship|ity|ive|ance|ence)")
_LONGEST_WORD = 60
_ALSO_NOUNS = ("list", "show", "return")
_REQUEST = re.compile(
    r"(?:^|[.,;:?]|\b(?:and|then|also|please))\s*(?:list|show|return|provide|retrieve|display|include|group|get)\b"
    r"|\b(?:(?:total )?(?:numbers?|counts?) of|(?:information|details) (?:about|on)|(?:sort|order|group)(?:ed)? by"
    r"|(?:a|de)scending(?: order)?|distinct|unique|average|minimum|maximum|whether|along with|including)\b",
    re.I,
)


class Splitter:
    """Cuts run-together words into those that the schema also uses on their own."""

    def __init__(self, names: Iterable[str]) -> None:
        self._known = {stem(word) for name in names for word in words(name) if len(word) >= _SHORTEST_PIECE}
        self._cut = lru_cache(maxsize=65_536)(self._pieces)

    def split(self, text: str) -> list[str]:
        """The words that carry the text's subject."""
        pieces = (piece for word in words(text) for piece in self._cut(word))
        return [piece for piece in pieces if content_stems(piece) or piece in _ALSO_NOUNS]

    def _pieces(self, word: str) -> tuple[str, ...]:
        if has_chinese(word):
            return content_stems(word)
        if not 7 <= len(word) <= _LONGEST_WORD:
            return (word,)
        # For each start of the word: the cost of its best cut, and that cut. An unknown piece costs its letters.
        best: dict[int, tuple[float, tuple[str, ...]]] = {0: (0, ())}
        for end in range(2, len(word) + 1):
            cuts = [
                (cost + self._cost(word[start:end], word), (*pieces, word[start:end]))
                for start, (cost, pieces) in best.items()
                if end - start > 1
            ]
            best[end] = min(cuts)
        return best[len(word)][1]

    def _cost(self, piece: str, word: str) -> float:
        if piece == word:
            return 0.6 * len(word) + 1
        if self._is_known(piece):
            return 0.9 if len(piece) > 3 else 2
        return 99 if len(piece) < 3 or _ENDING.fullmatch(piece) else len(piece) + 1

    def _is_known(self, piece: str) -> bool:
        if len(piece) < _SHORTEST_PIECE:
            return piece in _SHORT_PIECES
        # Stemming every piece would be slow, and a stem begins as its word does.
        return any(piece[: len(piece) - cut] in self._known for cut in range(5)) and stem(piece) in self._known


def without_requests(question: str) -> str:
    """Without the words that say what to do. In "List the price list", only the second "list" is a subject."""
    return _REQUEST.sub(" ", question)


def abbreviates(short: str, word: str) -> bool:
    """Whether `short` is the word clipped, or the word with letters left out, most of them vowels."""
    if not 2 < len(short) < len(word) - 1 or short[0] != word[0]:
        return False
    letters = iter(word)
    squeezed = len(re.findall("[aeiou]", short[1:])) <= (len(short) > 3) and short[-1] not in "aeiou"
    return word.startswith(short) or (squeezed and all(letter in letters for letter in short))
