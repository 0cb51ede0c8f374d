"""Reads a think block as a series of attempts, and finds those that the answer rests on.

Thinking explores, doubts, checks and starts again. Only the part of it that leads to the answer is judged.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property

from rafs.derivation.builder import Graph
from rafs.derivation.checks import Finding
from rafs.derivation.passage import Sentence
from rafs.derivation.values import WORKED, Value, ancestry, is_common, key

NEARBY = 3
"""A small whole number is taken for an earlier result only within this many sentences of it."""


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
            if _is_false(value) or not self._tainted.isdisjoint(self.sources(value)):
                self._tainted.add(value)

    @cached_property
    def stated(self) -> frozenset[Hashable]:
        """Every number and formula that it holds, whether or not it works them out."""
        return frozenset(value.claim for value in self.graph.values).union(self.graph.origins.parts)

    def sources(self, value: Value) -> Iterator[Value]:
        """What a value is certainly drawn from. In a long text, the graph's other links are often chance."""
        for use in value.uses if value.origin != "inferred" or not is_common(value.claim) else ():
            if not is_common(use.source.claim) or use.sentence.index - use.source.sentence.index <= NEARBY:
                yield use.source
        if value.equation and (premise := self._by_chain.get(value.equation.chain)):
            yield premise

    def best_result(self, claim: Hashable) -> Value | None:
        """The value that best establishes a claim: one that rests on no slip, is worked out, and is early."""
        return min(
            self.results.get(claim, ()),
            key=lambda value: (value.origin == "inferred", value in self._tainted),
            default=None,
        )

    def attempts_behind(self, values: Iterable[Value]) -> list[Sentence]:
        """The sentences of every attempt that holds one of these values, or one that they rest on."""
        needed = {value.sentence for value in ancestry(values)}
        attempts: list[list[Sentence]] = [[]]
        for sentence in self.sentences:
            if sentence.restarts:
                attempts.append([])
            attempts[-1].append(sentence)
        return [sentence for attempt in attempts if not needed.isdisjoint(attempt) for sentence in attempt]

    def slips_behind(self, claims: Iterable[Hashable]) -> set[Finding]:
        """The false claims without which the thinking has no way to one of these results.

        Such a claim either passes its wrong value on, or is the only working for the right one.
        """
        claims = set(claims)
        route = set(stack := list(filter(None, map(self.best_result, claims))))
        while stack:
            new = set(self.sources(stack.pop())) - route
            route |= new
            stack += new
        needed = claims.union(value.claim for value in route)
        slips = {finding for value in route for finding in value.findings if finding.verdict == "refuted"}
        for finding in self.findings:
            if finding.verdict == "refuted" and not isinstance(finding.value, complex | None):
                right = key(finding.value)
                is_redone = any(
                    value.origin in WORKED and not _is_false(value) for value in self.results.get(right, ())
                )
                if right in needed and not is_common(right) and not is_redone:
                    slips.add(finding)
        return slips


def _is_false(value: Value) -> bool:
    return any(finding.verdict == "refuted" for finding in value.findings)
