"""Lesson 8's views show what its prose says that they show."""

import numpy as np
from matplotlib.figure import Figure
from pytest import approx

from knnviz.course.ball_bound import draw_triangle
from tests.course.views import captions
from tests.lessons import explorers_of


def test_balls_overlap():
    assert any("They overlap" in said for said in captions(explorers_of("08")[0]))


def test_the_first_split_of_bands():
    _, _, c1, c2, assign, balls, *_ = captions(explorers_of("08")[1])
    assert "Row 78" in c1 and "Row 81" in c2 and "35 to c1 and 65 to c2" in assign
    assert "radii 9.00 and 9.62. They overlap" in balls


def test_the_nearer_ball_gives_a_wrong_answer():
    assert "kept row 94 at 0.66 and missed row 36" in captions(explorers_of("08")[2])[0]


def test_the_search_prunes_and_must_enter_a_ball_that_holds_the_query():
    said = captions(explorers_of("08")[3])
    assert any(words.startswith("Prune.") for words in said)
    assert any(words.startswith("Backtrack. This ball is 0.00 away") for words in said)


def test_one_slider_sets_p_for_the_build_and_the_search():
    build, search = explorers_of("08")[4:6]
    assert build.controls["p"] is search.controls["p"]


def test_the_triangle_breaks_below_p_1():
    ax = Figure().subplots()
    draw_triangle(ax, query=(1, 0), centre=(0, 2), point=(0, 0), p=0.5)
    assert [text.get_text() for text in ax.texts[:3]] == ["5.83", "2.00", "1.00"]
    assert np.sqrt(abs(ax.patches[0].get_xy() - (0, 2))).sum(axis=1) ** 2 == approx(2, abs=1e-6)
