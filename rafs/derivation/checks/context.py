"""The equations and definitions that come before the claim being checked."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from rafs.derivation.checks.conventions import (
    Conventions,
    moduli_in,
    names_a_finite_ring,
    speaks_of_a_modulus,
)
from rafs.derivation.checks.equations import Equation
from rafs.derivation.checks.statement import Statement
from rafs.derivation.passage import Link, Passage, Sentence
from rafs.maths import Chain, Node, Point, close, probe
from rafs.maths.evaluate import call_key
from rafs.maths.tree import combine
from rafs.maths.words import word_set

LOOK_BACK = 6
"""How many earlier equations in each unknown a new one may follow from."""
MAX_RELATED = 10
"""Earlier equations that one claim is compared with, so that its cost doesn't grow with the trace."""
MAX_LOOKUPS = 8
"""Definitions that are followed to evaluate one claim."""
WORK_BUDGET = 20_000
"""Operations that the costly checks may spend on any trace: enough for a few long series or expansions."""
WORK_PER_CHARACTER = 1
"""A longer trace gets this many more, which keeps the work linear in its length."""
NEARBY = 400
"""Characters before a sentence, about a paragraph, in which a modulus that it uses may be named."""
LEAD = 12
"""Characters before a formula that hold its list marker, or a heading such as `Option`."""
_TAKES_AN_EQUATION = re.compile(
    r"\b(?:[Ff]rom|(?:graph|slope|roots?|solutions?|intercepts?|center|vertex) of)[\s$\\(\[]*$"
)
"""Words that might bind a number, as in `3 from 5 = 2`, but are followed by a whole equation in unknowns."""
_JOINS = word_set("and or to get so then")
_LOST_BREAK = re.compile(r"(?<!\\)\\ [^=&]{1,40}&=")
_VECTORS = word_set("vector vectors vec mathbf overrightarrow")
_CROSS = re.compile(r"[a-z}] ?(?:×|\\times)")
_LEIBNIZ = re.compile(r"\bd(?:\^\{?\d\}?)? ?\w?(?:\}\{| ?/ ?)d ?\w")
_LIMITS = word_set(
    "le leq ge geq otherwise odd even prime interval between less greater cases array rational"
)


