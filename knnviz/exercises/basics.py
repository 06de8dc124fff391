"""The exercises on distance and on the vote."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from knnviz.exercises import solutions
from knnviz.exercises.exercise import Exercise, Form, Point, Wrong, close, some_points
from knnviz.search.distance import minkowski, total

LABELS = ("dog", "cat", "fox")


def minkowski_cases() -> Iterator[tuple[Point, Point, float]]:
    random = np.random.RandomState(0)
    exponents = (1, 2, 3, 0.5, math.inf)
    for p in exponents:
        yield from [((2,), (7,), p), ((7,), (2,), p)]
    for p in exponents:
        yield (1, 6), (4, 2), p
    for features, p in product((2, 3, 5, 8), (*exponents, 1.5)):
        a, b = some_points(random, 2, features)
        yield from [(a, b, p), (a, tuple(-x / 4 for x in b), p), (a, a, p)]


def judge_minkowski(answer: Any, a: Point, b: Point, p: float) -> None:
    no_abs = Wrong(
        "no absolute value",
        "A difference can be negative, and then it takes away from the distance instead of adding "
        "to it. Take the absolute value of each difference, before the power.",
    )
    if isinstance(answer, complex):
        raise no_abs
    given = Form("one number").number(answer)
    if close(given, float(minkowski(a, b, p))):
        return
    deltas = np.subtract(a, b, dtype=float)
    if given < 0 or (p == 1 and close(given, abs(deltas.sum()))):
        raise no_abs
    if p == math.inf:
        raise Wrong(
            "p = ∞ needs a case of its own",
            "The formula cannot be worked out at p = math.inf. Its limit is the largest of the "
            "absolute differences.",
        )
    if close(given, float(total(deltas, p))):
        raise Wrong("no root", "That is the sum of the terms. Raise it to the power 1 / p.")
    if close(given, float(total(deltas, p)) / p):
        raise Wrong(
            "no brackets round 1 / p",
            "Python reads total ** 1 / p as (total ** 1) / p. Write total ** (1 / p).",
        )
    if any(close(given, float(minkowski(a, b, fixed))) for fixed in (1, 2)):
        raise Wrong(
            "p has no effect",
            "That is the distance for another p. Raise each term to the power p, add the terms, "
            "and only then take the root.",
        )
    terms = " + ".join(f"{abs(delta):g} ** {p}" for delta in deltas)
    raise Wrong("the wrong distance", f"Work it by hand: ({terms}) ** (1 / {p}).")


def vote_cases() -> Iterator[tuple[list[str]]]:
    for count in range(1, 5):
        yield from ((list(labels),) for labels in product(LABELS, repeat=count))
    random = np.random.RandomState(0)
    for count in np.repeat(range(5, 13), 6):
        yield ([LABELS[code] for code in random.randint(0, 3, count)],)


def judge_vote(answer: Any, labels: list[str]) -> None:
    if not isinstance(answer, str) or answer not in labels:
        raise Form("the winning label itself, not its count or its place").refusal()
    winner, tally = solutions.vote(labels), Counter(labels)
    if answer == winner:
        return
    counts = ", ".join(f"{label} {count}" for label, count in tally.items())
    if tally[answer] == tally[winner]:
        raise Wrong(
            "a tie broken the wrong way",
            f"The tally is {counts}. Of the tied classes, the one with the nearest neighbour wins, "
            "and that is the one met first in the list. A set or a sort forgets that order.",
        )
    if answer == labels[0]:
        raise Wrong(
            "the nearest neighbour overrules the count",
            f"The tally is {counts}. Nearness matters only among classes that tie for the lead.",
        )
    raise Wrong("not the commonest label", f"The tally is {counts}. The greatest count wins.")


EXERCISES = [
    Exercise(solutions.minkowski, minkowski_cases, judge_minkowski),
    Exercise(solutions.vote, vote_cases, judge_vote),
]
