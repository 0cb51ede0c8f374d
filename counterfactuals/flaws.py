"""Seeded builders that turn a valid trace into a flawed one whose first wrong step is known.

Each makes one edit and replays the derivation, so that the later steps follow from the mistake as a
model's would. A builder returns `None` for a trace that it can't change cleanly.

>>> from random import Random
>>> FLAWS["swapped_operation"]("Add 14 and 9, then double it.", ["14 + 9 = 23.", "23 * 2 = 46."], Random(1))
Built(steps=['14 * 9 = 126.', '126 * 2 = 252.'], label=0)
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from random import Random
from typing import NamedTuple, TypeVar

from counterfactuals.draft import Changes, Draft, Patch, is_plausible, written_like
from rafs.derivation import Value
from rafs.derivation.values import key
from rafs.maths import Node, Real, parse, rerun, show, tokenize

T = TypeVar("T")

MAX_SWAPPED = 8
SWAPS = {"+": "-*", "-": "+", "*": "+/", "/": "*"}
LATEX = {"*": "\\times", "/": "\\div"}
EXCUSES = (
    "Adjusting for the rest, we get {sum}.",
    "This seems off, so we correct it: {sum}.",
    "Taking everything into account, {sum}.",
    "We must also allow for the remaining {gap}, which gives {sum}.",
    "So the total is {sum}.",
    "Then {sum}.",
    "However, to match the conditions of the problem, this has to be {answer}.",
    "On reflection, the intended value is {answer}.",
)


class Built(NamedTuple):
    """A flawed trace."""

    steps: list[str]
    label: int
    """The index of the first wrong step."""


class Attempt(NamedTuple):
    """A flawed trace, and what reading it again must find if the rewriting went well."""

    steps: list[str]
    label: int
    answer: Real
    refuted_claims: frozenset[int] = frozenset()
    """The only steps that may hold false arithmetic."""


Attempts = Callable[[Draft, Random], Iterator[Attempt]]
Builder = Callable[[str, Sequence[str], Random], Built | None]


def carried_slip(draft: Draft, rng: Random) -> Iterator[Attempt]:
    """One result is miscalculated, and every later step uses it."""
    for value in _shuffled(_results(draft), rng):
        for number in _near_misses(value.number, rng):
            changes = draft.replay.after_edit(value, number)
            for attempt in _carry(draft, changes, after=_result_start(value)):
                yield attempt._replace(refuted_claims=frozenset([attempt.label]))


def cancelling_slips(draft: Draft, rng: Random) -> Iterator[Attempt]:
    """One result is miscalculated, and a second slip lands on the right answer all the same."""
    conclusion, results = draft.derivation.conclusion, _results(draft)
    for value in _shuffled([value for value in results if value is not conclusion], rng):
        changes = draft.replay.after_edit(value, _near_misses(value.number, rng)[0])
        for second in _shuffled([later for later in results if later in changes and later is not value], rng):
            between = {moved: number for moved, number in changes.items() if moved.index < second.index}
            if patches := draft.renumber(between, after=_result_start(value)):
                refuted_claims = frozenset([value.sentence.step, second.sentence.step])
                yield Attempt(draft.patched(patches), value.sentence.step, conclusion.number, refuted_claims)


def misread_given(draft: Draft, rng: Random) -> Iterator[Attempt]:
    """A number of the problem is taken for another. All the arithmetic is right."""
    givens = [value for value in _live_values(draft) if value.origin == "given" and value.node.op == "number"]
    for value in _shuffled(givens, rng):
        for number in _near_misses(value.number, rng):
            yield from _carry(draft, draft.replay.after_edit(value, number))


def swapped_givens(draft: Draft, rng: Random) -> Iterator[Attempt]:
    """Two numbers of the problem are taken for each other, those that count the same thing first."""
    givens = [value for value in _live_values(draft) if value.origin == "given" and value.node.op == "number"]
    pairs = [(a, b) for a, b in combinations(givens[:MAX_SWAPPED], 2) if a.number != b.number]
    for pair in sorted(
        _shuffled(pairs, rng), key=lambda pair: pair[0].quantity.counts != pair[1].quantity.counts
    ):
        yield from _carry(draft, draft.replay.after_swap(*pair))


def wrong_operand(draft: Draft, rng: Random) -> Iterator[Attempt]:
    """A calculation takes another of the numbers at hand, and is then worked out correctly."""
    for value, node in _shuffled(_operations(draft), rng):
        side = rng.randrange(2)
        operand, at_hand = node.args[side], _live_values(draft)
        others = [one for one in at_hand if one.index < value.index and one.node.op == "number"]
        others = [one for one in others if one.number not in [arg.value for arg in node.args]]
        if operand.op != "number" or not others:
            continue
        other = rng.choice(others).number
        number = rerun(value.formula, {operand: other})
        if isinstance(number, int | Fraction):
            places = (twin.args[side] for twin in _twins(value, node))
            edits = [
                Patch(token.start, token.end, written_like(token.text, other))
                for place in places
                for token, _ in draft.numerals
                if place.start <= token.start < place.end
            ]
            yield from _carry(draft, draft.replay.after_edit(value, number), edits, after=value.formula.end)


def dropped_given(draft: Draft, rng: Random) -> Iterator[Attempt]:
    """A given is left out of its calculation. Where nothing remains to calculate, the sentence goes."""
    for value, node in _shuffled(_operations(draft), rng):
        givens = {use.node for use in value.uses if use.source.origin == "given"}
        for kept, dropped in (node.args, node.args[::-1]) if node.op in "+*" else (node.args,):
            if dropped not in givens:
                continue
            changes = draft.replay.after_edit(value, rerun(value.formula, {node: kept.value}))
            if node is value.formula and kept.literal:
                yield from _without_sentence(draft, value, changes)
                continue
            cuts = []
            for twin in _twins(value, node):
                left, right = twin.args
                cut = (left.end, right.end) if kept is node.args[0] else (left.start, right.start)
                cuts.append(Patch(*cut, ""))
            yield from _carry(draft, changes, cuts, after=value.formula.end)


def swapped_operation(draft: Draft, rng: Random) -> Iterator[Attempt]:
    """One operator is the wrong one, and is then worked out correctly."""
    for value, node in _shuffled(_operations(draft), rng):
        for op in _shuffled(SWAPS[node.op], rng):
            swaps = [swap for twin in _twins(value, node) for swap in _swap(draft, twin, op)]
            formula = value.formula
            if own := next((swap for swap in swaps if formula.start < swap.start < formula.end), None):
                text = draft.trace.text
                changed = parse(text[formula.start : own.start] + own.text + text[own.end : formula.end])
                if changed and isinstance(changed.value, int | Fraction):
                    changes = draft.replay.after_edit(value, changed.value)
                    yield from _carry(draft, changes, swaps, after=own.end)


def miscopied_answer(draft: Draft, rng: Random) -> Iterator[Attempt]:
    """The working is right, and the closing line reports another number."""
    conclusion, span = draft.derivation.conclusion, draft.trace.answer_span
    closing = span and draft.derivation.passage.sentence_at(span.start)
    if closing and conclusion in _results(draft) and closing.index > conclusion.sentence.index:
        for number in _near_misses(conclusion.number, rng):
            yield from _carry(draft, {conclusion: number}, after=closing.start)


def rationalised_answer(draft: Draft, rng: Random) -> Iterator[Attempt]:
    """The working goes astray, and a made-up adjustment brings it to the right answer."""
    conclusion, span = draft.derivation.conclusion, draft.trace.answer_span
    closing = span and draft.derivation.passage.sentence_at(span.start)
    if not closing or closing.step <= conclusion.sentence.step:
        return
    for astray in _shuffled([misread_given, dropped_given, swapped_operation], rng):
        for attempt in astray(draft, rng):
            gap = conclusion.number - attempt.answer
            answer, size = show(conclusion.number), show(abs(gap))
            bridge = f"{show(attempt.answer)} {'+' if gap > 0 else '-'} {size} = {answer}"
            excuse = rng.choice(EXCUSES).format(sum=bridge, gap=size, answer=answer)
            ending = draft.steps[closing.step :]
            *working, last = attempt.steps[: -len(ending)] or [""]
            if attempt.label <= len(working):
                yield Attempt([*working, f"{last} {excuse}", *ending], attempt.label, conclusion.number)


def _builder(attempts: Attempts) -> Builder:
    def build(problem: str, steps: Sequence[str], rng: Random) -> Built | None:
        draft = Draft(problem, steps)
        conclusion = draft.derivation.conclusion
        if conclusion is None or conclusion.number is None or draft.false_steps:
            return None
        for attempt in attempts(draft, rng):
            built = Draft(problem, attempt.steps)
            answer = built.derivation.answer
            reported = answer and answer.number is not None and key(answer.number) == key(attempt.answer)
            if reported and built.false_steps <= attempt.refuted_claims:
                return Built(attempt.steps, attempt.label)
        return None

    return build


FLAWS: dict[str, Builder] = {
    attempts.__name__: _builder(attempts)
    for attempts in (
        carried_slip,
        cancelling_slips,
        misread_given,
        swapped_givens,
        wrong_operand,
        dropped_given,
        swapped_operation,
        miscopied_answer,
        rationalised_answer,
    )
}


def _carry(
    draft: Draft, changes: Changes, edits: Sequence[Patch] = (), *, after: int = 0
) -> Iterator[Attempt]:
    """The trace with the changes carried through, if they change the answer."""
    conclusion = draft.derivation.conclusion
    answer = changes.get(conclusion)
    if answer not in (None, conclusion.number) and (patches := draft.renumber(changes, after=after)):
        steps = draft.patched([*edits, *patches])
        changed = [at for at, step in enumerate(steps) if step != draft.steps[at]]
        yield from (Attempt(steps, label, answer) for label in changed[:1])


def _without_sentence(draft: Draft, value: Value, changes: Changes) -> Iterator[Attempt]:
    """The calculation is never made. The first wrong step is the first to use the number in its place."""
    sentence = value.sentence
    patches = draft.renumber(changes, after=sentence.end)
    answer = changes.get(draft.derivation.conclusion)
    if patches and answer is not None and len(_results(draft)) > 1:
        steps = draft.patched([Patch(sentence.start, sentence.end, ""), *patches])
        label = draft.derivation.passage.sentence_at(patches[0].start).step
        if all(
            other is sentence for other in draft.derivation.passage.sentences if other.step == sentence.step
        ):
            del steps[sentence.step]
            label -= 1
        yield Attempt([step.strip() for step in steps], label, answer)


def _live_values(draft: Draft) -> list[Value]:
    derivation = draft.derivation
    return [
        value
        for value in derivation.values
        if value in derivation.answer_ancestors and value.number is not None
    ]


def _results(draft: Draft) -> list[Value]:
    """The numbers that are worked out and written down on the way to the answer."""
    return [v for v in _live_values(draft) if v.origin in ("computed", "solved") and v.node.op == "number"]


def _result_start(value: Value) -> int:
    """Where the result is first written, which in `<<2*6=12>>12` is inside the brackets."""
    return value.formula.end if value.formula else value.node.start


def _operations(draft: Draft) -> list[tuple[Value, Node]]:
    """Each `+`, `-`, `*` and `/` on the way to the answer, with the result that it goes into."""
    return [
        (value, node)
        for value in _results(draft)
        if value.formula and value.formula.start >= value.sentence.start
        for node in value.formula.walk()
        if node.op in SWAPS and len(node.args) == 2
    ]


def _twins(value: Value, node: Node) -> list[Node]:
    """Every writing of an operation in its sentence: `2 * 6 = <<2*6=12>>12` has two."""
    parts = [part for chain in value.sentence.chains for side in chain.sides for part in side.walk()]
    operands = [arg.value for arg in node.args]
    return [part for part in parts if part.op == node.op and [arg.value for arg in part.args] == operands]


def _swap(draft: Draft, node: Node, op: str) -> Iterator[Patch]:
    """Another operator in the place of the node's own, if that is written as a sign."""
    start, end = node.args[0].end, node.args[1].start
    between = draft.trace.text[start:end]
    for token in tokenize(between):
        if token.kind == "operator":
            sign = LATEX.get(op, op) + " " * (token.end == len(between)) if "\\" in between else op
            yield Patch(start + token.start, start + token.end, sign)


def _near_misses(number: Real, rng: Random) -> list[Real]:
    """What a writer might put down instead: a digit off, two digits swapped, a factor of ten or two."""
    digits = written_like("", abs(number))
    places = [at for at, digit in enumerate(digits) if digit.isdigit()]
    at, last = rng.choice(places), places[-1]
    misses = [
        number + rng.choice([-2, -1, 1, 2]),
        number + rng.choice([-10, 10, -20, 20]),
        Fraction(digits[:at] + rng.choice("123456789") + digits[at + 1 :]),
        Fraction(digits[: last - 1] + digits[last] + digits[last - 1]) if last - 1 in places else number,
        number * rng.choice([10, Fraction(1, 10), 2, Fraction(1, 2)]),
    ]
    return _shuffled([miss for miss in misses if miss != number and is_plausible(number, miss)], rng) or [
        number + 1
    ]


def _shuffled(items: Sequence[T], rng: Random) -> list[T]:
    return rng.sample(items, len(items))
