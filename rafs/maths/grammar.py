"""A grammar for LaTeX and plain-text maths, with unit words among the numbers.

    expression = term {("+" | "-" | "±" | "∓") term} ["mod" term]
    term       = signed {("*" | "/" | "÷" | "of" | "x" | nothing) signed}
    signed     = {"+" | "-"} power
    power      = atom {"!" | "%" | "°" | "^" script} [unit]
    atom       = number | variable | constant | bracket | command | function

The parser never guesses: what it can't read raises `Unreadable`, and what has two fair readings is
marked `ambiguous`. It never goes back, so its work is linear in the tokens.
"""

from collections.abc import Sequence

from rafs.maths.atoms import AtomReader, Unreadable
from rafs.maths.symbols import RESERVED
from rafs.maths.tokens import MAX_PRODUCT_LETTERS, Token, tokenize
from rafs.maths.tree import Node, combine
from rafs.maths.words import LEADING_WORDS, UNITS, singular

_SPELLED_OPERATORS = {
    "plus": "+",
    "minus": "-",
    "times": "*",
    "multiplied by": "*",
    "divided by": "÷",
    "choose": "choose",
}
_STARTS_FACTOR = frozenset(["letter", "constant", "command", "function", "open"])
STARTS_ATOM = _STARTS_FACTOR | {"number", "currency"}
_ENDS = frozenset(["relation", "break", "delimiter", "close"])
_SINGLE = frozenset(["number", "letter"])
_ADDITIVE = frozenset("+-±∓")
MAX_BOXED = 12
"""Tokens of a boxed number or fraction."""
MAX_REMARK = 40
"""Tokens within which a bracket must show a relation, to be taken for a remark such as `(3 + 4 = 7)`."""


