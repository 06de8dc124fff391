"""A plain-text progress bar that appears only when work takes over a second."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

DELAY = 1.0  # seconds before a bar appears
INTERVAL = 0.2  # seconds between redrawings
WIDTH = 20

_silent = ContextVar("silent", default=False)


@contextmanager
def no_progress() -> Iterator[None]:
    """Show no progress bar inside this block, or inside a function that it decorates."""
    token = _silent.set(True)
    try:
        yield
    finally:
        _silent.reset(token)


@contextmanager
def progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with each amount of work done. Of nested bars, the outer shows."""
    shown, started = not _silent.get(), monotonic()
    due, done, line = started + DELAY, 0.0, ""

    def advance(amount: float) -> None:
        nonlocal due, done, line
        done = min(total, done + amount)  # a total may be an estimate
        if shown and done and (now := monotonic()) >= due:
            due = now + INTERVAL
            bar = "#" * int(WIDTH * done / total)
            text = f"{label} [{bar:<{WIDTH}}] {done / total:4.0%}"
            if done >= total / WIDTH:  # any sooner, and the estimate is wild
                text += f", {(now - started) * (total - done) / done:.0f} s left"
            line = text.ljust(len(line))
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        with no_progress():
            yield advance
    finally:
        if line:  # an erased bar would leave an empty coloured strip in JupyterLab
            last = f"{label}: {monotonic() - started:.0f} s"
            print(f"\r{last.ljust(len(line))}", file=sys.stderr, flush=True)
