"""What a function's argument means, where the notation leaves that open."""

import math

from rafs.maths.tree import Node, combine


def in_radians(angle: Node) -> Node:
    """`sin 30` states no unit. It is taken for degrees, but is ambiguous."""
    parts = list(angle.walk())
    in_degrees = any(part.unit.startswith(("°", "deg")) for part in parts)
    if not in_degrees and (angle.variables or any(part.name == "pi" for part in parts)):
        return angle
    is_large = isinstance(angle.value, int) and abs(angle.value) > 2 * math.pi
    node = combine("radians", (angle,), angle.start, angle.end) if in_degrees or is_large else angle
    node.ambiguous |= bool(angle.variables) or not in_degrees
    return node


def split_at_commas(number: Node) -> list[Node]:
    """In `gcd(100,120)`, the comma separates two numbers. It could still mark thousands."""
    first, _, second = number.name.partition(",")
    if number.op != "number" or not (first.isdigit() and second.isdigit() and second[0] != "0"):
        return [number]
    middle = number.start + len(first)
    return [
        Node("number", start, end, (), int(digits), digits, ambiguous=True, literal=True)
        for digits, start, end in ((first, number.start, middle), (second, middle + 1, number.end))
    ]
