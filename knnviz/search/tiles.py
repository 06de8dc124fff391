"""Narrowing down the neighbours of a grid, from one large tile to many small ones.

Across a tile, each point's sum lies between a lower and an upper bound. A point whose lower bound
exceeds the k-th least upper bound is a neighbour nowhere in the tile, nor in any part of it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knnviz.dataset import Floats, Ints
from knnviz.search.distance import combiner
from knnviz.search.grid import LEAF, Axis
from knnviz.search.progress import progress

Flags = NDArray[np.bool_]

BATCH = 2**14  # candidates handled at a time
WAITING = 2**20  # candidates held at one level, which bounds memory when few can be ruled out
SLACK = 2**11  # padding that costs less than starting another batch


class Tiles(NamedTuple):
    """Square tiles of one size, each with its candidates in row order."""

    size: int
    x: Ints  # the tile's span on each axis
    y: Ints
    tally: Ints  # (classes, tiles): votes of sure neighbours, which are no longer candidates
    rows: Ints  # (tiles, candidates), padded


class Lists(NamedTuple):
    """Tiles whose candidates lie end to end, without padding."""

    x: Ints
    y: Ints
    tally: Ints
    rows: Ints
    lengths: Ints


class Tiling:
    """The tiles of a grid, narrowed to those points that could be among the k nearest."""

    def __init__(self, across: Axis, up: Axis, k: int, class_count: int = 0) -> None:
        self.across, self.up, self.k, self.class_count = across, up, k, class_count
        self.combine = combiner(across.p)
        self.no_point = len(across.coordinates) - 1

    def leaves(self) -> Iterator[Tiles]:
        """The smallest tiles that `sift` left open, in batches."""
        longest = max(len(self.across.lines), len(self.up.lines), 2 * LEAF)
        origin, no_votes = np.zeros(1, np.intp), np.zeros((self.class_count, 1), np.intp)
        whole = Lists(origin, origin, no_votes, np.arange(self.no_point), origin + self.no_point)
        with progress("Drawing the map", 1) as self._advance:
            yield from self._descend(1 << (longest - 1).bit_length(), [whole], portion=1)

    def sift(self, tiles: Tiles, lower: Floats, upper: Floats) -> tuple[Flags, Ints]:
        """Which candidates each tile keeps, and its tally. A tile that keeps none is finished."""
        return lower <= np.sort(upper)[:, self.k - 1, None], tiles.tally

    def _descend(self, size: int, parts: list[Lists], portion: float) -> Iterator[Tiles]:
        """`portion` is the share of the whole work that these tiles stand for."""
        level = Lists(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))
        each = portion / max(len(level.rows), 1)
        cuts = 2
        while 4 * cuts**2 * len(level.rows) <= 2 * BATCH and size > cuts * LEAF:
            cuts *= 2  # with little to do, skip a level
        waiting, used = [], 0
        for tiles, candidates in self._batches(size, level):
            if size == LEAF:
                yield tiles
                self._advance(each * candidates)
                continue
            waiting.append(self._split(tiles, cuts))
            used += candidates
            if sum(len(part.rows) for part in waiting) > WAITING:
                yield from self._descend(size // cuts, waiting, each * used)
                waiting, used = [], 0
        if waiting:
            yield from self._descend(size // cuts, waiting, each * used)

    def _batches(self, size: int, level: Lists) -> Iterator[tuple[Tiles, int]]:
        """Tiles with about as many candidates as each other, and how many they have in all."""
        starts = np.cumsum(level.lengths) - level.lengths
        order = np.argsort(level.lengths)[::-1][: np.count_nonzero(level.lengths)]
        while len(order):
            width = level.lengths[order[0]]
            lengths = level.lengths[order[: BATCH // width + 1]]
            count = np.searchsorted(np.cumsum(width - lengths), SLACK, side="right")
            batch, order, lengths = order[:count], order[count:], lengths[:count]
            rows = level.rows.take(starts[batch, None] + np.arange(width), mode="clip")
            rows[np.arange(width) >= lengths[:, None]] = self.no_point
            tiles = Tiles(size, level.x[batch], level.y[batch], level.tally[:, batch], rows)
            yield tiles, int(lengths.sum())

    def _split(self, tiles: Tiles, cuts: int) -> Lists:
        size, (count, width) = tiles.size // cuts, tiles.rows.shape
        x = tiles.x * cuts + np.arange(min(cuts, self.across.spans(size)))[:, None]
        y = tiles.y * cuts + np.arange(min(cuts, self.up.spans(size)))[:, None, None]
        x_bounds = self.across.bounds(size, x[..., None], tiles.rows)
        y_bounds = self.up.bounds(size, y[..., None], tiles.rows)
        with np.errstate(over="ignore"):
            lower, upper = (
                self.combine(*pair).reshape(-1, width)
                for pair in zip(x_bounds, y_bounds, strict=True)
            )
        x, y = (spans.ravel() for spans in np.broadcast_arrays(x, y))
        parent = np.arange(len(x)) % count
        children = Tiles(size, x, y, tiles.tally[:, parent], tiles.rows.take(parent, axis=0))
        kept, tally = self.sift(children, lower, upper)
        kept[(x >= self.across.spans(size)) | (y >= self.up.spans(size))] = False
        return Lists(x, y, tally, children.rows.take(np.flatnonzero(kept)), count_in_lines(kept))

    def lines(self, tiles: Tiles) -> tuple[Ints, Ints]:
        """The grid lines through some leaves, across and up, each of shape (LEAF, tiles)."""
        offsets = np.arange(LEAF)[:, None]
        return (
            np.minimum(tiles.x * LEAF + offsets, len(self.across.lines) - 1),
            np.minimum(tiles.y * LEAF + offsets, len(self.up.lines) - 1),
        )


def count_in_lines(flags: Flags) -> Ints:
    counts: Ints = np.einsum("...i->...", flags.view(np.uint8), dtype=np.intp)
    return counts
