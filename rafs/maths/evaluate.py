"""Runs a tree with values for its variables, or with some of its numbers changed."""

import zlib
from collections.abc import Mapping
from functools import lru_cache

from rafs.maths.arithmetic import Number, apply
from rafs.maths.tree import Node


def evaluate(node: Node, bindings: Mapping[str, Number]) -> Number | None:
    """The tree's value, or `None` if a variable is unbound, or the value is undefined or too large."""
    if not node.variables:
        return node.value
    if node.op == "variable":
        return bindings.get(node.name)
    values = []
    for arg in node.args:
        value = evaluate(arg, bindings)
        if value is None:
            return None
        values.append(value)
    return apply(node.op, values)


def rerun(node: Node, changes: Mapping[Node, Number]) -> Number | None:
    """The tree's value when the nodes in `changes` take the values given there."""
    if node in changes:
        return changes[node]
    if not node.args:
        return node.value
    values = [value for arg in node.args if (value := rerun(arg, changes)) is not None]
    return apply(node.op, values) if len(values) == len(node.args) else None


@lru_cache(maxsize=4096)
def _coordinate(name: str, point: int) -> float:
    return 1.1 + zlib.crc32(f"{point * 7919}{name}{point}".encode(errors="replace")) % 99991 / 52361


def at_point(node: Node, point: int = 0) -> Number | None:
    """The tree's value at a fixed, arbitrary point, where each variable lies between 1.1 and 3.

    A coordinate depends only on the variable's name, so two trees that agree at a few points are the
    same expression, and the values serve as a fingerprint.
    """
    return evaluate(node, {name: _coordinate(name, point) for name in node.variables})
