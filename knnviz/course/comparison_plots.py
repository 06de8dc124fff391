"""The plots of the lesson on choosing an index. An index keeps its marker from plot to plot."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator, PercentFormatter

from knnviz.course.comparison import Cloud, relative_distances
from knnviz.course.plots import TEXT_SIZE, panels, series
from knnviz.search.indexes import INDEXES

ByIndex = Mapping[str, Sequence[float]]


def _lines(ax: Axes, xs: Sequence[int], values: ByIndex, label: str) -> None:
    for name, ys in values.items():
        ax.plot(xs, ys, label=INDEXES[name].title, **series(list(INDEXES).index(name)))
    ax.set(xscale="log", xlabel=label)
    ax.set_xticks(xs, [f"{x:,}" for x in xs])
    ax.xaxis.set_minor_locator(NullLocator())
    ax.legend(fontsize=TEXT_SIZE - 1, frameon=False)


def plot_operations(sizes: Sequence[int], operations: ByIndex) -> None:
    (ax,) = panels("Operations per query (both axes are logarithmic)")
    _lines(ax, sizes, operations, "points, n")
    ax.set(yscale="log")
    ax.yaxis.set_major_formatter("{x:,.0f}")


def plot_shares(dimensions: Sequence[int], shares: ByIndex, label: str) -> None:
    (ax,) = panels("Points measured per query")
    _lines(ax, dimensions, shares, label)
    ax.set(ylim=(-0.03, 1.05))
    ax.yaxis.set_major_formatter(PercentFormatter(1))


def plot_concentration(clouds: Sequence[Cloud]) -> None:
    """A histogram of distances for each cloud, all on the same horizontal scale."""
    axes = panels(*(f"{X.shape[1]:,} dimensions" for X, _ in clouds), height=3.6)
    for ax, points in zip(axes, clouds, strict=True):
        relative = relative_distances(points)
        ax.hist(relative.ravel(), np.linspace(0, 2.5, 76).tolist(), color=series(0)["color"])
        contrast = np.mean(relative.min(axis=1) / relative.max(axis=1))
        ax.set(xlim=(0, 2.5), xticks=[0, 1, 2], yticks=[], xlabel="distance ÷ mean distance")
        ax.margins(y=0.18)
        note = f"nearest ÷ farthest = {contrast:.2f}"
        ax.text(0.04, 0.93, note, transform=ax.transAxes, size=TEXT_SIZE)
