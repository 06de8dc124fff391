"""The class that kNN predicts at every point of a grid."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knnviz.dataset import as_points, encode_labels
from knnviz.search.brute_force import BruteForce
from knnviz.search.running_vote import Verdict
from knnviz.search.vote import vote, weigh


def decision_map(
    X: ArrayLike, y: ArrayLike, xs: ArrayLike, ys: ArrayLike, k: int = 5, p: float = 2
) -> NDArray[Any]:
    """The label predicted at each (x, y) of a grid, in an array of shape (len(ys), len(xs))."""
    points = as_points(X)
    labels, codes = encode_labels(y, len(points))
    return labels[DecisionMap(points, codes, xs, ys, p).at(k).winner]


class DecisionMap:
    """Points `X` with class `codes`, over a grid. Keep it while only k or the weights change."""

    def __init__(
        self, X: ArrayLike, codes: ArrayLike, xs: ArrayLike, ys: ArrayLike, p: float = 2
    ) -> None:
        self.index, self.codes = BruteForce(X, p), np.asarray(codes)
        self.grid = np.stack(np.meshgrid(xs, ys), axis=-1)

    def at(self, k: int, weights: str = "uniform") -> Verdict:
        """The winner, its share and the tied flag, each of shape (len(ys), len(xs))."""
        distances, rows = self.index.query(self.grid.reshape(-1, 2), k)
        result = vote(self.codes[rows], weigh(distances, weights), self.codes.max() + 1)
        parts = result.winner, result.shares.max(axis=1), result.tied
        return Verdict(*(part.reshape(self.grid.shape[:2]) for part in parts))
