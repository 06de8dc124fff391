"""A small picture of a failing input."""

import io
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from knnviz.dataset import Floats
from knnviz.figures.painter import Painter
from knnviz.scene.labels import Label, place_labels
from knnviz.scene.marks import Mark, Rect
from knnviz.scene.plane import Plane, flat, window_around

SIZE = Rect(0, 0, 520, 320)


class Sketch(NamedTuple):
    """Points in the plane, in the symbols of their `sides`, over the marks that `under` makes."""

    caption: str
    points: ArrayLike
    under: Callable[[Plane], Sequence[Mark]]
    labels: Sequence[Label] = ()
    sides: Sequence[int] = ()
    also_shown: ArrayLike = ()

    def plane(self) -> Plane:
        points = np.asarray(self.points, dtype=float)
        shown: Floats = np.vstack([flat(points), np.reshape(self.also_shown, (-1, 2))])
        codes = np.array(self.sides or [0] * len(points), dtype=np.intp)
        window = window_around(shown, SIZE, margin=60)
        return Plane(points, codes, np.arange(len(points)), window, SIZE, ("axis 0", "axis 1"))

    def marks(self, plane: Plane) -> list[Mark]:
        labels = place_labels(plane, self.labels, plane.xy.mean(axis=0))
        return [*self.under(plane), *plane.frame, plane.filled_points, *labels]

    def png(self) -> bytes:
        plane, buffer = self.plane(), io.BytesIO()
        figure = Figure(figsize=(SIZE.width / 100, SIZE.height / 100))
        figure.set_layout_engine("none")
        ax = figure.add_axes((0, 0, 1, 1), xlim=plane.window[:2], ylim=plane.window[2:])
        ax.set_axis_off()
        Painter(ax, 0.72, (plane.unit, plane.unit)).paint(self.marks(plane))
        figure.savefig(buffer, format="png", dpi=200, facecolor="white", transparent=False)
        return buffer.getvalue()
