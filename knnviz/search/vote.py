"""From neighbours to a prediction."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knnviz.dataset import Floats, Ints
from knnviz.search.checks import check_name

WEIGHTS = ("uniform", "distance")


class Vote(NamedTuple):
    """The outcome for each query."""

    tally: Floats  # (queries, classes)
    winner: Ints
    tied: NDArray[np.bool_]

    @property
    def shares(self) -> Floats:
        shares: Floats = self.tally / self.tally.sum(axis=1, keepdims=True)
        return shares


def weigh(distances: Floats, weights: str = "uniform") -> Floats:
    """Each neighbour's say: 1, or 1 / distance, where points at distance 0 take the whole vote."""
    if check_name(weights, WEIGHTS, "weights") == "uniform":
        return np.ones_like(distances)
    with np.errstate(divide="ignore", over="ignore"):
        inverse = 1 / distances
    touching = np.isinf(inverse)
    return np.where(touching.any(axis=-1, keepdims=True), touching, inverse)


def vote(classes: Ints, say: Floats, class_count: int) -> Vote:
    """Count the `classes` of each query's neighbours, nearest first. The nearest breaks a tie."""
    query = np.arange(len(classes))
    ballots = (query[:, None] * class_count + classes).ravel()
    tally = np.bincount(ballots, say.ravel(), len(query) * class_count).reshape(-1, class_count)
    leads = tally == tally.max(axis=1, keepdims=True)
    nearest_leader = np.take_along_axis(leads, classes, axis=1).argmax(axis=1)
    return Vote(tally.astype(float), classes[query, nearest_leader], leads.sum(axis=1) > 1)
