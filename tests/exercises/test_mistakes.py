"""Each classic mistake, made by editing the solution, is caught and named."""

import io
import math

import numpy as np
import pytest
from PIL import Image

import knnviz as kv
from knnviz.exercises.checker import solution_source

KEEP_BEST = """\
            heapq.heappush(heap, -newcomer)
        elif newcomer < -heap[0]:
            heapq.heapreplace(heap, -newcomer)
    return sorted(-entry for entry in heap)"""
BY_RANK = "low, high = ordered[:half], ordered[half:]"
BY_VALUE = """cut = statistics.median(x[axis] for x in points)
    return axis, cut, [x for x in points if x[axis] {} cut], [
        x for x in points if x[axis] {} cut]"""
PUSH_BACK = "heapq.heappush(queue, (total + term(row, used), row, used + 1))"
WINNER = "max(labels, key=lambda label: tally[label])"

MISTAKES = [
    ("minkowski", "abs(x - y)", "x - y", "no absolute value"),
    ("minkowski", "abs(x - y)", "y - x", "no absolute value"),
    (
        "minkowski",
        "[abs(x - y) for x, y in zip(a, b, strict=True)]",
        "[abs(sum(a) - sum(b))]",
        "no absolute value",
    ),
    ("minkowski", "1 / p)", "1)", "no root"),
    ("minkowski", "1 / p)", "1) / p", "no brackets round 1 / p"),
    ("minkowski", "p == math.inf", "False", "p = ∞ needs a case of its own"),
    (
        "minkowski",
        "math.pow(sum(gap**p for gap in gaps), 1 / p)",
        "math.dist(a, b)",
        "p has no effect",
    ),
    ("minkowski", "gap**p", "gap * p", "the wrong distance"),
    ("vote", "max(labels,", "max(sorted(labels),", "a tie broken the wrong way"),
    ("vote", "max(labels,", "max(labels[::-1],", "a tie broken the wrong way"),
    ("vote", WINNER, "labels[0]", "the nearest neighbour overrules the count"),
    ("vote", "max(", "min(", "not the commonest label"),
    ("vote", WINNER, "max(tally.values())", "the wrong kind of answer"),
    ("best_k", KEEP_BEST, KEEP_BEST.replace("-", ""), "a min-heap for a max-heap"),
    (
        "best_k",
        KEEP_BEST,
        KEEP_BEST.replace("-", "").replace("<", ">"),
        "a min-heap for a max-heap",
    ),
    ("best_k", "sorted(-entry", "sorted(entry", "still negated"),
    ("best_k", "sorted(", "list(", "the right distances in the wrong order"),
    ("best_k", "heapreplace", "heappush", "not k of them"),
    ("best_k", "in distances", "in set(distances)", "not k of them"),
    ("partial", "used == d", "used >= d - 1", "accepted too soon"),
    (
        "partial",
        PUSH_BACK,
        f"nearest.append(row) if used + 1 == d else {PUSH_BACK}",
        "accepted too soon",
    ),
    ("partial", "total + term", "term", "not the nearest"),
    (
        "partial",
        "(term(row, 0), row, 1)",
        "(sum(term(row, j) for j in range(d)), row, d)",
        "more terms than are needed",
    ),
    ("partial", "return nearest", "return sorted(nearest)", "the right rows in the wrong order"),
    ("partial", "used + 1", "used", "a loop that never ends"),
    ("kd_split", BY_RANK, BY_VALUE.format("<", ">="), "an endless split"),
    ("kd_split", BY_RANK, BY_VALUE.format("<=", ">"), "an endless split"),
    ("kd_split", BY_RANK, BY_VALUE.format("<", ">"), "points lost or repeated"),
    ("kd_split", "variances.index(max(variances))", "0", "the wrong axis"),
    (
        "kd_split",
        "statistics.pvariance(column)",
        "max(column) - min(column)",
        "the widest range, not the greatest variance",
    ),
    ("kd_split", "len(points) // 2", "(len(points) + 1) // 2", "uneven halves"),
    ("kd_split", ", key=lambda point: point[axis]", "", "not sorted along the axis"),
    ("kd_split", "low[-1][axis] +", "high[0][axis] +", "the cut is not midway"),
    ("kd_search", "abs(gap) <= worst()", "False", "no backtracking"),
    ("kd_search", "len(best) == k", "best", "pruning before k are held"),
    ("kd_search", "abs(gap) <= worst()", "True", "too little pruning"),
    ("kd_search", "abs(gap)", "gap", "too little pruning"),
    ("kd_search", "-best[0][0]", "-max(best)[0]", "an unsafe prune"),
    ("kd_search", "abs(gap)", "gap**2", "an unsafe prune"),
    ("kd_search", "heapq.heappop(best)", "best.remove(max(best))", "a neighbour was seen and lost"),
    ("kd_search", "search(near)", "search(node)", "a recursion that never ends"),
    ("ball_split", "c1 = max", "c1 = min", "c1 is not the farthest from the centroid"),
    ("ball_split", "return c1,", "return centroid,", "a centre that is not one of the points"),
    (
        "ball_split",
        "key=lambda point: math.dist(point, c1))",
        "key=lambda x: math.dist(x, centroid))",
        "c2 is not the farthest from c1",
    ),
    ("ball_split", "<=", "<", "points lost or repeated"),
    ("ball_split", "c2, first, second", "c2, second, first", "a point joined the farther centre"),
    ("ball_bound", "to_centre <= radius", "False", "the query is inside the ball"),
    ("ball_bound", "return 0", "return radius - to_centre", "the query is inside the ball"),
    ("ball_bound", "p >= 1", "True", "the usual bound, though p < 1"),
    ("ball_bound", "1 / p)", "1)", "no root"),
    ("ball_bound", "to_centre - radius", "to_centre", "a bound that is too high"),
    ("ball_bound", "to_centre - radius", "0", "a bound that is too low"),
]


