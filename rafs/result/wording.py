"""What every view of a result says, so that the terminal, the notebook and the report agree."""

import re
from typing import NamedTuple

from rafs.result.schema import Check, Counterfactual, Failure, ResultFields, Step

FAILURES: dict[Failure, str] = {
    "invalid_step": "A step is wrong, and the answer depends on it.",
    "silent_failure": "A step is wrong, and the answer hides it.",
    "extraction_error": "The steps reach one value, and the answer gives another.",
    "unsupported_answer": "The steps don't lead to the answer.",
    "no_consensus": "Other samples give other answers.",
    "unstable_reasoning": "Samples reach this answer by unrelated routes.",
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


def visible(text: str) -> str:
    """Text that no terminal or browser obeys. Each character keeps its offset, so checks keep their place."""
    return _UNPRINTABLE.sub(lambda found: _picture(found[0]), text)


def _picture(character: str) -> str:
    if character == "\r":
        return " "
    return chr(_CONTROL_PICTURES + ord(character)) if character < " " else "\ufffd"


def printable(line: str) -> str:
    """One line of a summary. A terminal would obey the control characters of a file that it quotes."""
    return "".join(character if character.isprintable() else " " for character in line)


def spoken(name: str) -> str:
    """A name such as `silent_failure`, as words."""
    return name.replace("_", " ")


def refuted(step: Step) -> list[Check]:
    """The false claims of a step, withdrawn ones included."""
    return [check for check in step.checks if check.verdict == "refuted"]


def other_answers(result: ResultFields) -> list[Answer]:
    """What the steps reach, and what they reach once mended, wherever that adds to the reported answer."""
    answers = []
    if result.derived_answer not in (None, result.answer):
        answers.append(Answer("Steps reach", result.derived_answer or ""))
    has_slip = any(not check.withdrawn for step in result.steps for check in refuted(step))
    if has_slip and result.repaired_answer is not None:
        answers.append(Answer("Once mended", result.repaired_answer))
    return answers


def place(edit: Counterfactual) -> str:
    """Where a counterfactual edit was made."""
    return "problem" if edit.step is None else f"step {edit.step}"


def provenance(result: ResultFields) -> list[str]:
    """Short notes on what a result rests on."""
    notes = [f"{result.n_samples:,} samples compared"] if result.n_samples > 1 else []
    notes += [f"{role}: {name}" for role, name in result.models.items()]
    return notes + ([] if result.calibrated else ["thresholds not calibrated for these models"])
