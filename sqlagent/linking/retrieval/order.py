"""Choose tables one by one, so that together they cover the question and can be joined."""

from dataclasses import dataclass

import numpy as np

from sqlagent.linking.retrieval.graph import Matrix, Ties

_CHOSEN = 50
_SHARPNESS = 1.5  # a partial match counts for less than its share

# What a table scores on its own, beside 1 for covering the most words,
_FUSED = 1.5
_NAMED = 0.85
_COPY = 0.5
# and what it gains from those already chosen.
_NEW_WORDS = 1.4
_PARENT = 0.2
_CHILD = 0.25
_EXTENSION = 0.5
_SHARED_KEY = 0.05
_FAMILY = 0.25
_BRIDGE = 0.25
_FADING = 0.6  # each chosen table draws less than the one before
_SPREAD = 0.25  # and one with many children draws each of them less


@dataclass(frozen=True)
class Evidence:
    """One row for each candidate."""

    fused: Matrix
    covers: Matrix  # a column for each of the question's words, pairs and values
    named: Matrix
    neighbours: Matrix  # how many tables it joins
    copies: Matrix
    ties: Ties


def order(evidence: Evidence) -> list[int]:
    ties = evidence.ties
    # A word that few tables account for says more.
    rarity = np.log1p(len(evidence.covers) / (1 + evidence.covers.sum(axis=0)))
    covers = evidence.covers**_SHARPNESS * rarity
    covers /= max(covers.sum(axis=1).max(), 1e-9)
    own = covers.sum(axis=1) + _FUSED * evidence.fused + _NAMED * evidence.named
    own /= max(own.max(), 1e-9)
    down = (_CHILD * ties.children + _EXTENSION * ties.extensions) / (1 + evidence.neighbours[:, None]) ** _SPREAD
    draws = _PARENT * ties.parents + down + _SHARED_KEY * ties.shared_keys + _FAMILY * ties.family
    joins = ties.parents + ties.children
    drawn, first_end, bridging, taken = np.zeros((4, len(own)))
    covered = np.zeros(covers.shape[1])
    chosen: list[int] = []
    for rank in range(min(_CHOSEN, len(own))):
        new_words = np.maximum(covers - covered, 0).sum(axis=1)
        gain = own + _NEW_WORDS * new_words + drawn + _BRIDGE * bridging
        best = int(np.argmax(gain - _COPY * evidence.copies + taken))
        chosen.append(best)
        taken[best] = -np.inf
        drawn += own[best] * _FADING**rank * draws[best]
        if not joins[best, chosen].any():  # it is not yet joined to the rest
            bridging = np.maximum(bridging, np.minimum(first_end, own[best] * joins[best]) * _FADING ** (rank / 2))
        first_end = np.maximum(first_end, own[best] * joins[best])
        covered = np.maximum(covered, covers[best])
    return chosen
