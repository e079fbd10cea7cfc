"""llama.cpp's Q4_K format, which the `gguf` package reads but cannot write.

A block holds 256 weights in 8 groups of 32. A weight is `step * q - offset` with q in 0..15; each group's step
and offset are 6-bit multiples of two half-precision numbers.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def q4_k(weights: Floats) -> NDArray[np.uint8]:
    """The bytes of each row. A row's length must be a multiple of 256."""
    groups = weights.reshape(-1, 8, 32)
    step, offset = _fit(groups)
    step_unit, steps = _six_bits(step)
    offset_unit, offsets = _six_bits(offset)
    q = _levels(groups, step_unit.astype(np.float32) * steps, offset_unit.astype(np.float32) * offsets).astype(np.uint8)
    parts = (
        step_unit.view(np.uint8),
        offset_unit.view(np.uint8),
        steps[:, :4] | (steps[:, 4:] >> 4 << 6),
        offsets[:, :4] | (offsets[:, 4:] >> 4 << 6),
        (steps[:, 4:] & 15) | ((offsets[:, 4:] & 15) << 4),
        (q[:, ::2] | (q[:, 1::2] << 4)).reshape(-1, 128),
    )
    return np.concatenate(parts, axis=1).view(np.uint8).reshape(len(weights), -1)


def _fit(groups: Floats) -> tuple[Floats, Floats]:
    """Start from each group's range, then refine by least squares."""
    offset = np.maximum(-groups.min(axis=2), 0)
    step = (groups.max(axis=2) + offset) / 15
    mean = groups.mean(axis=2)
    for _ in range(2):
        q = _levels(groups, step, offset)
        level = q.mean(axis=2)
        spread = np.einsum("bgw,bgw->bg", q, q) / 32 - level**2
        slope = (np.einsum("bgw,bgw->bg", q, groups) / 32 - level * mean) / np.maximum(spread, 1e-6)
        step = np.where(spread > 1e-3, slope, step)
        offset = np.maximum(step * level - mean, 0)
    return step, offset


def _levels(groups: Floats, step: Floats, offset: Floats) -> Floats:
    q = groups + offset[..., None]
    q /= np.maximum(step, 1e-20)[..., None]
    return np.clip(np.rint(q, out=q), 0, 15, out=q)


def _six_bits(values: Floats) -> tuple[NDArray[np.float16], NDArray[np.uint8]]:
    unit = (values.max(axis=1, keepdims=True) / 63).astype(np.float16)
    multiples = values / np.maximum(unit.astype(np.float32), 1e-20)
    return unit, np.clip(np.rint(multiples), 0, 63).astype(np.uint8)
