"""A grid of queries in the plane. A term depends on one axis, so a whole grid line shares it."""

import numpy as np
from numpy.typing import ArrayLike

from knnviz.dataset import Floats, Ints, as_points
from knnviz.search.distance import term

LEAF = 4  # grid lines along each side of the smallest tile
REMEMBERED = 2**18  # entries in the largest table worth keeping
ROUNDING = 1e-15  # np.power can be out by an ulp, so a larger gap might give a smaller term


class Axis:
    """One axis's grid lines in ascending order, and the terms from them to the points.

    A span is a run of `size` lines: span i starts at line i × size. One past the last row stands
    for no point, infinitely far away, with which lists of rows are padded.
    """

    def __init__(self, given: ArrayLike, name: str, coordinates: Floats, p: float) -> None:
        if np.ndim(given) != 1:
            raise ValueError(
                f"{name} must list the grid's positions along one axis, such as "
                f"np.linspace(0, 1, 100), but its shape is {np.shape(given)}."
            )
        lines = as_points(np.reshape(given, (-1, 1)), name)[:, 0]
        self.lines, self.line_of = np.unique(lines, return_inverse=True)
        self.coordinates, self.p = np.append(coordinates, np.inf), p
        self._tables: dict[tuple[str, int], Floats] = {}

    def spans(self, size: int) -> int:
        return -(-len(self.lines) // size)

    def terms(self, lines: Ints, rows: Ints) -> Floats:
        return self._looked_up("term", 1, lines, rows)

    def bounds(self, size: int, spans: Ints, rows: Ints) -> tuple[Floats, Floats]:
        """The least and the greatest term from each point to any line of a span."""
        return self._looked_up("near", size, spans, rows), self._looked_up("far", size, spans, rows)

    def can_underflow(self) -> bool:
        """Is any point so close to a line, yet not on it, that its term is 0?"""
        points = self.coordinates[:-1]
        beside = np.searchsorted(self.lines, points) + np.array([[-1], [0], [1]])
        deltas = points - self.lines.take(beside, mode="clip")
        return bool(np.any(deltas[term(deltas, self.p) == 0]))

    def _looked_up(self, kind: str, size: int, spans: Ints, rows: Ints) -> Floats:
        count, width = self.spans(size), len(self.coordinates)
        spans = np.minimum(spans, count - 1)  # a tile may overhang the grid
        if count * width > REMEMBERED:
            return self._measured(kind, size, spans, self.coordinates.take(rows))
        if (kind, size) not in self._tables:
            every_span = np.arange(count)[:, None]
            self._tables[kind, size] = self._measured(kind, size, every_span, self.coordinates)
        return self._tables[kind, size].take(spans * width + rows)

    def _measured(self, kind: str, size: int, spans: Ints, points: Floats) -> Floats:
        first = self.lines.take(spans * size)
        if kind == "term":
            return term(points - first, self.p)
        last = self.lines.take(spans * size + size - 1, mode="clip")
        if kind == "near":
            return term(points - np.clip(points, first, last), self.p) * (1 - ROUNDING)
        return term(np.maximum(points - first, last - points), self.p) * (1 + ROUNDING)
