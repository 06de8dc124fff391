import numpy as np
import pytest

import knnviz as kv
from tests.explorers.test_sweep import AWKWARD
from tests.scenes import mark


@pytest.mark.parametrize(
    ("name", "values"), [("vote", {}), ("boundary", {}), ("distance", dict(view="neighbours"))]
)
def test_twelve_long_names_stay_distinct_under_the_plane(name, values):
    scene = kv.explore(name, dataset=AWKWARD["twelve classes"], **values).steps[-1]
    names = {mark(scene, "classes", f"name{code}").text for code in range(12)}
    assert len(names) == 12 and {"Crème brûlée", "鸢尾花：山鸢尾", "<b>$x$</b>"} <= names
    assert scene.panel("plane").rect.height < scene.panel("classes").rect.y


def test_a_point_added_to_a_sample_gets_a_row_number_of_its_own():
    X = np.random.default_rng(0).normal(size=(6000, 2))
    edits = [["add 0", [[3.5, 3.5]]]]
    scene = kv.explore("vote", dataset=(X, X[:, 0] > 0), k=1, query=(3.5, 3.4), edits=edits).steps[
        0
    ]
    assert "6000" in [getattr(each, "text", "") for panel in scene.panels for each in panel.marks]
