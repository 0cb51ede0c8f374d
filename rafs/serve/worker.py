"""The program that each of the server's workers runs.

Its input is a pickled `Rewarder` and then numbered batches. Its output is each batch's number with its
outcomes or its error. Batches run on threads, so a short one doesn't wait for a long one to end.
"""

import os
import pickle
import struct
import sys
import threading
import traceback
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from rafs.errors import RafsError
from rafs.serve.tasks import Task, run_tasks

REPLY_HEADER = struct.Struct("!QQ")
"""The batch's number, and the length of the pickle that follows."""
SWITCH_SECONDS = 0.0005
"""How long a thread waits for the interpreter. A short batch waits after each of its many NumPy calls."""


def main() -> None:
    replies, writing = os.fdopen(os.dup(sys.stdout.fileno()), "wb"), threading.Lock()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's prints must not land among the replies.
    sys.setswitchinterval(SWITCH_SECONDS)
    rewarder, threads = pickle.load(sys.stdin.buffer), ThreadPoolExecutor()

    def answer(number: int, tasks: Sequence[Task]) -> None:
        try:
            reply = pickle.dumps(run_tasks(rewarder, tasks))
        except RafsError as error:
            reply = pickle.dumps(error)
        except BaseException:  # Sent as text, since not every exception can be pickled.
            reply = pickle.dumps(RuntimeError(traceback.format_exc()))
        with writing:
            replies.write(REPLY_HEADER.pack(number, len(reply)) + reply)
            replies.flush()

    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            threads.submit(answer, *pickle.load(sys.stdin.buffer))
    os._exit(0)  # The pipe closes however the server dies, and nobody is left to take the replies.
