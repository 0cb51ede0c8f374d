"""What passes between the roles. A role is given one of these types, which has no room for the rest.

    Brief -> designer -> Protocol -> executor -> Dossier -> analyst -> Report -> integrator

A model that sees a conclusion tends to confirm it. So no dossier can hold a verdict, a group's label or a
report, and no report can hold a solution or a measure.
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
    deterministic: bool | None
    compared: int
    solutions: tuple[tuple[int, str], ...]
    """The commonest ones, each as how often it came and how it begins."""
    gold: str | None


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
