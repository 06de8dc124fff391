"""Model-written pen strokes for the ten digits, in several common forms, and ways to spoil them.

Each stroke is "x y" pairs on a box 60 wide and 100 tall, y down, joined by a smooth curve. A comma
is a sharp corner, and a bar lifts the pen.
"""

import numpy as np
from scipy.interpolate import make_interp_spline

FORMS = {
    0: [
        "30 0 6 20 0 55 10 90 30 100 52 85 60 45 52 12 30 0",
        "38 2 12 15 2 60 24 100 52 75 56 30 28 4",
    ],
    1: ["30 0 30 100", "10 25 34 0, 34 100", "12 20 32 0, 32 100 | 8 100 56 100"],
    2: [
        "4 22 15 4 35 0 54 18 45 50 2 100, 60 100",
        "6 15 30 0 50 22 36 70 12 98 2 85 20 76 60 100",
    ],
    3: [
        "4 12 28 0 52 18 42 40 22 48, 48 56 58 78 32 100 2 88",
        "4 0 54 0, 24 42, 50 50 57 78 30 100 2 90",
    ],
    4: [
        "10 0 4 55, 60 55 | 46 0 46 100",
        "44 100 44 0, 0 68, 60 68",
        "28 0 0 66, 60 66 | 42 36 40 100",
    ],
    5: [
        "55 0 10 0, 6 44, 32 37 56 56 52 88 26 100 2 88",
        "10 0 8 42, 38 40 57 68 34 98 4 94 | 10 0 58 0",
    ],
    6: [
        "48 2 22 10 4 48 6 84 30 100 55 80 46 54 24 52 4 68",
        "38 0 12 36 4 78 28 100 54 82 42 58 8 72",
    ],
    7: ["0 0 60 0, 22 100", "2 0 56 0, 26 100 | 14 52 60 52", "2 18 2 0, 56 0, 44 50 36 100"],
    8: [
        "52 14 30 0 7 18 30 48 56 76 30 100 4 78 30 48 52 14",
        "30 46 8 24 30 0 52 22 30 46 | 30 46 3 73 30 100 57 73 30 46",
    ],
    9: [
        "54 12 30 0 4 20 14 46 40 42 54 12, 52 100",
        "55 22 32 0 4 22 24 48 55 22, 57 60 44 92 24 100 6 90",
    ],
}


def _curve(knots):
    along = np.cumsum([0, *np.hypot(*np.diff(knots, axis=0).T)])
    spline = make_interp_spline(along, knots, k=min(3, len(knots) - 1))
    return spline(np.linspace(0, along[-1], 8 * len(knots)))


def written(form, rng=None):
    """The strokes on a unit pad. With `rng`: misshapen, slanted, of any size and anywhere."""
    strokes = []
    for stroke in form.split("|"):
        pieces, last = [], np.empty((0, 2))
        for piece in stroke.split(","):
            knots = np.array(piece.split(), dtype=float).reshape(-1, 2)
            knots = np.vstack([last, knots + (rng.normal(0, 2.5, knots.shape) if rng else 0)])
            pieces.append(_curve(knots))
            last = knots[-1:]
        strokes.append((np.concatenate(pieces) - (30, 50)) / 100)
    if rng is None:
        return [0.5 + 0.7 * stroke for stroke in strokes]
    shape = np.array([[rng.uniform(0.7, 1.3), 0], [rng.uniform(-0.3, 0.1), 1]])
    size, centre = rng.uniform(0.3, 0.7), rng.uniform(0.4, 0.6, 2)
    return [centre + size * stroke @ shape for stroke in strokes]
