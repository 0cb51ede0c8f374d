"""Finds the formulas in running text, and links them into chains such as `a = b + c ≈ d`."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct, field

from rafs.maths.arithmetic import size
from rafs.maths.atoms import Unreadable
from rafs.maths.edges import (
    LAYOUT,
    closes_clause,
    ends_cleanly,
    is_enclosed,
    is_label,
    is_last_factor,
    is_last_line,
    is_second_operand,
    neighbour,
    opens_clause,
    starts_cleanly,
    takes_operand,
)
from rafs.maths.grammar import STARTS_ATOM, Parser
from rafs.maths.tokens import Token
from rafs.maths.tree import Node
from rafs.maths.words import word_set

_SPELLED_RELATIONS = word_set("is equals gives makes") | {
    "is equal to",
    "gives us",
    "which is",
    "which equals",
    "to get",
    "simplifies to",
    "is about",
    "is approximately",
    "is roughly",
    "comes to",
}
_ASIDES = frozenset(["which is", "which equals", "which is equal to", "which comes to"])
"""These may follow a comma."""


class Chain(Struct, eq=False):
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
    continues: bool = False
    """It opens with an `=` that has nothing on its left, so it carries on an earlier formula."""
    is_clause: bool = False
    """Its first link is made in words and fills a clause, as `6 * 7 is 42` does."""

    @property
    def start(self) -> int:
        return self.sides[0].start

    @property
    def end(self) -> int:
        return (self.modulus or self.sides[-1]).end

    def is_whole(self, link: int) -> bool:
        """Whether both sides of `relations[link]` were read in full, and in only one way."""
        if self.sides[link].ambiguous or self.sides[link + 1].ambiguous:
            return False
        if self.relations[link] == "is" and not (self.is_clause and link == 0):
            return False  # `The last digit of 31^3 is 1`, `2^10 is 4 digits long`
        is_bound = link and self.relations[link - 1] in "<>≤≥" and self.sides[link - 1].op == "variable"
        if is_bound and self.sides[link].literal and self.relations[link] == "=":
            return False  # `The number of rolls with S ≥ 19 = 216 - 35`
        around = self.relations[max(link - 1, 0) : link + 2 : 2]
        if len(around) == 2 and self.relations[link] in "=≈" and all(relation in "<≤" for relation in around):
            return False  # `1/2 < x < 3/4 ≈ 0.5 < x < 0.75` compares two ranges.
        return (link > 0 or self.whole_start) and (link < len(self.relations) - 1 or self.whole_end)


def find_chains(tokens: Sequence[Token]) -> list[Chain]:
    """Find the formulas in running text.

    Args:
        tokens: The tokens of a text, from `tokenize`.

    Returns:
        Every chain, in the order in which they end.

    Example:
        >>> from rafs.maths import tokenize
        >>> [side.value for side in find_chains(tokenize("So 3 * 4 = 13 in all."))[0].sides]
        [12, 13]
    """
    if "annotation" not in map(attrgetter("kind"), tokens):
        return Scanner(tokens).scan()
    prose: list[Token] = []
    chains: list[Chain] = []
    opened: int | None = None
    for token in tokens:
        if token.kind != "annotation":
            prose.append(token)
        elif token.text == ">>" and opened is not None:
            for chain in Scanner(prose[opened + 1 :]).scan():
                chain.annotation = True
                chains.append(chain)
            del prose[opened:]
            opened = None
        else:
            opened = len(prose) if token.text == "<<" else None
            prose.append(token)
    chains += Scanner(prose).scan()
    return sorted(chains, key=lambda chain: chain.end)


def _may_name(side: Node) -> bool:
    """A number, or a range such as the `1-2` of `Weeks 1-2`."""
    if side.op != "-" or not isinstance(side.value, int) or side.value >= 0:
        return side.literal
    return side.args[0].end + 1 == side.args[1].start


def is_share(side: Node) -> bool:
    """Whether it is a fraction under 1 of something that is named in words, as `3/4 of the pears` is."""
    if side.op != "/" or not side.is_stated or side.args[0].unit or size(side.value or 1) >= 1:
        return False
    unit = side.unit or side.args[1].unit
    return bool(unit) and unit not in _SPELLED_RELATIONS and unit[0].isalpha()


class Scanner(Parser):
    """Reads every chain in a run of tokens."""

    clause_end = -1
    """The token after the last chain, if that filled a clause: another may follow its comma or its `and`."""

    def scan(self) -> list[Chain]:
        tokens = self.tokens
        chains = []
        at, count = 0, len(tokens)
        while at < count:
            token = tokens[at]
            if token.kind not in STARTS_ATOM and not (token.text == "-" and self._is_sign(at)):
                at += 1
            elif token.kind == "letter" and self._stands_alone(at):
                chains.append(Chain([self.letter(token.text, token.start, token.end)]))
                at += 2
            else:
                chain, at = self._chain(at)
                if chain:
                    chains.append(chain)
                    self.clause_end = at if chain.is_clause else -1
        return chains

    def _stands_alone(self, at: int) -> bool:
        """A letter that is only mentioned, as in `the value of $x$ is`. It is common, and claims nothing."""
        tokens = self.tokens
        is_wrapped = tokens[at - 1].kind == tokens[at + 1].kind == "delimiter"
        return is_wrapped and (tokens[at + 2].kind == "words" or tokens[at + 2].text in (",", "."))

    def _is_sign(self, at: int) -> bool:
        """A minus sign, as against a bullet or a dash."""
        earlier, token, following = self.tokens[at - 1], self.tokens[at], self.tokens[at + 1]
        is_hyphen = earlier.kind == "words" and earlier.end == token.start
        hugs = token.maths or following.start == token.end
        return following.kind in STARTS_ATOM and hugs and not is_hyphen

    def _chain(self, first: int) -> tuple[Chain | None, int]:
        """The chain that starts at token `first`, and where to look for the next."""
        self.restart(first, after_relation=self.tokens[first - 1].kind == "relation")
        try:
            chain = Chain([self.expression()])
        except Unreadable:
            # A bracket that holds a whole remark, such as `(3 + 4 = 7)`, is read from inside.
            remark = self.tokens[self.at].kind == "relation"
            return None, max(self.innermost + 1 if remark else self.at, first + 1)
        last = first_end = self.at
        while relation := self._relation(chain, first):
            self.restart(self.at, after_relation=True)
            try:
                chain.sides.append(self.expression())
            except Unreadable:
                break
            chain.relations.append(relation)
            last = self.at
        self.at = last
        if chain.relations and chain.sides[-1].op == "base" and isinstance(chain.sides[-1].value, int):
            chain.sides[-1].literal = True  # `= 52_8` states a result, and computes nothing.
        if self.tokens[last].text in ("pmod", "("):
            chain.modulus = self._modulus()
        self._mark_edges(chain, first)
        if chain.relations and (
            is_last_factor(self.tokens, first, first_end) or is_last_line(self.tokens, first, first_end)
        ):
            chain.whole_start = False
        return chain, self.at

    def _mark_edges(self, chain: Chain, first: int) -> None:
        tokens = self.tokens
        before, after = neighbour(tokens, first - 1, -1), neighbour(tokens, self.at, 1)
        if not is_enclosed(tokens, before, after):
            chain.whole_start = starts_cleanly(tokens, before, first)
            if chain.relations and chain.sides[0].value is not None:
                is_named = _may_name(chain.sides[0]) and is_label(tokens, first)
                chain.whole_start &= not (is_named or takes_operand(tokens[before]))
            chain.whole_end = ends_cleanly(tokens, self.at, after)
        if chain.relations and chain.relations[0] == "is" and chain.sides[1].literal:
            closes = closes_clause(tokens, self.at, chain.sides[1].unit)
            chain.is_clause = closes and (opens_clause(tokens, before) or self._follows_clause(before))
        if tokens[before].text == "-" and tokens[first].text == "(" and chain.sides[0].variables:
            chain.whole_start = False  # In the line `- (-6y) = 6y`, the dash may be no bullet.
        if tokens[before].text in ("=", "≈"):
            earlier = tokens[before - 1]
            chain.label = earlier.text if earlier.kind == "words" else ""
            is_blank = earlier.text == "?"  # It stands for an unknown, as in `2 * ? = 6`.
            opens = earlier.kind == "break" or (earlier.kind == "delimiter" and earlier.maths)
            chain.continues = opens and not is_blank

    def _follows_clause(self, before: int) -> bool:
        """Whether only a comma or an `and` parts this token from a claim in words."""
        joint = self.tokens[max(self.clause_end, before - 1) : before + 1]
        return 0 <= before - self.clause_end <= 1 and all(token.text in (",", "and") for token in joint)

    def _relation(self, chain: Chain, first: int) -> str:
        """Pass over the relation that comes next, even on a new line, and name it."""
        at = self.at
        while (token := self.tokens[at]).kind == "delimiter" or token.text in LAYOUT:
            at += 1
        if token.kind == "relation" and (token.text != ">" or self.tokens[at - 1].text != "\n"):  # No quote.
            self.at = neighbour(self.tokens, at + 1, 1)
            return token.text
        left = chain.sides[-1]
        if left.literal or not left.args or (left.variables and chain.relations):
            return ""  # In `2x = 3x - 1 gives x = 1`, the verb joins two equations.
        if (
            left.is_stated
            and not chain.relations
            and (is_share(left) or is_second_operand(self.tokens, first))
        ):
            return ""  # `2/5 of them, which is 24` and `60 by 2/5 gives 24` don't say that 2/5 is 24.
        if token.text == "," and self.tokens[at + 1].text in _ASIDES and not chain.relations:
            following = neighbour(self.tokens, at + 2, 1)
            if self.tokens[following].kind in ("number", "currency") and not left.variables:
                self.at = following
                return "is"
        if token.kind == "words" and token.text in _SPELLED_RELATIONS:
            self.at = neighbour(self.tokens, at + 1, 1)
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
            if self.take_all("(", "mod"):
                modulus = self.expression()
                if self.take(")"):
                    return modulus
        except Unreadable:
            pass
        self.at = at
        return None
