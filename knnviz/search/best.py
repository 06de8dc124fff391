"""The best k so far, held in a max-heap."""

import heapq
import math
from typing import NamedTuple


class Entry(NamedTuple):
    """A candidate neighbour. Entries compare by sum, and equal sums by row."""

    sum: float
    row: int


NO_ENTRY = Entry(math.inf, -1)


class Best:
    """The k least entries offered. The worst is on top, where each newcomer challenges it.

    heapq keeps its least item on top, so the entries are stored negated.
    """

    def __init__(self, k: int) -> None:
        self.k = k
        self.heap: list[tuple[float, int]] = []

    def offer(self, sum: float, row: int) -> str:
        """Keep the entry if it is among the best k, and say what happened."""
        if len(self.heap) < self.k:
            heapq.heappush(self.heap, (-sum, -row))
            return "add"
        if (-sum, -row) > self.heap[0]:
            heapq.heapreplace(self.heap, (-sum, -row))
            return "replace"
        return "reject"

    def worst(self) -> Entry:
        """The entry to beat. It is infinitely far until k are held, so nothing is pruned early."""
        if len(self.heap) < self.k:
            return NO_ENTRY
        sum, row = self.heap[0]
        return Entry(-sum, -row)

    def entries(self) -> list[Entry]:
        """In the heap's own order: the children of entry i are entries 2i + 1 and 2i + 2."""
        return [Entry(-sum, -row) for sum, row in self.heap]
