"""Text as people save it."""

import codecs
import re

_MARKS = (  # UTF-32 first, as its mark starts with that of UTF-16
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_OTHER_SCRIPTS = ["gb18030", "cp932", "cp1251", "cp949", "big5"]
# Western text has its accents singly among ASCII letters. These runs belong to other scripts.
_NOT_WESTERN = re.compile(
    rb"[\x81-\x9f\xa1-\xff]{3,}|(?<![A-Za-z])[\xb0-\xff][\xa1-\xff](?![a-z])|(?:[\x81-\x9f][\x40-\xfc]){2,}"
)


def decode(data: bytes) -> str:
    """The text in whatever encoding it has. Raises `UnicodeError` for anything that is not text."""
    text = data.decode(encoding_of(data))
    if "\0" in text:
        raise UnicodeError("not text")
    return text


def encoding_of(data: bytes) -> str:
    if marked := next((name for marks, name in _MARKS if data.startswith(marks)), None):
        return marked
    if data.count(0) > len(data) / 8:  # UTF-16 without a mark: zeros pad its ASCII
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    if _decodes(data, "utf-8"):
        return "utf-8-sig"
    # A detector misjudges short Western text, so it is asked only about the rest.
    foreign = sum(map(len, _NOT_WESTERN.findall(data))) * 2 > len(re.findall(rb"[\x80-\xff]", data))
    if not foreign and _decodes(data, "cp1252"):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_OTHER_SCRIPTS).best()
    if _decodes(data, "gb2312") and not (best and best.encoding == "cp949" and best.coherence > 0.1):
        return "gb18030"  # a few Chinese words are valid in the other encodings too
    return best.encoding if best else "cp1252"


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True
