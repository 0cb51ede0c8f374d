"""Runs the four roles in turn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rafs.integrity.analysts.executor import execute
from rafs.integrity.analysts.messages import AnalystReport, DesignerInput, StudyProtocol
from rafs.integrity.analysts.prompts import case_name
from rafs.integrity.analysts.roles import analyse, design, integrate
from rafs.integrity.contamination import Assessment, Problem, Rules
from rafs.models import LanguageModel
from rafs.result.wording import printable


@dataclass(frozen=True)
class Review:
    """Opinions to set beside the measured verdicts, which they never replace."""

    protocol: StudyProtocol
    reports: tuple[AnalystReport, ...]
    conclusion: str | None

    def opinions(self) -> dict[int, dict[str, object]]:
        """What the output says of each reviewed problem, by the problem's index."""
        return {
            finding.number - 1: {
                "case": case_name(finding.number),
                "number": analyst,
                "verdict": finding.verdict,
                "reason": finding.reason,
            }
            for analyst, report in enumerate(self.reports, 1)
            for finding in report.findings
        }

    def describe(self, assessments: Sequence[Assessment]) -> str:
        """Text for a terminal, with how often the analysts agree with the measured verdicts."""
        findings = [finding for report in self.reports for finding in report.findings]
        judged = [finding for finding in findings if finding.verdict]
        agreed = sum(finding.verdict == assessments[finding.number - 1].verdict for finding in judged)
        share = f"{len(judged)} of {len(findings)} problems"
        lines = [f"The analysts gave a verdict on {share}; {agreed} agree with the measured verdict."]
        sections = {"Designer's checklist": self.protocol.checklist, "Integrator": self.conclusion}
        for title, text in sections.items():
            lines += [f"{title}:", *(f"  {line}" for line in text.splitlines())] if text else []
        return "\n".join(map(printable, lines))


def review(model: LanguageModel, problems: Iterable[Problem], rules: Rules | None = None) -> Review:
    """Get a second opinion on contamination from one model, which plays each role in fresh contexts.

    Args:
        model: The designer, the analysts and the integrator.
        problems: The problems with their solutions.
        rules: The threshold and weights. By default, `Rules()`.

    Returns:
        The protocol, the analysts' reports and the integrator's conclusion.

    Example:
        With a model server, and `problems` from `read_solutions`::

            model = language_model("llama3@http://localhost:8001/v1")
            print(review(model, problems).conclusion)

        The same role by role, so that each can have its own model::

            protocol = design(model, DesignerInput(Rules()))
            reports = [analyse(model, inputs) for inputs in execute(protocol, problems)]
            print(integrate(model, reports))
    """
    protocol = design(model, DesignerInput(rules or Rules()))
    reports = tuple(analyse(model, inputs) for inputs in execute(protocol, problems))
    return Review(protocol, reports, integrate(model, reports))
