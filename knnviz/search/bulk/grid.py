"""A grid of queries in the plane. A term depends on one axis, so a whole grid line shares it."""

import math

import numpy as np
from numpy.typing import ArrayLike

from knnviz.dataset import Floats, Ints, as_points
from knnviz.search.distance import term

TABLE = 2**18  # entries in the largest table of powers that repays its making
ROUNDING = 1e-15  # a few ulps; a power magnifies the rounding of Δ by p
UNDERFLOW = 1e-320  # more than a term can lose near 0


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
        self._tables: dict[int, Floats] = {}

    def spans(self, size: int) -> int:
        return -(-len(self.lines) // size)

    def middles(self, size: int, spans: Ints) -> tuple[Floats, Floats]:
        """The middle of each span, and how far from it the span reaches."""
        first, last = self.lines.take([spans * size, spans * size + size - 1], mode="clip")
        middle = first + (last - first) / 2
        return middle, np.maximum(middle - first, last - middle)

    def terms(self, size: int, spans: Ints, rows: Ints) -> Floats:
        """From the middles of spans to points. A span of size 1 is a line."""
        count, width = self.spans(size), len(self.coordinates)
        if self.p in (1, 2, math.inf) or count * width > TABLE:
            return term(self.coordinates.take(rows) - self.middles(size, spans)[0], self.p)
        if size not in self._tables:
            middles = self.middles(size, np.arange(count)[:, None])[0]
            self._tables[size] = term(self.coordinates - middles, self.p)
        terms: Floats = self._tables[size].take(np.minimum(spans, count - 1) * width + rows)
        return terms

    def bounds(self, size: int, spans: Ints, rows: Ints) -> tuple[Floats, Floats]:
        """The least and the greatest term from each point to any line of a span, for finite p.

        For p ≥ 1, terms are relative to that of the points' mean. This keeps their order, and
        takes out the change that they share. What is left only rises or only falls along a span.
        """
        ends = np.array([spans * size, spans * size + size - 1])
        terms, lines = self.terms(1, ends, rows), self.lines.take(ends, mode="clip")
        points = self.coordinates.take(rows)
        rounding = ROUNDING * (self.p + 4)
        if self.p < 1:
            near = np.where((lines[0] <= points) & (points <= lines[1]), 0, np.minimum(*terms))
            return near * (1 - rounding), np.maximum(*terms) * (1 + rounding)
        offsets = np.where(np.isinf(points), 0, points - points[:, :1])
        mean = points[:, :1] + offsets @ np.full((rows.shape[1], 1), 1 / rows.shape[1])
        shared = term(mean - lines, self.p)
        margin = rounding * np.maximum(*shared) + UNDERFLOW
        near, far = terms * (1 - rounding), terms * (1 + rounding)
        near -= shared + margin
        far -= shared - margin
        return np.minimum(*near), np.maximum(*far)

    def can_underflow(self) -> bool:
        """Is any point so close to a line, yet not on it, that its term is 0?"""
        points = np.unique(self.coordinates[:-1])
        beside = np.searchsorted(points, self.lines) + np.array([[-1], [0], [1]])
        deltas = points.take(beside, mode="clip") - self.lines
        return bool(np.any(deltas[term(deltas, self.p) == 0]))
