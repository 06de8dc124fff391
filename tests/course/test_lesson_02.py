"""Lesson 2's explorers show what its prose says that they show."""

from functools import partial

import numpy as np

from knnviz.scene.marks import plain
from tests.course.views import view_of
from tests.lessons import explorers_of
from tests.scenes import keys, mark

view = partial(view_of, "02")


def test_the_taxi_and_the_crow_disagree_on_two_neighbours_and_the_winner():
    assert len(keys(view(0), "plane", "outsider")) == 2
    assert "to class 1" in plain(view(0).caption) and "to class 0" in plain(view(0, p=2).caption)


def test_the_terms_and_the_ball_share_a_slider():
    terms, ball = explorers_of("02")[1:3]
    assert terms.controls["p"] is ball.controls["p"]
    assert "A at (1, 4) and B at (5, 1)" in view(1).panel("plane").alt
    assert "a star" in plain(view(2, p=0.5).caption)


def test_the_curve_of_a_point_on_an_axis_is_flat():
    assert np.ptp(mark(view(2, point=(0.8, 0)), "curve", "curve").xy[:, 1]) < 1e-9


def test_the_corner_is_a_shortcut_until_p_is_1():
    assert "is 7.00, shorter than the direct route at 13.9" in plain(view(3).caption)
    assert "exactly as long" in plain(view(3, p=1).caption)


def test_the_raw_vote_ignores_the_flavanoids():
    assert "proline varies 315 times as much as flavanoids" in plain(view(4).caption)
    low, high = (view(4, query=(0, height)) for height in (-1.4, 1))
    assert low.panel("raw vote").alt == high.panel("raw vote").alt
    assert low.panel("vote").alt != high.panel("vote").alt


def test_features_of_like_size_fatten_the_strip():
    strips = (mark(each, "plane", "rival ball").xy for each in (view(4), view(4, x_axis="alcohol")))
    thin, fat = (np.divide(*np.ptp(strip, axis=0)) for strip in strips)
    assert thin < 0.01 and 0.5 < fat < 2
