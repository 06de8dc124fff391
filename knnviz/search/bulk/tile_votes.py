"""Counting uniform votes over a grid without ranking each grid point's neighbours.

A point that is a neighbour throughout a tile is counted once for the whole tile. Only the few
points near the rim of the neighbourhood are left to be compared at each grid point.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knnviz.dataset import Floats, Ints
from knnviz.search.bulk.grid import Axis
from knnviz.search.bulk.select import count_in_lines, least
from knnviz.search.bulk.tiles import LEAF, Flags, Tiles, Tiling

PAIRWISE = 28  # up to this many candidates, comparing every pair is quicker than sorting


class Contest(NamedTuple):
    """The seats still open in some leaves. Along LEAF², an array may have one entry for all."""

    tally: NDArray[Any]  # (classes, LEAF², leaves): the votes that need no seat
    seats: NDArray[Any]  # (leaves,)
    places: NDArray[Any]  # (candidates, LEAF², leaves): 0 for the nearest
    members: Flags  # (classes, candidates, LEAF², leaves)


class TileVotes(Tiling):
    """The votes for each of a run of values of k.

    With `winner_only` and one k, a tile is finished once its winner is sure: its tally is partial.
    """

    def __init__(self, across: Axis, up: Axis, ks: range, codes: Ints, winner_only: bool) -> None:
        super().__init__(across, up, ks[-1], int(codes.max()) + 1)
        self.ks, self.spread = ks, len(ks) - 1
        self.codes, self.winner_only = np.append(codes, 0).astype(np.uint8), winner_only
        self.classes = np.arange(self.class_count, dtype=np.uint8)[:, None, None]
        # For finished leaves: each class's votes at the greatest k, then the class that loses one
        # for each step down.
        shape = self.class_count + 1, up.spans(LEAF), across.spans(LEAF)
        self.small = np.min_scalar_type(self.k)
        self.by_leaf = np.zeros(shape, self.small)

    def tally(self, k: int) -> NDArray[Any]:
        """Each class's votes at each grid point, with shape (classes, lines up, lines across)."""
        contests, fewer, small = self._contests, self.k - k, self.small
        by_leaf = self.by_leaf[:-1] - (self.by_leaf[-1] == self.classes) * small.type(fewer)
        classes, high, wide = by_leaf.shape
        tally: NDArray[Any] = by_leaf.reshape(classes, 1, -1).repeat(LEAF**2, axis=1)
        for leaves, (sure, seats, places, members) in contests:
            seated = (places < seats - fewer) & members
            tally[:, :, leaves] = sure + seated.view(np.uint8).sum(axis=1, dtype=small)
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
        if self.spread:  # the order of the candidates matters, unless they are of one class
            finished &= hopes.max(axis=0) == hopes.sum(axis=0)
        if self.winner_only:
            finished |= (ceiling >= floor.max(axis=0)).sum(axis=0) == 1
        self._paint(tiles, np.flatnonzero(finished), np.vstack([floor, hopes.argmax(axis=0)]))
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

    @cached_property
    def _contests(self) -> list[tuple[Ints, Contest]]:
        """For each batch of unfinished leaves, their numbers and their ranked candidates."""
        contests = []
        for tiles in self.leaves():
            rank = self._by_pairs if tiles.rows.shape[1] <= PAIRWISE else self._by_sorting
            sure, seats, *ranked = rank(tiles)
            contest = Contest(sure.astype(self.small), seats.astype(self.small), *ranked)
            contests.append((tiles.y * self.across.spans(LEAF) + tiles.x, contest))
        return contests

    def _sums(self, x: Ints, y: Ints, rows: Ints) -> Floats:
        sums: Floats = self.combine(self.across.terms(1, x, rows), self.up.terms(1, y, rows))
        return sums

    def _by_pairs(self, tiles: Tiles) -> Contest:
        (x, y), width = self.lines(tiles), tiles.rows.shape[1]
        rows = np.ascontiguousarray(tiles.rows.T)[:, None]
        sums = self._sums(x, y[:, None], rows[:, None]).reshape(width, LEAF**2, -1)
        rank = np.zeros(sums.shape, np.uint8)
        for place in range(1, width):
            overtaken = (sums[place] < sums[:place]).view(np.uint8)  # an earlier row wins a tie
            rank[:place] += overtaken
            rank[place] = place - overtaken.sum(axis=0, dtype=np.uint8)
        members = self.codes.take(rows) == self.classes[..., None]
        return Contest(tiles.tally[:, None], self.seats(tiles), rank, members)

    def _by_sorting(self, tiles: Tiles) -> Contest:
        """Seats that every k fills are counted at once, so what is kept is small."""
        (x, y), (count, width) = self.lines(tiles), tiles.rows.shape
        sums = self._sums(x[..., None], y[:, None, :, None], tiles.rows).reshape(-1, width)
        filled, places = self.seats(tiles) - self.spread, np.arange(self.spread)[:, None]
        order = least(sums, filled.max() + self.spread)[1].reshape(LEAF**2, count, -1)
        codes = self.codes.take(tiles.rows).take(order + np.arange(count)[:, None] * width)
        members = codes == self.classes[..., None]
        seated = count_in_lines(members & (np.arange(codes.shape[-1]) < filled[:, None]))
        contested = members[:, :, np.arange(count), filled + places].swapaxes(1, 2).copy()
        seats = np.full(count, self.spread)
        return Contest(tiles.tally[:, None] + seated, seats, places[..., None], contested)
