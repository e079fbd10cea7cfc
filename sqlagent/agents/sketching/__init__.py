"""How the embedded model is made reliable: code sketches the queries that a question allows, the model chooses
among them, and code finishes its choice. None of this touches a server model's SQL."""

from sqlagent.agents.sketching.composing import as_change, as_percentage, whole_of
from sqlagent.agents.sketching.finish import finish
from sqlagent.agents.sketching.ranking import within_groups
from sqlagent.agents.sketching.repeats import summed_once
from sqlagent.agents.sketching.sketch import sketch

__all__ = ["as_change", "as_percentage", "finish", "sketch", "summed_once", "whole_of", "within_groups"]
