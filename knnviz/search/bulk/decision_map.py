"""The class that kNN predicts at every point of a grid."""

from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knnviz.dataset import Ints, as_points, encode_labels
from knnviz.search import checks
from knnviz.search.bulk.grid import Axis
from knnviz.search.bulk.running_vote import Verdict, running_vote
from knnviz.search.bulk.tile_neighbours import TileNeighbours
from knnviz.search.bulk.tile_votes import TileVotes
from knnviz.search.distance import root
from knnviz.search.vote import WEIGHTS, vote, weigh

FEW_CLASSES = 16  # with more, a tally for each class costs more than ranking the neighbours
BAND = 10  # the values of k that are counted together, once k is seen to change
SLIDER = 50  # the same, for votes that must be ranked
KEPT = 6_000_000  # the most verdicts kept, over all grid points and values of k

Parts = tuple[NDArray[Any], ...]  # a Verdict in the making


def decision_map(
    X: ArrayLike, y: ArrayLike, xs: ArrayLike, ys: ArrayLike, k: int = 5, p: float = 2
) -> NDArray[Any]:
    """The label predicted at each (x, y) of a grid, in an array of shape (len(ys), len(xs))."""
    points = as_points(X)
    labels, codes = encode_labels(y, len(points))
    return labels.take(DecisionMap(points, codes, xs, ys, p).winner(k))


class DecisionMap:
    """Points `X` with class `codes`, over a grid. Keep it while only k or the weights change."""

    def __init__(
        self, X: ArrayLike, codes: ArrayLike, xs: ArrayLike, ys: ArrayLike, p: float = 2
    ) -> None:
        self.X, self.codes, self.p = as_points(X), np.array(codes), checks.check_p(p)
        if self.X.shape[1] != 2:
            raise ValueError(
                f"A decision map needs 2 features, but X has {self.X.shape[1]}. "
                "Give it two columns, such as X[:, :2]."
            )
        fits = self.codes.shape == (len(self.X),) and self.codes.dtype.kind in "iu"
        if not fits or self.codes.min() < 0:
            raise ValueError("Give each point a class code from 0 up, or use decision_map.")
        self.codes = self.codes.astype(np.intp)
        self._axes = Axis(xs, "xs", self.X[:, 0], self.p), Axis(ys, "ys", self.X[:, 1], self.p)
        across, up = (axis.lines for axis in self._axes)
        corners = np.column_stack([across[[0, 0, -1, -1]], up[[0, -1, 0, -1]]])
        checks.check_no_overflow(self.X.min(axis=0), self.X.max(axis=0), corners, self.p)
        # Only ranking finds each neighbour's sum, and so whether one has underflowed.
        self._can_underflow = any(axis.can_underflow() for axis in self._axes)
        self._must_rank = self._can_underflow or self.codes.max() >= FEW_CLASSES
        self._counted: dict[int, Parts] = {}
        self._counter: TileVotes | None = None
        self._ranked: dict[tuple[str, int], Parts] = {}
        self._room = max(1, KEPT // (len(across) * len(up)))  # values of k that each may hold

    def at(self, k: int, weights: str = "uniform") -> Verdict:
        """The winner, its share and the tied flag, each of shape (len(ys), len(xs))."""
        k = checks.check_k(k, len(self.X))
        if checks.check_name(weights, WEIGHTS, "weights") == "distance" or self._must_rank:
            if (weights, k) not in self._ranked:
                self._rank(self._worth_ranking(k), weights)
            winner, share, tied = (part.take(self._places) for part in self._ranked[weights, k])
            return Verdict(winner.astype(np.intp), share, tied)
        if k not in self._counted:
            if len(self._counted) == self._room:
                self._counted.clear()
            if self._counter is None or k not in self._counter.ks:
                self._counter = TileVotes(*self._axes, self._worth_counting(k), self.codes, False)
            self._counted[k] = tuple(map(self._as_given, self._count(self._counter, k)))
        winner, votes, tied = self._counted[k]
        return Verdict(winner.astype(np.intp), votes / k, tied.copy())

    def winner(self, k: int) -> Ints:
        """The same as `at(k).winner`, and quicker."""
        k = checks.check_k(k, len(self.X))
        if self._must_rank:
            self._rank(range(k, k + 1), "uniform")
            return self.at(k).winner
        return self._as_given(self._winner(k)).astype(np.intp)

    def _as_given(self, values: NDArray[Any]) -> NDArray[Any]:
        """From the sorted grid lines to the caller's."""
        across, up = self._axes
        return values.take(up.line_of, axis=0).take(across.line_of, axis=1)

    def _worth_counting(self, k: int) -> range:
        """Once k has changed it will probably go on, and its band costs little more than itself."""
        if self._counter is None:
            return range(k, k + 1)
        first = k - (k - 1) % BAND
        return range(first, min(first + BAND, len(self.X) + 1))

    def _winner(self, k: int) -> NDArray[Any]:
        return self._count(TileVotes(*self._axes, range(k, k + 1), self.codes, True), k)[0]

    def _count(self, counter: TileVotes, k: int) -> Parts:
        tally = counter.tally(k)
        most = tally.max(axis=0)
        leads = (tally == most).view(np.uint8)
        winner, tied = (leads * counter.classes).max(axis=0), leads.sum(axis=0, dtype=np.uint8) > 1
        unbroken = tied
        # The nearest point settles most ties, and all of them between two classes.
        repays = tied.any() if counter.spread else np.count_nonzero(tied) * k > tied.size // 4
        if repays and (len(tally) == 2 or not counter.winner_only):
            broken = tied & (leads & (self._nearest_class == counter.classes)).any(axis=0)
            winner, unbroken = np.where(broken, self._nearest_class, winner), tied & ~broken
        if unbroken.any():
            for x, y, sums, rows in TileNeighbours(*self._axes, k, unbroken):
                winner[y, x] = vote(self.codes[rows], weigh(sums), len(tally)).winner
        return winner, most, tied

    @cached_property
    def _nearest_class(self) -> NDArray[Any]:
        return self._winner(1)

    def _worth_ranking(self, k: int) -> range:
        """Lower values of k come free with k. Higher ones are a bet that k will go on changing."""
        bet = self._ranked and not self._can_underflow
        top = min(len(self.X), SLIDER if k <= SLIDER else 2 * k, k + self._room - 1) if bet else k
        return range(max(1, top - self._room + 1), top + 1)

    def _rank(self, ks: range, weights: str) -> None:
        """Keep the verdicts for these values of k, in the order in which the tiles give them."""
        self._ranked = {}
        across, up = (axis.lines for axis in self._axes)
        places = np.empty((len(up), len(across)), np.intp)
        types = np.min_scalar_type(self.codes.max()), np.float64, np.bool_
        results = [np.empty((len(ks), places.size), dtype) for dtype in types]
        done = 0
        for x, y, sums, rows in TileNeighbours(*self._axes, ks[-1], np.ones(places.shape, bool)):
            if self._can_underflow:
                queries = np.column_stack([across[x], up[y]])
                checks.check_no_underflow(self.X, queries, sums, rows, self.p)
            verdicts = running_vote(self.codes.take(rows), weigh(root(sums, self.p), weights))
            for number, verdict in enumerate(islice(verdicts, ks[0] - 1, None)):
                for result, values in zip(results, verdict, strict=True):
                    result[number, done : done + len(x)] = values
            places[y, x] = done + np.arange(len(x))
            done += len(x)
        self._places = self._as_given(places)
        for k, *parts in zip(ks, *results, strict=True):
            self._ranked[weights, k] = tuple(parts)
