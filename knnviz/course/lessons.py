"""Where the lesson notebooks are."""

from pathlib import Path


def lessons() -> list[Path]:
    """In order. A wheel has them inside the package, and a checkout beside it."""
    package = Path(__file__).parent.parent
    folder = package / "lessons" if (package / "lessons").is_dir() else package.parent / "notebooks"
    return sorted(folder.glob("*.ipynb"))