class Context:
    """The two texts, and the equations and definitions so far.

    Checks read it and draw on its work budget. Only `run_checks` adds to it, after each link's verdict.
    """

    def __init__(self, problem: Passage, trace: Passage) -> None:
        self.problem, self.trace = problem, trace
        self.statement = Statement(problem)
        self.feasible: list[Point] | None = None
        """Points that meet the problem's conditions, once a check has looked for them."""
        self.givens: list[Equation] = []
        """The problem's equations."""
        self.latest: Equation | None = None
        """The trace's last equation or inequality."""
        self.chains: deque[Chain] = deque(maxlen=LOOK_BACK)
        """The trace's last few chains that were more than a lone number or letter."""
        self.definitions: dict[str, list[Equation]] = defaultdict(list)
        """For each unknown, the equations that had it alone on the left."""
        self.functions: dict[str, list[Equation]] = defaultdict(list)
        self.called: set[str] = set()
        """Letters that we read as factors, though `r(t) = ...` suggests that they are functions."""
        self.premises: dict[Equation, Equation] = {}
        """For an equation, the earlier one that it follows from or was meant to."""
        self.confirmed: set[Equation] = set()
        """The equations that do follow from their premises."""
        self.unread: set[str] = set()
        """The unknowns of equations that we can't solve or trust, less the arguments of functions."""
        self._by_variable: dict[str, list[Equation]] = defaultdict(list)
        self._stated: dict[str, list[Equation]] = defaultdict(list)
        self._order: dict[Equation, int] = {}
        self._budget = WORK_BUDGET + WORK_PER_CHARACTER * len(trace.text)
        self._current: Equation | None = None

    @cached_property
    def conventions(self) -> Conventions:
        return Conventions(self.problem)

    def equation(self, link: Link) -> Equation:
        """The link as an equation, worked out once for all the checks."""
        if self._current is None or self._current.link is not link:
            self._current = Equation(link)
        return self._current

    def remember(self, equation: Equation, *, is_false: bool = False) -> None:
        """Let later claims rest on this one. If it `is_false`, they are not held to it."""
        before = self.latest
        if equation.is_given:
            self.givens.append(equation)
        else:
            self.latest = equation
        self._order[equation] = len(self._order)
        for variable in equation.variables:
            self._by_variable[variable].append(equation)
        if equation.link.relation not in "=≈":
            return
        if equation.point.keys() != equation.variables:  # It calls a function.
            arguments = {name for part in equation.parts if part.op == "call" for name in part.variables}
            self.unread |= equation.variables - arguments
        elif is_false:
            self.unread |= equation.variables
        elif equation not in self.confirmed and not _only_rewrites(equation, before):
            for variable in equation.variables:
                self._stated[variable].append(equation)
        if name := equation.name:
            self.definitions[name].append(equation)
        elif _defines_function(equation):
            self.functions[equation.left.name].append(equation)
        elif equation.left.op == "*" and equation.left.ambiguous and equation.left.args[0].op == "variable":
            self.called.add(equation.left.args[0].name)

    def add_premise(self, link: Link, premise: Equation, *, confirmed: bool) -> None:
        """Record the equation that the link was drawn from, and whether it does follow from it."""
        equation = self.equation(link)
        self.premises[equation] = premise
        if confirmed:
            self.confirmed.add(equation)

    def is_given_function(self, definition: Equation) -> bool:
        """Whether the problem defines the function by this one formula, for all arguments."""
        link = definition.link
        if not (definition.is_given and definition.left.op == "call" and definition.name is None):
            return False
        others = self.functions[definition.left.name][1:2]
        is_limited = not _LIMITS.isdisjoint(link.sentence.words) or not {"<", ">"}.isdisjoint(
            link.sentence.lower
        )
        return link.whole and not is_limited and not any(other.is_given for other in others)

    def is_unambiguous(self, equation: Equation) -> bool:
        """Whether the equation was read in full, and its letters can only be numbers that multiply."""
        chain, names = equation.link.chain, equation.variables
        text = (self.problem if equation.is_given else self.trace).text
        starts_whole = chain.whole_start or _TAKES_AN_EQUATION.search(
            text, max(chain.start - 2 * LEAD, 0), chain.start
        )
        if not (starts_whole and chain.whole_end) or equation.left.ambiguous or equation.right.ambiguous:
            return False
        is_product = any(len(name) == 2 and set(name) <= names for name in names)  # `AB` beside `A` and `B`
        is_function = any(f"{name}()" in names or name in self.called for name in names)
        is_unit = any(part.unit in names for part in equation.parts)  # The first `s` of `2 s(s + 1)`
        is_index = any(part.value == 1j for part in equation.parts) and not self.conventions.is_complex
        if _runs_on(equation, text) or ("d" in names and _LEIBNIZ.search(text, chain.start, chain.end)):
            return False
        is_vector = not _VECTORS.isdisjoint(self.problem.words)
        if is_vector and _CROSS.search(text, chain.start, chain.end):
            return False
        is_unit |= not names.isdisjoint("CF") and any(part.unit == "°" for part in equation.parts)
        return not (is_product or is_function or is_unit or is_index or self.conventions.has_own_star)

    def is_modular(self, sentence: Sentence) -> bool:
        """Whether an `=` here may hold only modulo something."""
        return self.conventions.is_modular or speaks_of_a_modulus(sentence.lower, sentence.words)

    def is_in_finite_ring(self, sentence: Sentence) -> bool:
        """Whether the problem or the sentence names a ring such as `Z_5`, where algebra has other rules."""
        return self.conventions.has_finite_ring or names_a_finite_ring(sentence.lower)

    def lead(self, node: Node) -> str:
        """The few characters before a formula, in lower case."""
        return self.trace.text[max(node.start - LEAD, 0) : node.start].lower()

    def signed(self, link: Link) -> Link | None:
        """The link's other reading, if the dash before it may be a minus sign and no list marker."""
        if link.position or not self.lead(link.left).rstrip(" $").endswith("-"):
            return None
        return replace(link, left=_negate_first_term(link.left))

    def bracketed(self, link: Link) -> Link | None:
        """The link's other reading, if a side such as `20 + x / 5` may have lost the brackets of its sum."""
        left, right = (_bracket_sum(side, self.trace.text) for side in (link.left, link.right))
        return replace(link, left=left or link.left, right=right or link.right) if left or right else None

    def moduli(self, sentence: Sentence) -> set[int]:
        """The moduli that are named in the problem, the sentence or just before it."""
        nearby = self.trace.text[max(sentence.start - NEARBY, 0) : sentence.end][: 4 * NEARBY]
        return self.conventions.moduli | moduli_in(nearby)

    def related(self, equation: Equation) -> list[Equation]:
        """The latest equations that share an unknown with this one, the last first; then the problem's."""
        found: set[Equation] = set()
        for variable in equation.variables:
            found.update(self._by_variable[variable][-LOOK_BACK:])
        recent = self.latest_first(found)[:MAX_RELATED]
        for given in self.givens[:MAX_RELATED]:
            if given not in recent and not given.variables.isdisjoint(equation.variables):
                recent.append(given)
        return recent

    def latest_first(self, equations: Iterable[Equation]) -> list[Equation]:
        return sorted(equations, key=self._order.__getitem__, reverse=True)

    def stated(self, variable: str, limit: int) -> list[Equation] | None:
        """The equations in this unknown that follow from no others. `None` if that is more than `limit`."""
        stated = self._stated[variable]
        return stated if len(stated) <= limit else None

    def has_unread(self, equation: Equation) -> bool:
        """Whether something was stated of its unknowns that we could not evaluate."""
        return not self.unread.isdisjoint(equation.variables)

    def mentions(self, variable: str) -> int:
        """How many equations so far have this unknown."""
        return len(self._by_variable[variable])

    def try_spend(self, operations: int) -> bool:
        """Take this much from the work budget and return `True`, or return `False` if too little is left."""
        if operations > self._budget:
            return False
        self._budget -= operations
        return True


