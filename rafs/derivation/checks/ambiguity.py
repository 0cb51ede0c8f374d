"""Refutes a claim between numbers whose notation has a few readings, if it is false on every one.

`log 8 = 5` is false in base 10, e and 2, and `arctan 1 = 2` in degrees and in radians.
"""

import math
import re
from collections.abc import Iterator
from itertools import product

from msgspec.structs import replace

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding
from rafs.derivation.checks.numeric import judge
from rafs.derivation.checks.part import Part
from rafs.derivation.passage import Link
from rafs.maths import Chain, Node, Number, parse, rerun
from rafs.maths.angles import INVERSE_FUNCTIONS, in_stated_unit

MAX_READINGS = 16
"""Combinations of readings that are tried for one claim."""
READING_COST = 100
"""What it takes from the work budget to judge one."""
MAX_SOURCE = 300
"""Characters of a side that is parsed again."""
_ENDS_TERM = re.compile(r"[\s&]{0,9}(?:[-+=≈$.,}]|\\approx|\\[)\]]|$)")
_LOGARITHMS = (1, math.log(10), math.log2(10))
"""What turns a logarithm in base 10 into one in base 10, e and 2."""

Reading = dict[Node, Number]


def check(part: Part, context: Context) -> Iterator[Finding]:
    """A refutation for each partly read link that no reading makes true, or even doubtful."""
    for finding in part.findings:
        link = finding.link
        if finding.kind == "partly read" and link and _fails_on_every_reading(link, context):
            worked, stated = (link.right, link.left) if link.left.literal else (link.left, link.right)
            refuted = replace(finding, kind="arithmetic")
            yield refuted.fail(in_stated_unit(finding.value, worked, stated), proved=True)


def _fails_on_every_reading(link: Link, context: Context) -> bool:
    chain, sides = link.chain, (link.left, link.right)
    is_cut = (link.left is chain.sides[0] and not chain.whole_start) or (
        link.right is chain.sides[-1] and not chain.whole_end
    )
    if is_cut or link.variables or "is" in chain.relations or not any(side.ambiguous for side in sides):
        return False
    if any(part.op in ("sum", "prod", "…") for side in sides for part in side.walk()):
        return False
    values = {part: found for side in sides for part, found in _open_parts(side, context)}
    count = math.prod(map(len, values.values()))
    if not 0 < count <= MAX_READINGS or not all(_is_otherwise_plain(side, values, context) for side in sides):
        return False
    readings = (dict(zip(values, chosen, strict=True)) for chosen in product(*values.values()))
    return context.try_spend(count * READING_COST) and all(_fails(link, one, context) for one in readings)


def _open_parts(node: Node, context: Context) -> Iterator[tuple[Node, list[Number]]]:
    """The innermost parts that have several readings, each with its values if we know them all."""
    if any(arg.ambiguous for arg in node.args):
        for arg in node.args:
            yield from _open_parts(arg, context)
    elif node.ambiguous:
        yield node, _values(node, context)


def _values(node: Node, context: Context) -> list[Number]:
    value, text = node.value, context.trace.text
    if value is None or isinstance(value, complex) or text.startswith("^", node.end):
        return []
    if context.trace.source(node).removeprefix("\\left").startswith("["):  # A bracket, or a floor.
        return [value, math.floor(value)] if node.op in ("+", "-", "*") else []
    if node.op == "!" and node.args[0].op != "!" and text.startswith((")", "/", " /", " *"), node.end):
        return [value]  # No exclamation mark is followed by more of the formula.
    if text[node.end - 1] != ")" and not _ENDS_TERM.match(text, node.end):
        return []  # The argument of `log 2 * 4` may be 8.
    if node.op == "log" and node.args[1].op == "constant" and "base" not in context.problem.words:
        return [value * scale for scale in _LOGARITHMS]
    if node.op in INVERSE_FUNCTIONS:  # Its angle may be in any quadrant, and in degrees.
        other = {"arcsin": math.pi - value, "arccos": -value, "arctan": value + math.pi}[node.op]
        angles = (value, other, value % math.tau, other % math.tau, other - math.tau)
        return [*sorted({angle * scale for angle in angles for scale in (1, math.degrees(1))})]
    return []


def _is_otherwise_plain(side: Node, values: dict[Node, list[Number]], context: Context) -> bool:
    """Whether it has one reading with a bracket in the place of each of those parts."""
    if side.end - side.start > MAX_SOURCE:
        return False
    source = context.trace.source(side)
    for part in reversed([part for part in side.walk() if part in values]):
        source = f"{source[: part.start - side.start]}(1 + 1){source[part.end - side.start :]}"
    plain = parse(source) if side.ambiguous else side
    return plain is not None and not plain.ambiguous


def _fails(link: Link, reading: Reading, context: Context) -> bool:
    left, right = (
        replace(side, value=rerun(side, reading), ambiguous=False) for side in (link.left, link.right)
    )
    if left.value is None or right.value is None:
        return False
    pair = Link(Chain([left, right], [link.relation]), 0, link.sentence, left, link.relation, right)
    return judge(pair, "", context).verdict == "refuted"
