"""One search in progress: what it holds, what it has cost and, if wanted, what it did."""

from typing import Any

from knnviz.dataset import Floats, Ints
from knnviz.search.best import Best
from knnviz.search.distance import total
from knnviz.search.trace import NONE, Step, Work


class Search:
    def __init__(
        self, X: Floats, p: float, query: Floats, k: int, backtrack: bool, traced: bool
    ) -> None:
        self.X, self.p, self.query, self.k, self.backtrack = X, p, query, k, backtrack
        self.traced = traced
        self.best = Best(k)
        self.steps: list[Step] = []
        self.distances = self.operations = self.visited = self.pruned = 0

    def record(self, kind: str, **details: Any) -> None:
        if self.traced:
            work = Work(self.distances, self.operations, self.visited, self.pruned)
            self.steps.append(Step(kind, work, **details))

    def offer(self, rows: Ints, node: int = NONE) -> None:
        """Measure each of these points and offer it to the heap."""
        if not len(rows):
            return
        sums = total(self.X[rows] - self.query, self.p)
        for row, sum in zip(rows.tolist(), sums.tolist(), strict=True):
            self.distances += 1
            self.operations += len(self.query)
            worst = self.best.worst()
            outcome = self.best.offer(sum, row)
            self.record(outcome, node=node, row=row, sum=sum, worst=worst)

    def enters(self, node: int, bound: float, is_far: bool) -> bool:
        """Could `node` hold a neighbour? A tie could, since a lower row would win it."""
        worst = self.best.worst()
        if bound > worst.sum:
            self.pruned += 1
            self.record("prune", node=node, sum=bound, worst=worst)
            return False
        self.visited += 1
        if is_far:
            self.record("backtrack", node=node, sum=bound, worst=worst)
        return True
