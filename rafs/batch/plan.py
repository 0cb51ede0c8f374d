"""Groups traces by problem, and groups into batches. Only indices and sizes are kept in memory."""

import hashlib
import math
from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rafs.batch.traces import TraceRow
from rafs.files.rows import Id, digest
from rafs.files.spool import Spool
from rafs.scorer import MAX_SAMPLES, Request

# Large enough to fill a neural model's batches, and small enough that a killed run loses little work.
BATCH_TRACES = 128
BATCH_CHARACTERS = 100_000


class Job(NamedTuple):
    """A trace on its way to a worker."""

    position: int
    """Its row in the output, from 0."""
    id: Id
    line: int
    request: Request


Batch = list[list[Job]]
"""Whole groups, so that each trace is read once."""


class Plan:
    """Collects traces and splits them into batches, which depend on the input alone, not on the workers."""

    def __init__(self, jobs: list[Job] | Spool[Job]) -> None:
        self._jobs = jobs
        self._groups: dict[bytes, list[int]] = {}
        self._positions = array("q")
        self._sizes = array("q")
        self._own_samples = array("q")
        self._content = hashlib.blake2b(digest_size=16)

    def add(self, position: int, trace: TraceRow) -> None:
        job = Job(position, trace.id, trace.line, trace.request)
        serialised = ascii(job).encode()
        self._content.update(serialised + trace.group)
        self._groups.setdefault(trace.group, []).append(len(self._jobs))
        self._jobs.append(job)
        self._positions.append(position)
        self._sizes.append(len(serialised))
        self._own_samples.append(len(trace.request.samples))

    @property
    def fingerprint(self) -> str:
        """Changes with any trace, its place or its group."""
        return self._content.hexdigest()

    def batches(self, *, done: set[int] | None = None) -> "Batches":
        """The batches that are left. `done` holds the positions of the traces that have results."""
        batches = list(self._batch_indices())
        if done:
            batches = [groups for groups in batches if self._positions[groups[0][0]] not in done]
        characters = sum(self._sizes[index] for groups in batches for group in groups for index in group)
        loaded = ([[self._jobs[index] for index in group] for group in groups] for groups in batches)
        return Batches(loaded, len(batches), characters)

    def _batch_indices(self) -> Iterator[list[list[int]]]:
        groups: list[list[int]] = []
        traces = characters = 0
        for group in (part for whole in self._groups.values() for part in self._split_group(whole)):
            groups.append(group)
            traces += len(group)
            characters += sum(self._sizes[index] for index in group)
            if traces >= BATCH_TRACES or characters >= BATCH_CHARACTERS:
                yield groups
                groups, traces, characters = [], 0, 0
        if groups:
            yield groups

    def _split_group(self, group: list[int]) -> list[list[int]]:
        """Split a group that exceeds the limit on samples into parts of equal size.

        Traces are assigned by a hash of their content, so the parts don't depend on the order of the file.
        """
        room = MAX_SAMPLES + 1 - max(self._own_samples[index] for index in group)
        if len(group) <= room:
            return [group]
        by_content = sorted(group, key=lambda index: digest(self._jobs[index].request))
        count = math.ceil(len(group) / room)
        return [by_content[start::count] for start in range(count)]


class Batches(NamedTuple):
    """Work for an engine, and how much there is of it."""

    items: Iterable[Batch]
    """Read from disk as they are asked for."""
    total: int
    characters: int
