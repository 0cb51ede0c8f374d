"""Integrals, derivatives and limits, checked numerically."""

import re
from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import replace

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding
from rafs.derivation.checks.part import Part
from rafs.maths import Chain, Node, show
from rafs.maths.calculus import calculus_value, free_variables, has_calculus
from rafs.maths.calculus_grammar import find_calculus
from rafs.maths.tree import combine

SAME = 1e-6
"""Values that agree to this share confirm a claim."""
DIFFERENT = 0.01
"""Values must differ by this share to refute one, since a decimal in the working may be rounded."""
POINTS = (0.17, 0.31, 1.23, 1.87)
"""Arbitrary places at which two functions are compared. Those outside a domain are passed over."""
_CONSTANT = re.compile(r"[CcK](?:_\w+|'*)")
_SIGNS = ("∫", "d/d", r"\int", r"\lim", "frac{d}{d")
_IN_WORDS = re.compile(r"\b(?:the|an) (anti)?derivative of\W{1,6}$", re.IGNORECASE)
_IS = re.compile(r"[$\\)\] ]*(?:with respect to [$\\( ]*[a-z][$\\) ]* )?is:?[\s$\\(\[]*")
_RUNS_ON = re.compile(r"\s*\\(?:left\.|(?:text|mathrm|operatorname)\{\w+\} ?(?:\(|\\left))")
"""A factor that the grammar passes over, such as `\\text{erf}(x)`."""
LEAD = 30
"""Characters before a formula that are searched for `the derivative of`."""


def check(part: Part, context: Context) -> Iterator[Finding]:
    """Judge each equality with calculus in it, and each `f'(x)` against the `f(x)` before it."""
    text = context.trace.text[part.start : part.end].rjust(part.end)  # Padded, to keep every offset.
    if any(sign in text for sign in _SIGNS):
        chains = find_calculus(text)
        pairs = list(_equalities(chains))
    elif "'(" in text or "derivative of" in text:
        chains = [chain for sentence in part.sentences for chain in sentence.chains]
        pairs = []
    else:
        return
    for left, right, whole in (*pairs, *_primes(chains, context), *_in_words(chains, text)):
        sentence = context.trace.sentence_at(right.start)
        if sentence and not sentence.repeats and (verdict := _compare(left, right, context)):
            start = left.start if sentence.start <= left.start < right.start else right.start
            finding = Finding("calculus", "confirmed", sentence, start, right.end)
            proved = whole and not (left.ambiguous or right.ambiguous or _RUNS_ON.match(text, right.end))
            yield finding if verdict[0] else finding.fail(verdict[1], proved=proved)


def _equalities(chains: list[Chain]) -> Iterator[tuple[Node, Node, bool]]:
    """Neighbouring sides of which one has calculus. Sides with unknown functions are stepped over."""
    for chain in chains:
        before = None
        for at, side in enumerate(chain.sides):
            if at and chain.relations[at - 1] != "=":
                before = None
            if any(name.endswith("()") for name in side.variables):
                continue
            if before is not None and (has_calculus(chain.sides[before]) or has_calculus(side)):
                whole = (before > 0 or chain.whole_start) and (at < len(chain.relations) or chain.whole_end)
                yield chain.sides[before], side, whole
            before = at


def _operator(op: str, name: str, body: Node) -> Node:
    return replace(combine(op, (body,), body.start, body.end), name=name, variables=body.variables | {name})


def _primes(chains: list[Chain], context: Context) -> Iterator[tuple[Node, Node, bool]]:
    """`f'(x) = 2x`, against the derivative of the one formula that `f(x)` has been given."""
    formulas: dict[tuple[str, str], Node | None] = {}
    for chain in (*(one for sentence in context.problem.sentences for one in sentence.chains), *chains):
        call = chain.sides[0]
        if call.op != "call" or chain.relations[:1] != ["="] or call.args[0].op != "variable":
            continue
        name, side = call.args[0].name, chain.sides[1]
        if len(call.args) > 1 or name not in side.variables:
            continue
        original = formulas.get((call.name.removesuffix("'"), name)) if call.name.endswith("'") else None
        if original and (call.name, name) not in formulas and side.variables == {name} == original.variables:
            yield replace(_operator("derivative", name, original), start=chain.start), side, chain.is_whole(0)
        is_only = (call.name, name) not in formulas and chain.is_whole(0)
        formulas[call.name, name] = side if is_only else None


