"""How the embedded model is made reliable: code sketches the queries that a question allows, the model chooses
among them, and code finishes its choice. None of this touches a server model's SQL."""

from sqlagent.agents.sketching.composing import as_change, as_percentage, whole_of
from sqlagent.agents.sketching.finish import finish
from sqlagent.agents.sketching.sketch import sketch

__all__ = ["as_change", "as_percentage", "finish", "sketch", "whole_of"]
