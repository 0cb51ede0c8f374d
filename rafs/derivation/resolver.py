"""Ties each stated number to a value of the graph, and adds a value for a number that is new."""

from collections.abc import Container
from dataclasses import dataclass, field
from functools import reduce

from msgspec.structs import replace

from rafs.derivation.common_knowledge import ALWAYS_KNOWN, is_common_knowledge
from rafs.derivation.origins import Inference, Origins
from rafs.derivation.passage import Passage, Sentence
from rafs.derivation.values import Origin, Use, Value, key, size
from rafs.maths import Node, Real
from rafs.maths.tree import combine


def real(node: Node) -> Real | None:
    """The node's value, if it is a real number."""
    return None if isinstance(node.value, complex) else node.value


def is_plain_fraction(node: Node) -> bool:
    """Such as `2/3`, which more often states a number than divides."""
    if node.op != "/" or node.value is None:
        return False
    top, bottom = node.args
    return top.literal and bottom.literal and not isinstance(node.value, int) and not top.unit


def _is_count_of_a_share(use: Use) -> bool:
    """Whether a count of things was taken for a percentage, as `75 dragons` may be for `three quarters`."""
    unit = use.node.unit
    if not (use.via and unit and isinstance(use.node.value, int)):
        return False
    return 0 < (use.source.number or 0) < 1 and not unit.startswith(("percent", "cent"))


@dataclass(eq=False)
class Resolver:
    """A growing list of values, indexed by number. Each stage that adds values has one of its own."""

    problem: Passage
    values: list[Value] = field(default_factory=list)
    origins: Origins = field(default_factory=Origins)
    latest: Value | None = None
    """The last result of any working. A number with no known source is taken to follow from it."""
    _grounded: list[bool] = field(default_factory=list, init=False)

    def add(self, origin: Origin, sentence: Sentence, node: Node, number: Real | None) -> Value:
        """Append a new value, and let later numbers be tied to it."""
        value = Value(len(self.values), origin, sentence, node, number)
        self.values.append(value)
        if number is not None:
            self.origins.add(value)
        return value

    def rests_on_given(self, value: Value) -> bool:
        """Whether working leads from a given to the value. Each value is looked at once."""
        for other in self.values[len(self._grounded) : value.index + 1]:
            earlier = (self._grounded[one.index] for one in other.parents if one.index < other.index)
            self._grounded.append(other.origin == "given" or (other.origin != "nowhere" and any(earlier)))
        return self._grounded[value.index]

    def resolve_all(self, tree: Node, sentence: Sentence, *, working: bool = False) -> list[Use]:
        """A use for each number of the tree. A fraction is one number, if that number is known."""
        if tree.op == "variable":
            return []
        uses, sources = [], set[Value]()
        stack = [(tree, "")]
        while stack:
            node, operator = stack.pop()
            if node.literal:
                use = (
                    None
                    if node.value is None
                    else self.resolve(node, sentence, operator=operator, beside=sources)
                )
            elif is_plain_fraction(node) and not (working and node is tree):
                use = self.look_up(node, sentence, operator=operator)
            else:
                use = None
            if use:
                uses.append(use)
                sources.add(use.source)
                if working:
                    self.origins.used.add(use.source)
            elif not node.literal:
                operands = node.args[:1] if node.op == "^" and node.args[1].name == "2" else node.args
                for operand in reversed(operands):
                    scales = node.op == "*" or (node.op == "/" and operand is operands[1])
                    stack.append((operand, node.op if scales else ""))
        return uses

    def look_up(self, node: Node, sentence: Sentence, *, operator: str = "") -> Use | None:
        """The use of an earlier value that this number is, if it is a real number."""
        return self.origins.find(node, sentence, operator=operator)

    def resolve(
        self, node: Node, sentence: Sentence, *, operator: str = "", beside: Container[Value] = ()
    ) -> Use:
        """Where a stated number came from. One that is new becomes a value of its own."""
        use = self.origins.find(node, sentence, operator=operator, beside=beside)
        if use and _is_count_of_a_share(use) and (inferred := self.infer(node, sentence, least_unused=1)):
            return inferred
        if use and not operator:
            return use
        number = real(node)
        assert number is not None
        # In `5 classes * 5 weekdays`, the second 5 is not the given again.
        is_spent = use and use.source.origin == "given" and use.source in self.origins.used
        if use and not (
            is_spent and number not in ALWAYS_KNOWN and is_common_knowledge(number, sentence.words)
        ):
            return use
        is_known = is_common_knowledge(number, sentence.words, self.problem.words)
        # After $7 and $7, the 14 is their sum, even in a problem about weeks. Not so beside "days".
        is_explained = operator if number in ALWAYS_KNOWN else is_common_knowledge(number, sentence.words)
        may_be_step = is_known and not (use or is_explained) and number > 1
        if may_be_step and (inferred := self.infer(node, sentence, least_unused=2)):
            return inferred
        if is_known or self.origins.counts_on(number, self.problem.ranges):
            return Use(node, self.add("known", sentence, node, number), sentence)
        if part := self.origins.parts.get(key(size(number))):
            return Use(node, self._promote_part(*part, node, sentence), sentence)
        if (code := self.latest) and code.node.op == "code" and sentence.kind == "prose":
            # The output that is not shown.
            value = self.latest = self.add("inferred", sentence, node, number)
            value.follows.append(code)
            return Use(node, value, sentence)
        if inferred := self.infer(node, sentence) or self._convert(node, number, sentence):
            return inferred
        value = self.add("nowhere", sentence, node, number)
        value.follows += [self.latest] if self.latest else []
        return Use(node, value, sentence)

    def infer(
        self, node: Node, sentence: Sentence, *, least_unused: int = 0, operand: Value | None = None
    ) -> Use | None:
        """A new value for a number that an unwritten step gives, as `Origins.infer` finds it."""
        if (number := real(node)) is None or sentence.kind != "prose":  # Code hides no step.
            return None
        found = self.origins.infer(number, sentence, least_unused=least_unused, operand=operand)
        return self._add_inferred(node, sentence, found) if found else None

    def _convert(self, node: Node, number: Real, sentence: Sentence) -> Use | None:
        """A new value for a number that is a recent one in another unit."""
        if sentence.kind != "prose" or not (found := self.origins.convert(number, sentence.words)):
            return None
        op, source, factor = found
        known = self.add("known", sentence, replace(node, value=factor), factor)
        return self._add_inferred(node, sentence, (op, source, known))

    def _add_inferred(self, node: Node, sentence: Sentence, inference: Inference) -> Use:
        op, *sources = inference
        value = self.add("inferred", sentence, node, real(node))
        value.uses = [
            Use(replace(node, value=source.number, args=()), source, sentence) for source in sources
        ]
        operands = (use.node for use in value.uses)
        value.formula = reduce(lambda *pair: combine(op, pair, node.start, node.end), operands)
        return Use(node, value, sentence)

    def _promote_part(self, owner: Value, part: Node, node: Node, sentence: Sentence) -> Value:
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
