"""Brute force for many queries at once, in blocks, on the same terms as the traced search."""

import numpy as np

from knnviz.dataset import Floats, Ints
from knnviz.search.distance import total

BLOCK = 2**20


def nearest(X: Floats, Q: Floats, k: int, p: float) -> tuple[Floats, Ints]:
    """The unrooted sums and the rows of each query's k nearest points, ranked by (sum, row)."""
    sums, rows = np.empty((len(Q), k)), np.empty((len(Q), k), dtype=np.intp)
    size = max(1, BLOCK // X.size)
    for start in range(0, len(Q), size):
        block = slice(start, start + size)
        table = total(X - Q[block, None], p)
        rows[block] = np.argsort(table, axis=1, kind="stable")[:, :k]
        sums[block] = np.take_along_axis(table, rows[block], axis=1)
    return sums, rows
