"""Builds the graph: walks the sentences in order, and ties each number to where it came from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rafs.derivation.checks import Finding
from rafs.derivation.origins import Origins, is_common_knowledge
from rafs.derivation.passage import Passage, Sentence
from rafs.derivation.values import Origin, Use, Value, key, size
from rafs.maths import Chain, Node, Real
from rafs.maths.tree import combine
from rafs.maths.words import NUMBER_WORDS, spelled_numbers
from rafs.reading import Span


def real(node: Node) -> Real | None:
    """The node's value, if it is a real number."""
    return None if isinstance(node.value, complex) else node.value


def is_plain_fraction(node: Node) -> bool:
    """Such as `2/3`, which more often states a number than divides."""
    if node.op != "/" or node.value is None:
        return False
    top, bottom = node.args
    return top.literal and bottom.literal and not isinstance(node.value, int) and not top.unit


def numbers_in(node: Node) -> Iterator[Node]:
    """The stated numbers of a tree, left to right. Exponents are shape, not data, when they are small."""
    if node.literal:
        if node.value is not None:
            yield node
    elif node.op == "^" and node.args[1].name in ("2", "3"):
        yield from numbers_in(node.args[0])
    else:
        for arg in node.args:
            yield from numbers_in(arg)


def spelled_in(sentence: Sentence) -> Iterator[Node]:
    """The numbers that the sentence spells out, with the word after each for its unit."""
    if NUMBER_WORDS.isdisjoint(sentence.words):
        return
    for number, start, end in spelled_numbers(sentence.lower):
        unit = " ".join(sentence.lower[end : end + 40].split()[:3])
        offset = sentence.start
        yield Node("spelled", offset + start, offset + end, value=number, unit=unit, literal=True)


