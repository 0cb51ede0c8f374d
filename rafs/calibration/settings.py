"""From labelled traces to settings."""

from collections.abc import Sequence
from dataclasses import dataclass

import tomlkit

from rafs.calibration.bound import CONFIDENCE, RATE, accept_threshold, check_enough_flawed
from rafs.calibration.examples import measure, problem_key, without_thresholds
from rafs.calibration.fusion import cross_fitted, fit_fusion
from rafs.calibration.labels import Labelled
from rafs.calibration.step import step_threshold
from rafs.config import Config
from rafs.errors import InputError, ModelError
from rafs.scorer import Scorer
from rafs.scorer.calibrated import calibration_digest
from rafs.scorer.plugins import GeneratorInput, VerifierInput

MIN_VALID = 20
"""The step threshold and the fusion weigh valid traces against flawed ones, and need this many."""


@dataclass(frozen=True)
class Calibration:
    """The new settings, and what they do to the labelled traces."""

    config: Config
    rate: float
    confidence: float
    flawed: int
    valid: int
    unlabelled: int
    flawed_accepted: int
    valid_accepted: int
    f1: float
    """Of the suspect step. It flatters, since the step threshold was chosen to raise it."""

    def __str__(self) -> str:
        thresholds, weights = self.config.thresholds, self.config.fusion.weights
        rest = f" ({self.unlabelled:,} more have no label)" if self.unlabelled else ""
        lines = [
            f"Calibrated on {self.flawed:,} flawed and {self.valid:,} valid traces{rest}.",
            f"Accept from a score of {thresholds.accept:g}: with {100 * self.confidence:g}% confidence,"
            f" at most {100 * self.rate:g}% of flawed traces like these pass.",
            f"Of these, {self.flawed_accepted:,} flawed ({self.flawed_accepted / self.flawed:.1%})"
            f" and {self.valid_accepted:,} valid ({self.valid_accepted / self.valid:.1%}) pass.",
            f"Name a suspect step under a validity of {thresholds.step:g}: F1 {100 * self.f1:.1f} on these.",
        ]
        if weights:
            lines.append("Verifiers' weights: " + ", ".join(f"{name} {w:.2f}" for name, w in weights.items()))
        return "\n".join(lines)

    def to_toml(self) -> str:
        """A file for `--config`. It spells out the defaults that the thresholds depend on."""
        pinned = self.config.model_dump(include={"preset", "weights", "thresholds"})
        document = tomlkit.document()
        for line in str(self).splitlines():
            document.add(tomlkit.comment(line))
        document.add(tomlkit.nl())
        document.update(self.config.model_dump(mode="json", exclude_defaults=True) | pinned)
        return tomlkit.dumps(document)


def calibrate(
    traces: Sequence[Labelled],
    config: Config | None = None,
    *,
    rate: float = RATE,
    confidence: float = CONFIDENCE,
    verifiers: Sequence[VerifierInput] = (),
    generator: GeneratorInput | None = None,
    progress: bool = False,
) -> Calibration:
    """Fit the thresholds, and the fusion of any plugged-in verifiers, to what `read_labelled` returns.

    Too few labels are refused before any model is loaded. The accept threshold takes no credit for traces
    that the step threshold stops, so choosing both on the same labels can't weaken the bound.
    """
    config = config or Config()
    problems = [problem_key(trace.request) for trace, label in traces if label and label.flawed]
    valid = sum(not label.flawed for _, label in traces if label)
    check_enough_flawed(problems, rate=rate, confidence=confidence)
    if valid < MIN_VALID:
        raise InputError(
            f"Too few labels: {MIN_VALID} valid traces are needed, and there are {valid}."
            " In a column of steps, a valid trace is marked -1."
        )

    scorer = Scorer(without_thresholds(config), verifiers=verifiers, generator=generator)
    examples = measure(scorer, traces, progress=progress)
    fusion = fit_fusion(examples)
    if silent := set(scorer.verifier_names) - fusion.weights.keys():
        raise ModelError(f"The verifier '{min(silent)}' had no opinion of any labelled trace.")
    judged = cross_fitted(examples, config.weights)
    scores = [one.score if one.acceptable else 0 for one in judged if one.label.flawed]
    accept = accept_threshold(scores, rate=rate, confidence=confidence, problems=problems)
    step, f1 = step_threshold(judged)

    passed = [one.label for one in judged if one.acceptable and one.score >= accept and one.validity >= step]
    thresholds = config.thresholds.replace(accept=accept, step=step)
    # The preset is named, since a reward takes `fast` for settings that name none.
    fitted = config.replace(preset=config.preset, thresholds=thresholds, fusion=fusion)
    digest = calibration_digest(fitted, scorer.plugged_in, scorer.builtin.digest)
    return Calibration(
        fitted.replace(calibrated_for=scorer.plugged_in, calibration_digest=digest),
        rate=rate,
        confidence=confidence,
        flawed=len(problems),
        valid=valid,
        unlabelled=len(traces) - len(examples),
        flawed_accepted=sum(label.flawed for label in passed),
        valid_accepted=sum(not label.flawed for label in passed),
        f1=f1,
    )
