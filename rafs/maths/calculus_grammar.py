r"""Reads integrals, derivatives and limits, which the main grammar leaves unread.

They become nodes named for their variable: `integral` (body, and two bounds if it has them), `derivative`
(body), `limit` (body, target) and `between` (body and two bounds, for `[x^2]_0^1`). Their `variables` keep
that variable, so none has a value of its own.
"""

import re

from msgspec.structs import replace

from rafs.maths.atoms import Unreadable
from rafs.maths.chains import Chain, Scanner
from rafs.maths.tokens import Token, tokenize
from rafs.maths.tree import Node, combine

OPERATORS = frozenset(["integral", "derivative", "limit", "between"])
_NOTATION = re.compile(
    r"(?P<integral>\\int(?![a-z])|∫)|(?P<limit>\\lim(?![a-z]))"
    r"|(?P<derivative>\\d?frac\{d\}\{d ?[a-zA-Z]\}|\bd/d[a-zA-Z]\b)"
    r"|(?P<differential>(?:\* ?)?(?<![A-Za-z\\/])(?<!frac\{)(?<!\}\{)d ?[xtuyzwrX](?![A-Za-z]))"
    r"|(?P<function>(?<![A-Za-z\\])(?:exp|a(?:sin|cos|tan)|sec|csc|cot)(?=\())"
)
_FUNCTIONS = {"asin": "arcsin", "acos": "arccos", "atan": "arctan"}


def find_calculus(text: str) -> list[Chain]:
    r"""Find the formulas in running text, with their calculus.

    Args:
        text: Prose, plain maths and LaTeX, in any mix.

    Returns:
        Every chain, as from `find_chains`. A `log` with no base is read as the natural one.

    Example:
        >>> [side.op for side in find_calculus(r"So $\int_0^1 2x \, dx = 1$.")[0].sides]
        ['integral', 'number']
    """
    marks = list(_NOTATION.finditer(text))
    # Each piece of notation is masked by one unknown sign, and its token is then put in that sign's place.
    masked = _NOTATION.sub(lambda match: "@".ljust(len(match[0])), text)
    places = {match.start(): match for match in marks}
    tokens = [_token(places[one.start], one) if one.start in places else one for one in tokenize(masked)]
    return _CalculusScanner(tokens).scan()


def _token(match: re.Match[str], mask: Token) -> Token:
    token, letter = replace(mask, end=match.end()), match[0].rstrip("}")[-1]
    if match.lastgroup == "function":
        return replace(token, kind="function", text=_FUNCTIONS.get(match[0], match[0]))
    if match.lastgroup == "differential":
        return replace(token, kind="close", text=f"differential {letter}")
    name = f"derivative {letter}" if match.lastgroup == "derivative" else match.lastgroup
    return replace(token, kind="command", text=name or "")


class _CalculusScanner(Scanner):
    def _command(self, token: Token) -> Node:
        op, _, name = token.text.partition(" ")
        if op not in OPERATORS:
            return super()._command(token)
        self.at += 1
        self.spend()
        outer, self.in_script = self.in_script, False
        if op == "integral":
            bounds = self._bounds()
            args = (self.expression(), *bounds)
            word, _, name = self.tokens[self.at].text.partition(" ")
            # A bound that holds the variable itself shows that the differentials are in another order.
            if word != "differential" or any(name in bound.variables for bound in bounds):
                raise Unreadable
            self.at += 1
        elif op == "limit":
            name = self.tokens[self.at + 2].text
            if not self.take_all("_", "{", name, "→"):
                raise Unreadable
            target = self.expression()
            if not self.take("}"):
                raise Unreadable
            args = (self.term(), target)
        else:
            args = (self.atom() if self.tokens[self.at].kind == "open" else self.term(),)
        self.in_script = outer
        node = self._operator_node(op, name, args, token.start)
        # In `\lim x + 1` and `d/dx (x + 1)^2`, it is not said how much the operator takes in.
        following = self.tokens[self.at]
        is_closed = self.tokens[self.at - 1].text in (")", "]")
        if op == "derivative":
            node.ambiguous |= following.text in ("^", "(", "/") or following.kind in ("letter", "function")
        node.ambiguous |= op != "integral" and following.text in ("+", "-") and not is_closed
        return node

    def _operator_node(self, op: str, name: str, args: tuple[Node, ...], start: int) -> Node:
        node = combine(op, args, start, self.end)
        node.name, node.variables = name, node.variables | {name}
        return node

    def _bounds(self) -> tuple[Node, ...]:
        if not self.take("_"):
            return ()
        low = self.script()
        if not self.take("^"):
            raise Unreadable
        return low, self.script()

    def _bracket(self, token: Token) -> Node:
        node = super()._bracket(token)
        if token.text == "[" and node.variables:  # No floor is meant here.
            node.ambiguous = any(arg.ambiguous for arg in node.args)
        if self.tokens[self.at].text != "_" or len(node.variables) != 1:
            return node
        return self._operator_node("between", min(node.variables), (node, *self._bounds()), token.start)

    def _function(self, token: Token) -> Node:
        is_natural = token.text == "log" and self.tokens[self.at + 1].text != "_"
        node = super()._function(replace(token, text="ln") if is_natural else token)
        if node.op.startswith("arc"):  # Calculus is in radians.
            node.ambiguous = node.args[0].ambiguous or self.tokens[self.at].text == "^"
        return node

    def _raise(self, base: Node) -> Node:
        caret = self.tokens[self.at - 1]
        node = super()._raise(base)
        if caret.end - caret.start == len("**") and base.op != "^":  # Python's `x**3/2` has one reading.
            node.ambiguous = any(arg.ambiguous for arg in node.args)
        return node
