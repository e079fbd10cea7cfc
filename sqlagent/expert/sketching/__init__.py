"""How the embedded model is made reliable: code sketches the queries that a question allows, the model chooses
among them, and code finishes its choice. None of this touches a server model's SQL."""

from sqlagent.expert.sketching.composing import as_change, as_percentage, whole_of
from sqlagent.expert.sketching.finish import finish
from sqlagent.expert.sketching.ranking import within_groups
from sqlagent.expert.sketching.repeats import summed_once
from sqlagent.expert.sketching.sketch import sketch

__all__ = ["as_change", "as_percentage", "finish", "sketch", "summed_once", "whole_of", "within_groups"]
