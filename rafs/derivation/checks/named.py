"""Letters that name parts of the problem's own expression, as in `this is A * B, where A = 3 + 4 ...`.

Such a letter has one value throughout, so nothing said of it can be a running total or a new definition.
"""

from collections.abc import Iterator

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding, false
from rafs.derivation.checks.part import Part
from rafs.derivation.passage import Link, Passage
from rafs.maths import Chain, Node, Number, evaluate, is_exact

MAX_PROSE = 40
"""Characters of a problem outside its expression, which is room for `What is the value of`."""


def check(part: Part, context: Context) -> Iterator[Finding]:
    """Refute each link at which a named part, or a formula of named parts, changes its value."""
    asked = _only_expression(context.problem)
    if asked is None:
        return
    parts = {node.value for node in asked.walk() if node.args and not node.literal}
    values: dict[str, Number] = {}
    for sentence in part.sentences:
        for link in context.trace.links(sentence):
            first = link.chain.sides[0]
            if set(link.chain.relations) != {"="} or not first.variables:
                continue
            if first.op == "variable" and first.name not in values and link.right.value in parts:
                if link.right.value is not None and _is_working(link.right):
                    values[first.name] = link.right.value
            elif wrong := _changes(link, values):
                yield wrong


def _only_expression(problem: Passage) -> Node | None:
    """The problem's expression, if it is one with an exact value and the problem says little else."""
    chains: list[Chain] = [chain for sentence in problem.sentences for chain in sentence.chains]
    if len(chains) != 1 or chains[0].relations:
        return None
    node = chains[0].sides[0]
    is_all = len(problem.text) - (node.end - node.start) <= MAX_PROSE
    return node if is_all and node.value is not None and is_exact(node.value) and _is_working(node) else None


def _is_working(node: Node) -> bool:
    return bool(node.args) and not node.literal and not node.ambiguous


def _changes(link: Link, values: dict[str, Number]) -> Finding | None:
    """A refutation, if the link's left side has the value of the chain's letters, and its right another."""
    named, left, right = (evaluate(side, values) for side in (link.chain.sides[0], link.left, link.right))
    if named is None or right is None or left != named or right == named:
        return None
    is_whole = all(isinstance(value, int) for value in (named, right))  # A decimal may be rounded.
    return false(link, "named", named, proved=True) if is_whole else None
