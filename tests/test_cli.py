"""What `knnviz lab` takes for its folder, and what it hands on to JupyterLab."""

from pathlib import Path

import pytest

from knnviz import cli, lab


@pytest.mark.parametrize(
    ("line", "folder", "options"),
    [
        ("--port 8900", "knnviz-lessons", ["--port=8900"]),
        ("--port=8900 mine", "mine", ["--port=8900"]),
        ("--no-browser mine --ip localhost", "mine", ["--ip=localhost", "--no-browser"]),
        ("--port-retries=0", "knnviz-lessons", ["--port-retries=0"]),
    ],
)
def test_an_options_value_is_not_taken_for_the_folder(line, folder, options, monkeypatch):
    opened = []
    monkeypatch.setattr(lab, "open_lessons", lambda *given: opened.append(given))
    cli.main(["lab", *line.split()])
    assert opened == [(Path(folder), options)]
