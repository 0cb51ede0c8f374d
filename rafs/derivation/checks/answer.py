"""Checks the boxed answer against the problem itself: its expression, or its equations."""

from collections.abc import Sequence

from rafs.derivation.checks import solution_set
from rafs.derivation.checks.context import Context, DefinedPoint
from rafs.derivation.checks.counterexample import beats
from rafs.derivation.checks.equations import Equation
from rafs.derivation.checks.finding import Finding, false
from rafs.derivation.checks.precision import rounds_to
from rafs.derivation.passage import Sentence
from rafs.maths import Node, Number, at_point, close, probe, simplest
from rafs.maths.series import series_value

LOOK_BACK = 3
"""The box is looked for in this many of the last sentences."""
MAX_RUN = 40
"""Sentences through which a wrong answer is followed back."""
MAX_GIVENS = 10
"""The problem's equations that the answer is tried in. It bounds the work; a short problem has fewer."""


def check(context: Context, findings: Sequence[Finding]) -> Finding | None:
    """A finding on the first formula that is known to carry a wrong answer, unless it is refuted already."""
    wrong = _wrong_answer(context)
    if wrong is None or wrong.doubted:
        wrong = solution_set.check(context) or wrong
    refuted = (finding for finding in findings if finding.verdict == "refuted")
    return None if wrong and any(finding.sentence is wrong.sentence for finding in refuted) else wrong


def _wrong_answer(context: Context) -> Finding | None:
    if not context.statement.is_short or not (boxed := _boxed(context)):
        return None
    answer, sentence = boxed
    if right := _asked_value(answer, context):
        side, sentence = _first_equal_expression(answer, sentence, context)
        return Finding("asked", "unchecked", sentence, side.start, side.end).fail(*right, proved=True)
    if answer.value is not None and not answer.places and (better := beats(answer.value, context)):
        return Finding("extreme", "unchecked", sentence, answer.start, answer.end).fail(better, proved=True)
    for given in context.givens[:MAX_GIVENS]:
        if wrong := _wrong_solution(given, answer, context):
            proved = context.statement.asks_for_root and context.is_unambiguous(wrong)
            return false(wrong.link, "solution", None, proved=proved, basis=given.link)
    return None


def _boxed(context: Context) -> tuple[Node, Sentence] | None:
    for sentence in reversed(context.trace.sentences[-LOOK_BACK:]):
        if (box := sentence.lower.rfind("\\boxed")) >= 0:
            sides = (side for chain in sentence.chains for side in chain.sides)
            found = next((side for side in sides if side.start == sentence.start + box), None)
            return (found, sentence) if found and not found.ambiguous else None
        if sentence.lower.startswith("the final answer is") and len(sentence.chains) == 1:
            found = (chain := sentence.chains[0]).sides[-1]
            is_plain = chain.whole_start and chain.whole_end and not (found.ambiguous or found.unit)
            return (found, sentence) if is_plain else None
    return None


def _asked_value(answer: Node, context: Context) -> tuple[Number | None] | None:
    """If the answer is not the problem's one expression, that expression's value, where it has one."""
    target, claimed = context.statement.asked, at_point(answer)
    if target is None or claimed is None or not answer.variables <= target.variables:
        return None
    givens = context.givens
    if len(context.statement.chains) != len(givens) + 1 or not all(map(context.is_unambiguous, givens)):
        return None
    point = DefinedPoint(context, givens_only=True)
    right = probe(target, point) if target.variables else series_value(target, context.try_spend)
    if right is None or len(set(point.used)) != len(context.givens) or close(right, claimed):
        return None
    if any(used.name is None and not context.is_given_function(used) for used in point.used):
        return None
    if point.guessed:
        is_algebra = answer.variables and not context.givens and not any("(" in v for v in target.variables)
        return (None,) if is_algebra and target.op != "sqrt" else None
    is_rounded = answer.value is not None and answer.places and rounds_to(right, answer)
    return None if is_rounded else (simplest(right),)


def _first_equal_expression(answer: Node, home: Sentence, context: Context) -> tuple[Node, Sentence]:
    """The first of the unbroken run of expressions that equal the answer."""
    claimed, first = at_point(answer), (answer, home)
    for sentence in reversed(context.trace.sentences[max(home.index - MAX_RUN, 0) : home.index + 1]):
        for side in reversed([side for chain in sentence.chains for side in chain.sides]):
            if side.start >= answer.start or side.literal or not side.args:
                continue
            if (value := at_point(side)) is None or claimed is None or not close(value, claimed):
                return first
            first = side, sentence
    return first


def _wrong_solution(given: Equation, answer: Node, context: Context) -> Equation | None:
    """If the answer is among values that fail the problem's equation, the equation that first went wrong."""
    if given.link.relation != "=" or given.name or "call" in given.operations:
        return None
    point = DefinedPoint(context)
    if given.residual(point) is None or point.guessed or answer.value is None:
        return None
    values = [used for used in point.used if not used.is_given and context.is_unambiguous(used)]
    wrong = next(
        (used for used in values if used.right.value is not None and close(used.right.value, answer.value)),
        None,
    )
    if (
        wrong is None
        or given.holds(point, wrong.name or "", max(one.tolerance for one in (given, *point.used)))
        is not False
    ):
        return None
    if not context.is_unambiguous(given) or any(
        part.op in ("sin", "cos", "tan") or part.unit for part in given.parts + wrong.parts
    ):
        return None
    while len(given.point) == 1 and wrong in context.confirmed:
        premise = context.premises[wrong]
        if len(premise.solutions) != 1 or premise.is_given or premise.point.keys() != given.point.keys():
            break
        wrong = premise
    return wrong
