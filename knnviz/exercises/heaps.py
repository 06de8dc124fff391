"""The exercises on the k-best heap and on partial distances."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from knnviz.exercises import solutions
from knnviz.exercises.exercise import Exercise, Form, Wrong, all_close


def best_k_cases() -> Iterator[tuple[Sequence[float], int]]:
    for count in range(1, 5):
        for k in range(1, count + 1):
            yield from ((list(order), k) for order in permutations((2, 5, 7, 9)[:count]))
    random = np.random.RandomState(0)
    for count in (5, 6, 8, 12, 20, 40):
        for k in (1, 2, 3, 5, count):
            yield (random.randint(0, 2 * count, count) / 2).tolist(), k


def judge_best_k(answer: Any, distances: list[float], k: int) -> None:
    given = Form("a list of k distances, without their rows").numbers(answer)
    ordered, kept = sorted(distances), sorted(given)
    if all_close(given, ordered[:k]):
        return
    if any(value < 0 for value in given):
        raise Wrong("still negated", "The heap holds negated distances. Negate them at the end.")
    if len(given) != k:
        raise Wrong(
            "not k of them",
            f"You returned {len(given)}, and k is {k}. Push while fewer than k are held; "
            "after that, one must leave for each that comes in. Equal distances each count.",
        )
    if all_close(kept, ordered[:k]):
        raise Wrong(
            "the right distances in the wrong order",
            "A heap is not a sorted list: only its top is in place. Sort it, nearest first.",
        )
    if any(all_close(kept, sorted(wrong)) for wrong in (ordered[-k:], _by_min_heap(distances, k))):
        raise Wrong(
            "a min-heap for a max-heap",
            "A near point was lost and a far one kept. heapq has its least item on top, but the "
            "one to throw out is the greatest. Store −distance, and replace the top only if the "
            "newcomer's distance is less than −heap[0].",
        )
    raise Wrong(
        "the wrong entry left the heap",
        "Compare each newcomer with the worst held, which is on top, at heap[0]. It takes the "
        "top's place only if it is nearer.",
    )


def _by_min_heap(distances: list[float], k: int) -> list[float]:
    """What is left if each newcomer challenges the best entry instead of the worst."""
    heap = sorted(distances[:k])
    for newcomer in distances[k:]:
        if newcomer < heap[0]:
            heapq.heapreplace(heap, newcomer)
    return heap


class Terms:
    """The `term(row, axis)` that a student is given. It counts its calls."""

    def __init__(self, table: list[list[int]]) -> None:
        self.table, self.calls = table, 0

    def __call__(self, row: int, axis: int) -> float:
        self.calls += 1
        if not (0 <= row < len(self.table) and 0 <= axis < len(self.table[0])):
            raise ValueError(f"there is no term({row}, {axis}): rows and axes count from 0")
        return self.table[row][axis]

    def __repr__(self) -> str:
        return f"lambda row, axis: {self.table}[row][axis]"


def partial_cases() -> Iterator[tuple[Terms, int, int, int]]:
    tables = [[[3]], [[4], [1]], [[1, 5], [4, 3]], [[1, 5], [2, 1]], [[9, 1], [2, 1]]]
    random = np.random.RandomState(0)
    for shape in [(3, 2), (3, 3), (4, 3), (6, 4), (12, 5), (30, 8)]:
        tables += [(random.randint(0, 4 + shape[0] // 3, shape) ** 2).tolist() for _ in range(5)]
    for table in tables:
        for k in range(1, min(len(table), 3) + 1):
            yield Terms(table), len(table), len(table[0]), k


def judge_partial(answer: Any, term: Terms, n: int, d: int, k: int) -> None:
    form = Form(f"a list of k different row numbers, each from 0 to n − 1 (here {n - 1})")
    given = form.numbers(answer, k)
    if len(set(given) & set(range(n))) < k:
        raise form.refusal()
    rows, running = [int(row) for row in given], np.cumsum(term.table, axis=1)
    sums, best = running[rows, -1].tolist(), np.sort(running[:, -1])[:k].tolist()
    totals = f"The full sums are {running[:, -1].tolist()}."
    if sums != best and sorted(sums) == best:
        raise Wrong("the right rows in the wrong order", f"{totals} Return the nearest first.")
    if sums != best and term.calls < (needed := n + int((running[:, :-1] < best[-1]).sum())):
        raise Wrong(
            "accepted too soon",
            f"{totals} You looked at {term.calls} terms, and it takes {needed} to be sure. A point "
            "is the next neighbour only when it has used all d terms and is still the least: after "
            "its last term, it goes back into the queue like any other.",
        )
    if sums != best:
        raise Wrong(
            "not the nearest",
            f"{totals} Add each new term to the point's sum so far, and keep the least sum on top.",
        )
    # However ties fall, a sum beyond the k-th neighbour's never reaches the top of the queue.
    allowed = n + int((running[:, :-1] <= best[-1]).sum())
    if term.calls > allowed:
        raise Wrong(
            "more terms than are needed",
            f"The answer is right, but you used {term.calls} terms where {allowed} would do. "
            "Extend only the point with the least partial sum, by one term, and stop at k.",
        )


EXERCISES = [
    Exercise(solutions.best_k, best_k_cases, judge_best_k),
    Exercise(solutions.partial, partial_cases, judge_partial),
]
