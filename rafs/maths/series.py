"""Works out sums and products, written with `\\sum` or with dots, term by term."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import accumulate, pairwise

from rafs.maths.arithmetic import Number, apply, plain, simplest, size
from rafs.maths.evaluate import Point, evaluate, probe, rerun
from rafs.maths.limits import extrapolate
from rafs.maths.tree import Node

MAX_TERMS = 2500
"""It bounds the work, and admits the sums up to a calendar year that contests like to set."""
CHECKPOINTS = [2**k for k in range(3, 11)]
"""Numbers of terms at which the partial sums of an endless series are taken."""
NEGLIGIBLE = 1e-17
"""A term under this share of the sum is lost in a float's rounding."""

TrySpend = Callable[[int], bool]
"""Says whether this many operations may be spent."""


def series_value(node: Node, try_spend: TrySpend) -> Number | None:
    """The value of a tree with series in it; `None` if one diverges, is too long or has no plain pattern."""
    if node.value is not None or not node.args:
        return node.value
    if node.op in ("sum", "prod"):
        return _indexed(node, try_spend)
    if node.op in ("+", "*"):
        terms = [*_operands(node.args[0], node.op), node.args[1]]
        if any(term.op == "…" for term in terms):
            return _dotted(terms, node.op, try_spend)
    values = [value for arg in node.args if (value := series_value(arg, try_spend)) is not None]
    return apply(node.op, values) if len(values) == len(node.args) else None


def _indexed(node: Node, try_spend: TrySpend) -> Number | None:
    first, last, term = node.args
    if node.op == "sum" and last.name == "infinity" and isinstance(first.value, int):
        return _endless(term, node.name, first.value, try_spend)
    if not (isinstance(first.value, int) and isinstance(last.value, int)):
        return None
    count = last.value - first.value + 1
    if not (0 < count <= MAX_TERMS and try_spend(count * len(list(term.walk())))):
        return None
    terms = (evaluate(term, {node.name: first.value + k}) for k in range(count))
    return _fold("+" if node.op == "sum" else "*", terms)


def _endless(term: Node, index: str, first: int, try_spend: TrySpend) -> Number | None:
    """The sum of an infinite series, if its terms die out or its partial sums can be extrapolated."""
    if term.variables != {index} or not try_spend(CHECKPOINTS[-1] * len(list(term.walk())) // 4):
        return None
    terms, point = [], Point()
    for k in range(first, first + CHECKPOINTS[-1]):
        point[index] = float(k)
        if not isinstance(value := probe(term, point), float) or len(point) > 1:
            break  # Such as a factorial that has grown too large.
        terms.append(value)
    sums = list(accumulate(terms))
    if len(terms) > CHECKPOINTS[1] and max(map(abs, terms[-CHECKPOINTS[0] :])) < NEGLIGIBLE * abs(sums[-1]):
        return simplest(sums[-1])
    if len(terms) < CHECKPOINTS[-1] or abs(terms[-1]) * 4 > max(map(abs, terms)):
        return None
    limit = extrapolate([sums[count - 1] for count in CHECKPOINTS])
    return None if limit is None else float(f"{limit:.7g}")


def _endless_geometric(head: list[Node]) -> Number | None:
    """`1 + 1/2 + 1/4 + ...`, with at least three terms to show the ratio."""
    exact = [Fraction(term.value) for term in head if isinstance(term.value, int | Fraction) and term.value]
    ratios = {b / a for a, b in pairwise(exact)}
    if len(exact) < max(len(head), 3) or len(ratios) > 1 or abs(ratio := ratios.pop()) >= 1:
        return None
    return apply("/", (exact[0], 1 - ratio))


def _operands(node: Node, op: str) -> Iterator[Node]:
    if node.op == op and not node.literal and node.start == node.args[0].start:  # Not in brackets.
        yield from _operands(node.args[0], op)
        yield node.args[1]
    else:
        yield node


def _dotted(terms: list[Node], op: str, try_spend: TrySpend) -> Number | None:
    """All the terms that are shown must fit one pattern, and only one: `1 + 2 + ... + 64` fits two."""
    gap = next(at for at, term in enumerate(terms) if term.op == "…")
    head, tail = terms[:gap], terms[gap + 1 :]
    if op == "+" and not tail:
        return _endless_geometric(head)
    if len(head) < 2 or not tail or any(term.value is None for term in head + tail):
        return None
    readings = [
        _fold(op, filled)
        for fill in (_stepped, _geometric)
        if (filled := fill(head, tail, try_spend)) is not None
    ]
    return readings[0] if len(set(readings)) == 1 else None


def _stepped(head: list[Node], tail: list[Node], try_spend: TrySpend) -> list[Number | None] | None:
    """Terms of one shape whose numbers each move by a fixed step: `1/2^0 + 1/2^1 + ... + 1/2^9`."""
    trees = [list(term.walk()) for term in head + tail]
    if len({tuple(part.op for part in tree) for tree in trees}) > 1:
        return None
    columns = {
        column[0]: [Fraction(part.value) for part in column]
        for column in zip(*trees, strict=True)
        if column[0].op == "number"
    }
    steps = {leaf: column[1] - column[0] for leaf, column in columns.items()}
    last = next(((columns[leaf][-1] - columns[leaf][0]) / step for leaf, step in steps.items() if step), None)
    if last is None or last.denominator > 1 or not len(trees) <= last + 1 <= MAX_TERMS:
        return None
    count = int(last) + 1
    places = [*range(len(head)), *range(count - len(tail), count)]
    if any(column != [column[0] + k * steps[leaf] for k in places] for leaf, column in columns.items()):
        return None
    if not try_spend(count * len(trees[0]) * 4):
        return None
    moving = [(leaf, plain(columns[leaf][0]), plain(step)) for leaf, step in steps.items() if step]
    return [
        rerun(head[0], {leaf: plain(first + k * step) for leaf, first, step in moving}) for k in range(count)
    ]


def _geometric(head: list[Node], tail: list[Node], try_spend: TrySpend) -> list[Number | None] | None:
    values = [term.value for term in head + tail]
    if not all(isinstance(value, int | Fraction) and value for value in values):
        return None
    exact = [Fraction(value) for value in values]  # type: ignore[arg-type]
    ratios = {b / a for run in (exact[: len(head)], exact[len(head) :]) for a, b in pairwise(run)}
    if len(ratios) > 1 or abs(ratio := ratios.pop()) == 1:
        return None
    last, factor, grows = plain(exact[-1]), plain(ratio), abs(ratio) > 1
    filled: list[Number | None] = [exact[0]]
    while (term := filled[-1]) is not None and term != last:
        is_past = size(term) > size(last) if grows else size(term) < size(last)
        if is_past or not try_spend(4):
            return None
        filled.append(apply("*", (term, factor)))
    return filled if term is not None and len(filled) >= len(exact) else None


def _fold(op: str, terms: Iterable[Number | None]) -> Number | None:
    total: Number | None = 0 if op == "+" else 1
    for term in terms:
        if term is None or total is None:
            return None
        total = apply(op, (total, term))
    return total
