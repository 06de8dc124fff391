"""kNN as scikit-learn estimators, on any of the indexes."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, MultiOutputMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from knnviz.dataset import Floats, Ints, as_points, encode_labels
from knnviz.search import checks
from knnviz.search.bulk.fastest import Fastest
from knnviz.search.bulk.leave_one_out import check_k_of_others, without_self
from knnviz.search.indexes import INDEXES, build_index
from knnviz.search.vote import WEIGHTS, Vote, vote, weigh


class _Neighbours(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self, n_neighbors: int = 5, p: float = 2, weights: str = "uniform", algorithm: str = "auto"
    ) -> None:
        self.n_neighbors = n_neighbors
        self.p = p
        self.weights = weights
        self.algorithm = algorithm

    def kneighbors(
        self,
        X: ArrayLike | None = None,
        n_neighbors: int | None = None,
        return_distance: bool = True,
    ) -> tuple[Floats, Ints] | Ints:
        """The distances and rows of each query's nearest training points, nearest first.

        Without X, each training point is a query, and is not its own neighbour.
        """
        found = self._search(X, self.n_neighbors if n_neighbors is None else n_neighbors)
        return found if return_distance else found[1]

    def _build(self, X: Floats) -> None:
        checks.whole_number(self.n_neighbors, "n_neighbors", least=1)
        checks.check_name(self.weights, WEIGHTS, "weights")
        name = checks.check_name(self.algorithm, ["auto", *INDEXES], "algorithm")
        self.index_ = Fastest(X, self.p) if name == "auto" else build_index(name, X, self.p)

    def _search(self, X: ArrayLike | None, k: int) -> tuple[Floats, Ints]:
        check_is_fitted(self, "index_")
        if X is None:
            k = check_k_of_others(k, len(self.index_.X))
            return without_self(*self.index_.query(self.index_.X, k + 1))
        return self.index_.query(self._validated(X, reset=False), k)

    def _validated(self, X: ArrayLike, **options: object) -> Any:
        if isinstance(X, np.ma.MaskedArray):  # scikit-learn would use the values under the mask
            X = as_points(X)
        # Missing values are left to the index, whose message says where they are.
        return validate_data(self, X, ensure_all_finite=False, **options)


class KNNClassifier(ClassifierMixin, _Neighbours):  # type: ignore[misc]
    """Predicts the class that wins the vote of the `n_neighbors` nearest training points.

    `p` is the Minkowski exponent: any number above 0, or infinity. `weights` is "uniform" or
    "distance". `algorithm` is "auto", "brute", "partial", "kd_tree", "cyclic_kd_tree" or
    "ball_tree"; all give the same answers. A tied vote goes to the tied class that has the nearest
    neighbour, where scikit-learn's own classifier takes the lowest label.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if y is not None and np.asarray(y).dtype.kind in "OU":
            given = np.asarray(y, dtype=object).ravel()  # or a NaN among text would become "nan"
            encode_labels(given, len(given))
        points, labels = self._validated(X, y=y)
        check_classification_targets(labels)
        self._build(points)
        self.classes_, self.codes_ = np.unique(labels, return_inverse=True)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        winner = self._vote(X).winner
        return self.classes_.take(winner)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the vote. A tied winner gains one ulp, so argmax finds it."""
        result = self._vote(X)
        shares = result.shares
        tied = np.flatnonzero((shares == shares.max(axis=1, keepdims=True)).sum(axis=1) > 1)
        shares[tied, result.winner[tied]] = np.nextafter(shares[tied, result.winner[tied]], 1)
        return shares

    def _vote(self, X: ArrayLike) -> Vote:
        distances, rows = self._search(X, self.n_neighbors)
        return vote(self.codes_[rows], weigh(distances, self.weights), len(self.classes_))


class KNNRegressor(MultiOutputMixin, RegressorMixin, _Neighbours):  # type: ignore[misc]
    """Predicts the mean target of the nearest training points. Its options are KNNClassifier's."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, targets = self._validated(X, y=y, multi_output=True)
        self.targets_ = as_points(targets.reshape(len(points), -1), "y").reshape(targets.shape)
        self._build(points)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        distances, rows = self._search(X, self.n_neighbors)
        say = weigh(distances, self.weights)
        say /= say.max(axis=1, keepdims=True)  # 1 / distance can be large enough to overflow
        totals = np.einsum("qk,qk...->...q", say, self.targets_[rows])
        means: Floats = (totals / say.sum(axis=1)).T
        return means
