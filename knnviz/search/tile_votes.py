"""Counting uniform votes over a grid without ranking each grid point's neighbours.

A point that is a neighbour throughout a tile is counted once for the whole tile. Only the few
points near the rim of the neighbourhood are left to be compared at each grid point.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnviz.dataset import Floats, Ints
from knnviz.search.grid import Axis
from knnviz.search.select import count_in_lines, kth_and_next
from knnviz.search.tiles import LEAF, Flags, Tiles, Tiling

PAIRWISE = 28  # up to this many candidates, comparing every pair is quicker than sorting


class TileVotes(Tiling):
    """With `winner_only`, a tile is finished once its winner is sure, and its tally is partial."""

    def __init__(self, across: Axis, up: Axis, k: int, codes: Ints, winner_only: bool) -> None:
        super().__init__(across, up, k, int(codes.max()) + 1)
        self.codes, self.winner_only = np.append(codes, 0).astype(np.uint8), winner_only
        self.classes = np.arange(self.class_count, dtype=np.uint8)[:, None, None]
        shape = self.class_count, up.spans(LEAF), across.spans(LEAF)
        self.by_leaf = np.zeros(shape, np.min_scalar_type(k))

    def tally(self) -> NDArray[Any]:
        """Each class's votes at each grid point, with shape (classes, lines up, lines across)."""
        counted = [(tiles.y, tiles.x, self._count(tiles)) for tiles in self.leaves()]
        classes, high, wide = self.by_leaf.shape
        tally = self.by_leaf.reshape(classes, 1, -1).repeat(LEAF**2, axis=1)
        for y, x, votes in counted:
            tally[:, :, y * wide + x] = votes
        tally = tally.reshape(classes, LEAF, LEAF, high, wide).transpose(0, 3, 1, 4, 2)
        tally = tally.reshape(classes, high * LEAF, wide * LEAF)
        return tally[:, : len(self.up.lines), : len(self.across.lines)]

    def sift(self, tiles: Tiles, sure: Flags, possible: Flags) -> tuple[Flags, Ints]:
        members = self.codes.take(tiles.rows) == self.classes[..., None]
        tally, unsure = tiles.tally, possible
        if sure.any():
            tally = tally + count_in_lines(members & sure).reshape(tally.shape)
            unsure = possible & ~sure
        hopes = count_in_lines(members & unsure).reshape(tally.shape)
        seats = self.k - tally.sum(axis=0)
        # However the open seats are filled, each class ends between these two.
        floor = tally + np.maximum(0, seats - (hopes.sum(axis=0) - hopes))
        ceiling = tally + np.minimum(seats, hopes)
        finished = (floor == ceiling).all(axis=0)
        if self.winner_only:
            finished |= (ceiling >= floor.max(axis=0)).sum(axis=0) == 1
        self._paint(tiles, np.flatnonzero(finished), floor)
        kept = unsure.reshape(len(finished), -1)
        kept[finished] = False
        return kept, tally

    def _paint(self, tiles: Tiles, which: Ints, tally: Ints) -> None:
        """Give the tallies of finished tiles to all the leaves inside them."""
        side, (_, high, wide) = tiles.size // LEAF, self.by_leaf.shape
        which = which[(tiles.x[which] * side < wide) & (tiles.y[which] * side < high)]
        y = np.minimum(tiles.y[which] * side + np.arange(min(side, high))[:, None, None], high - 1)
        x = np.minimum(tiles.x[which] * side + np.arange(min(side, wide))[:, None], wide - 1)
        for leaves, votes in zip(self.by_leaf, tally[:, which], strict=True):
            leaves.ravel()[y * wide + x] = votes

    def _count(self, tiles: Tiles) -> NDArray[Any]:
        """The votes at each grid point of some leaves, with shape (classes, LEAF², tiles)."""
        count = self._by_pairs if tiles.rows.shape[1] <= PAIRWISE else self._by_sorting
        small = self.by_leaf.dtype
        votes: NDArray[Any] = count(tiles).astype(small) + tiles.tally.astype(small)[:, None]
        return votes

    def _sums(self, x: Ints, y: Ints, rows: Ints) -> Floats:
        sums: Floats = self.combine(self.across.terms(1, x, rows), self.up.terms(1, y, rows))
        return sums

    def _by_pairs(self, tiles: Tiles) -> NDArray[Any]:
        (x, y), width = self.lines(tiles), tiles.rows.shape[1]
        rows = np.ascontiguousarray(tiles.rows.T)[:, None]
        sums = self._sums(x, y[:, None], rows[:, None]).reshape(width, LEAF**2, -1)
        rank = np.zeros(sums.shape, np.uint8)
        for place in range(1, width):
            overtaken = (sums[place] < sums[:place]).view(np.uint8)  # an earlier row wins a tie
            rank[:place] += overtaken
            rank[place] = place - overtaken.sum(axis=0, dtype=np.uint8)
        seated = rank < self.seats(tiles).astype(np.uint8)
        members = self.codes.take(rows) == self.classes[..., None]
        votes: NDArray[Any] = (seated & members).view(np.uint8).sum(axis=1, dtype=np.uint8)
        return votes

    def _by_sorting(self, tiles: Tiles) -> Ints:
        (x, y), seats = self.lines(tiles), self.seats(tiles)
        sums = self._sums(x[..., None], y[:, None, :, None], tiles.rows)
        sums = sums.reshape(LEAF**2, *tiles.rows.shape)
        last_in, first_out = kth_and_next(sums, seats)
        seated = sums <= last_in
        crowded = np.nonzero((last_in == first_out)[..., 0])
        level = sums[crowded] == last_in[crowded]  # the earliest of these get the last seats
        spare = seats[crowded[1]] - count_in_lines(seated[crowded] & ~level)
        seated[crowded] &= ~level | (level.cumsum(axis=1) <= spare[:, None])
        return count_in_lines(seated & (self.codes.take(tiles.rows) == self.classes[..., None]))
