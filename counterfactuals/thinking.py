"""Seeded builders that put one slip into a reasoning trace: on its route to the answer, or in a dropped try.

>>> from random import Random
>>> trace = "<think>12 * 7 = 84. Then 84 - 30 = 54.</think>The answer is 54."
>>> on_the_route("Take 30 from 12 times 7.", trace, Random(0)).claim
'84 - 30 = 64'
"""

import re
from random import Random
from typing import NamedTuple

from counterfactuals.draft import written_like
from rafs.derivation import Derivation, Passage, Value, derive
from rafs.derivation.values import is_common
from rafs.reading import read_trace

DROPPED_TRIES = (
    "Let me try something. {claim}. Hmm, that doesn't lead anywhere.",
    "Alternatively, {claim}. No, that's not the way to go.",
    "Maybe I can use {claim}. Wait, I don't need that.",
    "Perhaps start from {claim}. Let me take another approach.",
    "First, {claim}.",
)
"""The last gives no sign that it is dropped: the thinking just never uses it."""


class Planted(NamedTuple):
    """A trace with one false claim."""

    trace: str
    claim: str
    at: int
    """The offset of the claim's wrong result."""


def on_the_route(problem: str, trace: str, rng: Random) -> Planted | None:
    """Miscalculate a result that the answer rests on, and carry the wrong number to the end of the trace."""
    derivation = _derived(problem, trace)
    if not (slip := _slip(derivation, rng)):
        return None
    value, claim, wrong = slip
    old, start = derivation.passage.source(value.node), value.node.start
    return Planted(trace[:start] + wrong + _replaced(trace[value.node.end :], old, wrong), claim, start)


def in_a_dropped_try(problem: str, trace: str, rng: Random) -> Planted | None:
    """Put the slip that `on_the_route` makes into a paragraph of its own, before the thinking's working."""
    derivation = _derived(problem, trace)
    if not (slip := _slip(derivation, rng)):
        return None
    value, claim, wrong = slip
    step = derivation.trace.steps[rng.randint(0, value.sentence.step)]
    at = (
        step.start
        if step.start in {one.start for one in derivation.passage.sentences}
        else value.sentence.start
    )
    paragraph = rng.choice(DROPPED_TRIES).format(claim=claim)
    return Planted(f"{trace[:at]}{paragraph}\n\n{trace[at:]}", claim, at + paragraph.rindex(wrong))


def _derived(problem: str, trace: str) -> Derivation:
    return derive(Passage.of_problem(problem), read_trace(trace, problem=problem))


def _slip(derivation: Derivation, rng: Random) -> tuple[Value, str, str] | None:
    """The thinking's first working for a result behind the answer, that sum made false, and its result."""
    if derivation.thinking is None or derivation.refuted_claims:
        return None
    source = derivation.passage.source
    needed = {value.claim for value in derivation.answer_ancestors if value.origin != "given"}
    sums = [
        first
        for claim, (first, *_) in derivation.thinking.results.items()
        if claim in needed and isinstance(claim, int) and not is_common(claim)
        if first.origin == "computed" and first.formula and first.formula.end < first.node.start
        if source(first.node).isdigit() and first.formula.value == claim
    ]
    if not sums:
        return None
    value = rng.choice(sums)
    wrong = written_like(source(value.node), value.number + rng.choice([2, 3, 7, 10, 20]))
    return value, f"{source(value.formula)} = {wrong}", wrong


def _replaced(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![\d.,]){old}(?![.,]?\d)", new, text)
