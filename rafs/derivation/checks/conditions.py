"""The conditions of a short problem in one unknown, as a test that any number can be put to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rafs.derivation.checks.alternative_readings import ORDERS
from rafs.derivation.checks.context import Context
from rafs.maths import Chain, Node, Point, Real, close, evaluate, simplest, size
from rafs.maths.roots import numerator, roots
from rafs.maths.words import word_set

MAX_CONDITIONS = 3
MAX_NODES = 80
"""The size of the conditions. A search tries each at a few hundred numbers."""
LARGEST = 10**9
"""Floats below this still tell apart two numbers that differ by a thousandth."""
BLUR = 1e-6
"""Floats that are this near, as a share of the largest term, may differ only through cancellation."""
_CUES = word_set("integer integers solution solutions values roots solve satisfies satisfy")
ASKS = {
    "count": word_set("many"),
    "sum": word_set("sum"),
    "product": word_set("product"),
    "least": word_set("smallest least minimum"),
    "greatest": word_set("largest greatest maximum"),
}
"""What a problem may ask of the solutions, and the words that ask it."""
_ASKING = frozenset().union(*ASKS.values())
_VOCABULARY = (_CUES | _ASKING) | word_set(
    "what which is are there the of for find compute determine calculate all real number numbers value root"
    " that such if given let suppose be an does do and both following these conditions condition equation"
    " inequality satisfying satisfied true make makes to possible distinct different how positive negative"
    " nonnegative in express enter give your answer as using interval notation separated by commas common"
    " fraction simplest form text frac dfrac tfrac sqrt le leq ge geq left right lfloor rfloor lceil rceil"
    " cdot times quad"
)
_SIGNS: dict[str, Callable[[Real], bool]] = {
    "positive": lambda x: x > 0,
    "negative": lambda x: x < 0,
    "nonnegative": lambda x: x >= 0,
}
_EXACT = word_set("number variable + - * / ^ neg abs floor ceil sqrt")
"""Operations with one meaning. An angle's unit and a logarithm's base may be left unsaid."""


@dataclass(frozen=True)
class Conditions:
    """Equations and inequalities that must all hold of one real unknown."""

    name: str
    chains: Sequence[Chain]
    is_integer: bool = False
    sign: str = ""

    def holds(self, x: Real) -> bool | None:
        """Whether the number meets them all. `None` if a side has no real value there."""
        if (self.is_integer and not close(x, round(x))) or (self.sign and not _SIGNS[self.sign](x)):
            return False
        for chain in self.chains:
            values = [
                value for side in chain.sides if isinstance(value := evaluate(side, {self.name: x}), Real)
            ]
            if len(values) < len(chain.sides):
                return None
            for relation, (left, right) in zip(chain.relations, pairwise(values), strict=True):
                if not close(left, right) and self._is_blurred(left - right, chain, x):
                    return None
                if not (
                    relation in "=≤≥"
                    if close(left, right)
                    else relation != "=" and ORDERS[relation](left, right)
                ):
                    return False
        radicals = (part for chain in self.chains for part in _parts(chain) if part.op in ("sqrt", "^"))
        return all(isinstance(evaluate(part, {self.name: x}), Real) for part in radicals) or None

    def _is_blurred(self, gap: Real, chain: Chain, x: Real) -> bool:
        if not isinstance(gap, float):
            return False
        terms = (size(evaluate(part, {self.name: x}) or 0) for part in _parts(chain))
        return abs(gap) < BLUR * max(1, *terms)

    def boundary(self) -> list[Real | complex] | None:
        """Every number at which two sides meet, with repeats. `None` unless the sides are rational."""
        found: list[Real | complex] = []
        for left, right in (pair for chain in self.chains for pair in pairwise(chain.sides)):
            if not (polynomial := numerator(left, right, self.name, Point())):
                return None
            found += map(simplest, roots(polynomial))
        return found if all(size(root) < LARGEST for root in found) else None

    @property
    def is_equation(self) -> bool:
        return any("=" in chain.relations for chain in self.chains)

    @property
    def has_poles(self) -> bool:
        """Whether the unknown may stand in a denominator."""
        parts = [part for chain in self.chains for part in _parts(chain) if part.variables]
        return any(
            (part.op == "/" and part.args[1].variables) or (part.op == "^" and part.args[1].op != "number")
            for part in parts
        )


def read_conditions(context: Context) -> Conditions | None:
    """The problem's conditions, if its formulas are all that it says of its one unknown."""
    statement, problem = context.statement, context.problem
    if not (statement.is_short and context.givens) or _CUES.isdisjoint(problem.words):
        return None
    names = {name for chain in statement.chains for side in chain.sides for name in side.variables}
    if len(names) != 1 or not statement.says_only(_VOCABULARY):
        return None
    chains = [chain for chain in statement.chains if chain.relations or chain.sides[0].op != "variable"]
    words = asking_words(context)
    signs = words & _SIGNS.keys()
    if len(signs) > 1 or len(chains) > MAX_CONDITIONS or not all(map(_is_plain, chains)):
        return None
    read = {given.link.chain for given in context.givens if context.is_unambiguous(given)}
    if not read.issuperset(chains):
        return None
    if not (_ASKING | _SIGNS.keys()).isdisjoint(problem.words - words):  # `Enter the sum as your answer.`
        return None
    if sum("=" in chain.relations for chain in chains) > 1:  # Each may have its own solutions.
        return None
    return Conditions(names.pop(), chains, not words.isdisjoint(["integer", "integers"]), "".join(signs))


def asking_words(context: Context) -> frozenset[str]:
    """The problem's words, less those that say how to write the answer."""
    return frozenset().union(*(one.words for one in context.problem.statement if "your" not in one.words))


def _is_plain(chain: Chain) -> bool:
    """Whether it is an equation or inequality that can be computed exactly."""
    parts = _parts(chain)
    return (
        bool(chain.relations)
        and set(chain.relations) <= {"=", *ORDERS}
        and not chain.modulus
        and len(parts) <= MAX_NODES
        and all(part.op in _EXACT and not part.ambiguous for part in parts)
    )


def _parts(chain: Chain) -> list[Node]:
    return [part for side in chain.sides for part in side.walk()]
