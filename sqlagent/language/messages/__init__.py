"""The catalogue of our own words to the user. Each file holds one job's messages, in English and Chinese."""

from functools import cache
from importlib.resources import files

import yaml

from sqlagent.core.words import has_chinese

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # the one in C is ten times as fast


def say(asked: str | bool, key: str, /, **values: object) -> str:
    """In the language of what was `asked`, or in Chinese if that is true."""
    is_chinese = has_chinese(asked) if isinstance(asked, str) else asked
    return catalogue()[key]["zh" if is_chinese else "en"].format(**values)


@cache
def catalogue() -> dict[str, dict[str, str]]:
    texts = (file.read_text("utf-8") for file in files(__package__).iterdir() if file.name.endswith(".yaml"))
    return {key: forms for text in texts for key, forms in yaml.load(text, _LOADER).items()}
