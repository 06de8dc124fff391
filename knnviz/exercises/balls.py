"""The exercises on splitting a ball and on its bound."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from knnviz.exercises import solutions
from knnviz.exercises.exercise import Exercise, Form, Point, Wrong, check_shared_out, close
from knnviz.exercises.kd_trees import split_cases
from knnviz.exercises.sketch import Sketch
from knnviz.scene.labels import Label
from knnviz.scene.marks import Box, Handle, Mark, Path
from knnviz.scene.plane import Plane, ball


def judge_ball_split(answer: Any, points: list[Point]) -> None:
    form = Form("four things: the points c1 and c2, then a list of the points that join each")
    parts, features = form.items(answer, 4), len(points[0])
    c1, c2 = form.points(parts[:2], features)
    first, second = (form.points(side, features) for side in parts[2:])
    if c1 not in points or c2 not in points:
        raise Wrong(
            "a centre that is not one of the points",
            "The centroid only helps to find c1. Both centres are points from the list.",
        )
    check_shared_out(points, first, second)
    centroid = tuple(np.mean(points, axis=0).tolist())
    sketch = _split_sketch(centroid, c1, c2, first, second) if features == 2 else None
    for name, centre, start, origin in [("c1", c1, centroid, "the centroid"), ("c2", c2, c1, "c1")]:
        reached, most = math.dist(centre, start), max(math.dist(x, start) for x in points)
        if not close(reached, most):
            raise Wrong(
                f"{name} is not the farthest from {origin}",
                f"Your {name} is {reached:.2f} from {origin}, but a point lies {most:.2f} away.",
                sketch,
            )
    for side, own, other in [(first, c1, c2), (second, c2, c1)]:
        for point in side:
            to_own, to_other = math.dist(point, own), math.dist(point, other)
            if to_own > to_other and not close(to_own, to_other):
                raise Wrong(
                    "a point joined the farther centre",
                    f"You put ({point[0]:g}, {point[1]:g}{', …' * (features > 2)}) with the centre "
                    f"{to_own:.2f} away, and the other is {to_other:.2f} away. Each point joins "
                    "the nearer, however uneven that makes the sides.",
                    sketch,
                )


def _split_sketch(
    centroid: Point, c1: Point, c2: Point, first: list[Point], second: list[Point]
) -> Sketch:
    def spokes(plane: Plane) -> list[Mark]:
        rows = np.arange(len(plane.X))
        return [
            plane.spokes("to c1", c1, rows[: len(first)], "class0"),
            plane.spokes("to c2", c2, rows[len(first) :], "class1"),
            Box("centroid", centroid[0], centroid[1], (9, 9), fill="ink"),
        ]

    named = dict(c1=c1, c2=c2, centroid=centroid)
    labels = [Label(name, point, name, needed=True) for name, point in named.items()]
    caption = "Your split. Circles joined your c1, and triangles joined your c2."
    return Sketch(caption, first + second, spokes, labels, [0] * len(first) + [1] * len(second))


def ball_bound_cases() -> Iterator[tuple[float, float, float]]:
    exponents = (2, 1, math.inf, 3, 0.5)
    for p, (to_centre, radius) in product(exponents, [(9, 4), (1, 4), (4, 4), (4, 0), (0, 0)]):
        yield to_centre, radius, p
    random = np.random.RandomState(0)
    for p in (*exponents, 0.25, 0.75, 1.5) * 5:
        to_centre, radius = (random.randint(1, 100, 2) / 10).tolist()
        yield to_centre, radius, p


def judge_ball_bound(answer: Any, to_centre: float, radius: float, p: float) -> None:
    bound = solutions.ball_bound(to_centre, radius, p)
    if isinstance(answer, complex):  # the root of a negative number
        answer = -abs(answer)
    given = Form("one number").number(answer)
    if close(given, bound):
        return
    sketch = _bound_sketch(to_centre, radius, p, given)
    if to_centre <= radius:
        raise Wrong(
            "the query is inside the ball",
            "A point of the ball could be right where the query is, so the bound is 0: not less, "
            "and not the distance to the rim.",
            sketch,
        )
    if p < 1 and close(given, to_centre - radius):
        raise Wrong(
            "the usual bound, though p < 1",
            "Below p = 1 the triangle inequality fails for distances, and holds for their p-th "
            "powers. Subtract those, then take the root.",
            sketch,
        )
    if p < 1 and close(given, to_centre**p - radius**p):
        raise Wrong("no root", "That bounds the sum. Raise it to the power 1 / p for a distance.")
    if given > bound:
        raise Wrong(
            "a bound that is too high",
            f"The bound must not exceed {bound:.4g}, or the search could skip a ball that holds a "
            "neighbour. A point can be nearer than the centre, by as much as the radius allows.",
            sketch,
        )
    raise Wrong(
        "a bound that is too low",
        f"It is safe, but it could prune more: nothing in the ball is nearer than {bound:.4g}.",
        sketch,
    )


def _bound_sketch(to_centre: float, radius: float, p: float, given: float) -> Sketch:
    # Off the axes, where a star's arms reach farthest towards another's.
    query = np.array([1, 1]) * to_centre / 2 ** (1 / p)
    outline = ball((0, 0), radius, p)
    claimed = ball(query, given if 0 < given < math.inf else 0, p)

    def balls(plane: Plane) -> list[Mark]:
        return [
            Path("ball", outline, True, fill="accent", opacity=0.1, stroke="accent", width=2),
            Path("claimed", claimed, True, stroke="danger", width=2, dash=True),
            Handle("query", query[0], query[1]),
        ]

    labels = [Label("centre", (0, 0), "centre"), Label("name", query, "query", needed=True)]
    caption = "The ball is shaded. Your bound says that none of it lies inside the dashed outline."
    return Sketch(caption, [(0, 0)], balls, labels, also_shown=np.vstack([outline, claimed]))


EXERCISES = [
    Exercise(solutions.ball_split, split_cases, judge_ball_split),
    Exercise(solutions.ball_bound, ball_bound_cases, judge_ball_bound),
]
