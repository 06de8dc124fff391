"""The classes of every grid point's neighbours, nearest first, and the count of their votes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knnviz.dataset import Flags, Floats, Ints
from knnviz.search.bulk.grid import Axis
from knnviz.search.bulk.leaves import LEAF
from knnviz.search.bulk.select import count_in_lines
from knnviz.search.bulk.tiles import Tiles, Tiling
from knnviz.search.distance import root
from knnviz.search.vote import weigh

Codes = NDArray[np.unsignedinteger[Any]]

FEW_CLASSES = 16  # with more, looking for a foregone conclusion costs more than it saves


class Verdict(NamedTuple):
    """At each query: the winning class, its share of the vote, and whether it only tied."""

    winner: Codes
    share: Floats
    tied: Flags


class Ballots(NamedTuple):
    """A column for each query, with its neighbours from the nearest down."""

    classes: Codes
    say: Floats | None  # None where every vote counts 1

    def verdict(self, k: int, class_count: int) -> Verdict:
        """What `vote` decides on the first k, but a whole row of queries at a time."""
        classes = self.classes[:k]
        # Of very many classes, only those of the k neighbours can win.
        is_by_class = class_count <= k
        parties = np.arange(class_count, dtype=classes.dtype)[:, None] if is_by_class else classes
        tally = np.array([self._votes(classes == party) for party in parties])
        most = tally.max(axis=0)
        leads = tally == most
        winner = (leads * parties).max(axis=0)
        tied = (leads & (parties != winner)).any(axis=0)
        ties = np.flatnonzero(tied)
        voters = classes.take(ties, axis=1)
        leaders = leads.take(voters * np.intp(len(tied)) + ties) if is_by_class else leads[:, ties]
        winner[ties] = classes[leaders.argmax(axis=0), ties]
        return Verdict(winner, most / (k if self.say is None else self.say[:k].sum(axis=0)), tied)

    def _votes(self, cast: Flags) -> NDArray[Any]:
        """Down a column NumPy adds in order, so the rounding is that of `vote`."""
        votes: NDArray[Any] = (
            cast.view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(len(cast)))
            if self.say is None
            else (cast * self.say[: len(cast)]).sum(axis=0)
        )
        return votes


class Election(Tiling):
    """Gathers the ballots of a grid, but not in a tile whose result is a foregone conclusion.

    That is a tile where all but `dissent` of the candidates are of one class.
    """

    def __init__(self, across: Axis, up: Axis, k: int, codes: Ints, dissent: int = 0) -> None:
        super().__init__(across, up, k)
        self.class_count, self.dissent = int(codes.max()) + 1, dissent
        self.codes = np.append(codes, 0).astype(np.min_scalar_type(codes.max()))
        self.classes = np.arange(self.class_count, dtype=self.codes.dtype)
        self._settled: dict[int, Codes] = {}  # by size of tile: each one's class, or 0
        self._places: list[Ints] = []

    def ballots(self, weights: str) -> Iterator[Ballots]:
        """In batches. The first has a unanimous column for each class, for the settled tiles."""
        unanimous = np.tile(self.classes, (self.k, 1))
        yield Ballots(unanimous, None if weights == "uniform" else np.ones(unanimous.shape))
        for leaves in self.leaves():
            self._places.append(leaves.places)
            if weights == "uniform":
                yield Ballots(leaves.nearest_tags(self.codes, self.k), None)
            else:
                sums, rows = leaves.nearest(self.k)
                say = weigh(root(sums, self.across.p), weights)
                yield Ballots(self.codes.take(rows.T), np.ascontiguousarray(say.T))

    def columns(self) -> Ints:
        """Once all ballots are in: which column is each grid point's, in the caller's order."""
        across, up = self.across, self.up
        by_leaf = np.zeros((up.spans(LEAF), across.spans(LEAF)), np.intp)
        for size, classes in self._settled.items():
            by_leaf += _enlarged(classes, size // LEAF, by_leaf.shape)
        columns = _enlarged(by_leaf, LEAF, (len(up.lines), len(across.lines)))
        places = np.concatenate([np.empty(0, np.intp), *self._places])
        columns.put(places, self.class_count + np.arange(len(places)))
        return columns.take(up.line_of, axis=0).take(across.line_of, axis=1)

    def settle(self, tiles: Tiles, kept: Flags) -> None:
        if self.class_count > FEW_CLASSES:
            return
        members = self.codes.take(tiles.rows) == self.classes[:, None, None, None]
        counts = count_in_lines(kept & members).reshape(self.class_count, -1)
        most = counts.max(axis=0)
        settled = np.flatnonzero((counts.sum(axis=0) - most <= self.dissent) & (most > 0))
        shape = self.up.spans(tiles.size), self.across.spans(tiles.size)
        winners = self._settled.setdefault(tiles.size, np.zeros(shape, self.codes.dtype))
        winners[tiles.y[settled], tiles.x[settled]] = counts[:, settled].argmax(axis=0)
        kept.reshape(len(most), -1)[settled] = False


def _enlarged(cells: NDArray[Any], times: int, shape: tuple[int, ...]) -> NDArray[Any]:
    rows, columns = (np.arange(length) // times for length in shape)
    return cells.take(columns, axis=1).take(rows, axis=0)
