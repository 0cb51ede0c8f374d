"""Turns a doubt into a proof where the one fair reading that it rested on can be ruled out."""

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from rafs.derivation.checks.alternative_readings import alternative_reading
from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding
from rafs.derivation.checks.part import Part
from rafs.derivation.passage import Link
from rafs.maths import Node, close, parse, rerun
from rafs.maths.words import word_set

_I_AS_LETTER = re.compile(
    r"_\{?i\b|\b(?:let|for|each|where|of) \W{0,3}i\b|[$(\n{] ?i ?(?:[=<>]|\\[lg]e|\\in)"
)
_MIXED = re.compile(r"\d{1,9}(?: \d{1,9}/\d{1,9}| ?\\d?frac\{\d{1,9}\}\{\d{1,9}\}| ?[¼-¾⅓-⅞])")
_NUMBERED = word_set("version versions section sections chapter chapters release date dates")


def check(part: Part, context: Context) -> Iterator[Finding]:
    """A refutation for each doubted link that one of the tests below settles."""
    for finding in part.findings:
        if finding.doubted and (link := finding.link) and (row := _TESTS.get(finding.kind)):
            kind, is_settled = row
            if not link.variables and is_settled(link, context):
                yield replace(finding, kind=kind, verdict="refuted", doubted=False)


def _is_complex(link: Link, context: Context) -> bool:
    """`(1 + i)^2 = 2 + 2i` works with a number of the form `a + bi`, and nothing makes `i` a letter."""
    operands = [arg for node in link.left.walk() if node.op in ("*", "/", "^", "abs") for arg in node.args]
    if not link.whole or not any(arg.op in ("+", "-") and isinstance(arg.value, complex) for arg in operands):
        return False
    if any(node.places or node.op == "%" for node in (*link.left.walk(), *link.right.walk())):
        return False  # `(1 + i)^2 = 1.21` is about interest.
    text = context.trace.text
    is_plain = not context.conventions.is_complex and not context.is_modular(link.sentence)
    return is_plain and context.try_spend(len(text) // 10) and not _I_AS_LETTER.search(text.lower())


def _fails_as_product_too(link: Link, context: Context) -> bool:
    """`2 1/2 * 4 = 12` is false whether `2 1/2` is two and a half or two halves."""
    chain = link.chain
    is_cut = (link.position == 0 and not chain.whole_start) or (
        link.right is chain.sides[-1] and not chain.whole_end
    )
    mixed = [
        node for side in (link.left, link.right) for node in side.walk() if node.literal and node.op == "+"
    ]
    if (
        is_cut
        or not mixed
        or link.relation != "="
        or not all(_has_one_reading(side, context) for side in (link.left, link.right))
    ):
        return False
    if link.right in mixed and link.left.value == link.right.args[0].value:
        return False  # `2 * 9 = 18 1/2 cups` counts half cups.
    products = {node: (node.args[0].value or 0) * (node.args[1].value or 0) for node in mixed}
    lefts, rights = ({side.value, rerun(side, products)} - {None} for side in (link.left, link.right))
    if any(close(left, right) for left in lefts for right in rights):
        return False
    worked, stated = (link.right, link.left) if link.left.literal else (link.left, link.right)
    return not alternative_reading(link, worked, stated, context)


def _has_one_reading(side: Node, context: Context) -> bool:
    """Whether it is plain with a bracket in the place of each mixed number."""
    plain = parse(_MIXED.sub("(1 + 1)", context.trace.source(side)), maths=False)
    return plain is not None and not plain.ambiguous


def _compares_decimals(link: Link, context: Context) -> bool:
    """`9.11 > 9.9` reads the decimals as whole numbers. No proof by contradiction ends that way."""
    left, right = link.left, link.right
    if not (link.whole and left.op == right.op == "number" and 0 < left.places != right.places > 0):
        return False
    (whole, first), (other, second) = (side.name.split(".") for side in (left, right))
    is_as_whole = (
        first.isdigit() and second.isdigit() and (int(first) > int(second)) == (link.relation in ">≥")
    )
    is_plain = left.unit == right.unit and _NUMBERED.isdisjoint(link.sentence.words | context.problem.words)
    return whole == other and is_as_whole and is_plain and link.relation != "≠"


_TESTS: dict[str, tuple[str, Callable[[Link, Context], bool]]] = {
    "notation": ("arithmetic", _is_complex),
    "partly read": ("arithmetic", _fails_as_product_too),
    "inequality": ("inequality", _compares_decimals),
}
"""For a kind of doubt, the kind of refutation that it becomes and the test that settles it."""
