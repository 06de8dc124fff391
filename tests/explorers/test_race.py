"""The race: five lanes on one clock, which end on the neighbours that SciPy finds."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import knnviz as kv
from knnviz.explorers.race import clock_ticks
from knnviz.scene.marks import Handle, plain
from knnviz.search.indexes import INDEXES, build_index
from tests.scenes import assert_well_formed, keys, mark

MOONS = kv.load_dataset("moons")


def counts(scene):
    return {name: int(mark(scene, "board", f"{name} count").text) for name in INDEXES}


@pytest.mark.parametrize("p", [0.5, 1, 2, math.inf])
@pytest.mark.parametrize("query", [(1.4, 0.6), (-2, 3), (40, -9)])
def test_every_lane_ends_on_the_true_neighbours(p, query):
    scene = kv.explore("race", k=4, p=p, query=query).steps[-1]
    true = np.argsort(cdist([query], MOONS.X, "minkowski", p=p)[0], kind="stable")[:4]
    for name in INDEXES:
        assert keys(scene, name, "ring") == [str(row) for row in true]
        handle = mark(scene, name, "query")
        assert isinstance(handle, Handle) and (handle.x, handle.y) == query
    assert "rows {}, {}, {} and {}.".format(*true) in plain(scene.caption)


def test_lanes_share_a_clock_and_finish_in_order_of_cost():
    run = kv.explore("race").steps
    costs = {
        name: build_index(name, MOONS.X, leaf_size=4).trace(MOONS.query, 5).work.operations
        for name in INDEXES
    }
    assert costs["brute"] == MOONS.X.size and len(set(costs.values())) == 5
    finished = []
    for scene in run:
        spent = counts(scene)
        clock = spent["brute"]
        assert spent == {name: min(clock, cost) for name, cost in costs.items()}
        assert np.array_equal(mark(scene, "brute", "measured").xy, MOONS.X[: clock // 2])
        lengths = [mark(scene, "board", f"{name} bar").size[0] for name in INDEXES]
        assert np.multiply(lengths, clock) == pytest.approx(
            np.multiply(list(spent.values()), lengths[0])
        )
        ticked = [name for name in INDEXES if "✓" in mark(scene, f"{name} title", "title").text]
        assert ticked == [name for name in INDEXES if costs[name] <= clock]
        finished += [name for name in ticked if name not in finished]
    assert finished == sorted(costs, key=costs.get)
    places = [mark(run[-1], "board", f"{name} place").text for name in finished]
    assert places == ["1st", "2nd", "3rd", "4th", "5th"]


def test_the_opening_race_shows_pruning_and_an_answer_held_before_it_is_proved():
    run = kv.explore("race").steps
    assert all(keys(run[-1], name, "pruned") for name in INDEXES if name.endswith("tree"))
    early = [scene for scene in run if "the right answer" in plain(scene.caption)]
    assert early
    for scene in early:
        for name, kind in INDEXES.items():
            if kind.title in plain(scene.caption):
                assert keys(scene, name, "ring") == keys(run[-1], name, "ring")


def test_the_strip_holds_just_the_points_that_partial_sums_completed():
    for scene in kv.explore("race").steps:
        if len(measured := mark(scene, "partial", "measured").xy):
            edges = mark(scene, "partial", "strip").xy[:, 0]
            inside = abs(MOONS.X[:, 0] - edges.mean()) <= np.ptp(edges) / 2 + 1e-9
            assert sorted(MOONS.X[inside].tolist()) == sorted(measured.tolist())


def test_steps_can_be_drawn_in_any_order():
    run = kv.explore("race").steps
    forwards = [keys(scene, "kd_tree", "") for scene in run]
    assert [keys(run[step], "kd_tree", "") for step in reversed(range(len(run)))] == forwards[::-1]


@pytest.mark.parametrize("costs", [[1], [2, 2, 2], [2000, 1046, 88, 70, 78], [9, 10, 11]])
def test_the_clock_rises_and_stops_at_every_finish(costs):
    ticks = clock_ticks(costs)
    assert ticks == sorted(set(ticks)) and ticks[0] == 0 and ticks[-1] == max(costs)
    assert set(costs) <= set(ticks) and len(ticks) <= 31


def test_a_tree_can_lose_and_equal_costs_share_a_place():
    scene = kv.explore("race", dataset="ten_points", k=10, leaf_size=1).steps[-1]
    assert_well_formed(scene)
    assert counts(scene)["kd_tree"] > counts(scene)["brute"] == counts(scene)["partial"] == 20
    assert {mark(scene, "board", f"{name} place").text for name in ("brute", "partial")} == {"1st"}


def test_a_sample_is_announced_and_keeps_the_datasets_row_numbers():
    X = np.random.default_rng(0).normal(size=(3000, 2))
    scene = kv.explore("race", dataset=(X, np.arange(3000) % 2), k=1).steps[-1]
    assert "sample of 1,000 from 3,000" in plain(scene.counters)
    ring = mark(scene, "brute", "ring" + keys(scene, "brute", "ring")[0])
    (row,) = np.flatnonzero(((ring.x, ring.y) == X).all(axis=1))
    assert f"row {row}." in plain(scene.caption)
