import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from sklearn.neighbors import KNeighborsClassifier

import knnviz as kv
from knnviz.scene.theme import COLOURS

MOONS = kv.load_dataset("moons")


@pytest.mark.parametrize("data", ["moons", MOONS, (MOONS.X, MOONS.y)])
def test_the_map_fills_the_limits_that_the_user_set(data):
    ax = Figure().subplots()
    ax.set(xlim=(-1, 3), ylim=(0, 2), xlabel="mine")
    assert kv.draw_decision_map(data, 3, 3, ax) is ax
    assert (ax.get_xlim(), ax.get_ylim(), ax.get_xlabel()) == ((-1, 3), (0, 2), "mine")
    (image,) = ax.images
    assert image.get_extent() == pytest.approx([-1, 3, 0, 2], abs=0.01)
    (left, right, bottom, top), pixels = image.get_extent(), image.get_array()
    xs = np.linspace(left, right, 2 * pixels.shape[1] + 1)[1::18]
    ys = np.linspace(top, bottom, 2 * pixels.shape[0] + 1)[1::18]
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    wanted = KNeighborsClassifier(3, p=3).fit(MOONS.X, MOONS.y).predict(grid)
    inks = np.array([to_rgb(COLOURS[name][0]) for name in ("class0", "class1")])
    assert np.allclose(pixels[::9, ::9, :3].reshape(-1, 3), inks[wanted])


def test_many_features_are_reduced_and_the_axis_says_so():
    ax = kv.draw_decision_map("iris", ax=Figure().subplots())
    assert ax.get_xlabel() == "PC1 (searched in 2 of 4 dimensions)"
    assert [len(points.get_offsets()) for points in ax.collections] == [50, 50, 50]


def test_a_feature_name_stays_text():
    data = kv.Dataset([[0], [1]], [0, 1], (r"$\oops$",), ("a", "b"))
    ax = kv.draw_decision_map(data, 1, ax=Figure().subplots())
    ax.figure.draw_without_rendering()
    assert (ax.get_xlabel(), ax.get_ylabel()) == (r"$\oops$", "")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [(("moons", 65), "Lower k"), (("moons", 5, 0), "p must"), ((MOONS.X,), r"a pair \(X, y\)")],
)
def test_bad_input_leaves_no_empty_figure(arguments, advice):
    before = pyplot.get_fignums()
    with pytest.raises(ValueError, match=advice):
        kv.draw_decision_map(*arguments)
    assert pyplot.get_fignums() == before
