"""Every explorer, by name. Each lives in the module of that name, as the same name in capitals."""

from importlib import import_module

from knnviz.explorers.parameters import Explorer
from knnviz.search.checks import check_name

EXPLORERS = [
    "search",
    "build",
    "blind_spots",
    "race",
    "digits",
    "vote",
    "distance",
    "boundary",
    "regression",
    "practice",
]


def find_explorer(name: str) -> Explorer:
    module = import_module(f"knnviz.explorers.{check_name(name, EXPLORERS, 'explorer')}")
    explorer: Explorer = getattr(module, name.upper())
    return explorer
