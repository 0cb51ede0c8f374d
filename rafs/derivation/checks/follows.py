"""Checks an equation that is presented as a rewriting of the one before, but shares no solution with it."""

import math
import re
from typing import Any

from rafs.derivation.checks.alternative_readings import alternative_reading
from rafs.derivation.checks.connectives import VERBS, Connective, read_connective
from rafs.derivation.checks.consequence import shares_solution
from rafs.derivation.checks.context import Context, across
from rafs.derivation.checks.equations import EXACT, ITERATED, ROUNDED, Equation
from rafs.derivation.checks.finding import Finding, Inference, false
from rafs.derivation.checks.lead_in import is_among_cases, is_bullet, is_result, opens_a_list, read_lead_in
from rafs.derivation.checks.near_miss import terms_apart
from rafs.derivation.checks.precision import ROUGH_CONSTANT
from rafs.derivation.checks.premises import TRIGONOMETRIC, may_follow
from rafs.derivation.checks.scales import is_converted
from rafs.derivation.passage import Link
from rafs.maths import Chain, Number, Point, close, show, simplest

_JOINS = frozenset(["or", "and"])
_TURNS = ({"k"}, {"n"})
_NUMBERED = re.compile(r"equation\W{0,3}(\d)")
_OR = re.compile(r"(?:[\s$\\),{]|q?quad|text){0,20}or\b")
_AND_ANOTHER = re.compile(r"[\s$\\)]{0,9},? ?and [^=.\n]{1,40}=")
_ARROW_BULLET = re.compile(r"(?:^|\n) *=> *$")
_OTHER_SIZES = (0.01, 100)
"""The arbitrary point is scaled by these, to reach one at which each square root is real."""
_SCALES = (100, 0.01, 180 / math.pi, math.pi / 180)
"""A solution may be given as a percent, or in degrees; a time also in the next smaller unit."""


def check(link: Link, context: Context) -> Inference | None:
    """Judge an equation that was not found to follow from an earlier one."""
    if link.relation not in "=≈" or link.position or link.chain.modulus:
        return None
    equation = context.equation(link)
    if not equation.is_evaluable or context.latest is None:
        return None
    # The words take longer to read than this test of whether the two can conflict.
    if not equation.point.keys() >= context.latest.point.keys() - context.definitions.keys():
        return None
    if not (found := predecessor(equation, context)):
        return None
    before, between = found
    if before.link.relation not in "=≈" or not _conflict(before, equation, context, equation.tolerance):
        return None
    return Inference(before, _judge_conflict(before, equation, between, context))


def _judge_conflict(
    before: Equation, equation: Equation, between: Connective, context: Context
) -> Finding | None:
    """The verdict on an equation that contradicts the one before it."""
    link = equation.link
    if _is_listed(before, equation, between, context):
        return None
    if _is_offered(before, equation, between, context):
        proved = (
            context.is_unambiguous(before)
            and context.is_unambiguous(equation)
            and _conflict(before, equation, context, _slack(before, equation))
            and not _has_other_reading(before, equation, context)
        )
        if proved and between.words and between.leads_on and _share_a_root(before, equation):
            return None  # With a mere `so`, it may be a second equation that the same number solves.
        if proved and len(before.point) > 1:
            if may_follow(equation, before, context):
                return None
            is_put_in = (
                "into" in between.words and read_lead_in(context.trace, link.chain, link.sentence).substitutes
            )
            has_other_source = is_put_in or len(set(_NUMBERED.findall(between.plain))) > 1
            proved = not (has_other_source or context.statement.moves_a_curve)
        return false(link, "follows", right_value(before, equation), proved=proved, basis=before.link)
    if between.is_bare and not between.has_break:  # A list.
        return None
    is_run = before in context.confirmed and (len(before.point) == 1 or between.is_bare or between.restates)
    return false(link, "jump" if is_run or between.mostly_transforms else "unexplained", None, proved=False)


