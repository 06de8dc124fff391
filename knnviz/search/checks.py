"""What every index refuses, and the advice that it gives."""

from collections.abc import Collection
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from knnviz.dataset import Floats, Ints, as_points
from knnviz.search.distance import root, total


def whole_number(value: object, name: str, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value).is_integer():
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    if float(value) < least:
        raise ValueError(f"{name} must be {least} or more, not {value}.")
    return int(float(value))


def check_k(k: object, count: int) -> int:
    k = whole_number(k, "k", least=1)
    if k > count:
        points = "is only 1 point" if count == 1 else f"are only {count:,} points"
        raise ValueError(
            f"k is {k}, but there {points} to choose from. Lower k to {count} or less."
        )
    return k


def check_p(p: object) -> float:
    if isinstance(p, bool) or not isinstance(p, Real) or not float(p) > 0:
        raise ValueError(f"p must be a number above 0, such as 1, 2 or float('inf'), not {p!r}.")
    return float(p)


def check_step(step: object, count: int) -> int:
    """A position among `count` steps. Negative ones count from the end."""
    if not isinstance(step, Integral) or not -count <= int(step) < count:
        raise ValueError(
            f"step must be a whole number from 0 to {count - 1}, or -1 for the last, not {step!r}."
        )
    return int(step) % count


def check_name(name: object, valid: Collection[str], what: str) -> str:
    if not isinstance(name, str) or name not in valid:
        raise ValueError(f"Unknown {what} {name!r}. Choose one of: {', '.join(valid)}.")
    return name


def check_queries(Q: ArrayLike, features: int) -> Floats:
    queries = as_points(Q, "The query")
    if queries.shape[1] != features:
        raise ValueError(
            f"The query has {queries.shape[1]} features, but the data has {features}. "
            "Give the query one value for each column of the data."
        )
    return queries


def check_no_overflow(low: Floats, high: Floats, Q: Floats, p: float) -> None:
    """No distance can overflow if none does across the box around the data and a query."""
    with np.errstate(over="ignore"):
        widest = root(total(np.maximum(high, Q) - np.minimum(low, Q), p), p)
    if not np.isfinite(widest).all():
        advice = "raise p" if p < 1 else "lower p (p = ∞ is exact)"
        raise ValueError(
            f"With p = {p:g}, these distances are too large for float64. "
            f"Scale the features down, or {advice}."
        )


def check_no_underflow(X: Floats, Q: Floats, sums: Floats, rows: Ints, p: float) -> None:
    """A neighbour that differs from its query must not look identical to it."""
    query, place = np.nonzero(sums == 0)
    if (X[rows[query, place]] != Q[query]).any():
        raise ValueError(
            f"With p = {p:g}, these distances are too small for float64 and round to 0. "
            "Scale the features up, or lower p (p = ∞ is exact)."
        )
