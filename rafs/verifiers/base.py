"""The interface that every step verifier has: the built-in one, a PRM, a judge or a user's own class."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real
from typing import Any

from rafs.derivation import Derivation, Pool
from rafs.errors import ModelError

StepProbabilities = Sequence[float | None]
"""For each step, the probability that it is valid if the steps before it are, or `None` for no opinion."""


@dataclass(frozen=True, slots=True, eq=False)
class ParsedTrace:
    """A trace as a verifier receives it.

    Attributes:
        problem: The text of the problem.
        derivation: The trace's graph of values, with the findings of the exact checks.
        pool: The derivations of the trace and of its samples.
    """

    problem: str
    derivation: Derivation
    pool: Pool

    @property
    def steps(self) -> list[str]:
        """The text of each step."""
        trace = self.derivation.trace
        return [trace.text[start:end] for start, end in trace.steps]


@dataclass(frozen=True, slots=True)
class VerifierOutput:
    """What one verifier says of one trace.

    Attributes:
        steps: For each step, the probability that it is valid, or `None` for no opinion.
        overall: The probability that no step is wrong. If it is `None`, that of the worst step is taken.
        support: The probability that the answer is derived from this problem, if the verifier can tell.
        notes: By step, what looks wrong there. The suspect step's note joins the result's reasons.
        support_notes: What speaks against support. They join the reasons of an unsupported answer.
    """

    steps: StepProbabilities
    overall: float | None = None
    support: float | None = None
    notes: Mapping[int, str] = field(default_factory=dict)
    support_notes: Sequence[str] = ()

    @property
    def has_opinion(self) -> bool:
        """Whether it says anything of the trace's validity."""
        return self.overall is not None or any(step is not None for step in self.steps)


class Verifier:
    """A model of whether each step is valid.

    A verifier has a `name` and defines one of three methods: `verify` for the text of one trace,
    `verify_batch` for the text of many, or `verify_parsed` to read derivations and samples as well. It need
    not inherit from this class.

    Example:
        >>> from rafs import Config, Scorer
        >>> class NoInventedNumbers(Verifier):
        ...     name = "no-invented-numbers"
        ...
        ...     def verify_parsed(self, traces):
        ...         for trace in traces:
        ...             values = trace.derivation.values
        ...             invented = {value.sentence.step for value in values if value.origin == "nowhere"}
        ...             steps = range(len(trace.steps))
        ...             yield VerifierOutput([0.01 if step in invented else 1 for step in steps])
        >>> scorer = Scorer(Config(preset="fast"), verifiers=[NoInventedNumbers()])
        >>> scorer.score("Take 8 from 5 times 6.", ["5 * 6 = 30.", "30 - 17 = 13."]).suspect_step
        1
    """

    name: str

    def verify(self, problem: str, steps: Sequence[str]) -> StepProbabilities:
        """Return, for each step, the probability that it is valid given the steps before it."""
        raise ModelError(f"The verifier '{self.name}' defines no `verify`.")

    def verify_batch(self, traces: Sequence[tuple[str, Sequence[str]]]) -> Sequence[StepProbabilities]:
        """Return what `verify` does for each `(problem, steps)` pair."""
        return [self.verify(problem, steps) for problem, steps in traces]

    def verify_parsed(self, traces: Sequence[ParsedTrace]) -> Iterable[VerifierOutput]:
        """Return one output for each trace. This is the method that a `Scorer` calls."""
        texts = [(trace.problem, trace.steps) for trace in traces]
        return map(VerifierOutput, _method(self, "verify_batch")(texts))


def is_verifier(candidate: object) -> bool:
    """Whether an object has a name and one of the methods of `Verifier`."""
    methods = ("verify", "verify_batch", "verify_parsed")
    return hasattr(candidate, "name") and any(hasattr(candidate, method) for method in methods)


def run_verifier(verifier: Verifier, traces: Sequence[ParsedTrace]) -> list[VerifierOutput]:
    """Run a verifier and check its outputs. One of the wrong shape raises `ModelError`."""
    outputs = list(_method(verifier, "verify_parsed")(traces))
    if len(outputs) != len(traces):
        raise ModelError(f"The verifier '{verifier.name}' judged {len(outputs)} of {len(traces)} traces.")
    return [
        _checked(output, len(trace.derivation.trace.steps), f"The verifier '{verifier.name}' gave")
        for output, trace in zip(outputs, traces, strict=True)
    ]


def _method(verifier: Verifier, name: str) -> Callable[..., Any]:
    """The verifier's own method, or the base class's for an object that does not inherit it."""
    return getattr(verifier, name, None) or partial(getattr(Verifier, name), verifier)


def _checked(output: object, steps: int, gave: str) -> VerifierOutput:
    if not isinstance(output, VerifierOutput):
        raise ModelError(f"{gave} {type(output).__name__}, not a VerifierOutput.")
    if not isinstance(output.steps, Collection):
        raise ModelError(f"{gave} {type(output.steps).__name__}, not a list of scores.")
    if len(output.steps) != steps:
        raise ModelError(f"{gave} {len(output.steps)} scores for {steps} steps.")

    def probability(value: object) -> float | None:
        if value is None:
            return None
        if not (isinstance(value, float | Real) and 0 <= float(value) <= 1):
            raise ModelError(f"{gave} {value!r}, which is no probability.")
        return float(value)

    checked = list(map(probability, output.steps))
    return replace(
        output, steps=checked, overall=probability(output.overall), support=probability(output.support)
    )
