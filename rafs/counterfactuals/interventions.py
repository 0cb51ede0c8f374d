"""Turns an edit into two partial traces for a generator to continue: one edited, and one as a control."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rafs.counterfactuals.edits import Edit
from rafs.derivation import Derivation

_BEFORE_NEXT_NUMBER = re.compile(r"\D*")
# GSM8K writes `<<3*4=12>>12`. The note just before the edit would still hold the old value.
_CALCULATOR_NOTE = re.compile(r"<<[^<>]*>>(?=[^a-zA-Z<=]{1,24}\Z)")


class PartialTrace(NamedTuple):
    """A problem, and the beginning of a trace."""

    problem: str
    prefix: str


@dataclass(frozen=True, slots=True, eq=False)
class Intervention:
    """A control and an edited partial trace, which differ only in the edited value."""

    derivation: Derivation
    edit: Edit
    control: PartialTrace
    edited: PartialTrace

    def for_review(self) -> tuple[str, str, str]:
        """The problem, and the edited sentence before and after, as far as the generator sees it."""
        start, edit = self.edit.value.sentence.start, self.edit
        if edit.step is None:
            return self.control.problem, self.control.problem, self.edited.problem
        return self.control.problem, self.control.prefix[start:], self.edited.prefix[start:]


def interventions(
    problem: str, derivation: Derivation, edits: Sequence[Edit], limit: int
) -> list[Intervention]:
    """Build the interventions for a trace, leaving out any whose prefix already states the answer.

    The paper edits steps. The problem's givens are edited only in a trace with no step to edit, such as one
    calculation, because that tests the generator more than it tests the trace.

    Args:
        problem: The problem's text.
        derivation: The trace's derivation.
        edits: Candidate edits from `replay_edits`, in order of preference.
        limit: The most interventions to return.

    Returns:
        The interventions, in the order of their edits.
    """
    answered = _first_statement_of_answer(derivation)
    on_steps = [_on_step(problem, derivation, edit) for edit in edits if edit.step is not None]
    on_givens = [_on_given(derivation, edit) for edit in edits if edit.step is None]
    for candidates in (on_steps, on_givens):
        if usable := [one for one in candidates if len(one.control.prefix) <= answered]:
            return usable[:limit]
    return []


def _on_step(problem: str, derivation: Derivation, edit: Edit) -> Intervention:
    """Edit a step's value. The prefix ends with its sentence, or before a number that may depend on it."""
    text = derivation.trace.text
    words = _BEFORE_NEXT_NUMBER.match(text, edit.end, max(edit.end, edit.value.sentence.end))
    start = min(edit.start, edit.value.sentence.start)
    before, after = text[start : edit.start], words[0].rstrip() if words else ""
    control, edited = (
        PartialTrace(problem, text[:start] + _CALCULATOR_NOTE.sub("", before + value) + after)
        for value in (edit.old, edit.new)
    )
    return Intervention(derivation, edit, control, edited)


def _on_given(derivation: Derivation, edit: Edit) -> Intervention:
    """Edit a given in the problem. The prefix ends before the sentence that first uses it."""
    uses = [*derivation.mentions, *(use for value in derivation.values for use in value.uses)]
    first = min((use.sentence.start for use in uses if use.source is edit.value), default=0)
    problem, prefix = derivation.problem.text, derivation.trace.text[:first].rstrip()
    edited = problem[: edit.start] + edit.new + problem[edit.end :]
    return Intervention(derivation, edit, PartialTrace(problem, prefix), PartialTrace(edited, prefix))


def _first_statement_of_answer(derivation: Derivation) -> int:
    """Where the trace first states the answer's value, other than as a given or a known fact."""
    conclusion, span = derivation.conclusion, derivation.trace.answer_span
    stated = [(value.node, value) for value in derivation.values]
    stated += [(use.node, use.source) for use in derivation.mentions]
    places = [
        node.start
        for node, value in stated
        if value.origin not in ("given", "known")
        and (
            value is conclusion
            or (conclusion and value.number is not None and value.number == conclusion.number)
        )
    ]
    return min([*places, span.start if span else len(derivation.trace.text)])
