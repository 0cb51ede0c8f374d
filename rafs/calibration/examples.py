"""Scores labelled traces once, and keeps only what is needed to judge them under other settings."""

from collections.abc import Sequence
from dataclasses import dataclass

from rafs.batch.plan import Plan
from rafs.batch.progress import progress_meter
from rafs.calibration.labels import Label, Labelled
from rafs.components.combine import combine
from rafs.components.validity import VerifierOutputs, validity
from rafs.config import Config, Fusion, Weights
from rafs.files.rows import digest
from rafs.result import Components
from rafs.scorer import Request, Scorer
from rafs.scorer.steps import DIGITS


@dataclass(frozen=True, slots=True)
class Judged:
    """A labelled trace under one choice of weights."""

    label: Label
    score: float
    acceptable: bool
    validity: float
    first_error: int | None
    refuted: bool


@dataclass(frozen=True, slots=True)
class Example:
    """A labelled trace that has been measured."""

    label: Label
    problem: bytes
    outputs: VerifierOutputs
    components: Components
    acceptable: bool
    """Whether only the fitted thresholds stand between it and `accept`."""

    def judge(self, fusion: Fusion, weights: Weights) -> Judged:
        valid = validity(self.outputs, fusion)
        score = combine(
            self.components.model_copy(update={"validity": round(valid.overall, DIGITS)}), weights
        )
        return Judged(
            self.label, score, self.acceptable, valid.overall, valid.first_error, bool(self.outputs.refuted)
        )


def problem_key(request: Request) -> bytes:
    """Equal for traces of one problem, whichever model wrote them."""
    return digest(request.problem.split())


def without_thresholds(config: Config) -> Config:
    """Settings that accept whatever can be accepted."""
    return config.replace(thresholds=config.thresholds.replace(accept=0, step=0))


def measure(scorer: Scorer, traces: Sequence[Labelled], *, progress: bool = False) -> list[Example]:
    """The traces that have labels, in order. The scorer's settings must be `without_thresholds`."""
    plan = Plan([])
    for position, (trace, _) in enumerate(traces):
        plan.add(position, trace)
    examples = {}
    with progress_meter("Scoring", shown=progress, total=len(traces)) as meter:
        for batch in plan.batches().items:
            wanted = [group for group in batch if any(traces[job.position][1] for job in group)]
            examined = scorer.examine([[job.request for job in group] for group in wanted])
            jobs = (job for group in wanted for job in group)
            for job, (result, outputs) in zip(jobs, examined, strict=True):
                if label := traces[job.position][1]:
                    examples[job.position] = Example(
                        label,
                        problem_key(job.request),
                        outputs,
                        result.components,
                        result.decision == "accept",
                    )
            meter(sum(map(len, batch)))
    return [examples[position] for position in sorted(examples)]
