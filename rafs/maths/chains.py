"""Finds the formulas in running text, and links them into chains such as `a = b + c ≈ d`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rafs.maths.atoms import Unreadable
from rafs.maths.grammar import STARTS_ATOM, Parser
from rafs.maths.tokens import Token
from rafs.maths.tree import Node
from rafs.maths.words import OPERATOR_WORDS, word_set

_SPELLED_RELATIONS = frozenset(
    {
        "is",
        "equals",
        "is equal to",
        "gives",
        "gives us",
        "which is",
        "which equals",
        "to get",
        "simplifies to",
    }
)
# `a total of 3 + 4` is just the sum, where `half of 3 + 4` and `the square of 3 + 4` are not.
_PLAIN_BEFORE_OF = word_set(
    "total cost price profit rate speed area volume perimeter distance weight length discount amount value"
)
_BINDING_WORDS = OPERATOR_WORDS | word_set("of by from x")
_LAYOUT = frozenset(["\n", "\\\\"])


@dataclass(slots=True, eq=False)
class Chain:
    """Expressions joined by relations. A lone expression is a chain of one side."""

    sides: list[Node]
    relations: list[str] = field(default_factory=list)
    """`relations[i]` joins `sides[i]` to `sides[i + 1]`. `is` stands for any link made in words."""
    whole_start: bool = True
    whole_end: bool = True
    """Whether the outer sides were read in full. If not, nothing may be refuted with them."""
    label: str = ""
    """The words before an opening `=`, as in `Total cost = 3 * 4`."""
    modulus: Node | None = None
    annotation: bool = False
    """It stands inside GSM8K's `<<...>>`."""

    @property
    def start(self) -> int:
        return self.sides[0].start

    @property
    def end(self) -> int:
        return (self.modulus or self.sides[-1]).end

    def is_whole(self, link: int) -> bool:
        """Whether both sides of `relations[link]` were read in full, and in only one way."""
        if self.sides[link].ambiguous or self.sides[link + 1].ambiguous or self.relations[link] == "is":
            return False
        return (link > 0 or self.whole_start) and (link < len(self.relations) - 1 or self.whole_end)


def find_chains(tokens: Sequence[Token]) -> list[Chain]:
    """Every chain in the tokens, in the order in which they end."""
    prose: list[Token] = []
    chains: list[Chain] = []
    opened: int | None = None
    for token in tokens:
        if token.kind != "annotation":
            prose.append(token)
        elif token.text == ">>" and opened is not None:
            for chain in _Scanner(prose[opened + 1 :]).scan():
                chain.annotation = True
                chains.append(chain)
            del prose[opened:]
            opened = None
        else:
            opened = len(prose) if token.text == "<<" else None
            prose.append(token)
    chains += _Scanner(prose).scan()
    return sorted(chains, key=lambda chain: chain.end)


