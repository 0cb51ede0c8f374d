"""A grammar for LaTeX and plain-text maths, with unit words among the numbers.

    expression = term {("+" | "-" | "±") term} ["mod" term]
    term       = signed {("*" | "/" | "÷" | "of" | "x" | nothing) signed}
    signed     = {"+" | "-"} power
    power      = atom {"!" | "%" | "°" | "^" script} [unit]
    atom       = number | variable | constant | bracket | command | function

The parser never guesses: what it can't read raises `Unreadable`, and what has two fair readings is
marked `ambiguous`. It never goes back, so its work is linear in the tokens.
"""

from collections.abc import Sequence

from rafs.maths.atoms import AtomReader, Unreadable
from rafs.maths.tokens import Token, tokenize
from rafs.maths.tree import Node, combine
from rafs.maths.words import UNITS

_SPELLED_OPERATORS = {
    "plus": "+",
    "minus": "-",
    "times": "*",
    "multiplied by": "*",
    "divided by": "÷",
}
_STARTS_FACTOR = frozenset(["letter", "constant", "command", "function", "open"])
STARTS_ATOM = _STARTS_FACTOR | {"number", "currency"}


class Parser(AtomReader):
    """Reads one expression at a time from `tokens`, starting at `self.at`."""

    def expression(self) -> Node:
        """The longest expression that starts here."""
        node = self._term()
        while (op := self._operator()) in ("+", "-", "±") and self._operand_follows():
            self.at += 1
            node = self.join(op, node, self._term())
        if op in ("mod", "choose") and self._operand_follows():
            self.at += 1
            ambiguous = op == "mod" and node.op in ("+", "-")
            node = self.join("binom" if op == "choose" else op, node, self._term())
            node.ambiguous |= ambiguous
        return node

    def _operator(self) -> str:
        token = self.tokens[self.at]
        if token.kind == "operator":
            return token.text
        return _SPELLED_OPERATORS.get(token.text, "") if token.kind == "words" else ""

    def _operand_follows(self) -> bool:
        token = self.tokens[self.at + 1]
        return token.kind in STARTS_ATOM or (
            token.text == "-" and self.tokens[self.at + 2].kind in STARTS_ATOM
        )

    def _term(self) -> Node:
        node = self._signed()
        slashed = False
        while True:
            op = self._operator() or self._spelled_product(node)
            if op in ("*", "/", "÷") and self._operand_follows():
                self.at += 1
                right = self._signed() if op == "*" else self._divisor(op)
                node = self.join("*" if op == "*" else "/", node, right)
                slashed = op != "*"
            elif not op and self._factor_follows(node):
                node = self.join("*", node, self.power())
                node.ambiguous |= slashed
            else:
                return node

    def _spelled_product(self, left: Node) -> str:
        """The `x` of `3 x 4`, and the `of` of `20% of 50` and `1/2 of 8`."""
        token, following = self.tokens[self.at], self.tokens[self.at + 1]
        if token.text == "of":
            return "*" if left.op in ("%", "/") and not left.variables else ""
        if token.text in ("x", "X") and not token.maths and not left.variables:
            spaced = following.start > token.end
            return (
                "*" if following.kind in ("number", "currency") or (following.text == "(" and spaced) else ""
            )
        return ""

    def _divisor(self, op: str) -> Node:
        """In `12 ÷ 3/4` and `12 / 3/4`, the divisor is the fraction."""
        loose = op == "÷" or not self.touches()
        node = self._signed()
        if self.tokens[self.at].text == "/" and self.touches() and self.tokens[self.at + 1].kind == "number":
            node.ambiguous = True
            if loose:
                self.at += 1
                node = self.join("/", node, self._signed())
        return node

    def _factor_follows(self, left: Node) -> bool:
        token = self.tokens[self.at]
        if token.kind == "number":  # `(2)3` and `3!4!`, but not `x2` or `2 3`.
            return self.touches() and self.tokens[self.at - 1].text in (")", "!")
        if token.kind not in _STARTS_FACTOR or (token.text == "|" and self.bars):
            return False
        if token.text == "(" and self.tokens[self.at + 1].kind == "words":
            return False
        if token.text in (r"\{", "boxed") or (token.text == "(" and self.tokens[self.at + 1].text == "mod"):
            return False
        return token.maths or self.touches() or (token.kind in ("constant", "command") and not left.unit)

    def _signed(self) -> Node:
        sign = self.tokens[self.at]
        if sign.kind != "operator" or sign.text not in ("-", "+", "±"):
            return self.power()
        self.at += 1
        operand = self.power()
        if sign.text == "+":
            return operand
        node = combine("neg" if sign.text == "-" else "±", (operand,), sign.start, operand.end)
        node.literal, node.places, node.unit = (
            operand.literal and sign.text == "-",
            operand.places,
            operand.unit,
        )
        return node

    def power(self) -> Node:
        """An atom with its exponent, its postfix signs and its unit."""
        node = self.atom()
        while True:
            token = self.tokens[self.at]
            if token.text == "^":
                self.at += 1
                node = self._raise(node)
            elif token.kind == "postfix" and not self._exclaims(token):
                self.at += 1
                node = self._postfix(node, token)
            else:
                break
        if not node.variables and not self.in_script:
            self._unit(node)
        return node

    def _exclaims(self, token: Token) -> bool:
        """The `!` that closes `So 3 + 4 = 7!` is no factorial."""
        following = self.tokens[self.at + 1]
        return token.text == "!" and not token.maths and following.text in ("", "\n") and self.after_relation

    def _raise(self, base: Node) -> Node:
        if self.take("°") or self.take("{", "°", "}"):
            base.unit, base.end = "°", self.end
            return base
        node = self.join("^", base, self.script())
        node.ambiguous |= (
            base.op == "^" and self.tokens[self.at - 1].kind == "number" and base.end == base.args[1].end
        )
        node.ambiguous |= (
            self.tokens[self.at].text == "/" and not self.tokens[self.at].maths and self.touches()
        )
        return node

    def _postfix(self, node: Node, token: Token) -> Node:
        if token.text == "°":
            node.unit, node.end = "°", token.end
            return node
        if token.text in "²³":
            exponent = Node("number", token.start, token.end, value=" ²³".index(token.text) + 1, literal=True)
            return self.join("^", node, exponent)
        self.spend()
        result = combine(token.text, (node,), node.start, token.end)
        result.literal, result.places = (
            node.literal and token.text == "%",
            node.places + 2 * (token.text == "%"),
        )
        # `5!!` is a double factorial; a prose `7!` may be an exclamation.
        result.ambiguous |= token.text == "!" and (
            node.op == "!" or (self.after_relation and not token.maths)
        )
        return result

    def _unit(self, node: Node) -> None:
        """Attach the words that follow a number: `miles per hour`, `km/h`, `cm^2`, `(from Monday)`."""
        first = self.at
        while self._unit_word():
            if self.tokens[self.at].text in ("²", "³"):
                self.at += 1
            elif self.tokens[self.at].text == "^":
                self.at += 1
                self.script()
        if self.at > first:
            words = " ".join(token.text for token in self.tokens[first : self.at]).lower()
            node.unit = f"{node.unit} {words}".strip()

    def _unit_word(self) -> bool:
        token, following = self.tokens[self.at], self.tokens[self.at + 1]
        if token.kind == "words":
            is_operator = token.text in _SPELLED_OPERATORS or token.text == "of"
            width = 0 if is_operator and self._operand_follows() else 1
        elif token.kind == "letter":
            width = int(token.text.lower() in UNITS and not token.maths and not self.touches())
        elif token.text == "/":
            named = following.text.lower() in UNITS and self.tokens[self.at - 1].kind in ("words", "letter")
            width = 2 * (following.kind == "words" or (following.kind == "letter" and named))
        elif token.text == "(":
            width = 3 * (following.kind == "words" and self.tokens[self.at + 2].text == ")")
        else:
            width = int(token.kind == "currency" and following.kind != "number")
        self.at += width
        return width > 0


def parse_tokens(tokens: Sequence[Token]) -> Node | None:
    """The tree of exactly these tokens, or `None` if they are not one whole expression."""
    parser = Parser(tokens)
    try:
        node = parser.expression()
    except Unreadable:
        return None
    return node if parser.at == len(tokens) else None


def parse(text: str, *, maths: bool = True) -> Node | None:
    """The tree of `text`, or `None` if it is not one whole expression.

    >>> parse(r"\\frac{3}{4} + 2(3)").value
    Fraction(27, 4)
    """
    return parse_tokens([token for token in tokenize(text, maths=maths) if token.kind != "delimiter"])
