"""`knnviz lab`: a student's own copy of the lessons, opened in JupyterLab."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from knnviz.course.lessons import lessons


def copy_lessons(folder: Path) -> list[str]:
    """Copy the lessons that `folder` lacks, and return their names. Nothing is overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    copied = []
    for lesson in lessons():
        with suppress(FileExistsError), (folder / lesson.name).open("xb") as copy:
            copy.write(lesson.read_bytes())
            copied.append(lesson.name)
    return copied


def open_lessons(folder: Path, options: Sequence[str]) -> None:
    from jupyterlab.labapp import main

    copied = copy_lessons(folder)
    print(
        f"Copied {len(copied)} lessons; {len(lessons()) - len(copied)} were there already.",
        flush=True,
    )
    root = folder.resolve()
    main([str(root / lessons()[0].name), f"--ServerApp.root_dir={root}", *options])  # type: ignore[no-untyped-call]
