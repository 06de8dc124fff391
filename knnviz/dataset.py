"""The Dataset type, and the check that every array of points goes through."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def axis_name(axis: int) -> str:
    """x₁ for axis 0, x₂ for axis 1, and so on."""
    return "x" + str(axis + 1).translate(_SUBSCRIPTS)


def as_points(values: ArrayLike, name: str = "X") -> Floats:
    """A read-only float64 copy of `values`: one row per point, one column per feature."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values. Drop those rows or fill them in.")
    try:
        given = np.asarray(values)
    except ValueError:
        raise ValueError(
            f"The rows of {name} differ in length. Give every point the same number of features."
        ) from None
    advice = "Convert or drop the columns that are not real numbers."
    if given.dtype.kind in "cmM":
        raise ValueError(f"{name} must hold real numbers, not {given.dtype}. {advice}")
    try:
        points = np.array(given, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold numbers only ({error}). {advice}") from None
    if points.size == 0:
        raise ValueError(f"{name} is empty. Give at least one point with at least one feature.")
    if points.ndim != 2:
        raise ValueError(
            f"{name} must be a table with one row per point, but its shape is {points.shape}. "
            "Write one point as [[1, 2]], and points with one feature as [[1], [2]]."
        )
    if not np.isfinite(points).all():
        row, column = np.argwhere(~np.isfinite(points))[0]
        found = "NaN (a missing value)" if np.isnan(points[row, column]) else "an infinite value"
        raise ValueError(
            f"{name} has {found} in row {row}, column {column}. Drop that row or fill it in."
        )
    points.flags.writeable = False
    return points


def encode_labels(labels: ArrayLike, count: int) -> tuple[NDArray[Any], Ints]:
    """The distinct labels of `count` points in sorted order, and each point's code among them."""
    # A list keeps its items as they are, or NumPy would turn numbers among text into text.
    given = np.asarray(labels, dtype=None if hasattr(labels, "dtype") else object)
    if given.shape != (count,):
        raise ValueError(
            f"y must hold one label for each of the {count} points, but its shape is {given.shape}."
        )
    try:
        classes, codes = np.unique(given, return_inverse=True)
        complete = not any(label is None or label != label for label in classes)
    except TypeError:
        complete = False
    if not complete:
        raise ValueError(
            "y has missing labels, or mixes text with numbers. Give every point one kind of label."
        )
    return np.array(classes.tolist()), codes


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Labelled points. `y` holds codes into `class_names`.

    `notes` are sentences on where the data came from and what was left out. `query` is a place
    worth asking about, at which explorers open. A sample has the size of the whole in
    `sampled_from`, and each point's row there in `source_rows`.
    """

    X: Floats
    y: Ints
    feature_names: tuple[str, ...]
    class_names: tuple[str, ...]
    name: str = "your data"
    notes: tuple[str, ...] = ()
    query: tuple[float, ...] | None = None
    sampled_from: int = 0
    source_rows: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        X, y = as_points(self.X), np.array(self.y)
        if y.shape != (len(X),):
            raise ValueError(f"y must hold one code for each of the {len(X)} points.")
        if y.dtype.kind not in "iu" or y.min() < 0 or y.max() >= len(self.class_names):
            raise ValueError(
                f"y must hold codes from 0 to {len(self.class_names) - 1}, into class_names. "
                "For other labels, use Dataset.from_arrays(X, y)."
            )
        if len(self.feature_names) != X.shape[1]:
            raise ValueError(f"Give one feature name for each of the {X.shape[1]} columns of X.")
        y = y.astype(np.intp)
        y.flags.writeable = False  # explorers cache by identity, so a Dataset never changes
        object.__setattr__(self, "X", X)
        object.__setattr__(self, "y", y)
        for names in ("feature_names", "class_names", "notes"):
            object.__setattr__(self, names, tuple(map(str, getattr(self, names))))

    @classmethod
    def from_arrays(cls, X: ArrayLike, y: ArrayLike, name: str = "your data") -> Self:
        """A Dataset from points and labels of any kind. A DataFrame keeps its column names."""
        points = as_points(X)
        classes, codes = encode_labels(y, len(points))
        features = getattr(X, "columns", [axis_name(axis) for axis in range(points.shape[1])])
        return cls(points, codes, tuple(features), tuple(classes), name)

    @property
    def whole_size(self) -> int:
        return self.sampled_from or len(self.X)

    def source_row(self, rows: ArrayLike) -> Ints:
        """These rows as the user numbers them, which differs in a sample."""
        numbers: Ints = (
            np.array(self.source_rows)[np.asarray(rows)] if self.sampled_from else np.asarray(rows)
        )
        return numbers

    def __repr__(self) -> str:
        sizes = np.bincount(self.y, minlength=len(self.class_names))
        classes = [f"{name} ({size:,})" for name, size in zip(self.class_names, sizes, strict=True)]
        return "\n".join(
            [
                f"{self.name}: {len(self.X):,} points",
                f"Features ({len(self.feature_names)}): {_listed(list(self.feature_names))}",
                f"Classes ({len(classes)}): {_listed(classes)}",
                *self.notes,
            ]
        )


def _listed(names: list[str], most: int = 14) -> str:
    return ", ".join(names if len(names) <= most else [*names[: most - 1], "…", names[-1]])
