"""Reads each distinct trace of a group once, and gives each request its pool of samples."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rafs.derivation import (
    Derivation,
    DerivedAnswer,
    Lapse,
    Passage,
    Pool,
    derive,
    derive_all,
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
    return read_groups([group])


def read_groups(groups: Iterable[Sequence[Request]]) -> list[Case]:
    """The cases of each group in turn. Each distinct trace of a group is read once."""
    groups = [group for group in groups if group]
    problems = list(map(_shared_problem, groups))
    traces = list(map(_distinct_traces, groups))
    derivations = iter(
        derive_all(
            [(problem, one) for problem, own in zip(problems, traces, strict=True) for one in own.values()]
        )
    )
    known = [{key: next(derivations) for key in own} for own in traces]
    return [case for group, own in zip(groups, known, strict=True) for case in _cases(group, own)]


def _shared_problem(group: Sequence[Request]) -> Passage:
    traces = len(group) + max(len(request.samples) for request in group)
    check_sample_count(traces - 1)
    if len({" ".join(request.problem.split()) for request in group}) > 1:
        raise InputError("The traces of one group must share their problem.")
    _check_reading(group[0].problem, traces)
    return _read_problem(group[0].problem)


def _key(trace: TraceInput, reported_answer: str | None = None, finish_reason: str | None = None) -> Hashable:
    return trace if isinstance(trace, str) else (repr(trace),), reported_answer, finish_reason


def _distinct_traces(group: Sequence[Request]) -> dict[Hashable, Trace]:
    own = [(request.trace, request.reported_answer, request.finish_reason) for request in group]
    samples = [(sample, None, None) for request in group for sample in request.samples]
    distinct = {_key(*one): one for one in own + samples}
    return {
        key: read_trace(trace, reported_answer=answer, finish_reason=ending, problem=group[0].problem)
        for key, (trace, answer, ending) in distinct.items()
    }


def _cases(group: Sequence[Request], known: Mapping[Hashable, Derivation]) -> Iterator[Case]:
    members = [known[_key(one.trace, one.reported_answer, one.finish_reason)] for one in group]
    pools: dict[frozenset[tuple[Derivation, int]], Pool] = {}
    for request, member in zip(group, members, strict=True):
        # Two samples with the same text are two samples: a model may well repeat itself.
        extra = Counter(known[_key(sample)] for sample in request.samples)
        if (key := frozenset(extra.items())) not in pools:
            pools[key] = Pool([*members, *extra.elements()])
        yield Case.of(request, member, pools[key])


def _check_reading(problem: str, traces: int) -> None:
    if len(problem) * traces > MAX_PROBLEM_READING:
        raise InputError(
            f"A problem of {len(problem):,} characters can have at most"
            f" {MAX_PROBLEM_READING // len(problem):,} traces and samples, not {traces:,}."
        )
