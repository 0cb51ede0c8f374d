"""The leaves of the grammar: numbers, variables, brackets, commands and functions."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from rafs.maths.arithmetic import Exact
from rafs.maths.symbols import CLOSING
from rafs.maths.tokens import Token
from rafs.maths.tree import Node, combine

MAX_DIGITS = 280
MAX_DEPTH = 24
MAX_NODES = 250
"""Operations in one expression. With `MAX_DEPTH`, it keeps every walk of a tree inside Python's stack."""

_END = Token("break", "", -1, -1, False)
_LOOKAHEAD = 6
_ENCLOSING = {"|": "abs", "⌊": "floor", "⌈": "ceil"}
_TRIGONOMETRIC = frozenset(["sin", "cos", "tan", "cot", "sec", "csc"])
_FUNCTION_LETTERS = frozenset(["f", "g", "h", "phi", "varphi", "sigma", "tau"])
_CONSTANTS = {"pi": math.pi, "infinity": None}


class Unreadable(Exception):
    """The tokens are not maths that the grammar knows, or are past its limits."""


def number_value(digits: str) -> tuple[Exact | None, int]:
    """The value of a number token, and the decimal places it was written with."""
    if len(digits) > MAX_DIGITS:
        return None, 0
    if digits.isdigit():
        return int(digits), 0
    plain, _, repeating = digits.replace("{,}", "").partition("{")
    whole, _, decimals = re.sub(r"[^0-9.]", "", plain).partition(".")
    value = Fraction(int(whole + decimals or 0), 10 ** len(decimals))
    if repeating:
        value += Fraction(int(repeating[:-1]), 10 ** len(decimals) * (10 ** len(repeating[:-1]) - 1))
    return (value.numerator if value.denominator == 1 else value), 0 if repeating else len(decimals)