class Parser(AtomReader):
    """Reads one expression at a time from `tokens`, starting at `self.at`."""

    def expression(self) -> Node:
        """The longest expression that starts here."""
        if self.tokens[self.at].kind in _SINGLE and self.tokens[self.at + 1].kind in _ENDS:
            return self.atom()  # The commonest expression skips the descent through the grammar.
        node = self.term()
        if self.tokens[self.at].kind in _ENDS:
            return node
        while (op := self._operator()) in _ADDITIVE and self._operand_follows():
            self.at += 1
            node = self.join(op, node, self.term())
        if op in ("mod", "choose") and self._operand_follows():
            self.at += 1
            is_spelled = op == "choose" and not self.tokens[self.at].maths
            ambiguous = node.op in ("+", "-", "*") if is_spelled else op == "mod" and node.op in ("+", "-")
            node = self.join("binom" if op == "choose" else op, node, self.term())
            node.ambiguous |= ambiguous
        return node

    def _operator(self) -> str:
        token = self.tokens[self.at]
        if token.kind == "operator":
            return "" if self._led_into() else token.text
        return _SPELLED_OPERATORS.get(token.text, "") if token.kind == "words" else ""

    def _led_into(self) -> bool:
        """Whether the words just read lead into a new formula, as in `1 or -1` and `5 apples and -3`."""
        words, token = self.tokens[self.at - 1], self.tokens[self.at]
        if words.kind != "words":
            return False
        *others, last = words.text.lower().split()
        is_sign = (
            token.text == "-" and words.end < token.start and token.end == self.tokens[self.at + 1].start
        )
        return last in LEADING_WORDS or last[-1] in ",:;" or (is_sign and len(others) > 1)

    def _operand_follows(self) -> bool:
        token = self.tokens[self.at + 1]
        if token.text == "-":
            token = self.tokens[self.at + 2]
        return token.kind in STARTS_ATOM or token.text == "…"

    def term(self) -> Node:
        """A product or a quotient."""
        node = self._signed() if self.tokens[self.at].kind == "operator" else self.power()
        slashed = False
        while (token := self.tokens[self.at]).kind not in _ENDS and token.text not in _ADDITIVE:
            op = self._operator() or self._spelled_product(node)
            if op in ("*", "/", "÷") and self._operand_follows():
                self.at += 1
                is_hex = node.name == "0" and token.text == "x" and token.start == node.end  # `0x10`
                right = self._signed() if op == "*" else self._divisor(op)
                node = self.join("*" if op == "*" else "/", node, right)
                # `14 / 1 / 4` may divide by a quarter, and `half of 40 - 4` may halve the difference.
                node.ambiguous |= (
                    is_hex
                    or (slashed and op == "/" and not right.args)
                    or (token.text == "of" and self.tokens[self.at].text in _ADDITIVE)
                )
                slashed = op != "*"
            elif not op and self._factor_follows(node):
                spaced = token.text == "(" and not self.touches()
                is_call = self.tokens[self.at - 1].kind == "words" and not token.maths  # `9 has floor(9/5)`
                factor = self.power()
                node = self.join("*", node, factor)
                # A spaced `(2)` may be the equation's number.
                node.ambiguous |= (
                    slashed or is_call or (spaced and factor.literal and self.tokens[self.at].kind in _ENDS)
                )
            else:
                break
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
        if token.text in (r"\{", "boxed") or (token.text == "(" and self._opens_remark()):
            return False
        if self.tokens[self.at - 1].kind == "words":  # `x = 1 \text{ or } x = 2`
            return token.text == "(" and self.touches() and not self._led_into()
        return token.maths or self.touches() or (token.kind in ("constant", "command") and not left.unit)

    def _opens_remark(self) -> bool:
        """Whether the bracket here holds words, a modulus or a claim of its own."""
        if self.tokens[self.at + 1].kind == "words" or self.tokens[self.at + 1].text == "mod":
            return True
        for token in self.tokens[self.at + 1 : self.at + MAX_REMARK]:
            if token.kind in _ENDS:
                return token.kind == "relation"
        return False

    def _signed(self) -> Node:
        sign = self.tokens[self.at]
        if sign.kind != "operator" or sign.text not in _ADDITIVE:
            return self.power()
        self.at += 1
        operand = self.power()
        if sign.text == "+":
            return operand
        node = combine("neg" if sign.text == "-" else sign.text, (operand,), sign.start, operand.end)
        node.literal = operand.literal and sign.text == "-"
        node.places, node.unit = operand.places, operand.unit
        return node

    def power(self) -> Node:
        """An atom with its exponent, its postfix signs and its unit."""
        node = self._number() if self.tokens[self.at].kind == "number" else self.atom()
        while True:
            token = self.tokens[self.at]
            if token.kind in _ENDS or token.text in _ADDITIVE:
                return node
            if token.text == "^":
                self.at += 1
                node = self._raise(node)
            elif token.kind == "superscript":
                self.at += 1
                digits = token.text[1:]
                exponent = Node("number", token.start, token.end, (), int(digits), digits, literal=True)
                is_call = node.name in ("f", "g") and self.tokens[self.at].text == "("  # `f⁻¹(x)`
                node = self.join("^", node, exponent)
                node.ambiguous |= is_call
            elif token.kind == "postfix" and not self._exclaims(token):
                self.at += 1
                node = self._postfix(node, token)
            else:
                break
        if not node.variables and not self.in_script and token.text != "*":
            self._unit(node)
        return node

    def _exclaims(self, token: Token) -> bool:
        """The `!` that closes `So 3 + 4 = 7!` is no factorial, and nor is one after a boxed answer."""
        following, earlier = self.tokens[self.at + 1], self.tokens[max(self.at - MAX_BOXED, 0) : self.at]
        if token.text == "!" and earlier[-1].text == "}" and any(one.text == "boxed" for one in earlier):
            return True
        return token.text == "!" and not token.maths and following.text in ("", "\n") and self.after_relation

    def _raise(self, base: Node) -> Node:
        if self.take("°") or (self.tokens[self.at + 1].text == "°" and self.take_all("{", "°", "}")):
            base.unit, base.end = "°", self.end
            return base
        node = self.join("^", base, self.script())
        last, following = self.tokens[self.at - 1], self.tokens[self.at]
        if last.kind != "close":  # A bare exponent: `2^3^2`, and in plain text `4^1/2` and `2^2x`.
            stacked = base.op == "^" and base.end == base.args[1].end
            runs_on = following.text == "/" or following.kind == "letter"
            node.ambiguous |= stacked or (runs_on and not following.maths and self.touches())
            # LaTeX sets `r^24` as 4 times the square.
            node.ambiguous |= last.maths and last.kind == "number" and len(last.text) > 1
        node.ambiguous |= base.name in ("f", "g") and following.text == "("  # `f^2(x)`
        if base.name == "e" and not node.args[1].literal:
            node.ambiguous = node.args[1].ambiguous
        return node

    def _postfix(self, node: Node, token: Token) -> Node:
        if token.text == "°":
            node.unit, node.end = "°", token.end
            return node
        self.spend()
        result = combine(token.text, (node,), node.start, token.end)
        if token.text == "%":
            result.literal = node.literal and node.op != "%"
            result.places = node.places + 2 if result.literal else 0
        else:  # `5!!` is a double factorial; a prose `7!` may be an exclamation.
            result.ambiguous |= node.op == "!" or (self.after_relation and not token.maths)
        return result

    def _unit(self, node: Node) -> None:
        """Attach the words that follow a number: `miles per hour`, `km/h`, `cm^2`, `(from Monday)`."""
        first, attached = self.at, self.touches()
        while self._unit_word():
            if self.tokens[self.at].kind == "superscript":
                self.at += 1
            elif self.tokens[self.at].text == "^":
                self.at += 1
                self.script()
        if self.at > first:
            words = " ".join([token.text for token in self.tokens[first : self.at]]).lower()
            node.unit = f"{node.unit} {words}".strip()
            hides_number = self.tokens[first].maths and any(map(str.isdigit, words))  # `2\text{ 6 cm}`
            if hides_number or (attached and _may_be_product(self.tokens[first])):
                node.ambiguous = True

    def _unit_word(self) -> bool:
        token, following = self.tokens[self.at], self.tokens[self.at + 1]
        if token.kind == "words":
            is_operator = token.text in _SPELLED_OPERATORS or token.text == "of"
            width = 0 if is_operator and self._operand_follows() else 1
        elif token.kind == "letter":
            is_unit = token.text.lower() in UNITS and not token.maths and not self.touches()
            width = int(is_unit and not self._led_into())  # Not the `s` of `80 and s = 3`.
        elif token.text == "/":
            named = following.text.lower() in UNITS and self.tokens[self.at - 1].kind in ("words", "letter")
            width = 2 * (following.kind == "words" or (following.kind == "letter" and named))
        elif token.text == "(":
            width = 3 * (following.kind == "words" and self.tokens[self.at + 2].text == ")")
        else:
            is_suffix = token.kind == "currency" and self.tokens[self.at - 1].kind == "number"
            width = int(is_suffix and following.kind not in ("number", "open"))
        self.at += width
        return width > 0


