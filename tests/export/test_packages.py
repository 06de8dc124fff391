"""Fetching third-party packages, with a script of the test's own in place of npm."""

import sys

import pytest

from knnviz.export import packages

PACK = """
import io, tarfile
with tarfile.open("katex-0.tgz", "w:gz") as tar:
    tar.addfile(tarfile.TarInfo("package/LICENSE"), io.BytesIO())"""
BREAK_OFF = "open('katex-0.tgz', 'w').close(); raise SystemExit('connection lost')"


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    monkeypatch.setattr(packages.platformdirs, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setitem(packages.VERSIONS, "katex", "0")

    def fetch_by(script):
        monkeypatch.setattr(packages, "_npm", lambda: [sys.executable, "-c", script])
        return packages.contents.__wrapped__("katex")

    return fetch_by


def test_a_broken_fetch_leaves_nothing_and_a_good_one_is_kept(fetch, tmp_path, capsys):
    with pytest.raises(OSError, match=r"(?s)needs the network.*connection lost"):
        fetch(BREAK_OFF)
    assert not list(tmp_path.iterdir())
    assert fetch(PACK) == {"LICENSE": b""}
    assert "Fetching katex" in capsys.readouterr().err
    assert fetch(BREAK_OFF) == {"LICENSE": b""}


def test_npm_is_found_even_when_it_is_not_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", "")
    version = packages.subprocess.check_output([*packages._npm(), "--version"])
    assert version[:1].isdigit()