class _Scanner(Parser):
    def scan(self) -> Iterator[Chain]:
        tokens = self.tokens
        at = 0
        while tokens[at].start >= 0:
            if tokens[at].kind in STARTS_ATOM or (tokens[at].text == "-" and self._is_sign(at)):
                chain, at = self._chain(at)
                if chain:
                    yield chain
            else:
                at += 1

    def _is_sign(self, at: int) -> bool:
        """A minus sign, as against a bullet or a dash."""
        token, following = self.tokens[at], self.tokens[at + 1]
        hugs = token.maths or following.start == token.end
        return (
            following.kind in STARTS_ATOM
            and hugs
            and (at == 0 or self.tokens[at - 1].end != token.start or self.tokens[at - 1].kind != "words")
        )

    def _chain(self, first: int) -> tuple[Chain | None, int]:
        """The chain that starts at token `first`, and where to look for the next."""
        self.restart(first, after_relation=self.tokens[first - 1].kind == "relation")
        try:
            chain = Chain([self.expression()])
        except Unreadable:
            # A bracket that holds a whole remark, such as `(3 + 4 = 7)`, is read from inside.
            remark = self.tokens[self.at].kind == "relation"
            return None, max(self.innermost + 1 if remark else self.at, first + 1)
        last = self.at
        while relation := self._relation(chain.sides[-1]):
            self.restart(self.at, after_relation=True)
            try:
                chain.sides.append(self.expression())
            except Unreadable:
                break
            chain.relations.append(relation)
            last = self.at
        self.at = last
        chain.modulus = self._modulus()
        before, after = self._neighbour(first - 1, -1), self._neighbour(self.at, 1)
        enclosed = self.tokens[before].text + self.tokens[after].text in ("()", "[]") or (
            self.tokens[before - 1].text == "boxed" and self.tokens[after].text == "}"
        )
        chain.whole_start = enclosed or self._starts_cleanly(before)
        chain.whole_end = enclosed or self._ends_cleanly(after)
        if self.tokens[before].text in ("=", "≈") and self.tokens[before - 1].kind == "words":
            chain.label = self.tokens[before - 1].text
        return chain, self.at

    def _relation(self, left: Node) -> str:
        """Pass over the relation that comes next, even on a new line, and name it."""
        at = self._neighbour(self.at, 1)
        while self.tokens[at].text in _LAYOUT:
            at = self._neighbour(at + 1, 1)
        token = self.tokens[at]
        if token.kind == "relation" and (
            at == self.at or token.text in ("=", "≈") or self.tokens[at - 1].text != "\n"
        ):
            self.at = self._neighbour(at + 1, 1)
            return token.text
        if left.literal or not left.args:
            return ""
        if token.kind == "words" and token.text in _SPELLED_RELATIONS:
            self.at = self._neighbour(at + 1, 1)
            return "is"
        if self.tokens[self.at - 1].kind == "words" and self.tokens[self.at - 1].text in _SPELLED_RELATIONS:
            self.at = at  # It was taken for the last number's unit.
            return "is"
        return ""

    def _modulus(self) -> Node | None:
        """The `7` of `\\pmod{7}` or `(mod 7)`."""
        at = self.at
        try:
            if self.take("pmod"):
                return self.script()
            if self.take("(", "mod"):
                modulus = self.expression()
                if self.take(")"):
                    return modulus
        except Unreadable:
            pass
        self.at = at
        return None

    def _neighbour(self, at: int, direction: int) -> int:
        """The nearest token that is not a maths delimiter."""
        while self.tokens[at].kind == "delimiter":
            at += direction
        return at

    def _starts_cleanly(self, before: int) -> bool:
        token, earlier = self.tokens[before], self.tokens[before - 1]
        if token.kind == "words":
            *_, other, word = ["", *token.text.lower().split()]
            return word not in _BINDING_WORDS or (word == "of" and other in _PLAIN_BEFORE_OF)
        if token.kind == "break":
            if token.text in _LAYOUT:  # A formula that is broken over lines.
                return earlier.kind != "operator"
            if token.text in (":", ","):  # A ratio, a clock time, or digits that are grouped oddly.
                return (
                    not token.maths and token.end < self.tokens[before + 1].start
                    if earlier.kind != "words"
                    else True
                )
            return True
        is_bullet = token.text in ("-", "*") and not token.maths and earlier.text in ("", "\n")
        return token.kind == "relation" or is_bullet or self._display_between(before, 1)

    def _ends_cleanly(self, after: int) -> bool:
        token, following = self.tokens[after], self.tokens[after + 1]
        if self.tokens[self.at - 1].kind == "words" and after == self.at and not token.maths:
            # Its unit ran on into prose. Only `and` ties a number to the one before: `2 hours and 5`.
            *_, word = self.tokens[self.at - 1].text.split()
            return token.kind != "operator" and not (
                token.kind == "number" and (word == "and" or word == self.tokens[self.at - 1].text)
            )
        if token.kind == "words":
            return token.text.split()[0].lower() not in OPERATOR_WORDS
        if token.kind == "break":
            if token.text in _LAYOUT:
                return not (following.kind == "operator" and (following.maths or following.text == "+"))
            if token.text in (":", ",", "."):
                return following.kind != "number" or (following.start > token.end and token.text != ":")
            return True
        return (
            token.kind == "relation"
            or token.text == "!"
            or self._display_between(after, -1)
            or (token.text == "(" and following.kind == "words")
        )

    def _display_between(self, at: int, direction: int) -> bool:
        """Whether one formula closes and another opens between token `at` and the chain."""
        inner = self.tokens[at + direction], self.tokens[at + 2 * direction]
        return self.tokens[at].kind != "operator" and all(token.kind == "delimiter" for token in inner)
