"""The program that each worker of the local engine runs: batches in on one pipe, rows out on another."""

import os
import pickle
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue

from rafs.batch.engines.work import OutputRows, score_batch
from rafs.batch.plan import Batch
from rafs.config import Config
from rafs.errors import RafsError
from rafs.scorer import scorer_for


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a library prints must not land among the rows.
    tasks: SimpleQueue[tuple[Config, Batch]] = SimpleQueue()
    threading.Thread(target=_listen, args=(tasks,), daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            pickle.dump(_score_or_error(*tasks.get()), replies)
            replies.flush()
    os._exit(0)


def _listen(tasks: SimpleQueue[tuple[Config, Batch]]) -> None:
    """Queue the parent's tasks. Exit at once when the pipe closes, which it does however the parent dies."""
    try:
        with suppress(EOFError, pickle.UnpicklingError), os.fdopen(os.dup(sys.stdin.fileno()), "rb") as pipe:
            while True:
                tasks.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _score_or_error(config: Config, batch: Batch) -> OutputRows | RafsError:
    try:
        return score_batch(scorer_for(config), batch)
    except RafsError as error:
        return error


if __name__ == "__main__":
    main()
