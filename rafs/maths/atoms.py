"""The leaves of the grammar: numbers, variables, brackets, commands and functions."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from msgspec.structs import replace

from rafs.maths.arguments import in_radians, split_at_commas
from rafs.maths.arithmetic import Exact, plain
from rafs.maths.symbols import CLOSING
from rafs.maths.tokens import Token
from rafs.maths.tree import NO_VARIABLES, Node, combine

MAX_DIGITS = 280
"""A number this long has 931 bits, which is within `arithmetic.MAX_BITS`."""
MAX_DEPTH = 24
"""Levels of nesting. The parser takes several of Python's stack frames for each."""
MAX_NODES = 250
"""Operations in one expression. With `MAX_DEPTH`, it keeps every walk of a tree inside Python's stack."""

_END = Token("break", "", -1, -1, False)
_LOOKAHEAD = 6
"""End tokens that pad the input, so that looking ahead needs no bounds check."""
_ENCLOSING = {"|": "abs", "⌊": "floor", "⌈": "ceil"}
_TRIGONOMETRIC = frozenset(["sin", "cos", "tan", "cot", "sec", "csc", "cis"])
_FUNCTION_LETTERS = frozenset(["f", "g", "h", "phi", "varphi", "sigma", "tau"])
_AFTER_DIGITS = frozenset(["operator", "command", "number"])
_AFTER_LETTER = frozenset("_'^(")
"""What may make a letter more than a plain variable."""
_COEFFICIENTS = frozenset("ABCDK")
_LETTER_CONSTANTS = {"i": 1j, "e": math.e}
_CONSTANTS = {"pi": math.pi, "infinity": None}


class Unreadable(Exception):
    """The tokens are not maths that the grammar knows, or are past its limits."""


@lru_cache(maxsize=4096)
def number_value(digits: str) -> tuple[Exact | None, int]:
    """The value of a number token, and the decimal places it was written with."""
    if len(digits) > MAX_DIGITS:
        return None, 0
    if digits.isdigit():
        return int(digits), 0
    fixed, _, repeating = digits.replace("{,}", "").partition("{")
    whole, _, decimals = re.sub(r"[^0-9.]", "", fixed).partition(".")
    value = Fraction(int(whole + decimals or 0), 10 ** len(decimals))
    if repeating:
        value += Fraction(int(repeating[:-1]), 10 ** len(decimals) * (10 ** len(repeating[:-1]) - 1))
    return plain(value), 0 if repeating else len(decimals)


