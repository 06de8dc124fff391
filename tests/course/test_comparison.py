"""The measurements of lesson 9, and the claims that its prose makes of them."""

import math

import numpy as np
import pytest
from matplotlib import pyplot
from scipy.spatial.distance import cdist, pdist

import knnviz as kv
from knnviz.course import comparison as compare
from knnviz.course import comparison_plots as plot
from knnviz.course.comparison import cloud
from knnviz.search.indexes import INDEXES, build_index


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def test_tilting_a_cloud_changes_its_coordinates_and_no_distance():
    flat, tilted = cloud(50, 3), cloud(50, 64, intrinsic=3)
    assert tilted.X.shape == (50, 64) and np.linalg.matrix_rank(np.vstack(tilted)) == 3
    assert pdist(np.vstack(tilted)) == pytest.approx(pdist(np.vstack(flat)))


@pytest.mark.parametrize("name", INDEXES)
def test_cost_is_the_mean_work_of_the_traces(name):
    X, Q = cloud(200, 3)
    index = build_index(name, X)
    found, work = compare.cost(index, Q[:4], 3), [index.trace(q, 3).work for q in Q[:4]]
    assert (found.rows == np.argsort(cdist(Q[:4], X))[:, :3]).all()
    assert found.measured == pytest.approx(np.mean([w.distances for w in work]) / 200)
    assert found.operations == np.mean([w.operations for w in work])


def test_marking_counts_the_right_votes():
    index, Q = kv.BruteForce([[0], [1], [2], [9]]), np.array([[0.1], [8.0], [1.0]])
    marks = compare.marked(index, np.array([0, 1, 1, 0]), Q, np.array([1, 0, 1]), k=3)
    assert marks == ("Brute force", "2 of 3", "100.0%")


def test_a_build_is_repaid_at_the_first_query_that_leaves_it_ahead():
    for _, build, each, queries in compare.repayment(cloud(1000, 2))[2:]:
        assert build + queries * each <= queries * 2000
        assert build + (queries - 1) * each > (queries - 1) * 2000
    assert [row[3] for row in compare.repayment(cloud(200, 32), 2)] == [0, 0, *[math.inf] * 3]


def test_ten_times_the_points_cost_a_tree_under_twice_the_work():
    operations = compare.operations([cloud(n, 2) for n in (10, 1000, 10_000)])
    for name, (few, many, more) in operations.items():
        assert (more / many < 2 and few > 20) if name.endswith("tree") else more / many > 9
    plot.plot_operations([10, 1000, 10_000], operations)
    lines = pyplot.gca().lines
    assert [list(line.get_ydata()) for line in lines] == list(operations.values())


def test_intrinsic_dimension_decides():
    shares = compare.shares_measured([cloud(10_000, 16), cloud(10_000, 4), cloud(10_000, 32, 4)])
    assert all(wide > 0.9 and tilted < 0.2 for wide, _, tilted in shares.values())
    assert shares["ball_tree"][2] == shares["ball_tree"][1]
    assert shares["kd_tree"][2] > shares["kd_tree"][1]
    assert min(compare.sklearn_distances(cloud(10_000, 16))) > 9000
    kd_tree, ball_tree = compare.sklearn_distances(cloud(10_000, 64, 3))
    assert kd_tree < 400 and kd_tree < ball_tree < 2000
    plot.plot_shares([1, 2, 3], shares, "d")
    ball = pyplot.gca().lines[1]
    assert ball.get_label() == "Ball tree" and list(ball.get_ydata()) == shares["ball_tree"]


def test_distances_concentrate_as_the_theory_says():
    # A term has mean 1/6 and variance 7/180, and the root halves the relative spread.
    expected = math.sqrt(7 / 180) * 6 / math.sqrt(256) / 2
    points = cloud(1000, 256)
    assert 0.8 * expected < compare.relative_distances(points).std() < expected
    distances = cdist(points.Q[:20], points.X)
    plot.plot_concentration([points])
    ax = pyplot.gca()
    assert sum(bar.get_height() for bar in ax.patches) == distances.size
    assert ax.texts[0].get_text().endswith(f"{np.mean(distances.min(1) / distances.max(1)):.2f}")
