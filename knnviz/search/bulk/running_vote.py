"""The vote for k = 1, 2, 3, … in one pass, by letting in one neighbour at a time."""

from collections.abc import Iterator

import numpy as np

from knnviz.dataset import Floats, Ints


def running_vote(classes: Ints, say: Floats) -> Iterator[Ints]:
    """The winner that `vote` finds among the first neighbour, the first two, and so on.

    Each class is known by its nearest neighbour's place, so the lower place wins a tie, and the
    cost does not depend on how many classes there are.
    """
    count, k = classes.shape
    query = np.arange(count)
    tally = np.zeros(k * count)
    leader, most = query, np.zeros(count)
    by_place = classes.T.ravel()
    for first, votes in zip(_first_places(classes), np.ascontiguousarray(say.T), strict=True):
        ballot = first * count + query
        tally[ballot] = score = tally.take(ballot) + votes
        overtakes = (score > most) | ((score == most) & (ballot < leader))
        leader, most = np.where(overtakes, ballot, leader), np.maximum(most, score)
        yield by_place.take(leader)


def _first_places(classes: Ints) -> Ints:
    """For each place and query, the first place at which the same class appears."""
    count, k = classes.shape
    if classes.max() >= 4 * k:  # number each query's classes afresh, to keep the table small
        order = np.argsort(classes, axis=1)
        fresh = np.diff(np.take_along_axis(classes, order, axis=1), axis=1, prepend=-1) > 0
        classes = np.empty_like(classes)
        np.put_along_axis(classes, order, fresh.cumsum(axis=1), axis=1)
    cells = np.ascontiguousarray(classes.T) * count + np.arange(count)
    first = np.empty((classes.max() + 1) * count, dtype=np.intp)
    for place in reversed(range(k)):
        first[cells[place]] = place
    places: Ints = first.take(cells)
    return places
