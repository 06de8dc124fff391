"""The `knnviz` command. Each subcommand imports what it needs, so that --help is quick."""

import argparse
from collections.abc import Sequence
from pathlib import Path


def _lab(arguments: argparse.Namespace) -> None:
    from knnviz.lab import open_lessons

    open_lessons(arguments.folder, arguments.jupyter_options)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="knnviz", description="Teach and learn k-nearest neighbours."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    lab = commands.add_parser(
        "lab", help="copy the lessons to a folder and open them in JupyterLab"
    )
    lab.add_argument("folder", nargs="?", type=Path, default=Path("knnviz-lessons"), metavar="DIR")
    lab.epilog = (
        "Files that exist are left alone. Other options, such as --port=8900, go to JupyterLab."
    )
    lab.set_defaults(run=_lab)
    return parser


def main(argv: Sequence[str] | None = None) -> None:
    parser = _parser()
    arguments, arguments.jupyter_options = parser.parse_known_args(argv)
    if arguments.jupyter_options and arguments.run is not _lab:
        parser.error(f"unrecognized arguments: {' '.join(arguments.jupyter_options)}")
    try:
        arguments.run(arguments)
    except (ValueError, OSError) as error:
        raise SystemExit(f"knnviz: {error}") from None
