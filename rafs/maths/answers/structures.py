"""Takes an answer apart at its commas, brackets and relations, and keys the parts."""

from collections.abc import Collection, Sequence
from itertools import product

from msgspec.structs import replace

from rafs.maths.answers.keys import Key, expression_key, unordered
from rafs.maths.answers.quantities import quantity, quantity_key, text_key
from rafs.maths.answers.question import Question
from rafs.maths.answers.relations import bracketed_key, equation_key, inequality_key
from rafs.maths.tokens import Token
from rafs.maths.tree import Node, combine

Tokens = Sequence[Token]

MAX_NESTING = 6
"""Levels of brackets that are taken apart. It bounds the recursion; a set of tuples needs two."""
MAX_SIGNS = 2
"""`±` signs in one item that are written out."""

_OPENERS = frozenset(["(", "[", "{", r"\{", "⟦"])
_CLOSERS = frozenset([")", "]", "}", r"\}", "⟧"])
_RELATIONS = frozenset("=≈<>≤≥≠∈")


def structure_key(tokens: Tokens, question: Question) -> Key:
    """The key of a whole answer."""
    return _Reader(question).listing(tokens)


class _Reader:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.depth = 0

    def listing(self, tokens: Tokens, *, is_set: bool = False) -> Key:
        """`1, 2`, `{2, 1}`, `x = 1 or x = 2` and `3/2 ± 1/2` are one set; `x = 1, y = 2` is a tuple."""
        items = [item for item in _split(tokens, (",", ";", "\\\\"))[0] if item]
        keys = [self.item(signed) for item in items for signed in _with_each_sign(item)]
        if len(keys) == len(items) > 1 and not is_set:
            names = [self._name(item) for item in items]
            if len(set(names) - {""}) == len(keys) and not all(name[-1].isdigit() for name in names):
                named = dict(zip(names, keys, strict=True))
                return bracketed_key("(", [named[name] for name in sorted(named)], ")")
            if all(_split(item, "<>≤≥")[1] for item in items):
                return ("union", frozenset(keys))
            if not any(names) and self.question.wants_order():
                return bracketed_key("(", keys, ")")
        if len(set(keys)) == 1:
            return keys[0]
        return ("set", unordered(keys)) if keys or is_set else text_key(tokens)

    def item(self, tokens: Tokens) -> Key:
        """Anything with no comma outside its brackets."""
        if len(tokens) <= 1 or self.depth >= MAX_NESTING:
            return quantity_key(tokens, self.question)
        self.depth += 1
        sides, relations = _split(tokens, _RELATIONS)
        if relations:
            key = self._relation(sides, relations)
        elif len(parts := _split(tokens, "∪")[0]) > 1:
            key = ("union", frozenset(map(self.item, parts)))
        elif len(parts := _split(tokens, ":")[0]) > 1:
            key = self._ratio(parts)
        else:
            key = self._brackets(tokens) if _is_enclosed(tokens) else None
        self.depth -= 1
        return quantity_key(tokens, self.question) if key is None else key

    def _brackets(self, tokens: Tokens) -> Key | None:
        opener, inside, closer = tokens[0].text, tokens[1:-1], tokens[-1].text
        if opener in ("{", r"\{"):
            return self.listing(inside, is_set=True)
        rows = [[*map(self.item, _split(row, ",")[0])] for row in _split(inside, ("\\\\",))[0]]
        if len(rows) > 1:
            keys = [row[0] if len(row) == 1 else bracketed_key("(", row, ")") for row in rows]
            return bracketed_key("(", keys, ")")
        if len(rows[0]) == 1:
            return rows[0][0] if opener + closer in ("()", "[]", "⟦⟧") else None
        return bracketed_key("(" if opener == "⟦" else opener, rows[0], ")" if closer == "⟧" else closer)

    def _relation(self, sides: list[Tokens], relations: list[str]) -> Key | None:
        if "≈" in relations:  # In `x = 2/3 ≈ 0.67`, the exact value is the answer.
            at = relations.index("≈")
            if sides[at] and not self._is_label(sides[at]):
                sides, relations = sides[: at + 1], relations[:at]
        nodes = [node for side in sides if (node := quantity(side, self.question))]
        if set(relations) <= set("=≈∈"):
            solved = len(sides) != 2 or not sides[0] or self._is_label(sides[0])
            if len(nodes) == len(sides) == 2:
                left, right = nodes
                if left.variables and (
                    not solved or (left.op == "variable" and left.name in right.variables)
                ):
                    return equation_key(left, right)
                if right.variables and not left.variables:
                    return self.item(sides[0]) if right.op == "variable" else equation_key(left, right)
            elif not solved:
                return None
            return self.item(sides[-1])
        return inequality_key(nodes, relations) if len(nodes) == len(sides) else None

    def _ratio(self, parts: Sequence[Tokens]) -> Key | None:
        """`3:4` is the fraction, and `2:4:6` equals `1:2:3`."""
        nodes = [node for part in parts if (node := quantity(part, self.question))]
        if len(nodes) < len(parts):
            return None
        shares = [expression_key(_quotient(node, nodes[-1])) for node in nodes[:-1]]
        return shares[0] if len(shares) == 1 else ("ratio", *shares)

    def _name(self, tokens: Tokens) -> str:
        """The `x` of `x = 1`, or nothing."""
        sides, _ = _split(tokens, "=")
        return _joined(sides[0]) if len(sides) > 1 and self._is_label(sides[0]) else ""

    def _is_label(self, tokens: Tokens) -> bool:
        """Whether these only name what is asked for: `x`, `f(x)`, `(a, b)`, `Area`, `\\angle B`."""
        if not tokens:
            return False
        node = quantity(tokens, self.question)
        if node is None:
            return not any(token.kind in ("number", "operator") for token in tokens)
        names = node.args if node.op == "tuple" else (node,)
        if all(name.op in ("variable", "call") for name in names):
            return True
        return self.question.asks_for(_joined(tokens))


def _joined(tokens: Tokens) -> str:
    return "".join(token.text for token in tokens)


def _quotient(top: Node, bottom: Node) -> Node:
    return combine("/", (top, bottom), top.start, bottom.end)


def _split(tokens: Tokens, separators: Collection[str]) -> tuple[list[Tokens], list[str]]:
    """The runs between the separators that stand outside all brackets, and those separators."""
    parts: list[Tokens] = []
    found, depth, start = [], 0, 0
    for at, token in enumerate(tokens):
        depth += (token.text in _OPENERS) - (token.text in _CLOSERS)
        if depth == 0 and token.kind != "words" and token.text in separators:
            parts.append(tokens[start:at])
            found.append(token.text)
            start = at + 1
    return [*parts, tokens[start:]], found


def _is_enclosed(tokens: Tokens) -> bool:
    """Whether the first token is a bracket that the last one closes."""
    depth = 0
    for token in tokens[:-1]:
        depth += (token.text in _OPENERS) - (token.text in _CLOSERS)
        if depth <= 0:
            return False
    return depth == 1 and tokens[-1].text in _CLOSERS


def _with_each_sign(tokens: Tokens) -> list[Tokens]:
    """The item once for each choice of its `±` signs. A set writes out its own."""
    places = [at for at, token in enumerate(tokens) if token.text == "±"]
    if not 0 < len(places) <= MAX_SIGNS or any(token.text == r"\{" for token in tokens):
        return [tokens]
    choices = (dict(zip(places, signs, strict=True)) for signs in product("+-", repeat=len(places)))
    return [
        [replace(token, text=signs[at]) if at in signs else token for at, token in enumerate(tokens)]
        for signs in choices
    ]
