"""Lesson 6's views show what its prose says that they show."""

import numpy as np

import knnviz as kv
from tests.course.views import captions
from tests.lessons import explorers_of


def test_moons_is_halved_down_to_its_leaves():
    assert "7 splits and 8 leaves" in captions(explorers_of("06")[0])[-1]


def test_bands_is_cut_between_the_bands_and_then_along_x1():
    cuts = [said for said in captions(explorers_of("06")[1]) if said.startswith("Cut.")]
    for said, place in zip(cuts, ["x₂ = −0.82", "x₁ = 0.25", "x₁ = 0.58"], strict=True):
        assert place in said


def test_the_first_cut_of_duplicates_runs_through_piles():
    said = captions(explorers_of("06")[2])[3]
    assert "10 points lie on the cut" in said and "16 points go left and 16 right" in said


def test_the_cyclic_root_keeps_one_of_ten():
    assert "5 points go left and 4 right" in captions(explorers_of("06")[3])[2]


def test_only_the_variance_rule_adapts_to_a_change_of_unit():
    X = kv.load_dataset("bands").X
    cyclic, squashed = (kv.CyclicKDTree(points) for points in (X, X / (1, 3)))
    assert np.array_equal(cyclic.nodes.order, squashed.nodes.order)
    assert kv.KDTree(X).axis[:3].tolist() == [1, 0, 0]
    assert kv.KDTree(X / (1, 3)).axis[:3].tolist() == [0, 0, 0]
