"""The triangle behind a ball tree's bound."""

import numpy as np
from matplotlib.axes import Axes

from knnviz.course.plots import TEXT_SIZE, colour
from knnviz.scene.marks import Point
from knnviz.scene.plane import ball
from knnviz.scene.text import number
from knnviz.search.distance import minkowski


def draw_triangle(ax: Axes, query: Point, centre: Point, point: Point, p: float) -> None:
    """The ball about `centre` that just reaches `point`, and the distances among the three."""
    corners = np.array([query, centre, point], dtype=float)
    outline = ball(centre, float(minkowski(centre, point, p)), p)
    ax.fill(*outline.T, facecolor=colour("wash"), edgecolor=colour("accent"), lw=1.5)
    middle = corners.mean(axis=0)

    def write(text: str, at: np.ndarray, outward: np.ndarray, ink: str) -> None:
        dx, dy = 9 * outward / np.hypot(*outward)
        across = "center" if abs(dx) < 3 else "left" if dx > 0 else "right"
        up = "center" if abs(dy) < 3 else "bottom" if dy > 0 else "top"
        style = dict(size=TEXT_SIZE, color=colour(ink), ha=across, va=up)
        ax.annotate(text, tuple(at), (dx, dy), textcoords="offset points", **style)  # type: ignore[arg-type]

    sides = zip(corners, np.roll(corners, -1, axis=0), ("ink", "accent", "good"), strict=True)
    for start, end, ink in sides:
        ax.plot(*np.transpose([start, end]), color=colour(ink), lw=2.5)
        halfway, normal = (start + end) / 2, (end - start)[::-1] * (1, -1)
        outward = normal * np.sign(normal @ (halfway - middle))
        write(number(float(minkowski(start, end, p))), halfway, outward, ink)
    behind = corners[1], middle, corners[1]  # each name stands on the far side from these
    for name, corner, back in zip(("query q", "centre c", "x"), corners, behind, strict=True):
        ax.plot(*corner, "o", color=colour("ink"), ms=8)
        write(name, corner, corner - back, "ink")
    ax.set_aspect("equal")
    ax.margins(0.1)
    ax.set_axis_off()
