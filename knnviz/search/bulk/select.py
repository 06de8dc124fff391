"""Picking the least entries from every line of a table at once."""

import sys
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from knnviz.dataset import Floats, Ints

# NumPy's usual sort is built on vector instructions, which an exported page's Python has to mimic.
QUICKEST: Literal["stable"] | None = "stable" if sys.platform == "emscripten" else None


def least(table: Floats, k: int) -> tuple[Floats, Ints]:
    """The k least sums of each line, and their columns. Of equal sums, the leftmost is first."""
    count, width = table.shape
    if k == 1:
        first = table.argmin(axis=1)[:, None]
        return np.take_along_axis(table, first, axis=1), first
    # A plain sort is several times quicker than a stable argsort. Floats that are not negative
    # sort as their bits do, so each can carry its column in place of its last few bits.
    spare = (1 << width.bit_length()) - 1
    keys = table.view(np.int64) & ~spare
    keys |= np.arange(width)
    keys.sort(kind=QUICKEST)
    keys &= spare
    columns = keys.astype(np.intp, copy=False)
    sums = table.take(columns + np.arange(count)[:, None] * width)
    if (disorder := sums[:, 1:] < sums[:, :-1]).any():  # those last bits mattered
        lines = np.flatnonzero(disorder.any(axis=1))
        again = np.argsort(sums[lines], axis=1, kind="stable") + lines[:, None] * width
        sums[lines], columns[lines] = sums.take(again), columns.take(again)
    return sums[:, :k], columns[:, :k]


def at_least_k_within(table: Floats, k: int) -> Floats:
    """For each line, a value that k or a few more of its entries do not exceed."""
    count, width = table.shape
    groups = min(width, max(4 * k, 256))
    minima = table[:, : width - width % groups].reshape(count, -1, groups).min(axis=1)
    return kth_least(minima, k)[:, 0]


def packed(line: Ints, count: int, *lists: tuple[NDArray[Any], float]) -> tuple[Any, ...]:
    """A table of `count` lines for each (values, padding). `line`, ascending, places them."""
    sizes = np.bincount(line, minlength=count)
    filled = np.arange(sizes.max()) < sizes[:, None]
    tables = []
    for values, padding in lists:
        tables.append(np.full(filled.shape, padding, values.dtype))
        tables[-1][filled] = values
    return tuple(tables)


def kth_least(table: Floats, k: int) -> Floats:
    """The k-th least entry of each line. The lines' axis, the last, stays with length 1."""
    return np.partition(table, k - 1)[..., k - 1 : k]


def count_in_lines(flags: NDArray[np.bool_]) -> Ints:
    """flags.sum(axis=-1), several times quicker on short lines."""
    small = np.min_scalar_type(flags.shape[-1])
    counts: Ints = np.einsum("...i->...", flags.view(np.uint8), dtype=small).astype(np.intp)
    return counts