class DefinedPoint(Point):
    """A point at which each unknown that is not set, and each function, takes its latest definition."""

    __slots__ = ("context", "givens_only", "guessed", "used")

    def __init__(self, context: Context, *, givens_only: bool = False) -> None:
        super().__init__(sign=1)
        self.context, self.givens_only = context, givens_only
        self.used: list[Equation] = []
        self.guessed = False
        """Something had no definition, and took an arbitrary value."""

    def __missing__(self, name: str) -> Any:
        arbitrary = super().__missing__(name)  # Set first, so that a circle of definitions ends.
        definition = self._choose(self.context.definitions.get(name))
        if definition is None:
            self.guessed = True
            return arbitrary
        value = self[name] = probe(definition.right, self)
        return value

    def call(self, function: str, arguments: list[Any]) -> Any:
        if (key := call_key(function, arguments)) in self:
            return self[key]
        candidates = self.context.functions.get(function, [])
        given = bool(candidates) and self.context.is_given_function(candidates[0])
        definition = self._choose(candidates[:1] if given else candidates)
        if definition is None or len(definition.left.args) != len(arguments):
            return self[key]
        inner = DefinedPoint(self.context, givens_only=self.givens_only)
        inner.used = self.used
        inner.update(zip((arg.name for arg in definition.left.args), arguments, strict=True))
        value = probe(definition.right, inner)
        self.guessed |= inner.guessed
        return value

    def _choose(self, definitions: list[Equation] | None) -> Equation | None:
        if not definitions or len(self.used) >= MAX_LOOKUPS:
            return None
        definition = definitions[0 if self.givens_only else -1]
        if self.givens_only and not definition.is_given:
            return None
        self.used.append(definition)
        return definition


def _runs_on(equation: Equation, text: str) -> bool:
    """Whether its left side took in an earlier formula, past some prose or a row break that lost a `\\`."""
    left = equation.left
    if any(not _JOINS.isdisjoint(part.unit.split()) for part in left.walk()):
        return True
    chain = equation.link.chain
    return len(chain.sides) > 2 and bool(_LOST_BREAK.search(text, chain.start, chain.end))


def _defines_function(equation: Equation) -> bool:
    """`f(x) = 2x + 1` does. `f(x) = 0`, `f(2x) = x` and `f(x) = f(x - 1) + 1` do not."""
    left, body = equation.left, equation.right.variables
    parameters = {arg.name for arg in left.args if arg.op == "variable"}
    is_plain = left.op == "call" and len(parameters) == len(left.args)
    return is_plain and f"{left.name}()" not in body and not parameters.isdisjoint(body)


def _only_rewrites(equation: Equation, before: Equation | None) -> bool:
    """Whether it is the `x = b` of `x = a = b`, where `a` and `b` are equal."""
    return before is not None and before.left is equation.left and close(before.values[1], equation.values[1])


def _negate_first_term(side: Node) -> Node:
    if side.op in ("+", "-") and not side.literal:
        return combine(side.op, (_negate_first_term(side.args[0]), side.args[1]), side.start, side.end)
    return combine("neg", (side,), side.start, side.end)


def _bracket_sum(side: Node, text: str) -> Node | None:
    if side.op not in ("+", "-") or side.literal or side.args[1].op != "/":
        return None
    top, bottom = side.args[1].args
    if not bottom.literal or text[top.end : bottom.start].strip("$") != " / ":  # `x/5` is set off as a term.
        return None
    total = combine(side.op, (side.args[0], top), side.start, top.end)
    return combine("/", (total, bottom), side.start, side.end)


def across(left: Node, link: Link, relation: str = "=") -> Link:
    """The claim that an earlier side makes together with the link's right side."""
    return Link(link.chain, link.position, link.sentence, left, relation, link.right)
