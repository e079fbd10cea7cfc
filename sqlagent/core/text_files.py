"""Text as people save it."""

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# With more to choose from, short Western text is often taken for Polish, Baltic or Russian.
_LEGACY = ("cp1252", "gb18030", "big5", "cp932", "cp949")


def decode(data: bytes) -> str:
    """The text in whatever encoding it has. Raises `UnicodeError` for anything that is not text."""
    text = data.decode(encoding_of(data))
    if "\0" in text:
        raise UnicodeError("not text")
    return text


def encoding_of(data: bytes) -> str:
    """The name of a codec. Unless it starts with `utf`, it is a guess."""
    import chardet

    data = data.removesuffix(b"\x1a")  # DOS ends a text file so, and chardet takes it for a sign of binary data
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_UNICODE + _LEGACY, compat_names=False)
    name = found["encoding"]
    return "utf-8" if name is None or name == "ascii" else name