def _is_listed(before: Equation, equation: Equation, between: Connective, context: Context) -> bool:
    """Whether it is one of several: the other root of a `±`, or a member of a system or a list of cases."""
    trace, first, end = context.trace, before.link.chain, equation.link.chain.end
    if before.name and before.name == equation.name and equation.right.op in ("+", "-", "/"):
        old, new = trace.source(first.sides[1]), trace.source(equation.right)
        if old != new and old.replace("+", "-") == new.replace("+", "-"):
            return True
    is_opposite = close(before.values[0], equation.values[0]) and close(before.values[1], -equation.values[1])
    if is_opposite and before.values[1] and between.words.isdisjoint(VERBS) and _splits(before, context):
        return True
    if len(equation.point) > 1 and "have" in between.words and _AND_ANOTHER.match(trace.text, end):
        return True
    if between.words == {"to"} or (
        "abs" in before.operations and _OR.match(trace.text, end) and not equation.solutions
    ):
        return True  # `from x = 1 to x = 5`, and the empty case of `|x + 6| = |x - 3|`
    if between.has_arrow and not between.words and len(equation.point) > 1 and _is_bulleted(first, context):
        return not (_keeps_a_side(before, equation) or before in context.confirmed)
    if between.is_bare and is_bullet(trace, first) and is_bullet(trace, equation.link.chain):
        is_parallel = [part.op for part in before.parts] == [part.op for part in equation.parts]
        if is_parallel or is_among_cases(trace, first):
            return True
    return between.is_bare and before.name == equation.name and opens_a_list(trace, first)


def _splits(case: Equation, context: Context) -> bool:
    """Whether it is one of the two signs that an absolute value or a square leaves open."""
    source = context.premises.get(case)
    return source is not None and not (source.operations - case.operations).isdisjoint(("abs", "^", "±"))


def _is_bulleted(chain: Chain, context: Context) -> bool:
    """Whether its line opens with a typed arrow, which some writers put before every equation."""
    return bool(_ARROW_BULLET.search(context.lead(chain.sides[0])))


def predecessor(equation: Equation, context: Context) -> tuple[Equation, Connective] | None:
    """The equation just before this one, if it could be its source, and the words between them."""
    before = context.latest
    if before is None or not before.point.keys() >= equation.point.keys():
        return None
    between = read_connective(context.trace.text, before.link.chain.end, equation.link.chain.start)
    if between is None:
        return None
    if not _is_solution(before, equation):
        if _are_cases(before, equation, context):
            return None
        unpaused = between.without_pauses()
        is_idle = unpaused is not between and not _may_correct(before, equation, between, context)
        return before, unpaused if is_idle else between
    # In `x = 2 or x = 5`, the second solution has the same source as the first.
    source = context.premises.get(before)
    if not (source and before.name == equation.name and between.words and between.words <= _JOINS):
        return None
    between = read_connective(context.trace.text, source.link.chain.end, before.link.chain.start)
    return (source, between) if between and source.point.keys() == equation.point.keys() else None


def _may_correct(before: Equation, equation: Equation, between: Connective, context: Context) -> bool:
    """Whether an equation after a pause, such as `Wait.`, may replace the one before and not work on it."""
    if any(before is given or context.premises.get(before) is given for given in context.givens):
        return False  # The problem's own equation needs no correcting.
    if not between.hesitates:
        return False
    rest = between.without_pauses()
    if between.dismisses or (len(equation.parts) >= len(before.parts) and not rest.transforms):
        return True
    # A step changes both sides, where a new set-up mostly keeps one.
    return (
        rest.is_bare and before not in context.confirmed and any(map(close, before.values, equation.values))
    )


def _is_solution(before: Equation, equation: Equation) -> bool:
    """Whether there is nothing left to do to the earlier equation, so that the next is another matter."""
    value = before.right
    if not before.name or (value.variables and value.args):
        return False
    return value.literal or not value.args or before.name != equation.name


