"""The three roles that a model plays. Each call is a new conversation, built from its argument alone."""

import re
from collections.abc import Sequence
from typing import cast

from rafs.errors import ModelError
from rafs.integrity.analysts.messages import (
    AnalystInput,
    AnalystReport,
    Case,
    DesignerInput,
    Finding,
    StudyProtocol,
)
from rafs.integrity.analysts.prompts import analyst_prompt, designer_prompt, integrator_prompt
from rafs.integrity.contamination import ContaminationVerdict
from rafs.models import LanguageModel, Prompt, Reply
from rafs.reading.markup import read_markup

CASES_PER_PROMPT = 8
REASON_CHARACTERS = 300

# A line may be a list item, a table's row or a JSON entry. "P1: not contaminated" is no verdict.
_FINDING = re.compile(
    r"^[\W\d]*(?:case\W+)?P(\d{1,9})\W+(?:verdict\W+)?(contaminated|genuine|inconclusive)\b[^\w\n]*(.*)",
    re.IGNORECASE,
)


def design(model: LanguageModel, inputs: DesignerInput) -> StudyProtocol:
    """The designer writes the analysts' checklist. It can't move the threshold or the weights."""
    return StudyProtocol(inputs.rules, _ask(model, designer_prompt(inputs), "designer"))


def analyse(model: LanguageModel, inputs: AnalystInput) -> AnalystReport:
    """One analyst's report. It reads a few cases at a time, and never its own earlier replies."""
    cases = inputs.cases
    batches = [cases[start : start + CASES_PER_PROMPT] for start in range(0, len(cases), CASES_PER_PROMPT)]
    findings = _findings(model, inputs.protocol, batches)
    return AnalystReport(tuple(findings.get(case.number, Finding(case.number, None, "")) for case in cases))


def integrate(model: LanguageModel, reports: Sequence[AnalystReport]) -> str | None:
    """The integrator's conclusion, or `None` if no analyst gave a verdict to draw one from."""
    if not any(finding.verdict for report in reports for finding in report.findings):
        return None
    return _ask(model, integrator_prompt(reports), "integrator")


def _findings(
    model: LanguageModel, protocol: StudyProtocol, batches: Sequence[Sequence[Case]]
) -> dict[int, Finding]:
    """A case that a page's reply misses is asked again alone, which a small model or context may need."""
    replies = model.generate([analyst_prompt(protocol, batch) for batch in batches])
    findings: dict[int, Finding] = {}
    missed: list[Sequence[Case]] = []
    for batch, [reply] in zip(batches, replies, strict=True):
        said = _read_findings(_answer(reply))
        findings |= {case.number: said[case.number] for case in batch if case.number in said}
        missed += [[case] for case in batch if case.number not in said and len(batch) > 1]
    return findings | (_findings(model, protocol, missed) if missed else {})


def _read_findings(answer: str) -> dict[int, Finding]:
    """A case that is given two different verdicts has none."""
    found = [
        Finding(
            int(match[1]),
            cast("ContaminationVerdict", match[2].lower()),
            match[3].strip(' |",')[:REASON_CHARACTERS],
        )
        for match in map(_FINDING.match, answer.splitlines())
        if match
    ]
    last = {finding.number: finding for finding in found}
    disputed = {finding.number for finding in found if finding.verdict != last[finding.number].verdict}
    return {number: finding for number, finding in last.items() if number not in disputed}


def _ask(model: LanguageModel, prompt: Prompt, role: str) -> str:
    [[reply]] = model.generate([prompt])
    if answer := _answer(reply):
        return answer
    cause = "ran out of room: raise max_tokens" if reply.finish_reason == "length" else "wrote nothing"
    raise ModelError(f"the {role}, '{model.spec.name}', {cause}")


def _answer(reply: Reply) -> str:
    markup = read_markup(reply.text)
    return "" if markup.still_thinking else reply.text[markup.thinking_end :].strip()
