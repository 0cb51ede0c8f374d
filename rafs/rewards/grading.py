"""Finds out as much about each completion as its reward needs, and no more."""

import traceback
from collections.abc import Sequence
from typing import NamedTuple

from rafs.config import Config
from rafs.errors import ConfigError, ModelError
from rafs.gc_tuning import infrequent_gc
from rafs.reading import Trace, TraceInput, gold_answer, has_answer, read_trace, trace_text
from rafs.reading.inputs import given_steps
from rafs.result import Result
from rafs.rewards.excerpt import excerpt
from rafs.rewards.final import is_final
from rafs.rewards.reward import Unscored
from rafs.scorer import Request, scorer_for
from rafs.scorer.cases import Case, case_alone

BATCH_SIZE = 32
"""Traces scored at once, so that the memory for their derivations doesn't grow with the trainer's batch."""


class Job(NamedTuple):
    """One completion to grade."""

    request: Request
    in_thinking: bool
    """Whether it begins inside a think block."""


class Graded(NamedTuple):
    """What was found out about one completion."""

    evidence: Result | Unscored
    answer: str | None = None
    """Its final answer."""
    traceback: str | None = None
    """That of its fault."""
    is_model_error: bool = False
    """Whether the fault was a model that could not be loaded or reached."""
    is_excerpt: bool = False
    """Whether the evidence is that of the reply with only an excerpt of its thinking."""


class _Hopeful(NamedTuple):
    """A completion that may earn something, so that its working has to be judged."""

    request: Request
    trace: Trace
    """As it was read for its answer."""
    is_excerpt: bool


@infrequent_gc()
def grade(jobs: Sequence[Job], config: Config, proofs_only: bool) -> list[Graded]:
    """Match each answer, and then judge the working of those that may earn anything.

    Matching takes about a tenth of the time. An internal error is kept to the completion that caused it.
    """
    matched = list(map(_matched, jobs))
    graded = [one for one, _ in matched]
    hopeful = [(at, one) for at, (_, one) in enumerate(matched) if one]
    batches = [dict(hopeful[at : at + BATCH_SIZE]) for at in range(0, len(hopeful), BATCH_SIZE)]
    while batches:
        batch = batches.pop()
        judged: Sequence[Result | Unscored]
        try:
            cases = list(map(_case, batch.values()))
            judged = list(map(_proved, cases)) if proofs_only else scorer_for(config).score_cases(cases)
        except ConfigError:
            raise
        except Exception as error:
            if len(batch) > 1:
                batches += [{at: one} for at, one in batch.items()]
            else:
                (at,) = batch
                graded[at] = _faulted(graded[at], error)
        else:
            for (at, one), case, evidence in zip(batch.items(), cases, judged, strict=True):
                is_excerpt = one.is_excerpt and case.derivation.trace is one.trace
                graded[at] = graded[at]._replace(evidence=evidence, is_excerpt=is_excerpt)
    return graded


@infrequent_gc()
def score(requests: Sequence[Request], config: Config) -> list[Result]:
    """Each request's result, with none of them taken as a sample of another."""
    scorer, alone = scorer_for(config), [[request] for request in requests]
    batches = (alone[at : at + BATCH_SIZE] for at in range(0, len(alone), BATCH_SIZE))
    return [result for batch in batches for (result,) in scorer.score_groups(batch)]


def score_one(request: Request, config: Config) -> Result:
    """The result of a completion whose reward did not need one."""
    return score([request], config)[0]


def _matched(job: Job) -> tuple[Graded, _Hopeful | None]:
    request, has_gold = job.request, job.request.gold is not None
    try:
        gold = "" if request.gold is None else gold_answer(request.gold)
        shorter = None if given_steps(request.trace) else excerpt(trace_text(request.trace), request.problem)
        trace = _read(request, shorter or request.trace)
        if not is_final(
            trace, request.problem, in_thinking=job.in_thinking, finish_reason=request.finish_reason
        ):
            return Graded(Unscored("no_answer", bool(gold))), None
        if gold and not has_answer(trace, gold, request.problem):
            return Graded(Unscored("wrong", has_gold=True), trace.answer), None
        unscored = Unscored("right" if gold else "unknown", bool(gold))
        return Graded(unscored, trace.answer), _Hopeful(request, trace, shorter is not None)
    except Exception as error:
        return _faulted(Graded(Unscored("no_answer", has_gold)), error), None


def _read(request: Request, text: TraceInput) -> Trace:
    return read_trace(text, finish_reason=request.finish_reason, problem=request.problem)


def _case(hopeful: _Hopeful) -> Case:
    """An excerpt can't show that thinking is at fault, nor stand for it as an argument. Then all is read."""
    request = hopeful.request
    case = case_alone(request, hopeful.trace)
    derivation = case.derivation
    thinking = derivation.passage.thinking
    is_refuted = any(one.sentence.index < len(thinking) for one in derivation.refuted_claims)
    is_relied_on = len(derivation.argument) > len(derivation.passage.reply)
    if hopeful.is_excerpt and (is_refuted or is_relied_on or case.lapses):
        return case_alone(request, _read(request, request.trace))
    return case


def _proved(case: Case) -> Unscored:
    """The rank of a right answer by the exact checks alone."""
    return Unscored("refuted" if case.derivation.refuted_claims else "right", has_gold=True)


def _faulted(matched: Graded, error: Exception) -> Graded:
    """The error is kept as text, since it may have to be pickled."""
    assert isinstance(matched.evidence, Unscored)
    return matched._replace(
        evidence=matched.evidence._replace(fault=f"{type(error).__name__}: {error}"),
        traceback="".join(traceback.format_exception(error)),
        is_model_error=isinstance(error, ModelError),
    )