def _may_be_product(token: Token) -> bool:
    """Of what touches a number: `2kg` has a unit, but `2xy` and `2(Width)` are products."""
    if token.text == "(":
        return True
    if token.kind != "words" or token.end - token.start != len(token.text):  # It was set as text.
        return False
    word = token.text.split()[0].lower()
    is_short = len(word) <= MAX_PRODUCT_LETTERS or word[:3] in RESERVED  # `2sinx`
    return (token.maths or is_short) and singular(word) not in UNITS


def parse_tokens(tokens: Sequence[Token]) -> Node | None:
    """The tree of exactly these tokens, or `None` if they are not one whole expression."""
    parser = Parser(tokens)
    try:
        node = parser.expression()
    except Unreadable:
        return None
    return node if parser.at == len(tokens) else None


def parse(text: str, *, maths: bool = True) -> Node | None:
    """Parse one expression.

    Args:
        text: The expression, in LaTeX or plain text.
        maths: Read it as if it stood between maths delimiters.

    Returns:
        Its tree, or `None` if the text is not one whole expression.

    Example:
        >>> parse(r"\\frac{3}{4} + 2(3)").value
        Fraction(27, 4)
    """
    return parse_tokens([token for token in tokenize(text, maths=maths) if token.kind != "delimiter"])
