"""Labels and text helpers that the terminal, the notebook and the report share."""

import re
from typing import NamedTuple

from rafs.result.schema import (
    SCHEMA_VERSION,
    Basis,
    Check,
    Counterfactual,
    Failure,
    Quadrant,
    ResultFields,
    Step,
)

FAILURES: dict[Failure, str] = {
    "invalid_step": "A step is refuted, or is estimated to be wrong.",
    "silent_failure": "A claim on the way to the answer is refuted, and the answer hides it.",
    "extraction_error": "The answer may be miscopied: the steps end on another value.",
    "unsupported_answer": "The answer may not be derived from the problem.",
    "no_consensus": "Other samples give other answers.",
    "unstable_reasoning": "Samples appear to reach this answer by unrelated routes.",
}
BASES: dict[Basis, str] = {
    "proof": "Exact arithmetic refutes a claim.",
    "estimate": "Nothing is proved, so the verdict may be wrong.",
}
QUADRANTS: dict[Quadrant, str] = {
    "faithful_success": "right answer, and no fault was found",
    "suspected_failure": "right answer, and a fault is only suspected",
    "silent_failure": "right answer, but a fault is proved or likely",
    "extraction_failure": "wrong answer, though the steps reach the right one",
    "overt_failure": "wrong answer",
}
COMPONENTS = {
    "validity": "Are the steps valid?",
    "support": "Does the answer follow from them?",
    "consensus": "Do other samples give this answer?",
    "stability": "Do they reach it the same way?",
}

# Control characters, marks that reorder text, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CONTROL_PICTURES = 0x2400


class Answer(NamedTuple):
    label: str
    value: str


def replace_controls(text: str) -> str:
    """Replace each control character with one printable character, so that offsets stay valid."""
    return _UNPRINTABLE.sub(lambda found: _picture(found[0]), text)


def _picture(character: str) -> str:
    if character == "\r":
        return " "
    return chr(_CONTROL_PICTURES + ord(character)) if character < " " else "\ufffd"


def printable(line: str) -> str:
    """Replace unprintable characters with spaces, so that a quoted file can't send terminal commands."""
    return "".join(character if character.isprintable() else " " for character in line)


def name_as_words(name: str) -> str:
    """A name such as `silent_failure`, as words."""
    return name.replace("_", " ")


def refuted(step: Step) -> list[Check]:
    """The false claims of a step, withdrawn ones included."""
    return [check for check in step.checks if check.verdict == "refuted"]


def other_answers(result: ResultFields) -> list[Answer]:
    """The derived answer if it is not the reported one, and the repaired answer if a claim is refuted."""
    answers = []
    if result.derived_answer not in (None, result.answer):
        answers.append(Answer("Steps reach", result.derived_answer or ""))
    has_refuted_claim = any(not check.withdrawn for step in result.steps for check in refuted(step))
    if has_refuted_claim and result.repaired_answer is not None:
        answers.append(Answer("Once mended", result.repaired_answer))
    return answers


def edit_location(edit: Counterfactual) -> str:
    """Where a counterfactual edit was made."""
    return "problem" if edit.step is None else f"step {edit.step}"


def footnotes(result: ResultFields) -> list[str]:
    """Short notes on the number of samples, the models used, and whether the thresholds suit them."""
    notes = [f"{result.n_samples:,} samples compared"] if result.n_samples > 1 else []
    notes += [f"{role}: {name}" for role, name in result.models.items()]
    if not result.calibrated:
        notes.append("thresholds not calibrated for these settings and models")
    if result.schema_version < SCHEMA_VERSION:
        notes.append("scored by the rules of an earlier release")
    return notes


def is_statement(expected: str) -> bool:
    """Whether a correction is a statement, such as `9 is not a solution`, and not a value."""
    return " = " in expected or " is " in expected


def correction_label(expected: str) -> str:
    """The words that stand before a refuted claim's correction."""
    return "in fact" if is_statement(expected) else "right value"
