"""The explorers that a lesson makes, so that tests check the lesson itself and not a copy."""

import contextlib
import io
import tempfile
from functools import cache
from unittest import mock

import nbformat
from matplotlib import pyplot

from knnviz.course.lessons import lessons
from knnviz.notebook import lifetime


def notebook_of(number):
    (path,) = (path for path in lessons() if path.name.startswith(number))
    return nbformat.read(path, as_version=4)


@cache
def explorers_of(number):
    """Runs the lesson's cells, except those that measure time."""
    made, names = [], {"display": lambda *_, **__: None}
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
        mock.patch.object(lifetime, "register", made.append),
        mock.patch.object(pyplot, "show"),
    ):
        for cell in notebook_of(number).cells:
            if cell.cell_type == "code" and "nbval-ignore-output" not in cell.metadata.get(
                "tags", []
            ):
                exec(cell.source, names)
                pyplot.close("all")
    return made
