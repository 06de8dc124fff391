"""Counting uniform votes over a grid without ranking each grid point's neighbours.

A point that is a neighbour throughout a tile is counted once for the whole tile. Only the few
points near the rim of the neighbourhood are left to be compared at each grid point.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnviz.dataset import Floats, Ints
from knnviz.search.grid import LEAF, Axis
from knnviz.search.select import least
from knnviz.search.tiles import Flags, Tiles, Tiling, count_in_lines

PAIRWISE = 64  # up to this many candidates, comparing every pair is quicker than sorting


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
        if self.k == self.no_point:  # every point has a seat
            self.by_leaf.T[...] = np.bincount(self.codes[:-1])
            counted = []
        else:
            counted = [(tiles.y, tiles.x, self._count(tiles)) for tiles in self.leaves()]
        classes, high, wide = self.by_leaf.shape
        tally = self.by_leaf.reshape(classes, 1, -1).repeat(LEAF**2, axis=1)
        for y, x, votes in counted:
            tally[:, :, y * wide + x] = votes
        tally = tally.reshape(classes, LEAF, LEAF, high, wide).transpose(0, 3, 1, 4, 2)
        tally = tally.reshape(classes, high * LEAF, wide * LEAF)
        return tally[:, : len(self.up.lines), : len(self.across.lines)]

    def sift(self, tiles: Tiles, lower: Floats, upper: Floats) -> tuple[Flags, Ints]:
        # An open tile has more candidates than seats, or its tally would be known.
        seats = self.k - tiles.tally.sum(axis=0)
        first_loser = np.arange(len(seats)) * lower.shape[1] + seats
        sure = upper < np.sort(lower).take(first_loser)[:, None]
        unsure = (lower <= np.sort(upper).take(first_loser - 1)[:, None]) & ~sure
        members = self.codes.take(tiles.rows) == self.classes
        tally, hopes = (
            tiles.tally + count_in_lines(members & sure),
            count_in_lines(members & unsure),
        )
        seats = self.k - tally.sum(axis=0)
        floor = tally + np.maximum(0, seats - (hopes.sum(axis=0) - hopes))
        ceiling = tally + np.minimum(seats, hopes)
        finished = (floor == ceiling).all(axis=0)
        if self.winner_only:
            finished |= (ceiling >= floor.max(axis=0)).sum(axis=0) == 1
        self._paint(tiles, np.flatnonzero(finished), floor)
        unsure[finished] = False
        return unsure, tally

    def _paint(self, tiles: Tiles, which: Ints, tally: Ints) -> None:
        side, (_, high, wide) = tiles.size // LEAF, self.by_leaf.shape
        which = which[(tiles.x[which] * side < wide) & (tiles.y[which] * side < high)]
        y = np.minimum(tiles.y[which] * side + np.arange(min(side, high))[:, None, None], high - 1)
        x = np.minimum(tiles.x[which] * side + np.arange(min(side, wide))[:, None], wide - 1)
        for leaves, votes in zip(self.by_leaf, tally[:, which], strict=True):
            leaves.ravel()[y * wide + x] = votes

    def _count(self, tiles: Tiles) -> NDArray[Any]:
        """The votes at each grid point of some leaves, with shape (classes, LEAF², tiles)."""
        x, y = self.lines(tiles)
        rows = np.ascontiguousarray(tiles.rows.T)[:, None]
        sums = self.combine(self.across.terms(x, rows)[:, None], self.up.terms(y, rows)[:, :, None])
        rank = ranks(sums.reshape(len(rows), -1)).reshape(len(rows), LEAF**2, -1)
        seated = rank < (self.k - tiles.tally.sum(axis=0)).astype(np.min_scalar_type(len(rows)))
        members = self.codes.take(rows) == self.classes[..., None]
        small = self.by_leaf.dtype
        votes: NDArray[Any] = (seated & members).view(np.uint8).sum(axis=1, dtype=small)
        return votes + tiles.tally.astype(small)[:, None]


def ranks(sums: Floats) -> NDArray[Any]:
    """For each entry, how many in its column come before it. Of equal sums, the upper is first."""
    rank = np.zeros(sums.shape, np.min_scalar_type(len(sums)))
    if len(sums) > PAIRWISE:
        _, order = least(np.ascontiguousarray(sums.T), len(sums))
        np.put_along_axis(rank.T, order, np.arange(len(sums))[None], axis=1)
        return rank
    for place in range(1, len(sums)):
        overtaken = (sums[place] < sums[:place]).view(np.uint8)
        rank[:place] += overtaken
        rank[place] = place - overtaken.sum(axis=0, dtype=np.uint8)
    return rank
