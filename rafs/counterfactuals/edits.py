"""Chooses pivotal values, edits one at a time, and replays the derivation to see what the answer does.

Replay measures structural dependence, a proxy: it shows what the written working implies, not what the
model would have written.
"""

from dataclasses import dataclass

from rafs.derivation import WORKED, Derivation, Replay, Value
from rafs.maths import Real, show
from rafs.result import Counterfactual

MAX_STEP_EDITS = 3
MAX_GIVEN_EDITS = 3
STRUCTURAL = 0.75
"""The sensitivity of an answer that rests on the edited value through working that can't be run."""


@dataclass(frozen=True, slots=True)
class Edit:
    """One value replaced by another: atomic, a few characters long, and never the answer."""

    value: Value
    start: int
    end: int
    """The place of the old text: in the problem's passage for a given, otherwise in the trace."""
    old: str
    new: str
    expected: Real | None
    """The answer after the edit, where the derivation can be run."""
    sensitivity: float

    @property
    def step(self) -> int | None:
        return None if self.value.origin == "given" else self.value.sentence.step

    def record(self) -> Counterfactual:
        """The edit as a result shows it."""
        return Counterfactual(
            step=self.step,
            edit=f"{self.old} → {self.new}",
            method="replay",
            expected_answer=None if self.expected is None else show(self.expected),
            sensitivity=self.sensitivity,
        )


def replay_edits(derivation: Derivation) -> list[Edit]:
    """The interventions on one derivation. With no working there are none."""
    conclusion = derivation.conclusion
    worked = [value for value in derivation.values if value.origin in (*WORKED, "inferred")]
    if conclusion is None or not derivation.work:
        return []
    steps = [value for value in worked if value.claim is None or value.claim != conclusion.claim]
    steps = [value for value in steps if value is not conclusion and value.node.start < value.node.end]
    steps = [value for value in steps if value.sentence.kind != "code" or value.number is not None]
    pivotal = [value for value in steps if value in derivation.answer_ancestors] or steps[-1:]
    used = dict.fromkeys(use.source for value in worked for use in value.uses)
    givens = [value for value in used if value.origin == "given" and value.number is not None]
    if not pivotal and not givens:  # A sum of its own making, such as `3 + 4 = 7` with no problem.
        pivotal = [value for value in used if value is not conclusion and value.origin != "given"]
    replay = Replay(derivation, derivation.answer_ancestors)
    chosen = _spread(givens, MAX_GIVEN_EDITS) + _spread(pivotal, MAX_STEP_EDITS)
    return [_edit(derivation, replay, value, conclusion) for value in chosen]


def _spread(values: list[Value], count: int) -> list[Value]:
    """At most `count` of the values, evenly spaced from the first to the last."""
    if len(values) <= count:
        return values
    return [values[index * (len(values) - 1) // (count - 1)] for index in range(count)]


def _edit(derivation: Derivation, replay: Replay, value: Value, conclusion: Value) -> Edit:
    node = value.node
    old = (derivation.problem if value.origin == "given" else derivation.passage).source(node)
    if value.number is None:
        sensitivity = STRUCTURAL if value in derivation.answer_ancestors else 0.0
        return Edit(value, node.start, node.end, old, f"{old} + 1", None, sensitivity)
    number = _other_number(value.number, conclusion.number)
    changes = replay.after_edit(value, number)
    expected = changes.get(conclusion, conclusion.number)
    moves = conclusion in changes and conclusion.origin != "nowhere"
    sensitivity = 0.0 if not moves else STRUCTURAL if expected is None else 1.0
    percent = "\\%" if old.endswith("\\%") else "%"
    new = show(number * 100) + percent if node.op == "%" else show(number)
    sign = old[: len(old) - len(old.lstrip("\\$€£"))] if node.unit.startswith("$") else ""
    return Edit(value, node.start, node.end, old, sign + new, expected, sensitivity)


def _other_number(number: Real, answer: Real | None) -> Real:
    """A number of the same kind, far enough off that rounding can't hide it, and not the answer."""
    if 0 < number < 1:
        return number / 2 if number / 2 != answer else number / 4
    step = max(1, abs(int(number)) // 2)
    return number + step if number + step != answer else number + 2 * step
