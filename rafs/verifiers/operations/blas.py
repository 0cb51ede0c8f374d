"""Keeps NumPy's matrix products on one thread."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_LOCK = threading.Lock()
"""The limit may be the whole process's, so one thread must not lift it while another relies on it."""
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """On small matrices, threads cost more than they save, and their number changes the last bits."""
    with _LOCK, _libraries().limit(limits=1):
        yield
