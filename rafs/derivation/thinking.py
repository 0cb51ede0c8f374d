"""Reads a think block as a series of attempts, and finds those that the answer rests on.

Thinking explores, doubts, checks and starts again. Only the part of it that leads to the answer is judged.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from rafs.derivation.builder import Graph
from rafs.derivation.checks import Finding
from rafs.derivation.passage import Sentence
from rafs.derivation.values import WORKED, Value, ancestry, is_common, key
from rafs.maths.words import word_set

NEARBY = 3
"""A small whole number is taken for an earlier result only within this many sentences of it."""
MAX_RESULTS = 40
"""The most workings of one result, and sentences before it, that a slip is compared with."""
_MENDING = word_set("wait oops no not mean sorry actually mistake error wrong correction")


class Slips(NamedTuple):
    """False claims of a think block. Any others are judged as they would be in a reply."""

    carried: frozenset[Finding] = frozenset()
    """The thinking has no way to the answer but through them."""
    abandoned: frozenset[Finding] = frozenset()
    """They lead nowhere, or are worked out again."""


class Thinking:
    """A think block with its own graph of values, apart from the reply's.

    Attributes:
        results: For each thing that the thinking works out, every value that does so, in order.
    """

    def __init__(self, sentences: Sequence[Sentence], findings: Sequence[Finding], graph: Graph) -> None:
        self.sentences, self.findings, self.graph = sentences, findings, graph
        self.results: dict[Hashable, list[Value]] = defaultdict(list)
        self._by_chain = {
            one.link.chain: value for value in graph.values for one in value.findings if one.link
        }
        self._tainted: set[Value] = set()
        for value in graph.values:
            if value.origin in (*WORKED, "inferred") and value.claim is not None:
                self.results[value.claim].append(value)
            if value.refutation or not self._tainted.isdisjoint(self._sources(value)):
                self._tainted.add(value)

    @cached_property
    def stated(self) -> frozenset[Hashable]:
        """Every number and formula that it holds, whether or not it works them out."""
        return frozenset(value.claim for value in self.graph.values).union(self.graph.origins.parts)

    @cached_property
    def _attempts(self) -> list[list[Sentence]]:
        """The sentences, cut before each restart."""
        attempts: list[list[Sentence]] = []
        for sentence in self.sentences:
            if not attempts or sentence.restarts:
                attempts.append([])
            attempts[-1].append(sentence)
        return attempts

    def _sources(self, value: Value) -> Iterator[Value]:
        """What a value is certainly drawn from. In a long text, the graph's other links are often chance."""
        for use in value.uses if value.origin != "inferred" or not is_common(value.claim) else ():
            if not is_common(use.source.claim) or use.sentence.index - use.source.sentence.index <= NEARBY:
                yield use.source
        if value.equation and (premise := self._by_chain.get(value.equation.chain)):
            yield premise

    def best_result(self, claim: Hashable) -> Value | None:
        """The value that best establishes a claim: one that is worked out, rests on no slip, and is early."""
        return min(
            self.results.get(claim, ()),
            key=lambda value: (value.origin == "inferred", value in self._tainted),
            default=None,
        )

    def routes_to(self, result: Value) -> int:
        """In how many ways a result is worked out, here or by itself, from other values and with no slip."""
        operands = (
            frozenset(parent.claim for parent in value.parents if parent.origin != "known")
            for value in (result, *self.results.get(result.claim, ()))
            if value.origin in ("computed", "solved")
            and value not in self._tainted
            and all(use.source.origin != "nowhere" for use in value.uses)
        )
        return len({own for own in operands if own and result.claim not in own})

    def attempts_behind(self, values: Iterable[Value]) -> list[Sentence]:
        """The sentences of every attempt that holds one of these values, or one that they rest on."""
        needed = {value.sentence for value in ancestry(values)}
        return [one for attempt in self._attempts if not needed.isdisjoint(attempt) for one in attempt]

    def slips(self, results: Iterable[Hashable], argument: Sequence[Sentence]) -> Slips:
        """Sort the false claims by what they have to do with the `results` of an argument.

        Where the argument runs to the end of the thinking, its last attempt is never abandoned.
        """
        false = {finding for finding in self.findings if finding.is_false}
        if not false:
            return Slips()
        results = set(results)
        route = set(stack := list(filter(None, map(self.best_result, results))))
        while stack:
            new = set(self._sources(stack.pop())) - route
            route |= new
            stack += new
        carried = {one for value in route for one in value.findings if one.verdict == "refuted"}
        needed = results.union(value.claim for value in route)
        carried.update(one for one in false if not one.doubted and self._is_passed_over(one, needed))
        held = {finding for value in self.graph.values for finding in value.findings}
        sentences = {value.sentence for value in route}
        last = self._attempts[-1][0].index if self.sentences[-1] in argument else math.inf

        def is_abandoned(finding: Finding) -> bool:
            is_stated_on_route = not finding.doubted and finding not in held and finding.sentence in sentences
            return finding.sentence.index < last and not is_stated_on_route

        return Slips(frozenset(carried), frozenset(filter(is_abandoned, false - carried)))

    def _is_passed_over(self, slip: Finding, needed: Set[Hashable]) -> bool:
        """Whether the thinking goes on with a false sum's right result, unremarked and never worked out."""
        right = None if slip.value is None or isinstance(slip.value, complex) else key(slip.value)
        results = (
            self.results.get(right, [])[:MAX_RESULTS] if right in needed and not is_common(right) else ()
        )
        if not results or any(one.verdict == "confirmed" for value in results for one in value.findings):
            return False
        start, end = slip.sentence.index, results[0].sentence.index
        between = self.sentences[start : end + 1] if 0 <= end - start <= MAX_RESULTS else []
        return bool(between) and all(_MENDING.isdisjoint(sentence.words) for sentence in between)
