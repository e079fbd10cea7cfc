"""What every door asks of the text that a caller gives."""

import re

from sqlagent.core.errors import SetupError

LONGEST_QUESTION = 10_000
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def required(text: object, what: str, example: str = "", longest: int | None = None) -> str:
    """The text without the space around it. `what` names it in an error."""
    if not isinstance(text, str) or not text.strip():
        hint = f', such as "{example}"' if example else ""
        raise SetupError(f"The {what} is empty. Give some text{hint}.")
    text = text.strip()
    if longest and len(text) > longest:
        raise SetupError(too_long(text, what, longest))
    if half := _HALF_CHARACTER.search(text):  # as Python reads a byte of another encoding on the command line
        cure = "Type it again, in a terminal or a file that is set to UTF-8."
        raise SetupError(f"The {what} is not valid Unicode at character {half.end():,}. {cure}")
    return text


def too_long(text: str, what: str, longest: int) -> str:
    return f"The {what} has {len(text):,} characters. Shorten it to {longest:,} or fewer."


def is_unicode(text: str) -> bool:
    return not _HALF_CHARACTER.search(text)


def as_unicode(text: str) -> str:
    """Halves of a character are joined, and one that stands alone becomes U+FFFD."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
