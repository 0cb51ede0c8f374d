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

# Several cases share a prompt to save requests. One that the reply misses is asked again alone.
CASES_PER_PROMPT = 8
# A reason is asked for in one sentence, and goes into the integrator's prompt.
REASON_CHARACTERS = 300

# A line may be a list item, a table's row or a JSON entry. "P1: not contaminated" is no verdict.
_FINDING = re.compile(
    r"^[\W\d]*(?:case\W+)?P(\d{1,9})\W+(?:verdict\W+)?(contaminated|genuine|inconclusive)\b[^\w\n]*(.*)",
    re.IGNORECASE,
)


def design(model: LanguageModel, inputs: DesignerInput) -> StudyProtocol:
    """Have a model write the analysts' checklist. It sees no data, and can't change the rules.

    Args:
        model: The designer.
        inputs: The study's rules.

    Returns:
        The rules with the checklist.

    Raises:
        ModelError: If the model fails or writes nothing.

    Example:
        See `review`, which shows the four roles called one by one.
    """
    return StudyProtocol(inputs.rules, _ask(model, designer_prompt(inputs), "designer"))


def analyse(model: LanguageModel, inputs: AnalystInput) -> AnalystReport:
    """Have a model judge one analyst's cases, a few at a time, each time in a new conversation.

    Args:
        model: The analyst.
        inputs: One item of what `execute` returns.

    Returns:
        A finding for each case. Its verdict is `None` if the reply gave none that can be read.

    Example:
        See `review`, which shows the four roles called one by one.
    """
    cases = inputs.cases
    batches = [cases[start : start + CASES_PER_PROMPT] for start in range(0, len(cases), CASES_PER_PROMPT)]
    findings = _findings(model, inputs.protocol, batches)
    return AnalystReport(tuple(findings.get(case.number, Finding(case.number, None, "")) for case in cases))


def integrate(model: LanguageModel, reports: Sequence[AnalystReport]) -> str | None:
    """Have a model sum up the analysts' reports.

    Args:
        model: The integrator.
        reports: The reports, from `analyse`.

    Returns:
        The conclusion, or `None` if no analyst gave a verdict.

    Raises:
        ModelError: If the model fails or writes nothing.

    Example:
        See `review`, which shows the four roles called one by one.
    """
    if not any(finding.verdict for report in reports for finding in report.findings):
        return None
    return _ask(model, integrator_prompt(reports), "integrator")


def _findings(
    model: LanguageModel, protocol: StudyProtocol, batches: Sequence[Sequence[Case]]
) -> dict[int, Finding]:
    """The findings by case number. A case that a batch's reply misses is asked again alone."""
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
