"""Keeps Python's cycle collector from searching, again and again, objects that hold no cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextmanager
def infrequent_gc() -> Iterator[None]:
    """For work on many traces, of which the collector would otherwise take a third.

    It is slowed and not stopped, because the caller's other threads may make cycles meanwhile. Only a
    call that changed the setting puts it back, so calls may nest, or overlap on many threads.
    """
    usual = gc.get_threshold()
    if not 0 < usual[0] < OBJECTS_BETWEEN_COLLECTIONS:
        yield
        return
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
