import math

import numpy as np
import pytest

import knnviz as kv
from knnviz.search.indexes import INDEXES, build_index

GOOD = [[0, 0], [1, 1], [2, 0]]
every_index = pytest.mark.parametrize("name", INDEXES)


@every_index
@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[0, 1], [2, math.nan]], "NaN .* row 1, column 1"),
        ([[0, None]], "missing value"),
        ([[math.inf, 0]], "infinite"),
        ([[0, 1], [2]], "differ in length"),
        ([], "empty"),
        ([["a", "b"]], "numbers only"),
        ([[1j, 2]], "real numbers"),
        ([1, 2, 3], "one row per point"),
        (np.ma.masked_equal([[1, 9]], 9), "masked"),
    ],
)
def test_bad_data(name, X, message):
    with pytest.raises(ValueError, match=message):
        build_index(name, X)


@every_index
@pytest.mark.parametrize("p", [0, -1, math.nan, "2", None, True])
def test_bad_p(name, p):
    with pytest.raises(ValueError, match="p must be a number above 0"):
        build_index(name, GOOD, p)


@every_index
@pytest.mark.parametrize(
    ("query", "k", "message"),
    [
        ([0, 0], 0, "1 or more"),
        ([0, 0], 4, "Lower k to 3"),
        ([0, 0], 1.5, "whole number"),
        ([0, 0], "2", "whole number"),
        ([0, 0, 0], 1, "3 features, but the data has 2"),
        ([0, math.nan], 1, "NaN"),
        ([1e200, 0], 1, "too large"),
        ([1e-200, 0], 1, "too small"),
    ],
)
def test_bad_query(name, query, k, message):
    index = build_index(name, GOOD)
    with pytest.raises(ValueError, match=message):
        index.query([query], k)
    with pytest.raises(ValueError, match=message):
        index.trace(query, k)


@every_index
def test_p_that_overflows_on_raw_breast_cancer(name):
    X = kv.load_dataset("breast_cancer").X
    assert build_index(name, X, 80).query(X[:1], 1)[1] == [[0]]
    with pytest.raises(ValueError, match="Scale the features down"):
        build_index(name, X, 90)


def test_unknown_names_list_the_valid_ones():
    with pytest.raises(ValueError, match="brute, partial, kd_tree"):
        build_index("octree", GOOD)
    with pytest.raises(ValueError, match="bands, moons"):
        kv.load_dataset("mnist")


@pytest.mark.parametrize("options", [{"leaf_size": 0}, {"max_depth": -1}, {"leaf_size": 1.5}])
def test_bad_tree_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        kv.KDTree(GOOD, **options)


@pytest.mark.parametrize("y", [[0, 1], ["a", None, "b"], [0, math.nan, 1], ["a", 1, "b"]])
def test_bad_labels(y):
    with pytest.raises(ValueError, match="label"):
        kv.Dataset.from_arrays(GOOD, y)


def test_an_index_keeps_its_own_copy_of_the_points():
    X = np.array(GOOD, dtype=float)
    tree = kv.KDTree(X, leaf_size=1)
    X[0] = 99
    assert tree.query([[0, 0]], 1)[1] == [[0]]
