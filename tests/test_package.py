"""The wheel, installed away from the checkout, and what importing costs."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from knnviz.course.lessons import lessons

ROOT = Path(__file__).parent.parent
ASCII_LOCALE = dict(LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_search_core_imports_nothing_heavy():
    code = "import sys, knnviz; knnviz.KDTree, knnviz.decision_map; print(*sys.modules)"
    assert not {"sklearn", "scipy", "matplotlib", "IPython"} & set(
        run(sys.executable, "-c", code).split()
    )


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The Python of a new environment with the wheel in it. It borrows only the dependencies."""
    home = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", home, cwd=ROOT)
    venv.create(home / "env", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars=dict(base=home / "env", platbase=home / "env"))
    python = Path(paths["scripts"]) / Path(sys.executable).name
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-index",
        *home.glob("*.whl"),
    )
    # A folder named in a .pth file has its own .pth files ignored, so the checkout stays unseen.
    (Path(paths["purelib"]) / "borrowed.pth").write_text(sysconfig.get_path("purelib"), "utf-8")
    assert str(home) in run(python, "-c", "import knnviz; print(knnviz.__file__)", cwd=home)
    return python


def test_the_wheel_copies_the_lessons_keeps_edits_and_makes_a_live_deck(installed, tmp_path):
    data = Path(sys.prefix) / "share/jupyter"
    options = dict(cwd=tmp_path, env=os.environ | ASCII_LOCALE | dict(JUPYTER_PATH=str(data)))
    lab = [installed, "-m", "knnviz", "lab", "course", "--show-config"]
    assert "Copied 11 lessons" in run(*lab, **options)
    assert [path.name for path in sorted((tmp_path / "course").iterdir())] == [
        p.name for p in lessons()
    ]
    edited = tmp_path / "course" / lessons()[1].name
    edited.write_bytes(b"my answers")
    assert "Copied 0 lessons" in run(*lab, **options)
    assert edited.read_bytes() == b"my answers"
    run(
        installed,
        "-m",
        "knnviz",
        "slides",
        f"course/{lessons()[0].name}",
        "-o",
        "deck.html",
        **options,
    )
    assert 5e6 < (tmp_path / "deck.html").stat().st_size < 15e6
