"""Finds out as much about each completion as its reward needs, and no more."""

import traceback
from collections.abc import Sequence
from typing import NamedTuple

from rafs.config import Config
from rafs.errors import ConfigError, ModelError
from rafs.gc_tuning import infrequent_gc
from rafs.reading import gold_answer, has_answer, read_trace
from rafs.result import Result
from rafs.rewards.final import is_final
from rafs.rewards.reward import Rank, Unscored
from rafs.scorer import Request, scorer_for
from rafs.scorer.cases import read_group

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


@infrequent_gc()
def grade(jobs: Sequence[Job], config: Config, proofs_only: bool) -> list[Graded]:
    """Match each answer, and then judge the working of those that may earn anything.

    Matching takes about a twentieth of the time. An internal error is kept to the completion that caused it.
    """
    graded = list(map(_matched, jobs))
    hopeful = [
        at
        for at, (evidence, *_) in enumerate(graded)
        if isinstance(evidence, Unscored) and evidence.rank in ("right", "unknown") and not evidence.fault
    ]
    batches = [hopeful[at : at + BATCH_SIZE] for at in range(0, len(hopeful), BATCH_SIZE)]
    while batches:
        batch = batches.pop()
        requests = [jobs[at].request for at in batch]
        judged: Sequence[Result | Unscored]
        try:
            judged = list(map(_proved, requests)) if proofs_only else score(requests, config)
        except ConfigError:
            raise
        except Exception as error:
            if len(batch) > 1:
                batches += [[at] for at in batch]
            else:
                graded[batch[0]] = _faulted(graded[batch[0]], error)
        else:
            for at, evidence in zip(batch, judged, strict=True):
                graded[at] = graded[at]._replace(evidence=evidence)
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


def _matched(job: Job) -> Graded:
    request, has_gold = job.request, job.request.gold is not None
    try:
        gold = "" if request.gold is None else gold_answer(request.gold)
        trace = read_trace(request.trace, finish_reason=request.finish_reason, problem=request.problem)
        if not is_final(trace, request.problem, in_thinking=job.in_thinking):
            return Graded(Unscored("no_answer", bool(gold)))
        rank: Rank = (
            "unknown" if not gold else "right" if has_answer(trace, gold, request.problem) else "wrong"
        )
        return Graded(Unscored(rank, bool(gold)), trace.answer)
    except Exception as error:
        return _faulted(Graded(Unscored("no_answer", has_gold)), error)


def _proved(request: Request) -> Unscored:
    """The rank of a right answer by the exact checks alone."""
    (case,) = read_group([request])
    return Unscored("refuted" if case.derivation.refuted_claims else "right", has_gold=True)


def _faulted(matched: Graded, error: Exception) -> Graded:
    """The error is kept as text, since it may have to be pickled."""
    assert isinstance(matched.evidence, Unscored)
    return matched._replace(
        evidence=matched.evidence._replace(fault=f"{type(error).__name__}: {error}"),
        traceback="".join(traceback.format_exception(error)),
        is_model_error=isinstance(error, ModelError),
    )
