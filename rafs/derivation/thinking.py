"""Reads a think block as a series of attempts, and finds those that the answer rests on.

Thinking explores, doubts, checks and starts again. Only the part of it that leads to the answer is judged.
"""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from propcache.api import cached_property

from rafs.derivation.builder import Graph
from rafs.derivation.checks import Finding
from rafs.derivation.passage import Sentence
from rafs.derivation.values import WORKED, Value, ancestry, is_common, key
from rafs.maths.words import word_set

NEARBY = 3
"""A small whole number is taken for an earlier result only within this many sentences of it."""
MAX_RESULTS = 40
"""The most workings of one result, and sentences before it, that are compared."""
_MENDING = word_set("oops sorry mistake error wrong incorrect correction miscalculated typo")
_DOUBTING = word_set("wait no not mean actually")
MAX_INTERJECTION = 3
"""A sentence of so few words and no maths, such as "Wait, hold on", can be put anywhere and mends nothing."""
_DISMISSES = re.compile(r"^(?:no|nope)\W*$|, (?:no,? wait|wait,? no)\b")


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
            if (value.origin in WORKED or value.origin == "inferred") and value.claim is not None:
                self.results[value.claim].append(value)
            if value.refutation or (self._tainted and not self._tainted.isdisjoint(self._sources(value))):
                self._tainted.add(value)

    @cached_property
    def stated(self) -> frozenset[Hashable]:
        """Every number and formula that it holds, whether or not it works them out."""
        return frozenset(value.claim for value in self.graph.values).union(self.graph.origins.parts)

    @cached_property
    def _attempts(self) -> list[list[Sentence]]:
        """The sentences, cut before each restart and after each dismissal, such as a bare "No"."""
        attempts: list[list[Sentence]] = []
        for sentence in self.sentences:
            if not attempts or sentence.restarts or _DISMISSES.search(attempts[-1][-1].lower):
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
            for value in (result, *self.results.get(result.claim, [])[:MAX_RESULTS])
            if value.origin in ("computed", "solved")
            and value not in self._tainted
            and all(use.source.origin != "nowhere" for use in value.uses)
        )
        return len({own for own in operands if own and result.claim not in own})

    def attempts_behind(self, values: Iterable[Value]) -> list[Sentence]:
        """The sentences of every attempt that holds one of these values, or one that they rest on.

        A check that follows the last of them is left out.
        """
        needed = {value.sentence for value in ancestry(values)}
        behind = [one for attempt in self._attempts if not needed.isdisjoint(attempt) for one in attempt]
        last = max((at for at, one in enumerate(behind) if one in needed), default=0)
        return behind[
            : next((at for at, one in enumerate(behind) if at > last and one.announces_check), None)
        ]

    def slips(
        self,
        results: Iterable[Hashable],
        ancestors: Set[Value],
        argument: Sequence[Sentence],
        reply: Sequence[Sentence],
    ) -> Slips:
        """Sort the false claims by what they have to do with the `results` and `ancestors` of an answer.

        Where the argument runs to the end of the thinking, its last attempt is never abandoned.
        """
        false = {finding for finding in self.findings if finding.is_false}
        if not false:
            return Slips()
        route = set(stack := list(filter(None, map(self.best_result, results))))
        while stack:
            new = set(self._sources(stack.pop())) - route
            route |= new
            stack += new
        carried = {one for value in route for one in value.findings if one.verdict == "refuted"}
        certain = (one for one in false if not one.doubted)
        carried.update(self._passed_over(certain, route, ancestors, [*self.sentences, *reply]))
        held = {finding for value in self.graph.values for finding in value.findings}
        sentences = {value.sentence for value in route}
        last = self._attempts[-1][0].index if self.sentences[-1] in argument else math.inf

        def is_abandoned(finding: Finding) -> bool:
            is_stated_on_route = not finding.doubted and finding not in held and finding.sentence in sentences
            return finding.sentence.index < last and not is_stated_on_route

        return Slips(frozenset(carried), frozenset(filter(is_abandoned, false - carried)))

    def _passed_over(
        self,
        slips: Iterable[Finding],
        route: Set[Value],
        ancestors: Set[Value],
        sentences: Sequence[Sentence],
    ) -> Iterator[Finding]:
        """The slips after which the trace goes on with the right value, unremarked and never worked out."""
        needed: dict[Hashable, Value] = {}
        for values in (route, ancestors):  # The reply counts only for what the thinking lacks.
            for value in sorted(values, key=lambda value: value.index):
                if value.origin != "given":
                    needed.setdefault(value.claim, value)
        worked = {
            value.claim
            for value in (*self.graph.values, *needed.values())
            if any(one.verdict == "confirmed" for one in value.findings)
        }
        solutions = {one.sentence for one in route if one.number is not None and one.origin in WORKED}
        for slip in slips:
            start = slip.sentence.index
            later = sentences[start + 1 : start + 1 + MAX_RESULTS]
            end = next(filter(_has_claim, later), None)
            if slip.basis:  # A false equation, from which the trace goes straight to its solution.
                is_solution = slip.link is not None and slip.link.left.op == "variable"
                is_needed = end is not None and end in solutions and not is_solution and len(end.chains) == 1
            else:
                right = None if slip.value is None or isinstance(slip.value, complex) else key(slip.value)
                used = None if right is None or right in worked else needed.get(right)
                is_needed = used is not None and (not is_common(right) or used.sentence is end)
                end = used.sentence if used else None
            if not (is_needed and end and 0 <= end.index - start <= MAX_RESULTS):
                continue
            is_corrected = end.index < len(self.sentences) and not _has_claim(end)  # `Wait. It's 168.`
            if not _is_mended(sentences[start : end.index + 1], is_corrected=is_corrected):
                yield slip


def _has_claim(sentence: Sentence) -> bool:
    return any(chain.relations for chain in sentence.chains)


def _is_mended(between: Sequence[Sentence], *, is_corrected: bool) -> bool:
    """Whether the sentences from a slip to the right value admit it, or doubt it in earnest."""
    if any(not _MENDING.isdisjoint(one.words) for one in between):
        return True
    doubts = [one for one in between if not _DOUBTING.isdisjoint(one.words)]
    return any(
        is_corrected or one in (between[0], between[-1]) or one.chains or len(one.words) > MAX_INTERJECTION
        for one in doubts
    )