class Builder:
    """One pass over a problem and a trace."""

    def __init__(
        self, problem: Passage, trace: Passage, findings: Sequence[Finding], answer: Span | None
    ) -> None:
        self.problem = problem
        self._answer = answer
        self.values: list[Value] = []
        self.mentions: list[Use] = []
        self.origins = Origins()
        self._by_variable: dict[str, Value] = {}
        self._by_chain: dict[Chain, Value] = {}
        self._names: dict[Chain, list[str]] = {}
        """Each chain's variables, kept because a running total binds its chain once for every link."""
        self._latest: Value | None = None
        self._findings: dict[Chain, list[Finding]] = {}
        for finding in findings:
            if finding.link:
                self._findings.setdefault(finding.link.chain, []).append(finding)
        for sentence in problem.sentences:
            self._read_givens(sentence)
        for sentence in trace.sentences:
            if not sentence.repeats:
                self._read(sentence)

    def add(self, origin: Origin, sentence: Sentence, node: Node, number: Real | None) -> Value:
        value = Value(len(self.values), origin, sentence, node, number)
        self.values.append(value)
        if number is not None:
            self.origins.add(value)
        return value

    def _read_givens(self, sentence: Sentence) -> None:
        nodes = list(spelled_in(sentence))
        symbolic = []
        for chain in sentence.chains:
            for side in (*chain.sides, *filter(None, [chain.modulus])):
                nodes += self._given_numbers(side)
            if any(side.variables and side.args for side in chain.sides):
                symbolic.append(chain)
        for node in sorted(nodes, key=lambda node: node.start):
            self.add("given", sentence, node, real(node))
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
            if self._answer and chain.start < self._answer.end and sides[0].end > self._answer.start:
                continue  # The answer itself is no working, however much it looks like a formula.
            formula = next((side for side in sides if self._computes(side, chain)), None)
            if any(side.variables and side.args and side.op != "call" for side in sides) and not (
                formula and sides[-1].literal and formula is sides[-2]
            ):
                self._latest = self._symbolic(chain, sentence)
            elif formula:
                self._compute(chain, formula, sentence)
            elif sides[0].variables and real(sides[-1]) is not None and chain.relations[0] in "=≈":
                self._assign(chain, sentence)
            else:
                for side in sides:
                    self.mentions += self.trace_back(side, sentence)
        for node in spelled_in(sentence):
            if node.value != 1:
                self.mentions.append(self.resolve(node, sentence))

    @staticmethod
    def _computes(side: Node, chain: Chain) -> bool:
        """Whether the side is a calculation, as against a stated number."""
        if real(side) is None or side.literal or not side.args:
            return False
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
        same = self.origins.exact.get(key(number), [None])[-1]
        if same and self._says_again(same, formula):
            same.findings += findings
            self.mentions.append(Use(result, same, sentence))
            if same.node is same.formula:
                same.node = result
            return same
        uses = self.trace_back(formula, sentence, working=True)
        value = self.add("computed", sentence, result, number)
        value.formula, value.uses, value.findings = formula, uses, list(findings)
        if same and same.node is same.formula:  # The same quantity, one simplification further.
            value.follows.append(same)
        self._keep_parts(value, formula)
        self._bind(value, chain)
        self._latest = value
        return value

    def _says_again(self, earlier: Value, formula: Node) -> bool:
        """Whether a calculation adds nothing to an earlier value with the same result.

        It may be the same calculation, or one such as `17 * 1` or `16 + 1` that only dresses the value up.
        """
        if earlier.formula and earlier.origin == "computed" and _shape(earlier.formula) == _shape(formula):
            return True
        operands = [arg.value for arg in formula.args if arg.literal]
        if len(operands) != 2 or formula.op not in "+-*" or formula.value != earlier.number:
            return False
        is_own = earlier.origin not in ("given", "known") and earlier.node is not earlier.formula
        return earlier.number in operands or (is_own and 1 in operands)

    def _symbolic(self, chain: Chain, sentence: Sentence) -> Value:
        value = self.add("symbolic", sentence, chain.sides[-1], None)
        value.findings = list(self._findings.get(chain, []))
        for side in chain.sides:
            for node in numbers_in(side):
                if use := self._look_up(node, sentence):
                    value.uses.append(use)
                    self.origins.spent.add(use.source)
                elif (number := real(node)) is not None and key(size(number)) not in self.origins.parts:
                    value.new_numbers += size(number) > 2
        for side in chain.sides:
            self._keep_parts(value, side)
        self._bind(value, chain)
        return value

    def _assign(self, chain: Chain, sentence: Sentence) -> None:
        """`x = 4` solves an equation, or names a value that is already there."""
        result = chain.sides[-1]
        earlier = [self._by_variable.get(name) for name in chain.sides[0].variables]
        findings = self._findings.get(chain, [])
        if any(value and value.number is None for value in earlier) and (
            any(finding.basis for finding in findings) or not self._look_up(result, sentence)
        ):
            value = self._latest = self.add("solved", sentence, result, real(result))
            value.findings = list(findings)
            self._bind(value, chain)
            return
        uses = self.trace_back(result, sentence)
        self.mentions += uses
        if len(uses) == 1 and chain.sides[0].op == "variable":
            self._by_variable[chain.sides[0].name] = uses[0].source

    def _bind(self, value: Value, chain: Chain) -> None:
        """Make the value rest on what is known of its variables, and stand for them from here on."""
        self._by_chain[chain] = value
        if chain not in self._names:
            self._names[chain] = sorted(frozenset().union(*(side.variables for side in chain.sides)))
        names = self._names[chain]
        earlier = [self._by_variable.get(name) for name in names]
        for finding in value.findings:
            if finding.basis:
                earlier.append(self._by_chain.get(finding.basis.chain))
                value.equation = finding.basis
        value.follows += [other for other in dict.fromkeys(earlier) if other and other is not value]
        if value.origin == "symbolic" and self._latest and not value.parents:
            value.follows.append(self._latest)
        for name in names:
            known = self._by_variable.get(name)
            if value.number is not None or known is None or known.number is None:
                self._by_variable[name] = value

    def _keep_parts(self, value: Value, tree: Node) -> None:
        for part in tree.walk():
            if (number := real(part)) is not None:
                self.origins.parts[key(size(number))] = value, part

    def trace_back(self, tree: Node, sentence: Sentence, *, working: bool = False) -> list[Use]:
        """A use for each number of the tree. A fraction is one number, if that number is known."""
        uses = []
        stack = [tree]
        while stack:
            node = stack.pop()
            if node.literal:
                use = None if node.value is None else self.resolve(node, sentence, working=working)
            elif is_plain_fraction(node) and not (working and node is tree):
                use = self._look_up(node, sentence)
            else:
                use = None
            if use:
                uses.append(use)
                if working:
                    self.origins.spent.add(use.source)
            elif not node.literal:
                stack += node.args[:1] if node.op == "^" and node.args[1].name == "2" else node.args[::-1]
        return uses

    def _look_up(self, node: Node, sentence: Sentence) -> Use | None:
        number = real(node)
        if number is None:
            return None
        if value := self.origins.find(number):
            return Use(node, value, sentence)
        if found := self.origins.forms.get(key(number)):
            return Use(node, found[0], sentence, found[1])
        return None

    def resolve(self, node: Node, sentence: Sentence, *, working: bool = False) -> Use:
        """Where a stated number came from. One that is new becomes a value of its own."""
        if use := self._look_up(node, sentence):
            return use
        number = real(node)
        assert number is not None
        if is_common_knowledge(number, sentence.words, self.problem.words):
            return Use(node, self.add("known", sentence, node, number), sentence)
        if part := self.origins.parts.get(key(size(number))):
            return Use(node, self._lift(*part, node, sentence), sentence)
        inferred = self.origins.infer(number)
        value = self.add("inferred" if inferred else "nowhere", sentence, node, number)
        if inferred:
            op, *sources = inferred
            value.uses = [
                Use(replace(node, value=source.number, args=()), source, sentence) for source in sources
            ]
            value.formula = combine(op, tuple(use.node for use in value.uses), node.start, node.end)
        elif self._latest:
            value.follows.append(self._latest)
        return Use(node, value, sentence)

    def _lift(self, owner: Value, part: Node, node: Node, sentence: Sentence) -> Value:
        """An intermediate result of earlier working, now used in its own right."""
        runs = (
            owner.formula is not None and part.args and owner.formula.start <= part.start < owner.formula.end
        )
        value = self.add(
            "computed" if runs and part.value == node.value else "solved", sentence, node, real(node)
        )
        if value.origin == "computed":
            value.formula = part
            value.uses = [use for use in owner.uses if part.start <= use.node.start < part.end]
        else:
            value.follows.append(owner)
        return value


def _shape(formula: Node) -> list[object]:
    """Equal for two writings of one calculation."""
    return [part.op if part.args else part.value for part in formula.walk()]
