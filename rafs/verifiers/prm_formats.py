"""The kinds of process reward model, and how a checkpoint's kind is told without its weights."""

import re
from typing import Any, Literal

PrmFormat = Literal["qwen", "skywork", "tokens", "math-shepherd", "rlhflow"]

SIGN_FORMATS = ("math-shepherd", "rlhflow")
"""Language models with no head of their own, which score a step by the logits of `+` and `-`."""

_VALID_LABELS = {"correct", "valid", "good", "positive", "true", "+"}
# Patterns in a checkpoint's name and architecture that give its format away, the surest first.
_CLUES: dict[str, PrmFormat] = {
    "fortokenclassification": "tokens",
    "skywork": "skywork",
    r"forprocessrewardmodel|qwen2\.5-math-prm": "qwen",
    "math-shepherd.*prm.*forcausallm": "math-shepherd",
    r"(rlhflow.*prm|prm-(deepseek|mistral)-data).*forcausallm": "rlhflow",
}


def format_by_name(checkpoint: str, config: dict[str, Any]) -> PrmFormat | None:
    """The format that a checkpoint's name and configuration point to, if any."""
    described = f"{checkpoint} {config.get('architectures')}".lower()
    return next((form for clue, form in _CLUES.items() if re.search(clue, described)), None)


def head_outputs(form: PrmFormat, config: dict[str, Any]) -> tuple[int, int]:
    """How many outputs the head has at each step, and which of them stands for a valid step."""
    if form == "skywork":
        return 1, 0
    if form in SIGN_FORMATS:
        return 2, 0
    labels = (config.get("id2label") if form == "tokens" else None) or {0: "", 1: ""}
    named = (int(index) for index, label in labels.items() if label.lower() in _VALID_LABELS)
    return len(labels), next(named, len(labels) - 1)
