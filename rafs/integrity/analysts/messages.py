"""The messages that pass between the roles. Each type holds only what its reader may see.

    designer:    DesignerInput -> StudyProtocol
    executor:    StudyProtocol, problems -> AnalystInput
    analyst:     AnalystInput -> AnalystReport
    integrator:  AnalystReport -> conclusion

A model that sees a conclusion tends to confirm it. So an `AnalystInput` has no field for a verdict, a group's
label or a report, and an `AnalystReport` has none for a solution or a measure.
"""

from dataclasses import dataclass

from rafs.integrity.contamination import ContaminationVerdict, Measures, Rules


@dataclass(frozen=True, slots=True)
class DesignerInput:
    """All that the designer sees: the rules, which were set before any data."""

    rules: Rules


@dataclass(frozen=True, slots=True)
class StudyProtocol:
    """How every problem is to be measured and judged."""

    rules: Rules
    checklist: str


@dataclass(frozen=True, slots=True)
class Case:
    """The evidence on one problem. It goes by a number, since a model may know a problem's reputation."""

    number: int
    score: float
    measures: Measures
    decoder: str
    solutions_compared: int
    commonest_solutions: tuple[dict[str, object], ...]
    """Each as how often it came and how it begins."""
    reference: str | None


@dataclass(frozen=True, slots=True)
class AnalystInput:
    """All that one analyst sees."""

    protocol: StudyProtocol
    cases: tuple[Case, ...]


@dataclass(frozen=True, slots=True)
class Finding:
    """An analyst's opinion of one case. The verdict is `None` if its reply gave none that can be read."""

    number: int
    verdict: ContaminationVerdict | None
    reason: str


@dataclass(frozen=True, slots=True)
class AnalystReport:
    """One analyst's findings. The integrator sees these and nothing else."""

    findings: tuple[Finding, ...]
