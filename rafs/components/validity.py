"""Validity: the probability that no step is wrong, from every verifier, with refutations on top."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rafs.components.fusion import fuse
from rafs.config import Fusion
from rafs.derivation import Derivation
from rafs.verifiers import VerifierOutput
from rafs.verifiers.deferred import DeferredMapping, DeferredSequence
from rafs.verifiers.first_error import first_error_chances

REFUTED = 0.01
"""What a standing refutation multiplies a probability by. About one in a hundred sound traces has one."""


@dataclass(frozen=True, slots=True)
class Validity:
    """The joined probabilities of one trace."""

    steps: list[float]
    """Each step's probability of being valid, given that those before it are."""
    overall: float

    @property
    def first_error(self) -> int | None:
        """The step that is likeliest to be the first wrong one."""
        chances = first_error_chances(self.steps)
        return chances.index(max(chances)) if chances else None


@dataclass(frozen=True, slots=True)
class VerifierOutputs:
    """What the verifiers and the exact checks say of one trace."""

    by_name: Mapping[str, VerifierOutput]
    """A verifier with no opinion, such as a judge whose replies can't be read, is left out."""
    refuted: frozenset[int]
    """The steps that hold a standing refutation."""
    silent: tuple[str, ...] = ()
    """The verifiers that were asked and left out."""

    @classmethod
    def of(cls, derivation: Derivation, outputs: Mapping[str, VerifierOutput]) -> "VerifierOutputs":
        by_name = {name: output for name, output in outputs.items() if output.has_opinion}
        refuted = frozenset(finding.sentence.step for finding in derivation.refuted_claims)
        return cls(by_name, refuted, tuple(name for name in outputs if name not in by_name))

    @property
    def support(self) -> float:
        """The lowest probability that any verifier gives to the answer being derived from the problem."""
        return min((one.support for one in self.by_name.values() if one.support is not None), default=1)

    @property
    def notes(self) -> Mapping[int, str]:
        """What was seen in each step. A plugged-in verifier's note takes the place of the built-in one's."""
        outputs = self.by_name.values()
        return DeferredMapping(lambda: {step: note for one in outputs for step, note in one.notes.items()})

    @property
    def support_notes(self) -> Sequence[str]:
        """What speaks against support."""
        return DeferredSequence(lambda: [note for one in self.by_name.values() for note in one.support_notes])

    def written_out(self) -> "VerifierOutputs":
        """A copy to keep. Notes that are not yet written would hold the whole derivation in memory."""
        by_name = {
            name: replace(one, notes=dict(one.notes), support_notes=list(one.support_notes))
            for name, one in self.by_name.items()
        }
        return replace(self, by_name=by_name)


def validity(outputs: VerifierOutputs, fusion: Fusion) -> Validity:
    """Join the verifiers' outputs, then lower the steps that the exact checks refute."""
    fused = fuse(outputs.by_name, fusion)
    steps = [step * (REFUTED if at in outputs.refuted else 1) for at, step in enumerate(fused)]
    return Validity(steps, math.prod(fused) * (REFUTED if outputs.refuted else 1))
