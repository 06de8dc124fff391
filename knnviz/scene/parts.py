"""Small pieces that many panels share."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from knnviz.dataset import Floats
from knnviz.scene.marks import Box, Mark, Panel, Pick, Rect, Symbols, Text
from knnviz.scene.text import fit, width


def strokes(lines: Iterable[ArrayLike]) -> Floats:
    """Separate lines as the points of one Path."""
    pieces = [piece for line in lines for piece in (line, [(np.nan, np.nan)])]
    return np.concatenate(pieces[:-1], dtype=float) if pieces else np.empty((0, 2))


def segments(starts: ArrayLike, ends: ArrayLike) -> Floats:
    """Separate straight lines as the points of one Path."""
    return np.stack(np.broadcast_arrays(starts, ends, np.nan), axis=1).reshape(-1, 2)[:-1]


def heading(title: str, subtitle: str = "") -> list[Mark]:
    marks: list[Mark] = [Text("title", 2, 11, title, "muted", 17, "start", bold=True)]
    return (
        [*marks, Text("subtitle", 2, 32, subtitle, "muted", anchor="start")] if subtitle else marks
    )


def button(key: str, x: float, y: float, pick: Pick, room: float = 0) -> list[Mark]:
    """A button about (x, y), as wide as `room` or as its label needs."""
    size = (room or width(pick.label, 17) * 1.08 + 28, 34)
    return [
        Box(key, x, y, size, 8, fill="wash", stroke="accent", width=1.5, pick=pick),
        Text(f"{key}:label", x, y, fit(pick.label, size[0] - 12, 17), "accent", 17, bold=True),
    ]


def class_legend(rect: Rect, class_names: Sequence[str]) -> Panel:
    """Each class's symbol and name, in as many lines of 22 pixels as `rect` has room for."""
    lines = max(1, int(rect.height // 22))
    widths = [width(name) + 38 for name in class_names]
    if sum(widths) <= rect.width:
        places = [(sum(widths[:code]), rect.height / 2) for code in range(len(widths))]
    else:
        columns = min(-(-len(widths) // lines), int(rect.width // 50))
        widths = [rect.width / columns] * min(len(widths), columns * lines)
        places = [
            (code % columns * widths[0], (code // columns + 0.5) * rect.height / lines)
            for code in range(len(widths))
        ]
    marks: list[Mark] = []
    for code, ((x, y), room) in enumerate(zip(places, widths, strict=True)):
        if code == len(places) - 1 < len(class_names) - 1:
            marks.append(Text("more", x, y, f"+{len(class_names) - code}", "muted", anchor="start"))
        else:
            name = fit(class_names[code], room - 28)
            marks.append(Symbols(f"symbol{code}", [(x + 11, y)], [code], 6.5))
            marks.append(Text(f"name{code}", x + 24, y, name, "muted", anchor="start"))
    return Panel("classes", rect, marks, "Classes: " + ", ".join(class_names[: len(places)]))