def check_edited(name, old, new):
    source, cell = solution_source(name), {}
    assert source.count(old) == 1
    exec(source.replace(old, new), cell)
    return kv.check(name, cell[name])


@pytest.mark.parametrize(("name", "old", "new", "mistake"), MISTAKES)
def test_the_mistake_is_named(name, old, new, mistake):
    verdict = check_edited(name, old, new)
    assert not verdict
    assert verdict.mistake == mistake, verdict
    assert mistake.replace("<", "&lt;") in verdict._repr_html_()


def test_the_smallest_failing_input_is_shown_as_it_was_given():
    def emptying(distances, k):
        answer = sorted(distances)[-k:]
        distances.clear()
        return answer

    assert kv.check("best_k", emptying).facts == {
        "Smallest failing input": "distances = [2, 5]\nk = 1",
        "Your answer": "[5]",
        "A right answer": "[2]",
    }


def test_no_backtracking_is_drawn_with_the_missed_point_on_the_circle_in_the_skipped_leaf():
    sketch = check_edited("kd_search", "abs(gap) <= worst()", "False").sketch
    marks = {mark.key: mark for mark in sketch.marks(sketch.plane())}
    query, missed = marks["query"], marks["missed(7, 5)"]
    radii = kv.minkowski(marks["reach"].xy, (query.x, query.y))
    assert radii == pytest.approx(math.dist((query.x, query.y), (missed.x, missed.y)))
    assert query.x < marks["pruned2"].xy[:, 0].min() == 4 < missed.x
    assert np.asarray(Image.open(io.BytesIO(sketch.png())).convert("L")).min() < 50


@pytest.mark.parametrize("number", [math.nan, math.inf, -math.inf, 1e300, 10**400])
def test_a_wild_number_is_a_wrong_answer(number):
    for name, function in {
        "minkowski": lambda a, b, p: number,
        "ball_bound": lambda to_centre, radius, p: number,
        "partial": lambda term, n, d, k: [number],
        "kd_split": lambda points: (0, number, points[:1], points[1:]),
    }.items():
        verdict = kv.check(name, function)
        assert verdict.status == "failed" and "✗" in verdict._repr_html_()
