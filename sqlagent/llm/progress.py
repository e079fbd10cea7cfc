"""What the user is told, on stderr, while a model is made ready."""

import sys
from typing import Any


def notice(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def progress_bar(label: str, total: int, unit: str, done: int = 0) -> Any:
    from huggingface_hub.utils import tqdm

    # A log keeps every redraw, so it gets few.
    interval = 0.2 if sys.stderr.isatty() else 5
    return tqdm(desc=label, total=total, initial=done, unit=unit, unit_scale=True, mininterval=interval)


def size_text(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"
