"""What scoring a trace returns. These fields are also the format of result files."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

SCHEMA_VERSION = 2

CheckVerdict = Literal["confirmed", "refuted", "unchecked"]
Decision = Literal["accept", "review", "abstain"]
Basis = Literal["proof", "estimate"]
Failure = Literal[
    "invalid_step",
    "silent_failure",
    "extraction_error",
    "unsupported_answer",
    "no_consensus",
    "unstable_reasoning",
]
Quadrant = Literal[
    "faithful_success", "suspected_failure", "silent_failure", "extraction_failure", "overt_failure"
]


class _Record(BaseModel):
    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, defer_build=True, use_attribute_docstrings=True
    )


class Check(_Record):
    """One mathematical claim, and what exact arithmetic says of it."""

    claim: str
    verdict: CheckVerdict
    expected: str | None = None
    """For a refuted claim, the right value, or a statement of what is true."""
    start: int
    end: int
    """The claim is `step.text[start:end]`."""
    withdrawn: bool = False
    """The trace only tries this claim, or takes it back, so a refutation does not count against it."""


class Step(_Record):
    """One step of the trace."""

    text: str
    probability: float
    """The probability that the step is valid, given the problem and the steps before it."""
    checks: list[Check] = []
    start: int
    end: int
    """For a trace given as one string, the step is `trace[start:end]`."""


class Components(_Record):
    """The four parts of the score, each from 0 to 1, or `None` when it could not be measured."""

    validity: float | None = None
    support: float | None = None
    consensus: float | None = None
    stability: float | None = None


class Counterfactual(_Record):
    """One edit to a value, and what becomes of the answer."""

    step: int | None
    """The edited step, or `None` for a value that the problem gives."""
    edit: str
    """Such as `12 → 13`."""
    method: Literal["replay", "generator"]
    expected_answer: str | None = None
    """What the derivation gives after the edit, where it can be run."""
    observed_answer: str | None = None
    """What the generator answered after the edit."""
    sensitivity: float
    """How far the answer follows the edit, from 0 to 1."""


class ResultFields(_Record):
    """The fields of a `Result`, without its display methods. The views depend only on this class."""

    schema_version: int = Field(default=SCHEMA_VERSION, ge=1, le=SCHEMA_VERSION)
    """The version whose rules gave the verdict. A saved result keeps its own."""
    score: float
    """From 0 to 100."""
    decision: Decision
    basis: Basis | None = None
    """`proof` if exact arithmetic refutes a claim, `None` for `abstain`, and otherwise `estimate`."""
    reasons: list[str]
    failure: Failure | None = None
    suspect_step: int | None = None
    """Index into `steps` of the earliest step judged invalid."""
    problem: str
    steps: list[Step]
    components: Components
    n_samples: int = 1
    """The number of traces compared, this one included."""
    counterfactuals: list[Counterfactual] = []
    answer: str | None = None
    """What the trace reports."""
    derived_answer: str | None = None
    """What its steps reach."""
    repaired_answer: str | None = None
    """What its steps reach once the refuted claims are repaired."""
    answer_correct: bool | None = None
    quadrant: Quadrant | None = None
    models: dict[str, str] = {}
    """The models that took part, by role."""
    calibrated: bool = True
    """Whether the thresholds were calibrated for those models and the settings in use."""

    @model_validator(mode="after")
    def _migrate(self) -> Self:
        """Give a result of version 1 the `basis` that its checks show. What it saved is left as it is."""
        if self.schema_version == 1 and self.decision != "abstain":
            checks = (check for step in self.steps for check in step.checks)
            is_proved = any(check.verdict == "refuted" and not check.withdrawn for check in checks)
            object.__setattr__(self, "basis", "proof" if is_proved else "estimate")
        return self
