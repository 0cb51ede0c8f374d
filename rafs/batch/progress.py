"""Progress on standard error: a bar in a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

ProgressCallback = Callable[[int], None]
"""Called with the number of traces that have just been processed."""

SECONDS_BETWEEN_DRAWS = 0.1
"""Rich redraws ten times a second, so more updates would not be seen."""
SECONDS_BETWEEN_LINES = 15.0
"""In a log, where each update adds a line."""


@contextmanager
def progress_meter(
    verb: str, *, shown: bool, total: int | None = None, done: int = 0
) -> Iterator[ProgressCallback]:
    """Count up to `total`. What an earlier run had `done` counts as progress, but not towards the rate."""
    if not shown:
        yield lambda _: None
        return
    if done:
        print(f"Resuming: {done:,} of {total:,} traces are already scored.", file=sys.stderr)
    is_terminal = sys.stderr.isatty()
    pause = SECONDS_BETWEEN_DRAWS if is_terminal else SECONDS_BETWEEN_LINES
    started = last_shown = time.monotonic()
    count = done

    with (_bar if is_terminal else _lines)(verb, total, done) as show:

        def advance(traces: int) -> None:
            nonlocal count, last_shown
            count += traces
            now = time.monotonic()
            if now - last_shown >= pause or count == total:
                last_shown = now
                show(count, _status(count, total, rate=(count - done) / max(now - started, 1e-6)))

        yield advance


def _status(count: int, total: int | None, *, rate: float) -> str:
    speed = f"{rate:,.0f} traces/s" if rate >= 10 else f"{rate:.2g} traces/s"
    if total is None:
        return f"{count:,}, {speed}"
    return f"{count:,}/{total:,}, {speed}, {timedelta(seconds=round((total - count) / rate))} left"


@contextmanager
def _lines(verb: str, total: int | None, done: int) -> Iterator[Callable[[int, str], None]]:
    yield lambda _, status: print(verb, status, file=sys.stderr)


@contextmanager
def _bar(verb: str, total: int | None, done: int) -> Iterator[Callable[[int, str], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn

    columns = (SpinnerColumn(), verb, BarColumn(), "{task.description}")
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=total is None, redirect_stdout=False) as bar:
        task = bar.add_task("" if total is None else f"{done:,}/{total:,}", total=total, completed=done)
        yield lambda count, status: bar.update(task, completed=count, description=status)