def _in_words(chains: list[Chain], text: str) -> Iterator[tuple[Node, Node, bool]]:
    """`The derivative of x^2 is 2x`, which the grammar reads as one chain or as two."""
    for chain, following in zip(chains, [*chains[1:], None], strict=False):
        body = chain.sides[0]
        if len(body.variables) != 1 or not body.args or has_calculus(body):
            continue
        if not (words := _IN_WORDS.search(text, max(chain.start - LEAD, 0), chain.start)):
            continue
        if chain.relations[:1] == ["is"]:
            result, whole = chain.sides[1], chain.whole_end
        elif following and not chain.relations and _IS.fullmatch(text, chain.end, following.start):
            result, whole = following.sides[0], following.whole_end
        else:
            continue
        # `The derivative of x^2 is 0` may say where it vanishes, and `... of sin(u) is cos(u) times` runs on.
        if result.variables and not _IS.match(text, result.end):
            yield (
                _operator("integral" if words[1] else "derivative", min(body.variables), body),
                result,
                whole,
            )


def _compare(left: Node, right: Node, context: Context) -> tuple[bool, str | None] | None:
    """Whether the two sides are equal, and if not, the left one's value. `None` if that can't be told."""
    parts = [*left.walk(), *right.walk()]
    if any(part.name == "i" or (part.unit and part.end not in (left.end, right.end)) for part in parts):
        return None
    is_indefinite = any(map(_is_indefinite, parts))
    if is_indefinite and not (_is_linear(left) and _is_linear(right)):
        return None
    names = [
        {name for name in free_variables(side) if not (is_indefinite and _CONSTANT.fullmatch(name))}
        for side in (left, right)
    ]
    # A side with no variable makes an equation to solve, and two variables may depend on each other.
    if names[0] != names[1] or len(names[0]) > 1:
        return None
    pairs = []
    for bindings in [{min(names[0]): x} for x in POINTS] if names[0] else [{}]:
        a = calculus_value(left, bindings, context.try_spend)
        b = None if a is None else calculus_value(right, bindings, context.try_spend)
        if a is not None and b is not None and abs(a) + abs(b) < float("inf"):
            pairs.append((a, b))
    if is_indefinite:  # The sides may differ by a constant.
        pairs = [(a - pairs[0][0], b - pairs[0][1]) for a, b in pairs[1:]]
    if not pairs:
        return None
    gaps = [abs(a - b) / max(abs(a), abs(b), SAME / DIFFERENT) for a, b in pairs]
    if max(gaps) <= SAME:
        return True, None
    is_rounded = right.literal and right.places and abs(pairs[0][0] - pairs[0][1]) < 10**-right.places
    if min(gaps) <= SAME or max(gaps) < DIFFERENT or is_rounded:
        return None
    return False, None if names[0] else _show(pairs[0][0])


def _is_indefinite(node: Node) -> bool:
    return node.op == "integral" and len(node.args) == 1


def _is_linear(node: Node) -> bool:
    """Whether indefinite integrals are only added and scaled, so that their constants stay constants."""
    holding = [arg for arg in node.args if any(map(_is_indefinite, arg.walk()))]
    is_scaled = node.op in ("*", "/") and not all(arg.variables for arg in node.args)
    is_scaled = is_scaled and (node.op == "*" or not node.args[1].variables)
    return not holding or ((node.op in ("+", "-", "neg") or is_scaled) and all(map(_is_linear, holding)))


def _show(value: float) -> str:
    """A plain fraction, if the value is one as nearly as it was computed."""
    fraction = Fraction(value).limit_denominator(100)
    return show(fraction if abs(fraction - value) < SAME else value)