def _are_cases(before: Equation, equation: Equation, context: Context) -> bool:
    """Such as `2n - 1 = 1` and `2n - 1 = 5`, or `f(x) = 2x + 1` and the condition `f(x) = 5`."""
    source = context.trace.source
    is_condition = before.left.op == "call" and bool(before.right.variables) and not equation.right.variables
    is_case = before.right.literal and equation.right.literal
    return (is_case or is_condition) and source(before.left) == source(equation.left)


def _conflict(before: Equation, equation: Equation, context: Context, slack: float) -> bool:
    verdicts = [shares_solution(equation, before, context, slack)]
    if before.point.keys() == equation.point.keys():
        verdicts.append(shares_solution(before, equation, context, slack))
        if not (before.solutions or equation.solutions):
            has_signs = not (before.operations | equation.operations).isdisjoint("±∓")
            return not has_signs and (_keeps_a_side(before, equation) or _is_shifted(before, equation))
    return False in verdicts and True not in verdicts


def _slack(before: Equation, equation: Equation) -> float:
    """The share by which two equations' solutions may differ through rounding alone.

    A decimal of two places or more may stand for a longer one, and a decimal result may gather the errors
    of several roundings.
    """
    slack = max(equation.tolerance, before.rounding(2))
    is_value = bool(equation.name) or bool(equation.right.literal and equation.right.places)
    if before.link.relation == "≈" or (is_value and slack > EXACT):
        return ROUNDED
    takes_a_root = before.name and "sqrt" in before.operations - equation.operations  # √13676 put as 117
    return max(slack, ROUGH_CONSTANT) if takes_a_root else slack


def _share_a_root(before: Equation, equation: Equation) -> bool:
    return any(
        close(old, new, ITERATED) for _, old, _ in before.solutions for _, new, _ in equation.solutions
    )


def _keeps_a_side(before: Equation, equation: Equation) -> bool:
    """Whether one side with unknowns stays as it was."""
    sides = zip((before.left, before.right), before.values, equation.values, strict=True)
    return any(side.variables and close(old, new) for side, old, new in sides)


def _is_shifted(before: Equation, equation: Equation) -> bool:
    """Whether one is a multiple of the other but for its constant term."""
    (a, b), (c, d) = before.residuals, equation.residuals
    e, f = (one.residual(Point(2, sign=1)) for one in (before, equation))
    if None in (b, d, e, f) or close(a, b) or close(c, d):
        return False
    return close((a - b) * (c - f), (a - e) * (c - d), 1e-7)


def _is_offered(before: Equation, equation: Equation, between: Connective, context: Context) -> bool:
    """Whether the words and the layout say that the equation comes from the one before, and nothing else."""
    if before.point.keys() != equation.point.keys():
        return False
    is_explicit = between.transforms or (between.has_arrow and between.leads_on)
    is_apart = between.has_break or (before in context.confirmed and "." in between.plain)
    is_next = between.restates or (between.is_bare and is_apart)
    is_likely = between.mostly_transforms and not between.has_claim
    if len(before.point) == 1 and before.solutions and equation.solutions:
        is_solved = "solving" in between.words or ("solve" in between.words and between.gives_result)
        is_said = is_likely and (is_solved or not equation.name)
        is_said = is_said or is_explicit or is_next or between.leads_on
        return is_said or _is_near_rewriting(before, equation, between, context)
    # With more unknowns, a mere `so` may draw on other equations, and two in a row may be a system.
    if not (before.name or len(before.link.chain.sides) == len(equation.link.chain.sides) == 2):
        return False
    if is_explicit or (is_likely and _keeps_a_side(before, equation) and not equation.name):
        return True
    continues_run = is_next and before in context.confirmed
    if (between.mostly_transforms or continues_run) and _is_shifted(before, equation):
        return True
    return _is_near_rewriting(before, equation, between, context)


