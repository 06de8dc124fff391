"""From a dataset of any size and dimension to the points that are drawn, and searched."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from knnviz.dataset import Dataset, Floats, Ints, axis_name
from knnviz.explorers.parameters import Control, Parameter, Values, place, switch
from knnviz.scene.marks import Rect, Window
from knnviz.scene.plane import PLANE, Plane, flat, window_around

MOST_POINTS = 2500
COMPONENTS = ("PC1", "PC2")
Axis = int | str  # a feature's position, or a principal component


@dataclass(frozen=True, eq=False)
class Space:
    plane: Plane
    class_names: tuple[str, ...]
    home: tuple[float, ...]  # where the query starts

    def query(self, at: tuple[float, ...] | None) -> Floats:
        features = self.plane.X.shape[1]
        if at is not None and len(at) < features:
            raise ValueError("The query needs two coordinates, such as (1, 2).")
        return np.array((self.home if at is None else at)[:features], dtype=float)

    def showing(self, query: Floats) -> Plane:
        """The plane, zoomed out if the query lies beyond it."""
        left, right, bottom, top = self.plane.window
        centre = np.array([left + right, bottom + top]) / 2
        beyond = float((abs(flat(query) - centre) / ((right, top) - centre)).max())
        return (
            self.plane
            if beyond <= 1
            else _zoomed(self.plane, 1.5 ** np.ceil(np.log(beyond * 1.05) / np.log(1.5)))
        )


@lru_cache(maxsize=8)
def _zoomed(plane: Plane, factor: float) -> Plane:
    edges = np.reshape(plane.window, (2, 2))
    centre = edges.mean(axis=1, keepdims=True)
    return replace(plane, window=Window(*(centre + (edges - centre) * factor).ravel().tolist()))


@lru_cache(maxsize=8)
def sample(data: Dataset, most: int = MOST_POINTS) -> Ints:
    """Every row or, of too many, a seeded sample that keeps each class and its share."""
    if len(data.y) <= most:
        return np.arange(len(data.y))
    shuffled = np.random.RandomState(0).permutation(len(data.y))
    by_class = shuffled[np.argsort(data.y[shuffled], kind="stable")]
    sizes = np.bincount(data.y)
    rank = np.arange(len(by_class)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.sort(by_class[np.argsort(rank / np.repeat(sizes, sizes), kind="stable")[:most]])


def drawable(data: Dataset) -> Dataset:
    """No more of a dataset than explorers use, which is then all that an export holds of it."""
    if len(data.X) <= MOST_POINTS:
        return data
    rows = sample.__wrapped__(data)  # uncached, or the cache would keep the whole table alive
    return replace(
        data,
        X=data.X[rows],
        y=data.y[rows],
        sampled_from=len(data.X),
        source_rows=tuple(rows.tolist()),
    )


def standardised(X: Floats) -> Floats:
    """Each feature with mean 0 and standard deviation 1. A constant one becomes 0."""
    varies = np.ptp(X, axis=0) > 0
    return np.where(varies, (X - X.mean(axis=0)) / np.where(varies, X.std(axis=0), 1), 0)


def principal_components(X: Floats) -> Floats:
    """The points on their two directions of greatest variance."""
    centred = X - X.mean(axis=0)
    directions = np.linalg.svd(centred, full_matrices=False)[2][[0, min(1, len(X) - 1)]]
    # The sign of a direction is arbitrary. Fixing it gives every machine the same picture.
    directions *= np.sign(directions[[0, 1], (abs(directions).round(9)).argmax(axis=1)])[:, None]
    components: Floats = centred @ directions.T
    return components


@lru_cache(maxsize=16)
def space_of(
    data: Dataset,
    x_axis: Axis,
    y_axis: Axis,
    scale: bool,
    rect: Rect = PLANE,
    most: int = MOST_POINTS,
) -> Space:
    rows, features = sample(data, most), data.X.shape[1]
    if abs(data.X[rows]).max() > 1e150:
        raise ValueError("These values are too large to draw. Scale the features down.")
    full = standardised(data.X[rows]) if scale else data.X[rows]
    axes = (x_axis, y_axis)[:features]
    components = principal_components(full) if set(axes) & set(COMPONENTS) else full
    columns = [
        components[:, COMPONENTS.index(a)] if isinstance(a, str) else full[:, a] for a in axes
    ]
    X = np.column_stack(columns)
    names = [axis if isinstance(axis, str) else data.feature_names[axis] for axis in axes]
    names = [n if n == axis_name(i) else f"{axis_name(i)}: {n}" for i, n in enumerate(names)]
    notes = [f"searched in 2 of {features} dimensions"] * (features > 2) + ["standardised"] * scale
    whole = data.whole_size
    notes = [f"sample of {len(rows):,} from {whole:,}"] * (len(rows) < whole) + notes
    as_given = data.query is not None and axes == (0, 1)[:features] and not scale
    home = data.query if data.query and as_given else tuple(X.mean(axis=0).tolist())
    window = window_around(np.vstack([X, home]), rect)
    plane = Plane(X, data.y[rows], data.source_row(rows), window, rect, names, " · ".join(notes))
    return Space(plane, data.class_names, home)


@lru_cache(maxsize=16)
def _spread_ratio(data: Dataset) -> float:
    """How many times wider the widest feature is than a typical one."""
    ranges = np.ptp(data.X[sample(data)], axis=0)
    ranges = np.sort(ranges[ranges > 0])
    return float(ranges[-1] / ranges[(len(ranges) - 1) // 2]) if len(ranges) else 1.0


def _is_wide(values: Values) -> bool:
    return bool(values["dataset"].X.shape[1] > 2)


def _axis(name: str, position: int) -> Parameter:
    def control(values: Values) -> Control:
        options: list[tuple[str, Axis]] = [(c, c) for c in COMPONENTS if _is_wide(values)]
        options += [(feature, i) for i, feature in enumerate(values["dataset"].feature_names)]
        return Control("dropdown", axis_name(position), tuple(options), shown=_is_wide(values))

    def default(values: Values) -> Axis:
        last = values["dataset"].X.shape[1] - 1
        return COMPONENTS[position] if _is_wide(values) else int(min(position, last))

    return Parameter(name, default, control, resets_with=("dataset",))


def _scale_control(values: Values) -> Control:
    matters = _is_wide(values) or _spread_ratio(values["dataset"]) > 3 or values["scale"] is True
    return Control("checkbox", "Standardise", shown=matters)


# PCA of features in unlike units shows only the widest, so those start standardised.
_SCALE = switch(
    "scale", "", lambda values: _is_wide(values) and _spread_ratio(values["dataset"]) > 10
)
SPACE = (
    _axis("x_axis", 0),
    _axis("y_axis", 1),
    replace(_SCALE, control=_scale_control, resets_with=("dataset",)),
)
MOVES_POINTS = ("dataset", "x_axis", "y_axis", "scale")
QUERY = place("query", resets_with=MOVES_POINTS)