class AtomReader(ABC):
    """A cursor over tokens that reads atoms. `grammar.Parser` adds the operators."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = [*tokens, *[_END] * _LOOKAHEAD]
        self.indices: list[str] = []
        """The letters that the sums around the cursor run over."""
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
    def term(self) -> Node: ...

    @abstractmethod
    def power(self) -> Node: ...

    @property
    def end(self) -> int:
        """Where the last token that was read ends."""
        return self.tokens[self.at - 1].end

    def touches(self) -> bool:
        """Whether the next token follows the last with no space between."""
        return self.tokens[self.at].start == self.tokens[self.at - 1].end

    def take(self, text: str) -> bool:
        """Pass over this token, if it comes next."""
        if self.tokens[self.at].text != text:
            return False
        self.at += 1
        return True

    def take_all(self, *texts: str) -> bool:
        """Pass over these tokens, if they all come next."""
        if any(self.tokens[at].text != text for at, text in enumerate(texts, self.at)):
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
            case "unknown" if token.text == "…":
                self.at += 1
                node = Node("…", token.start, token.end)
            case _:
                raise Unreadable
        node.start = token.start
        self.depth -= 1
        return node

    def script(self) -> Node:
        """An exponent, a subscript or a command's argument: a group, or a single atom."""
        outer, self.in_script = self.in_script, True
        token, inner = self.tokens[self.at], self.tokens[self.at + 1]
        if token.text == "{" and inner.kind == "number" and self.tokens[self.at + 2].text == "}":
            self.at += 1  # The commonest group of all skips the descent through the grammar.
            node = self._number()
            node.start, node.end = token.start, self.tokens[self.at].end
            self.at += 1
        elif token.text == "-":
            self.at += 1
            node = combine("neg", (self.atom(),), token.start, self.end)
        elif token.kind == "letter":
            self.at += 1
            node = self.letter(token.text, token.start, token.end)
        else:
            node = self.atom()
        self.in_script = outer
        return node

    def _number(self) -> Node:
        token = self.tokens[self.at]
        self.at += 1
        value, places = number_value(token.text)
        node = Node("number", token.start, token.end, (), value, token.text, NO_VARIABLES, places)
        node.literal = True
        if token.text[0] == "0":
            node.ambiguous = len(token.text) > 1 and token.text.isdigit()  # A clock time, or a code.
        following = self.tokens[self.at]
        if following.kind not in _AFTER_DIGITS or self.in_script or not token.text.isdigit():
            return node
        if following.text == "_" and (following.maths or self.touches()):
            self.at += 1
            node = combine("base", (node, self.script()), token.start, self.end)
            node.literal = node.args[1].value == 10  # `42_{10}` only states 42.
            return node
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
        if self.tokens[self.at].text not in _AFTER_LETTER:
            return self.letter(name, token.start, token.end)
        if self.take("_"):
            first = self.at
            if self.take("{") or self.take("("):
                while self.tokens[self.at].kind not in ("close", "delimiter") and self.tokens[self.at].text:
                    self.at += 1
                if not self.take("}" if self.tokens[first].text == "{" else ")"):
                    raise Unreadable
            elif self.tokens[self.at].kind in ("number", "letter", "words"):
                self.at += 1
            name += "_" + "".join(part.text for part in self.tokens[first : self.at]).strip("{}()")
        while self.tokens[self.at].text == "'" and self.touches():
            self.at += 1
            name += "'"
        if self.tokens[self.at].text == "^" and token.text in _FUNCTION_LETTERS:
            name += "^-1" * self.take_all("^", "{", "-", "1", "}")
        following = self.tokens[self.at]
        if following.text == "(" and (
            self.touches() or (following.maths and token.text in _FUNCTION_LETTERS)
        ):
            return self._call(token, name)
        return self.letter(name, token.start, self.tokens[self.at - 1].end)

    def letter(self, name: str, start: int, end: int) -> Node:
        """A variable, or a constant. `i` and `e` can also be variables, which the checks allow for."""
        if name in _LETTER_CONSTANTS and name not in self.indices:
            return Node("constant", start, end, (), _LETTER_CONSTANTS[name], name, ambiguous=name == "e")
        return Node("variable", start, end, (), None, name, frozenset((name,)))

    def _call(self, token: Token, name: str) -> Node:
        """`f(3)` and `C(5, 2)` are calls, `x(x + 1)` is a product, and `p(3)` may be either."""
        letter = self.letter(name, token.start, self.end)
        inside = self.atom()
        args = inside.args if inside.op == "tuple" else (inside,)
        if name == "C" and len(args) == 2:
            node = combine("binom", args, token.start, self.end)
            node.ambiguous |= not node.value  # Perhaps a point.
            return node
        coefficient = name in _COEFFICIENTS and inside.op in ("+", "-")
        named = name[0].isupper() or token.text in _FUNCTION_LETTERS or "'" in name
        named = named or (name[0] in "pq" and inside.op not in ("+", "-"))
        if (coefficient or not named) and inside.op != "tuple":
            if self.tokens[self.at].text == "^":
                self.at += 1
                inside = self.join("^", inside, self.script())
            node = self.join("*", letter, inside)
            after = self.tokens[self.at]  # The square of `u(u + 1)²` is that of the bracket alone.
            node.ambiguous |= not inside.args or after.kind == "postfix" or after.text.startswith("^")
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
            node = combine("root" if degree else "sqrt", (self.script(), *degree), token.start, self.end)
            # The bar of a plain `√2x` may cover the `x`.
            node.ambiguous |= (
                self.tokens[self.at].kind == "letter" and self.tokens[self.at - 1].kind != "close"
            )
            return node
        if token.text in ("matrix", "det"):
            return self._matrix(token)
        if token.text in ("sum", "prod"):
            return self._series(token)
        args = self._argument(), self._argument()
        return combine("/" if token.text == "frac" else token.text, args, token.start, self.end)

    def _series(self, token: Token) -> Node:
        r"""`\sum_{k=1}^{9} k^2`, as a node with the index for its name and (first, last, term) below it."""
        index = self.tokens[self.at + 2]
        if not self.take_all("_", "{", index.text, "="):
            raise Unreadable
        first = self.expression()
        if not self.take_all("}", "^"):
            raise Unreadable
        last = self.script()
        self.indices.append(index.text)
        try:
            term = self.term()
        finally:
            self.indices.pop()
        node = combine(token.text, (first, last, term), token.start, self.end)
        node.name, node.variables = index.text, node.variables - {index.text}
        # In `\sum k + 1`, the sum may or may not take in the 1.
        runs_on = self.tokens[self.at].text in ("+", "-") and self.tokens[self.at + 1].text != token.text
        node.ambiguous |= runs_on
        return node

    def _matrix(self, token: Token) -> Node:
        outer, self.in_script = self.in_script, False
        rows = []
        while not self.take("matrix end"):
            cells = [self.expression()]
            while self.take("&"):
                self.spend()
                cells.append(self.expression())
            self.spend()
            rows.append(combine("tuple", tuple(cells), cells[0].start, self.end))
            if not self.take("\\\\") and self.tokens[self.at].text != "matrix end":
                raise Unreadable
        self.in_script = outer
        if len({len(row.args) for row in rows}) != 1:
            raise Unreadable
        node = combine("matrix", tuple(rows), token.start, self.end)
        return node if token.text == "matrix" else combine("det", (node,), token.start, self.end)

    def _function(self, token: Token) -> Node:
        self.at += 1
        name = token.text
        base = self._argument() if self.take("_") else None
        exponent = self.script() if self.take("^") else None
        bracketed = self.tokens[self.at].kind == "open"
        inside = self.atom() if bracketed else self._bare_argument()
        args = inside.args if inside.op == "tuple" else (inside,)
        # `log 8` has no stated base, and `sin (x)^2` no clear scope.
        ambiguous = (name == "log" and base is None) or self.tokens[self.at].text == "^"
        if name == "log":
            args = (*args, base or Node("constant", token.start, token.end, value=10))
        elif exponent and exponent.value == -1 and name in _TRIGONOMETRIC:
            name, exponent = "arc" + name, None
        elif name in _TRIGONOMETRIC:
            args = (in_radians(inside),)
        elif name in ("gcd", "lcm", "min", "max"):
            args = tuple(number for arg in args for number in split_at_commas(arg))
            ambiguous |= any("," in part.name for arg in args for part in arg.walk())
        self.spend()
        node = combine(name, args, token.start, self.end)
        node.ambiguous |= ambiguous or name.startswith("arc")
        return combine("^", (node, exponent), node.start, node.end) if exponent else node

    def _bare_argument(self) -> Node:
        r"""The `2x` of `\sin 2x`."""
        node = self.power()
        while self.tokens[self.at].kind in ("letter", "constant") and self.tokens[self.at].maths:
            node = self.join("*", node, self.power())
        following = self.tokens[self.at]
        node.ambiguous |= following.text in ("/", "(") or following.kind == "command"
        return node