def _is_near_rewriting(before: Equation, equation: Equation, between: Connective, context: Context) -> bool:
    """Whether the words or the layout suggest a rewriting, and its terms bear that out."""
    if between.is_bare:  # Two equations of a system may agree in half of their terms.
        is_next = between.has_break and before in context.confirmed and "," not in between.plain
        return is_next and len(equation.parts) <= len(before.parts) and terms_apart(before, equation) == 1
    link = equation.link
    if not between.restates:
        if not between.stays or between.words.isdisjoint(VERBS) or not is_result(context.trace, link.chain):
            return False
        lead = read_lead_in(context.trace, link.chain, link.sentence)
        if lead.departs or not lead.works:
            return False
    return terms_apart(before, equation) > 0


def _has_other_reading(before: Equation, equation: Equation, context: Context) -> bool:
    """Whether the two could both be true, on a reading other than ours."""
    operations = before.operations | equation.operations
    if len({part.unit for part in before.parts + equation.parts} - {""}) > 1 or "%" in operations:
        return True
    if is_periodic(equation) or context.is_in_finite_ring(equation.link.sentence):
        return True
    if is_converted(before.right, equation.right) or is_converted(before.left, equation.left):
        return True
    if len(before.point) > 1 and not operations.isdisjoint(("floor", "ceil")):  # One may be a whole number.
        return True
    if "mod" in equation.operations or (equation.link.relation == "≈" and equation.right.variables):
        return True
    for one, other in ((before, equation), (equation, before)):
        for reading in filter(None, (context.signed(one.link), context.bracketed(one.link))):
            reread = Equation(reading)
            if reread.is_evaluable and shares_solution(reread, other, context, _slack(before, equation)):
                return True
    if "sqrt" in operations and _agree_at_another_size(before, equation):
        return True
    is_plain = _keeps_a_side(before, equation) or _is_shifted(before, equation)
    if not operations.isdisjoint(TRIGONOMETRIC) and not is_plain:
        return True
    has_one_subject = bool(before.left.variables) and close(before.values[0], equation.values[0])
    if has_one_subject and None not in (before.right.value, equation.right.value):
        link = across(before.right, equation.link, equation.link.relation)
        if (reason := alternative_reading(link, link.left, link.right, context)) or before.name:
            return reason in ("rounding", "percent") or bool(reason and before.name)
    roots = [root for _, root, _ in before.solutions]
    return bool(equation.name) and len(before.point) == 1 and is_rounded_or_rescaled(roots, equation)


def _agree_at_another_size(before: Equation, equation: Equation) -> bool:
    """`√a √b` is `√(ab)` only where the roots are real, which they may not be at the arbitrary point."""
    for scale in _OTHER_SIZES:
        point = Point(sign=1)
        point.update({name: value * scale for name, value in before.point.items()})
        old, new = before.residual(point), equation.residual(point)
        if old and new and close(abs(old), abs(new)):
            return True
    return False


def is_periodic(solution: Equation) -> bool:
    """Whether it is a family of angles, which has many forms: `x = -π/3 + kπ` is `x = 2π/3 + kπ`."""
    has_pi = any(part.name == "pi" for part in solution.parts)
    return bool(solution.name) and has_pi and solution.right.variables in _TURNS


def is_rounded_or_rescaled(roots: list[Any], solution: Equation) -> bool:
    """Whether the solution is a root that was rounded to a whole number, or put on another scale."""
    stated = solution.values[1]
    scales = (*_SCALES, 60) if solution.link.sentence.words & {"minutes", "seconds"} else _SCALES
    for root in roots:
        is_rounded = not close(root, round(root.real)) and abs(root - stated) < 10**-solution.right.places
        if (is_rounded and solution.right.literal) or any(close(root * k, stated, 0.01) for k in scales):
            return True
    return False


def right_value(before: Equation, equation: Equation) -> Number | str | None:
    """What the earlier equation gives for its one unknown."""
    if len(before.point) != 1 or not before.solutions:
        return None
    if len(before.solutions) == 1 and equation.name:
        return before.right.value if before.name else simplest(before.solutions[0][1])
    shown = (f"{name} = {show(simplest(root))}" for name, root, _ in before.solutions)
    return " or ".join(dict.fromkeys(shown))
