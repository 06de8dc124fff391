"""Timings that mean something on a busy machine."""

from collections.abc import Callable
from time import process_time

LONG_ENOUGH = 0.04  # seconds: the processor's clock may tick only every 16 ms


def cpu_seconds(work: Callable[[], object], tries: int = 3) -> float:
    """The processor time of one call, at the best of several tries. Quick work is repeated."""
    times = []
    for _ in range(tries):
        began, calls = process_time(), 0
        while (spent := process_time() - began) < LONG_ENOUGH or not calls:
            work()
            calls += 1
        times.append(spent / calls)
    return min(times)
