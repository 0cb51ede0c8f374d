"""Wall-clock time and memory, in this process and in a new one."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil

SECONDS_BETWEEN_READINGS = 0.05
"""Short enough to see the memory of a job that takes a fraction of a second."""


class Run(NamedTuple):
    seconds: float
    megabytes: float


def seconds(action: Callable[..., object], /, *arguments: object, **options: object) -> float:
    """How long one call takes."""
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def python(*arguments: object) -> list[str]:
    """The command line of a new Python process."""
    return [sys.executable, *map(str, arguments)]


def measure(*arguments: object) -> Run:
    """A new Python process's time, and the peak of the resident memory summed over its whole process tree."""
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(python(*arguments), stdout=subprocess.DEVNULL) as process:
        root = psutil.Process(process.pid)
        while process.returncode is None:
            with suppress(psutil.Error):
                tree = [root, *root.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in tree))
            with suppress(subprocess.TimeoutExpired):
                process.wait(SECONDS_BETWEEN_READINGS)
    if process.returncode:
        sys.exit(f"a run ended with status {process.returncode}")
    return Run(time.perf_counter() - started, peak / 1e6)
