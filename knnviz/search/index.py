"""What all five indexes share: `query` and `trace`, over each one's own `search`."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from knnviz.dataset import Floats, Ints, as_points
from knnviz.search import checks
from knnviz.search.distance import root
from knnviz.search.progress import progress
from knnviz.search.search import Search
from knnviz.search.trace import BuildStep, Trace, Work


class Index(ABC):
    """Points `X`, ready to be searched under the Minkowski distance with exponent `p`."""

    title: ClassVar[str]
    can_skip_backtracking: ClassVar[bool] = False
    build_work = Work()

    def __init__(self, X: ArrayLike, p: float = 2) -> None:
        self.X = as_points(X)
        self.p = checks.check_p(p)
        self._box = self.X.min(axis=0), self.X.max(axis=0)
        checks.check_no_overflow(*self._box, self.X[:1], self.p)

    @abstractmethod
    def search(self, search: Search) -> None:
        """Leave the nearest neighbours in `search.best`."""

    def query(self, Q: ArrayLike, k: int, backtrack: bool = True) -> tuple[Floats, Ints]:
        """The distances and rows of each query's k nearest points, nearest first.

        Of points at the same distance, the lower row comes first. With `backtrack=False`, a tree
        searches only the query's own leaf, and the answer is approximate.
        """
        queries, k = self._checked(Q, k, backtrack)
        sums, rows = self._nearest(queries, k, backtrack)
        checks.check_no_underflow(self.X, queries, sums, rows, self.p)
        return root(sums, self.p), rows

    def trace(self, q: ArrayLike, k: int, backtrack: bool = True) -> Trace:
        """The search for one query's k nearest points, step by step."""
        queries, k = self._checked(np.array(q, dtype=object, ndmin=2), k, backtrack)
        if len(queries) > 1:
            raise ValueError("trace follows one query, such as [1, 2]. For many, use query.")
        search = self._run(queries[0], k, backtrack, traced=True)
        sums, rows = _ranked(search)
        checks.check_no_underflow(self.X, queries, sums[None], rows[None], self.p)
        distances = root(sums, self.p)
        distances.flags.writeable = rows.flags.writeable = False
        return Trace(self, queries[0], k, backtrack, tuple(search.steps), distances, rows)

    def build_trace(self) -> tuple[BuildStep, ...]:
        """How the index was built, step by step. Only trees have anything to build."""
        return ()

    def _checked(self, Q: ArrayLike, k: int, backtrack: bool) -> tuple[Floats, int]:
        queries = checks.check_queries(Q, self.X.shape[1])
        checks.check_no_overflow(*self._box, queries, self.p)
        if not (backtrack or self.can_skip_backtracking):
            raise ValueError(f"{self.title} never backtracks. Use backtrack=False with a tree.")
        return queries, checks.check_k(k, len(self.X))

    def _run(self, query: Floats, k: int, backtrack: bool, traced: bool) -> Search:
        search = Search(self.X, self.p, query, k, backtrack, traced)
        search.record("start")
        self.search(search)
        search.record("done")
        return search

    def _nearest(self, queries: Floats, k: int, backtrack: bool) -> tuple[Floats, Ints]:
        sums, rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)
        with progress("Finding neighbours", len(queries)) as advance:
            for number, query in enumerate(queries):
                sums[number], rows[number] = _ranked(self._run(query, k, backtrack, traced=False))
                advance(1)
        return sums, rows

    def __repr__(self) -> str:
        count, features = self.X.shape
        return f"{type(self).__name__}({count:,} points, {features} features, p={self.p:g})"


def _ranked(search: Search) -> tuple[Floats, Ints]:
    sums, rows = zip(*sorted(search.best.entries()), strict=True)
    return np.array(sums), np.array(rows, dtype=np.intp)
