"""What a step verifier must offer."""

from collections.abc import Collection, Sequence
from numbers import Real
from typing import Protocol, runtime_checkable

from rafs.errors import ModelError

StepProbabilities = list[float | None]
"""For each step, the probability that it is valid, or `None` for no opinion."""


@runtime_checkable
class Verifier(Protocol):
    """Anything with a `name` and a `verify`.

    It may also have `verify_batch(traces)`, which takes `(problem, steps)` pairs and is then used instead.
    """

    @property
    def name(self) -> str: ...

    def verify(self, problem: str, steps: Sequence[str]) -> Sequence[float | None]:
        """For each step, the probability that it is valid given the problem and the steps before it."""
        ...


def run_verifier(verifier: Verifier, traces: Sequence[tuple[str, Sequence[str]]]) -> list[StepProbabilities]:
    """The verifier's opinion of each trace. A reply of the wrong shape is an error, never a verdict."""
    batch = getattr(verifier, "verify_batch", None)
    replies = batch(traces) if batch else [verifier.verify(*trace) for trace in traces]
    if len(replies) != len(traces):
        raise ModelError(f"The verifier '{verifier.name}' judged {len(replies)} of {len(traces)} traces.")
    for reply, (_, steps) in zip(replies, traces, strict=True):
        if not isinstance(reply, Collection):
            raise ModelError(
                f"The verifier '{verifier.name}' gave {type(reply).__name__}, not a list of scores."
            )
        if len(reply) != len(steps):
            raise ModelError(
                f"The verifier '{verifier.name}' gave {len(reply)} scores for {len(steps)} steps."
            )
        for value in reply:
            if value is not None and not (isinstance(value, Real) and 0 <= float(value) <= 1):
                raise ModelError(f"The verifier '{verifier.name}' gave {value!r}, which is no probability.")
    return [[None if value is None else float(value) for value in reply] for reply in replies]
