"""Expressions as trees. A node knows its value, when it has one, from the moment it is built."""

from msgspec import Struct

from rafs.maths.arithmetic import Number, apply

NO_VARIABLES: frozenset[str] = frozenset()


class Node(Struct, eq=False, gc=False):
    """`op` is `number`, `constant`, `variable`, or an operation on `args`.

    The operations are those of `arithmetic.OPERATIONS`, and some that have no value of their own:
    `call` (of a function `name`), `tuple`, `matrix` (of tuples), `±`, `∓`, `sum`, `prod` and `…`.
    """

    op: str
    start: int
    end: int
    args: tuple["Node", ...] = ()
    value: Number | None = None
    name: str = ""
    """A variable's or a function's name, or a number's digits."""
    variables: frozenset[str] = NO_VARIABLES
    places: int = 0
    """The decimal places that a number was written with."""
    unit: str = ""
    """The words after it, such as `miles per hour`; `$` for money and `°` for degrees."""
    ambiguous: bool = False
    """It has another fair reading, as `1/2x` has, so nothing may be refuted with it."""
    literal: bool = False
    """It states a number and computes nothing: `3`, `-3`, `25%`, `2 1/2`."""

    @property
    def is_stated(self) -> bool:
        """Whether it is a literal or a plain fraction, such as `2/5`."""
        return self.literal or (self.op == "/" and all(arg.literal for arg in self.args))

    def walk(self) -> list["Node"]:
        """This node and all below it, parents first, left to right."""
        nodes = [self]
        for arg in self.args:
            nodes += arg.walk() if arg.args else (arg,)
        return nodes

    def parts(self) -> list["Node"]:
        """The same nodes as `walk`, level by level, which is three times as fast."""
        nodes = [self]
        for node in nodes:
            nodes += node.args
        return nodes


def combine(op: str, args: tuple[Node, ...], start: int, end: int) -> Node:
    """The node for an operation on `args`."""
    node = Node(op, start, end, args)
    values = []
    for arg in args:
        if arg.value is not None:
            values.append(arg.value)
        elif arg.variables:
            node.variables = node.variables | arg.variables if node.variables else arg.variables
        if arg.ambiguous:
            node.ambiguous = True
    if len(values) == len(args):
        node.value = apply(op, values)
    return node
