"""Everything that is gathered for one question before the model is asked."""

import json
import os
from dataclasses import dataclass

from sqlagent.core.catalog import Table
from sqlagent.linking.linker import Grounding
from sqlagent.semantics.knowledge import Example

X = json.loads(os.environ.get("X", "{}"))


@dataclass(frozen=True)
class Brief:
    question: str
    cues: frozenset[str]
    grounding: Grounding
    tables: list[Table]  # those that the model is shown
    confirmed: list[Example]
    shares_values: bool
