"""The code in the manual runs, its links lead somewhere, and it names every public thing."""

import re
import sys
import types
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot
from scipy.spatial.distance import cdist

import knnviz as kv
from knnviz.explorers import registry
from knnviz.explorers.registry import EXPLORERS, find_explorer
from tests.explorers import test_sweep
from tests.scenes import keys

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_page(page, monkeypatch):
    """A block that starts by naming an explorer's file is put in place as the page instructs."""
    names = {}
    for block in re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        if added := re.match(r"# knnviz/explorers/(\w+)\.py", block):
            module = types.ModuleType(f"knnviz.explorers.{added[1]}")
            exec(block, vars(module))
            monkeypatch.setitem(sys.modules, module.__name__, module)
            monkeypatch.setattr(registry, "EXPLORERS", [*EXPLORERS, added[1]])
        else:
            exec(block, names)
    pyplot.close("all")
    return names


@pytest.mark.parametrize("page", [p for p in PAGES if "```python" in p.read_text("utf-8")], ids=str)
def test_its_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_page(page, monkeypatch)["kv"] is kv


def test_the_worked_explorer_is_right_and_passes_the_sweep(monkeypatch):
    scene = run_page(ROOT / "docs/explorers.md", monkeypatch)["explorer"].steps[0]
    near = np.flatnonzero(cdist(kv.load_dataset("moons").X, [(1, 1)], "cityblock") <= 1.5)
    assert keys(scene, "plane", "ring") == [*map(str, near)] != []
    test_sweep.test_each_control_over_its_range("radius")


@every_page
def test_its_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def test_the_api_page_is_complete():
    text = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in kv.__all__ if f"kv.{name}" not in text] == []
    parameters = {p.name for name in EXPLORERS for p in find_explorer(name).parameters}
    assert [name for name in [*EXPLORERS, *parameters] if f"`{name}`" not in text] == []
