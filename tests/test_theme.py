"""Class styles survive colour-blindness and greyscale, and text is dark enough to read."""

import itertools

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from knnviz.scene import theme

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
both_themes = pytest.mark.parametrize("dark", [False, True])


def linear(name, dark):
    rgb = np.array(to_rgb(theme.COLOURS[name][dark]))
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def lab(name, dark, vision="normal"):
    x, y, z = np.cbrt(
        TO_XYZ @ np.clip(VISION[vision] @ linear(name, dark), 0, 1) / TO_XYZ.sum(axis=1)
    )
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@both_themes
@pytest.mark.parametrize("vision", VISION)
@pytest.mark.parametrize(("classes", "least"), [(4, 15), (12, 6)])
def test_class_colours_stay_apart(dark, vision, classes, least):
    for a, b in itertools.combinations(map(theme.class_colour, range(classes)), 2):
        assert np.linalg.norm(lab(a, dark, vision) - lab(b, dark, vision)) > least, (a, b)


@both_themes
def test_the_first_three_classes_differ_in_grey(dark):
    lightness = sorted(lab(theme.class_colour(code), dark)[0] for code in range(3))
    assert min(np.diff(lightness)) > 9


def test_every_class_has_a_style_of_its_own_and_the_first_twelve_a_shape():
    assert len({(theme.class_colour(code), theme.class_shape(code)) for code in range(144)}) == 144
    assert len({str(theme.SHAPES[theme.class_shape(code)]) for code in range(12)}) == 12


@both_themes
@pytest.mark.parametrize("name", ["ink", "muted", "accent", "danger", "good"])
def test_text_has_contrast(dark, name):
    low, high = sorted(TO_XYZ[1] @ linear(colour, dark) + 0.05 for colour in (name, "paper"))
    assert high / low >= 4.5
