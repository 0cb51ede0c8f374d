"""Builds the graph: walks the sentences in order, and ties each number to where it came from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from rafs.derivation.checks import Finding
from rafs.derivation.execution import CodeReader
from rafs.derivation.origins import Origins
from rafs.derivation.passage import Passage, Sentence
from rafs.derivation.references import is_reference
from rafs.derivation.resolver import Resolver, is_plain_fraction, real
from rafs.derivation.values import Use, Value, key, size
from rafs.maths import Chain, Node
from rafs.maths.chains import is_share
from rafs.maths.words import NUMBER_WORDS, spelled_numbers
from rafs.reading import Span, vocabulary
from rafs.reading.language import ENGLISH

_VARIABLES = attrgetter("variables")


@dataclass(frozen=True, slots=True, eq=False)
class Graph:
    """The values of a problem and a trace, before the answer is tied to them. Later stages only read it."""

    problem: Passage
    values: tuple[Value, ...]
    mentions: tuple[Use, ...]
    """Numbers that are stated outside any calculation."""
    origins: Origins
    latest: Value | None
    """The last result of any working."""

    def resolver(self) -> Resolver:
        """A resolver that starts from these values. What it adds leaves the graph as it is."""
        return Resolver(self.problem, list(self.values), self.origins.copy(), self.latest)


def build_graph(
    problem: Passage,
    working: Sequence[Sentence],
    findings: Sequence[Finding],
    answer: Span | None,
    *,
    all_mentions: bool = True,
) -> Graph:
    """The graph of the problem's givens and some of a trace's sentences, less the `answer` itself.

    Without `all_mentions`, a lone number that is no news is passed over. The values are the same.
    """
    return _Builder(problem, findings, answer, all_mentions).build(working)


def numbers_in(node: Node) -> list[Node]:
    """The stated numbers of a tree, left to right. The exponent of a square or a cube is left out."""
    if node.literal:
        return [] if node.value is None else [node]
    numbers = []
    for arg in node.args[:1] if node.op == "^" and node.args[1].name in ("2", "3") else node.args:
        if arg.op != "variable":
            numbers += numbers_in(arg)
    return numbers


def spelled_in(sentence: Sentence) -> Iterator[Node]:
    """The numbers that the sentence spells out, with the word after each for its unit."""
    if sentence.language == ENGLISH and NUMBER_WORDS.isdisjoint(sentence.words):
        return
    found = spelled_numbers(sentence.lower)
    if sentence.language != ENGLISH:
        found = vocabulary.spelled_numbers(sentence.lower, sentence.language)
    for number, start, end in found:
        # Three words, as in `miles per hour`. The slice saves splitting the rest of a long sentence.
        unit = " ".join(sentence.lower[end : end + 40].split()[:3])
        offset = sentence.start
        yield Node("spelled", offset + start, offset + end, value=number, unit=unit, literal=True)


class _Builder:
    """The state of one pass over a problem and a trace."""

    def __init__(
        self, problem: Passage, findings: Sequence[Finding], answer: Span | None, all_mentions: bool
    ) -> None:
        self._problem = problem
        self._answer = answer
        self._all_mentions = all_mentions
        self._origins = Origins()
        self._resolver = Resolver(problem, origins=self._origins)
        self._mentions: list[Use] = []
        self._by_variable: dict[str, Value] = {}
        self._unsolved: set[str] = set()
        """Variables whose latest value is that of a formula in them, as `h` after `h^2 = 169 - 25 = 144`."""
        self._by_chain: dict[Chain, Value] = {}
        self._names: dict[Chain, list[str]] = {}
        """Each chain's variables, kept because a running total binds its chain once for every link."""
        self._findings: dict[Chain, list[Finding]] = {}
        for finding in findings:
            if finding.link:
                self._findings.setdefault(finding.link.chain, []).append(finding)

    def build(self, working: Sequence[Sentence]) -> Graph:
        for sentence in self._problem.sentences:
            self._read_givens(sentence)
        has_code = any(sentence.kind == "code" for sentence in working)
        code = CodeReader(self._resolver, self._mentions) if has_code else None
        for sentence in working:
            if code:
                code.read(sentence)
            if sentence.kind == "prose" and not (sentence.repeats or self._quotes_algebra(sentence)):
                self._read(sentence)
        if code:
            code.finish()
        values, latest = tuple(self._resolver.values), self._resolver.latest
        return Graph(self._problem, values, tuple(self._mentions), self._origins, latest)

    def _quotes_algebra(self, sentence: Sentence) -> bool:
        """The problem's own formulas are in the graph already, and quoting them is no working."""
        return self._problem.is_quoted_by(sentence) and any(one.sides[0].variables for one in sentence.chains)

    def _read_givens(self, sentence: Sentence) -> None:
        nodes = list(spelled_in(sentence))
        symbolic = []
        for chain in sentence.chains:
            for side in (*chain.sides, *filter(None, [chain.modulus])):
                nodes += self._given_numbers(side)
            if any(side.variables and side.args for side in chain.sides):
                symbolic.append(chain)
        for node in sorted(nodes, key=lambda node: node.start):
            self._resolver.add("given", sentence, node, real(node))
        for chain in symbolic:
            self._symbolic(chain, sentence).origin = "given"

    def _given_numbers(self, node: Node) -> Iterator[Node]:
        if node.value is not None and (node.literal or is_plain_fraction(node)):
            yield node
        elif node.op == "*" and node.value is not None and node.args[0].end < node.args[1].start:
            for arg in node.args:  # `1/3 of 30` gives two numbers.
                yield from self._given_numbers(arg)
        else:
            yield from numbers_in(node)

    def _read(self, sentence: Sentence) -> None:
        for chain in sentence.chains:
            sides = chain.sides
            if not chain.relations and sides[0].op == "variable":
                continue
            if self._answer and sides[0].end > self._answer.start and sides[0].start < self._answer.end:
                continue  # The answer itself is no working, however much it looks like a formula.
            formula, is_symbolic = None, False
            for side in sides:
                if side.args:
                    formula = formula or (side if self._computes(side, chain) else None)
                    is_symbolic = is_symbolic or (bool(side.variables) and side.op != "call")
            if is_symbolic and not (formula and sides[-1].literal and formula is sides[-2]):
                self._resolver.latest = self._symbolic(chain, sentence)
            elif formula:
                self._compute(chain, formula, sentence)
            elif sides[0].variables and real(sides[-1]) is not None and chain.relations[0] in "=≈":
                self._assign(chain, sentence)
            elif chain.relations or not is_reference(sides[0], sentence, self._resolver.problem):
                for side in sides:
                    if self._all_mentions or not self._origins.has(side):
                        self._mentions += self._resolver.resolve_all(side, sentence)
        for node in spelled_in(sentence):
            is_wanted = node.value != 1 and (self._all_mentions or not self._origins.has(node))
            if is_wanted and not is_reference(node, sentence, self._resolver.problem):
                self._mentions.append(self._resolver.resolve(node, sentence))

    @staticmethod
    def _computes(side: Node, chain: Chain) -> bool:
        """Whether a side with operands is a calculation, as against a stated number."""
        if side.literal or real(side) is None:
            return False
        if side is chain.sides[0] and chain.relations and is_share(side) and not chain.sides[1].literal:
            return False  # `1/5 of her money = 100 * (1/5)` opens with a label.
        return not (is_plain_fraction(side) and side is chain.sides[-1])

    def _compute(self, chain: Chain, formula: Node, sentence: Sentence) -> None:
        """A calculation. A running total, `5 + 3 = 8 + 2 = 10`, is one calculation after another."""
        findings = self._findings.get(chain, [])
        sides = [side for side in chain.sides if real(side) is not None]
        if sides[0].literal and sides[-1] is formula and chain.relations[-1] in "=≈":
            sides.reverse()
        elif any(relation in "<>≤≥≠" for relation in chain.relations):
            sides = [formula]
        places = {side: at for at, side in enumerate(sides)}
        first = places[formula]
        for link in (finding.link for finding in findings if finding.doubted):
            if link and first <= places.get(link.left, -1) < len(sides) - 2 and not link.right.literal:
                self._record(chain, sides[first], link.left, sentence, [])
                first = max(first, places.get(link.right, first))
        value = self._record(chain, sides[first], sides[-1], sentence, findings)
        for side in sides[first + 1 : -1]:
            self._keep_parts(value, side)

    def _record(
        self, chain: Chain, formula: Node, result: Node, sentence: Sentence, findings: list[Finding]
    ) -> Value:
        number = real(result)
        assert number is not None
        same = self._origins.exact.get(key(number), [None])[-1]
        if same and self._restates(same, formula):
            same.findings += findings
            self._mentions.append(Use(result, same, sentence))
            if same.node is same.formula:
                same.node = result
            return same
        uses = self._resolver.resolve_all(formula, sentence, working=True)
        if same and same.origin == "given" and result.start < formula.start and _is_product(formula):
            _as_factors(uses, same)
        value = self._resolver.add("computed", sentence, result, number)
        value.formula, value.uses, value.findings = formula, uses, list(findings)
        if same and same.origin in ("nowhere", "inferred"):  # It was stated first, and is now worked out.
            self._origins.exact[key(number)].remove(same)
        if same and same.node is same.formula:  # The same quantity, one simplification further.
            value.follows.append(same)
        self._keep_parts(value, formula)
        self._bind(value, chain)
        self._resolver.latest = value
        return value

    def _restates(self, earlier: Value, formula: Node) -> bool:
        """Whether a calculation adds nothing to an earlier value with the same result.

        It may be the same calculation, or one such as `17 * 1` or `16 + 1` that only rewrites the value.
        """
        if earlier.formula and earlier.origin == "computed" and _shape(earlier.formula) == _shape(formula):
            return True
        operands = [arg.value for arg in formula.args if arg.literal]
        if len(operands) != 2 or formula.op not in "+-*" or formula.value != earlier.number:
            return False
        if 1 in operands and self._origins.has_unused_given(1):  # `5 pens * $1 = $5`
            return False
        is_own = earlier.origin not in ("given", "known") and earlier.node is not earlier.formula
        return (1 if formula.op == "*" else 0) in operands or (is_own and 1 in operands)

    def _symbolic(self, chain: Chain, sentence: Sentence) -> Value:
        value = self._resolver.add("symbolic", sentence, chain.sides[-1], None)
        value.findings = list(self._findings.get(chain, []))
        for side in chain.sides:
            for node in numbers_in(side):
                if use := self._resolver.look_up(node, sentence):
                    value.uses.append(use)
                    self._origins.used.add(use.source)
                elif (number := real(node)) is not None and size(key(number)) not in self._origins.parts:
                    value.new_numbers += size(number) > 2
        for side in chain.sides:
            self._keep_parts(value, side)
        self._bind(value, chain)
        return value

    def _assign(self, chain: Chain, sentence: Sentence) -> None:
        """`x = 4` solves an equation, or names a value that is already there."""
        result = chain.sides[-1]
        findings = self._findings.get(chain, [])
        if not self._unsolved.isdisjoint(chain.sides[0].variables) and (
            any(finding.basis for finding in findings) or not self._resolver.look_up(result, sentence)
        ):
            value = self._resolver.latest = self._resolver.add("solved", sentence, result, real(result))
            value.findings = list(findings)
            self._bind(value, chain)
            return
        uses = self._resolver.resolve_all(result, sentence)
        self._mentions += uses
        if len(uses) == 1 and chain.sides[0].op == "variable":
            self._by_variable[chain.sides[0].name] = uses[0].source
            self._unsolved.discard(chain.sides[0].name)

    def _bind(self, value: Value, chain: Chain) -> None:
        """Link the value to the last values of its chain's variables, and record it as their latest."""
        self._by_chain[chain] = value
        if chain not in self._names:
            self._names[chain] = sorted(frozenset().union(*map(_VARIABLES, chain.sides)))
        names = self._names[chain]
        earlier = list(map(self._by_variable.get, names))
        for finding in value.findings:
            if finding.basis:
                earlier.append(self._by_chain.get(finding.basis.chain))
                value.equation = finding.basis
        if earlier:
            value.follows += [other for other in dict.fromkeys(earlier) if other and other is not value]
        if value.origin == "symbolic" and self._resolver.latest and not (value.uses or value.follows):
            value.follows.append(self._resolver.latest)
        settled = chain.sides[0].variables if chain.sides[0].op in ("variable", "call") else ()
        for name in names:
            known = self._by_variable.get(name)
            if value.number is not None or known is None or known.number is None:
                self._by_variable[name] = value
                if value.number is not None and name in settled:
                    self._unsolved.discard(name)
                else:
                    self._unsolved.add(name)

    def _keep_parts(self, value: Value, tree: Node) -> None:
        if (number := tree.value) is not None and not isinstance(number, complex):
            self._origins.parts[size(key(number))] = value, tree
        for part in tree.args:
            if part.op != "variable":
                self._keep_parts(value, part)


def _is_product(formula: Node) -> bool:
    return all(part.op in "*^" if part.args else isinstance(part.value, int) for part in formula.walk())


def _as_factors(uses: list[Use], whole: Value) -> None:
    """The new numbers of a factorisation, as in `360 = 8 * 45`, come from the number that is split."""
    for use in uses:
        if use.source.origin == "nowhere" and use.source.node is use.node:
            use.source.origin, use.source.follows = "inferred", [whole]


def _shape(formula: Node) -> list[object]:
    """Equal for two writings of one calculation."""
    return [part.op if part.args else part.value for part in formula.walk()]
