"""Write a user's file whole, or not at all."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from sqlagent.core.errors import SetupError


def write_whole(target: Path, content: bytes, sources: Sequence[Path] = ()) -> None:
    """Beside the target and then renamed, so that a failure leaves an earlier file as it was."""
    for source in sources:
        with suppress(OSError):
            if target.samefile(source):
                raise SetupError(f"{target} is a source of the data, and is never written to. Choose another path.")
    real = Path(os.path.realpath(target))
    draft = real.with_name(f".{uuid4().hex}.tmp")
    try:
        draft.write_bytes(content)
        with suppress(FileNotFoundError):
            draft.chmod(real.stat().st_mode)
        draft.replace(real)
    except OSError as error:
        raise SetupError(f"Cannot write {target}: {error.strerror}. Name a file in a writable folder.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
