"""Narrowing down the neighbours of a grid, from one large tile to many small ones.

A point that is a neighbour nowhere in a tile is a neighbour nowhere in its parts, so each tile
hands its parts an ever shorter list of candidates.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knnviz.dataset import Ints
from knnviz.search.ball_tree import ROUNDING
from knnviz.search.bulk.grid import Axis
from knnviz.search.bulk.select import count_in_lines, kth_and_next
from knnviz.search.distance import combiner, root, term
from knnviz.search.progress import progress

Flags = NDArray[np.bool_]
Judged = tuple[Flags, Flags]

LEAF = 4  # grid lines along each side of the smallest tile
BATCH = 2**14  # candidates handled at a time
WAITING = 2**20  # candidates held at one level, which bounds memory when few can be ruled out
NARROW = 128  # up to this many candidates, tighter bounds repay their cost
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


class Tiling(ABC):
    """The tiles of a grid, narrowed to those points that could be among the k nearest.

    With a `spread`, one narrowing serves every value from k − spread to k: a point is sure only if
    it is a neighbour for the least of them.
    """

    spread = 0

    def __init__(self, across: Axis, up: Axis, k: int, class_count: int = 0) -> None:
        self.across, self.up, self.k, self.class_count = across, up, k, class_count
        self.p, self.combine = across.p, combiner(across.p)
        self.no_point = len(across.coordinates) - 1

    def leaves(self) -> Iterator[Tiles]:
        """The smallest tiles that `sift` left open, in batches."""
        longest = max(len(self.across.lines), len(self.up.lines), 2 * LEAF)
        origin, no_votes = np.zeros(1, np.intp), np.zeros((self.class_count, 1), np.intp)
        whole = Lists(origin, origin, no_votes, np.arange(self.no_point), origin + self.no_point)
        with progress("Mapping decisions", 1) as self._advance:
            yield from self._descend(1 << (longest - 1).bit_length(), [whole], portion=1)

    @abstractmethod
    def sift(self, tiles: Tiles, sure: Flags, possible: Flags) -> tuple[Flags, Ints]:
        """Which candidates each tile keeps, and its tally. A tile that keeps none is finished."""

    def seats(self, tiles: Tiles) -> Ints:
        """How many of each tile's candidates are neighbours of any one of its grid points."""
        seats: Ints = self.k - tiles.tally.sum(axis=0)
        return seats

    def lines(self, tiles: Tiles) -> tuple[Ints, Ints]:
        """The grid lines through some leaves, across and up, each of shape (LEAF, tiles)."""
        offsets = np.arange(LEAF)[:, None]
        return (
            np.minimum(tiles.x * LEAF + offsets, len(self.across.lines) - 1),
            np.minimum(tiles.y * LEAF + offsets, len(self.up.lines) - 1),
        )

    def _descend(self, size: int, parts: list[Lists], portion: float) -> Iterator[Tiles]:
        """`portion` is the share of the whole work that these tiles stand for."""
        level = Lists(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))
        if not len(level.rows):
            self._advance(portion)
            return
        each = portion / len(level.rows)
        cuts = 2
        while cuts**2 * len(level.rows) <= BATCH and size > cuts * LEAF:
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
        order = np.argsort(level.lengths)[::-1]
        while len(order):
            width = level.lengths[order[0]]
            lengths = level.lengths[order[: BATCH // width + 1]]
            count = np.searchsorted(np.cumsum(width - lengths), SLACK, side="right")
            batch, order, lengths = order[:count], order[count:], lengths[:count]
            rows = level.rows.take(starts[batch, None] + np.arange(width), mode="clip")
            rows[np.arange(width) >= lengths[:, None]] = self.no_point
            tally = level.tally.take(batch, axis=1)
            yield Tiles(size, level.x[batch], level.y[batch], tally, rows), int(lengths.sum())

    def _split(self, tiles: Tiles, cuts: int) -> Lists:
        size = tiles.size // cuts
        wide, high = self.across.spans(size), self.up.spans(size)
        x = tiles.x * cuts + np.arange(min(cuts, wide))[:, None]
        y = tiles.y * cuts + np.arange(min(cuts, high))[:, None, None]
        is_narrow = tiles.rows.shape[1] <= NARROW and self.p < np.inf
        judge = self._by_bounds if is_narrow or self.p < 1 else self._by_triangles
        with np.errstate(over="ignore", invalid="ignore"):
            sure, possible = judge(size, x[..., None], y[..., None], tiles.rows, self.seats(tiles))
        count, parts = len(tiles.rows), len(x) * len(y)
        x, y = np.tile(x.ravel(), len(y)), y.repeat(len(x), axis=1).ravel()
        children = Tiles(size, x, y, np.tile(tiles.tally, parts), tiles.rows)
        kept, tally = self.sift(children, *(f.reshape(parts, count, -1) for f in (sure, possible)))
        kept[(x >= wide) | (y >= high)] = False
        rows = np.tile(tiles.rows.ravel(), parts).take(np.flatnonzero(kept))
        lengths = count_in_lines(kept)
        left = np.flatnonzero(lengths)
        return Lists(x[left], y[left], tally.take(left, axis=1), rows, lengths[left])

    def _by_triangles(self, size: int, x: Ints, y: Ints, rows: Ints, seats: Ints) -> Judged:
        """Which candidates are neighbours throughout a tile, and which may be anywhere in it.

        Leaving the middle changes no distance by more than the tile's radius, so two points can
        change places only if their distances from the middle are within a diameter.
        """
        p = self.p
        sums = self.combine(self.across.terms(size, x, rows), self.up.terms(size, y, rows))
        halves = self.across.middles(size, x)[1], self.up.middles(size, y)[1]
        diameter = 2 * root(self.combine(*(term(half, p) for half in halves)), p)
        diameter = diameter * (1 + ROUNDING) + 8 * root(sys.float_info.min, p)
        last_in, first_out = root(kth_and_next(sums, seats, self.spread), p)
        inner = term(np.maximum(first_out * (1 - ROUNDING) - diameter, 0), p)
        outer = term(last_in * (1 + ROUNDING) + diameter, p)
        return sums < inner, sums <= np.minimum(outer, sys.float_info.max)

    def _by_bounds(self, size: int, x: Ints, y: Ints, rows: Ints, seats: Ints) -> Judged:
        """The same, from bounds on each point's sum. These are tighter, and hold for p < 1 too."""
        lower, upper = map(
            self.combine, self.across.bounds(size, x, rows), self.up.bounds(size, y, rows)
        )
        last_in = np.minimum(kth_and_next(upper, seats)[0], sys.float_info.max)
        return upper < kth_and_next(lower, seats, self.spread)[1], lower <= last_in
