"""Write a file whole, or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from sqlagent.core.errors import SetupError

DRAFT_SUFFIX = ".draft"


@contextmanager
def drafting(target: Path, *, cache: bool = False) -> Iterator[Path]:
    """Gives a new path beside the target. If the block ends well, what it wrote there takes the target's place.

    Otherwise the target stays as it was. A link is replaced, not followed. The new file keeps the old one's
    permissions and reaches the disk before it is renamed; neither holds for a `cache`, which can be made again.
    """
    draft = target.with_name(f".{uuid4().hex}{DRAFT_SUFFIX}")
    try:
        yield draft
        if not cache:
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(target: Path, content: bytes, sources: Sequence[Path] = ()) -> None:
    """Write to a path that a user named. A link is followed, and none of the data's `sources` is ever replaced."""
    for source in sources:
        with suppress(OSError):
            if target.samefile(source):
                raise SetupError(f"{target} is a source of the data, and is never written to. Choose another path.")
    try:
        with drafting(Path(os.path.realpath(target))) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise cannot_write(target, error) from None


def is_disk_full(error: BaseException) -> bool:
    """Or the user's share of it."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def cannot_write(target: str | Path, error: OSError, cure: str = "Name a file in a writable folder.") -> SetupError:
    """`cure` is for any cause but a full disk."""
    advice = "Make room on that disk, and try again." if is_disk_full(error) else cure
    return SetupError(f"Cannot write {target}: {error.strerror}. {advice}")