class AtomReader(ABC):
    """A cursor over tokens that reads atoms. `grammar.Parser` adds the operators."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = [*tokens, *[_END] * _LOOKAHEAD]
        self.restart(0)

    def restart(self, at: int, *, after_relation: bool = False) -> None:
        """Get ready for a new expression at token `at`."""
        self.at = at
        self.after_relation = after_relation
        self.depth = self.nodes = self.bars = 0
        self.in_script = False
        self.innermost = at
        """The bracket that was opened last and is still open."""

    @abstractmethod
    def expression(self) -> Node: ...

    @abstractmethod
    def power(self) -> Node: ...

    @property
    def end(self) -> int:
        """Where the last token that was read ends."""
        return self.tokens[self.at - 1].end

    def touches(self) -> bool:
        """Whether the next token follows the last with no space between."""
        return self.tokens[self.at].start == self.end

    def take(self, *texts: str) -> bool:
        """Pass over these tokens, if they come next."""
        for at, text in enumerate(texts, self.at):
            if self.tokens[at].text != text:
                return False
        self.at += len(texts)
        return True

    def spend(self) -> None:
        """Count one operation against the limit."""
        self.nodes += 1
        if self.nodes > MAX_NODES:
            raise Unreadable

    def join(self, op: str, left: Node, right: Node) -> Node:
        """A binary operation whose right operand has just been read."""
        self.spend()
        return combine(op, (left, right), left.start, right.end)

    def atom(self) -> Node:
        """The atom that starts here."""
        token = self.tokens[self.at]
        if token.kind == "number":
            return self._number()
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable
        match token.kind:
            case "letter":
                node = self._variable(token)
            case "open":
                node = self._bracket(token)
            case "command":
                node = self._command(token)
            case "function":
                node = self._function(token)
            case "currency":
                self.at += 1
                node = self.atom()
                node.unit = "$"
            case "constant":
                self.at += 1
                node = Node("constant", token.start, token.end, value=_CONSTANTS[token.text], name=token.text)
            case _:
                raise Unreadable
        node.start = token.start
        self.depth -= 1
        return node

    def script(self) -> Node:
        """An exponent, a subscript or a command's argument: a group, or a single atom."""
        outer, self.in_script = self.in_script, True
        token = self.tokens[self.at]
        if self.take("-"):
            node = combine("neg", (self.atom(),), token.start, self.end)
        elif token.kind == "letter":
            self.at += 1
            node = _letter(token.text, token.start, token.end)
        else:
            node = self.atom()
        self.in_script = outer
        return node

    def _number(self) -> Node:
        token = self.tokens[self.at]
        self.at += 1
        value, places = number_value(token.text)
        node = Node(
            "number", token.start, token.end, value=value, name=token.text, places=places, literal=True
        )
        following = self.tokens[self.at]
        if self.in_script or not token.text.isdigit():
            return node
        if following.text == "_":
            self.at += 1
            return combine("base", (node, self.script()), token.start, self.end)
        if following.text == "frac" or (following.kind == "number" and self.tokens[self.at + 1].text == "/"):
            return self._mixed(node)
        return node

    def _mixed(self, whole: Node) -> Node:
        r"""`2 1/2` and `2\frac{1}{2}`. The second can also be a product."""
        if self.tokens[self.at].text == "frac":
            part = self.atom()
        elif self.tokens[self.at + 2].kind == "number":
            self.in_script = True
            top = self._number()
            self.at += 1
            part = self.join("/", top, self._number())
            self.in_script = False
        else:
            raise Unreadable
        proper = (
            all(arg.name.isdigit() for arg in part.args)
            and isinstance(part.value, Fraction)
            and part.value < 1
        )
        node = self.join("+" if proper else "*", whole, part)
        node.literal = proper
        node.ambiguous = part.ambiguous or not part.variables
        return node

    def _variable(self, token: Token) -> Node:
        self.at += 1
        name = token.text
        if self.take("_"):
            first = self.at
            if self.take("{"):
                while self.tokens[self.at].kind not in ("close", "delimiter") and self.tokens[self.at].text:
                    self.at += 1
                if not self.take("}"):
                    raise Unreadable
            elif self.tokens[self.at].kind in ("number", "letter", "words"):
                self.at += 1
            name += "_" + "".join(part.text for part in self.tokens[first : self.at]).strip("{}")
        while self.touches() and self.take("'"):
            name += "'"
        if self.tokens[self.at].text == "(" and self.touches():
            return self._call(token, name)
        return _letter(name, token.start, self.end)

    def _call(self, token: Token, name: str) -> Node:
        """`f(3)` and `C(5, 2)` are calls, `x(x + 1)` is a product, and `p(3)` may be either."""
        letter = _letter(name, token.start, self.end)
        inside = self.atom()
        args = inside.args if inside.op == "tuple" else (inside,)
        if name == "C" and len(args) == 2:
            return combine("binom", args, token.start, self.end)
        named = name[0].isupper() or name[0] in "pq" or token.text in _FUNCTION_LETTERS or "'" in name
        if not named and inside.op != "tuple":
            if self.tokens[self.at].text == "^":
                self.at += 1
                inside = self.join("^", inside, self.script())
            node = self.join("*", letter, inside)
            node.ambiguous |= not inside.args
            return node
        node = combine("call", args, token.start, self.end)
        node.name, node.variables = name, node.variables | {f"{name}()"}
        return node

    def _bracket(self, token: Token) -> Node:
        outer = self.innermost, self.bars, self.in_script
        self.innermost, self.bars, self.in_script = self.at, token.text == "|", False
        self.at += 1
        items = [self.expression()]
        while token.text == "(" and self.take(","):
            self.spend()
            items.append(self.expression())
        if not self.take(CLOSING.get(token.text, "no closer")):
            raise Unreadable
        self.innermost, self.bars, self.in_script = outer
        if len(items) > 1 or token.text in _ENCLOSING:
            return combine(_ENCLOSING.get(token.text, "tuple"), tuple(items), token.start, self.end)
        node = items[0]
        node.end = self.end
        # Square brackets also mean a floor, or an area.
        node.ambiguous |= token.text == "[" and (
            node.op not in ("+", "-", "*") or not isinstance(node.value, int | None)
        )
        return node

    def _argument(self) -> Node:
        r"""A command's argument. Without braces it is one digit, as in `\frac12`."""
        token = self.tokens[self.at]
        if token.kind != "number" or len(token.text) == 1:
            return self.script()
        if not token.text.isdigit():
            raise Unreadable
        self.tokens[self.at] = replace(token, text=token.text[1:], start=token.start + 1)
        digit = token.text[0]
        return Node("number", token.start, token.start + 1, value=int(digit), name=digit, literal=True)

    def _command(self, token: Token) -> Node:
        self.at += 1
        self.spend()
        if token.text == "boxed":
            return self.script()
        if token.text == "sqrt":
            degree = (self._bracket(self.tokens[self.at]),) if self.tokens[self.at].text == "[" else ()
            for node in degree:
                node.ambiguous = False
            return combine("root" if degree else "sqrt", (self.script(), *degree), token.start, self.end)
        if token.text in ("sum", "prod"):
            return self._series(token)
        args = self._argument(), self._argument()
        return combine("/" if token.text == "frac" else token.text, args, token.start, self.end)

    def _series(self, token: Token) -> Node:
        r"""`\sum_{k=1}^{9} k^2`, as a node with the index for its name and (first, last, term) below it."""
        index = self.tokens[self.at + 2]
        if not self.take("_", "{", index.text, "="):
            raise Unreadable
        first = self.expression()
        if not self.take("}", "^"):
            raise Unreadable
        node = combine(token.text, (first, self.script(), self.expression()), token.start, self.end)
        node.name = index.text
        return node

    def _function(self, token: Token) -> Node:
        self.at += 1
        name = token.text
        base = self._argument() if self.take("_") else None
        exponent = self.script() if self.take("^") else None
        bracketed = self.tokens[self.at].kind == "open"
        inside = self.atom() if bracketed else self._bare_argument()
        args = inside.args if inside.op == "tuple" else (inside,)
        # `log 8` has no stated base, `sin 30` no stated unit, and `log (x)^2` no clear scope.
        ambiguous = (name == "log" and base is None) or (name == "log" and self.tokens[self.at].text == "^")
        if name == "log":
            args = (*args, base or Node("constant", token.start, token.end, value=10))
        elif exponent and exponent.value == -1 and name in _TRIGONOMETRIC:
            name, exponent = "arc" + name, None
        elif name in _TRIGONOMETRIC:
            parts = list(inside.walk())
            if any(part.unit.startswith(("°", "deg")) for part in parts):
                args = (combine("radians", args, inside.start, inside.end),)
                ambiguous = bool(inside.variables)
            else:
                ambiguous = not inside.variables and not any(part.name == "pi" for part in parts)
        self.spend()
        node = combine(name, args, token.start, self.end)
        node.ambiguous |= ambiguous or name.startswith("arc")
        return self.join("^", node, exponent) if exponent else node

    def _bare_argument(self) -> Node:
        r"""The `2x` of `\sin 2x`."""
        node = self.power()
        while self.tokens[self.at].kind in ("letter", "constant") and self.tokens[self.at].maths:
            node = self.join("*", node, self.power())
        node.ambiguous |= self.tokens[self.at].text in ("/", "(")
        return node


def _letter(name: str, start: int, end: int) -> Node:
    """A variable, or the imaginary unit. `i` can also be an index, which the checks allow for."""
    if name == "i":
        return Node("constant", start, end, value=1j, name=name)
    if name == "e":
        return Node("constant", start, end, value=math.e, name=name, ambiguous=True)
    return Node("variable", start, end, name=name, variables=frozenset([name]))
