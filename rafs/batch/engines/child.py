"""The program that each worker of the local engine runs: batches in on one pipe, rows out on another."""

import os
import pickle
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue

from rafs.batch.engines.work import Finished, score_batch
from rafs.batch.plan import Batch
from rafs.config import Config
from rafs.errors import RafsError
from rafs.scorer import scorer_for


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a library prints must not land among the rows.
    orders: SimpleQueue[tuple[Config, Batch]] = SimpleQueue()
    threading.Thread(target=_listen, args=(orders,), daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            pickle.dump(_answer(*orders.get()), replies)
            replies.flush()
    os._exit(0)


def _listen(orders: SimpleQueue[tuple[Config, Batch]]) -> None:
    """The pipe closes when the parent dies, however it dies, and the worker then stops in mid-batch."""
    try:
        with suppress(EOFError, pickle.UnpicklingError), os.fdopen(os.dup(sys.stdin.fileno()), "rb") as pipe:
            while True:
                orders.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _answer(config: Config, batch: Batch) -> Finished | RafsError:
    try:
        return score_batch(scorer_for(config), batch)
    except RafsError as error:
        return error


if __name__ == "__main__":
    main()
