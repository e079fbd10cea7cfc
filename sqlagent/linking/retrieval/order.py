"""Choose tables one by one, so that together they cover the question and can be joined."""

from dataclasses import dataclass

import numpy as np

from sqlagent.linking.retrieval.graph import Matrix, Ties

_CHOSEN = 40

# What a table scores on its own,
_FUSED = 1.0
_COVERED = 1.0
_NAMED = 0.5
_HUB = 0.2
_COPY = 0.5
# and beside those that are chosen.
_NEW_WORDS = 1.0
_PARENT = 0.5
_CHILD = 0.5
_EXTENSION = 0.3
_SHARED_KEY = 0.2
_FAMILY = 0.3
_BRIDGE = 0.5
_ALIKE = 0.2
_FADING = 0.7
_SPREAD = 0.25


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
    covers = evidence.covers * np.log1p(len(evidence.covers) / (1 + evidence.covers.sum(axis=0)))
    covers /= max(covers.sum(axis=1).max(), 1e-9)
    own = _FUSED * evidence.fused + _COVERED * covers.sum(axis=1) + _NAMED * evidence.named
    own *= 1 + _HUB * np.log1p(evidence.neighbours)
    own /= max(own.max(), 1e-9)
    down = (_CHILD * ties.children + _EXTENSION * ties.extensions) / (1 + evidence.neighbours[:, None]) ** _SPREAD
    draws = _PARENT * ties.parents + down + _SHARED_KEY * ties.shared_keys + _FAMILY * ties.family
    joins = ties.parents + ties.children
    drawn, alike, first_end, bridging, taken = np.zeros((5, len(own)))
    covered = np.zeros(covers.shape[1])
    chosen: list[int] = []
    for rank in range(min(_CHOSEN, len(own))):
        new_words = np.maximum(covers - covered, 0).sum(axis=1)
        gain = own + _NEW_WORDS * new_words + drawn + _BRIDGE * bridging - _ALIKE * alike
        best = int(np.argmax(gain - _COPY * evidence.copies + taken))
        chosen.append(best)
        taken[best] = -np.inf
        weight = own[best] * _FADING**rank
        drawn += weight * draws[best]
        if not joins[best, chosen].any():  # it is not yet joined to the rest
            bridging = np.maximum(bridging, np.minimum(first_end, own[best] * joins[best]) * _FADING ** (rank / 2))
        first_end = np.maximum(first_end, own[best] * joins[best])
        alike = np.maximum(alike, ties.alike[best] ** 2)
        covered = np.maximum(covered, covers[best])
    return chosen
