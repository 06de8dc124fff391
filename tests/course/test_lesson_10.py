import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import knnviz as kv
from knnviz.course.own_data import accuracy_by_k
from knnviz.explorers.registry import EXPLORERS, find_explorer
from tests.lessons import explorers_of, notebook_of


def test_accuracy_matches_scikit_learn():
    wine = kv.load_dataset("wine")
    folds = PredefinedSplit(np.random.RandomState(0).permutation(178) % 5)
    models = KNeighborsClassifier(1), make_pipeline(StandardScaler(), KNeighborsClassifier(1))
    expected = [np.mean(cross_val_predict(m, wine.X, wine.y, cv=folds) == wine.y) for m in models]
    assert accuracy_by_k(wine)[0] == pytest.approx((1, *expected))
    assert [k for k, _, _ in accuracy_by_k(kv.load_dataset("ten_points"))] == [1, 3, 5]


def test_every_explorer_that_takes_a_table_gets_it():
    takes_tables = {
        n for n in EXPLORERS if any(p.name == "x_axis" for p in find_explorer(n).parameters)
    }
    assert {explorer.session.explorer.name for explorer in explorers_of("10")} == takes_tables
    assert {explorer.values["dataset"] for explorer in explorers_of("10")} == {"wine"}


def test_the_id_column_does_worse_than_guessing():
    (cell,) = (cell for cell in notebook_of("10").cells if "ids = " in cell.source)
    lines = cell.outputs[0].data["text/markdown"].splitlines()[2:]
    clean, with_id, guessing = (float(line.split("|")[2]) for line in lines)
    assert clean > 0.95 and with_id < guessing
