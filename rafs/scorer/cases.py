"""Reads each distinct trace of a group once, and gives each request its pool of samples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rafs.derivation import (
    Derivation,
    DerivedAnswer,
    Lapse,
    Passage,
    Pool,
    derive,
    derived_answer,
    find_lapses,
)
from rafs.errors import InputError
from rafs.reading import Trace, TraceInput, read_trace
from rafs.scorer.request import Request, check_sample_count

MAX_PROBLEM_READING = 20_000_000
"""Each trace's graph holds the problem's givens, so the problem's characters count once for each trace."""
_read_problem = lru_cache(maxsize=1)(Passage.of_problem)
"""A trainer scores each completion of a prompt alone, one after another."""


@dataclass(slots=True, eq=False)
class Case:
    """A request that has been read."""

    request: Request
    derivation: Derivation
    derived: DerivedAnswer
    lapses: list[Lapse]
    pool: Pool

    @classmethod
    def of(cls, request: Request, derivation: Derivation, pool: Pool) -> "Case":
        return cls(request, derivation, derived_answer(derivation), find_lapses(derivation), pool)


def case_alone(request: Request, trace: Trace) -> Case:
    """The case of a request with no samples, whose trace has been through `read_trace` already."""
    derivation = derive(_read_problem(request.problem), trace)
    return Case.of(request, derivation, Pool([derivation]))


def read_group(group: Sequence[Request]) -> list[Case]:
    """The cases of requests that share a problem, and are each other's samples."""
    if not group:
        return []
    check_sample_count(len(group) - 1 + max(len(request.samples) for request in group))
    if len({" ".join(request.problem.split()) for request in group}) > 1:
        raise InputError("The traces of one group must share their problem.")
    problem = group[0].problem
    _check_reading(problem, len(group) + max(len(request.samples) for request in group))
    passage = _read_problem(problem)
    known: dict[object, Derivation] = {}

    def read(
        trace: TraceInput, reported_answer: str | None = None, finish_reason: str | None = None
    ) -> Derivation:
        key = trace if isinstance(trace, str) else (repr(trace),), reported_answer, finish_reason
        if key not in known:
            text = read_trace(
                trace, reported_answer=reported_answer, finish_reason=finish_reason, problem=problem
            )
            known[key] = derive(passage, text)
        return known[key]

    members = [read(request.trace, request.reported_answer, request.finish_reason) for request in group]
    pools: dict[frozenset[tuple[Derivation, int]], Pool] = {}

    def pool(request: Request) -> Pool:
        """Two samples with the same text are two samples: a model may well repeat itself."""
        extra = Counter(map(read, request.samples))
        if (key := frozenset(extra.items())) not in pools:
            pools[key] = Pool([*members, *extra.elements()])
        return pools[key]

    return [Case.of(request, member, pool(request)) for request, member in zip(group, members, strict=True)]


def _check_reading(problem: str, traces: int) -> None:
    if len(problem) * traces > MAX_PROBLEM_READING:
        raise InputError(
            f"A problem of {len(problem):,} characters can have at most"
            f" {MAX_PROBLEM_READING // len(problem):,} traces and samples, not {traces:,}."
        )
