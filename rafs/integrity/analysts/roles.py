"""The three roles that a model plays. Each call is a new conversation, built from its argument alone."""

import re
from collections.abc import Sequence
from typing import cast

from rafs.errors import ModelError
from rafs.integrity.analysts.messages import (
    AnalystInput,
    AnalystReport,
    DesignerInput,
    Finding,
    StudyProtocol,
)
from rafs.integrity.analysts.prompts import DESIGNER, INTEGRATOR, abridged, analyst_prompt, prompt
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
    return StudyProtocol(inputs.rules, _ask(model, prompt(DESIGNER, inputs.rules.model_dump()), "designer"))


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
    findings = {case.number: Finding(case.number, None, "") for case in inputs.cases}
    cases = list(inputs.cases)
    for size in (CASES_PER_PROMPT, 1) if len(cases) > 1 else (1,):
        batches = [cases[start : start + size] for start in range(0, len(cases), size)]
        replies = model.generate([analyst_prompt(inputs.protocol, batch) for batch in batches])
        for batch, [reply] in zip(batches, replies, strict=True):
            said = _read_findings(_answer(reply))
            findings |= {case.number: said[case.number] for case in batch if case.number in said}
        cases = [case for case in cases if not findings[case.number].verdict]
    return AnalystReport(tuple(findings.values()))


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
    material = {f"analyst {number}": abridged(report) for number, report in enumerate(reports, 1)}
    return _ask(model, prompt(INTEGRATOR, material), "integrator")


def _read_findings(answer: str) -> dict[int, Finding]:
    """A case that is given two different verdicts has none."""
    found: dict[int, Finding] = {}
    disputed = set()
    for match in filter(None, map(_FINDING.match, answer.splitlines())):
        number, verdict = int(match[1]), cast("ContaminationVerdict", match[2].lower())
        if number in found and found[number].verdict != verdict:
            disputed.add(number)
        found[number] = Finding(number, verdict, match[3].strip(' |",')[:REASON_CHARACTERS])
    return {number: finding for number, finding in found.items() if number not in disputed}


def _ask(model: LanguageModel, question: Prompt, role: str) -> str:
    [[reply]] = model.generate([question])
    if answer := _answer(reply):
        return answer
    cause = "ran out of room: raise max_tokens" if reply.finish_reason == "length" else "wrote nothing"
    raise ModelError(f"the {role}, '{model.spec.name}', {cause}")


def _answer(reply: Reply) -> str:
    markup = read_markup(reply.text)
    return "" if markup.still_thinking else reply.text[markup.thinking_end :].strip()
