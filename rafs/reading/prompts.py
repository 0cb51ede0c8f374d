"""Finds the problem in a prompt that was saved as text, with its chat template and its worked examples."""

import re

from rafs.reading.markers import USER_TURNS
from rafs.reading.turns import current_problem

# A template that was decoded without its special tokens leaves the roles on lines of their own.
_BARE_TURN = re.compile(r"^user\n", re.MULTILINE)
_BARE_REPLY = re.compile(r"^(?:assistant|model)$", re.MULTILINE)
_QUESTION = re.compile(r"(?:\A|\n\n)(Question|Problem|Q):")
_ANSWER = re.compile(r"\n(?:Let's think step by step\.?\n)?(?:Answer:|Solution:|A:(?!.*+\n++B:))")
"""`A:` with `B:` under it labels an option."""
_LABEL = re.compile(r"^(?:Passage|Context|Table|Story|Text|Body):", re.MULTILINE)


def problem_in(prompt: str) -> str:
    """Take the chat template and the worked examples off a prompt.

    Args:
        prompt: The text that a model was given.

    Returns:
        The problem. A prompt with neither comes back as it is.

    Example:
        >>> problem_in("Q: What is 1 + 1?\\nA: 2\\n\\nQ: What is 6 * 7?\\nA:")
        'What is 6 * 7?'
    """
    if prompt.startswith(("system\n", "user\n")) and _BARE_REPLY.search(prompt):
        turns = [_BARE_REPLY.split(turn)[0].strip() for turn in _BARE_TURN.split(prompt)[1:]]
    else:
        turns = _user_turns(prompt)
    return _without_examples("\n\n".join(current_problem(turns)) if turns else prompt)


def user_turn(prompt: str) -> str:
    """The last thing that the user said. Numbers in a system prompt or an example are not givens."""
    return (_user_turns(prompt) or [prompt])[-1]


def _user_turns(prompt: str) -> list[str]:
    # A plain `User:` opens a turn only in a prompt that also has that family's closing token.
    families = [
        (prompt.rindex(opening) + len(opening), closing, opening)
        for opening, closing in USER_TURNS
        if opening in prompt and (opening[0] in "<[" or closing in prompt)
    ]
    if not families:
        return []
    _, closing, opening = max(families)
    return [turn.partition(closing)[0].strip().removesuffix("</s>") for turn in prompt.split(opening)[1:]]


def _without_examples(prompt: str) -> str:
    """A prompt whose questions may come after passages is left whole, since the last one's would be lost."""
    before, *pieces = _QUESTION.split(prompt)
    labels, shots = set(pieces[::2]), pieces[1::2]
    # Examples share the label of the problem. `Problem:` and then `Question:` are parts of one task.
    if len(shots) < 2 or len(labels) > 1 or any(map(str.isdigit, before)) or _LABEL.search(prompt):
        return prompt
    parts = [_ANSWER.split(shot, maxsplit=1) for shot in shots]
    if not all(len(part) == 2 and part[1].strip() for part in parts[:-1]):
        return prompt
    return "\n\n".join(current_problem([part[0].strip() for part in parts]))
