"""A trace read once into a graph of values. Every component of the score reads this graph."""

import hashlib
from collections.abc import Hashable, Iterator, Sequence, Set

from msgspec import Struct
from msgspec.structs import replace
from propcache.api import cached_property

from rafs.derivation.builder import build_graph
from rafs.derivation.checks import Finding, run_checks
from rafs.derivation.conclusion import closing_sentence, find_conclusion
from rafs.derivation.passage import Passage, Sentence
from rafs.derivation.references import without_small_talk
from rafs.derivation.retractions import find_withdrawn
from rafs.derivation.thinking import Slips, Thinking
from rafs.derivation.values import WORKED, Use, Value, ancestry, is_common
from rafs.maths.answers import Answer, canonical
from rafs.maths.words import word_set
from rafs.reading import Trace
from rafs.reading.language import ENGLISH

_ALLOWS_SEVERAL = word_set("all values solutions roots zeros possible solve list separated which")


class Derivation(Struct, frozen=True, eq=False, dict=True):
    """What a trace claims, where each value came from, and which of them the answer rests on."""

    problem: Passage
    trace: Trace
    passage: Passage
    findings: list[Finding]
    """For the whole trace, in order."""
    thinking: Thinking | None
    argument: list[Sentence]
    """The sentences that are judged: the reply, after any attempts of the thinking that it relies on."""
    values: list[Value]
    """The argument's, in order of appearance, so each comes after all that it rests on."""
    mentions: list[Use]
    """Numbers that are stated outside any calculation."""
    answer: Answer | None
    conclusion: Value | None
    """The value that the answer reports."""
    written: int
    """How many of the values were there before the answer was tied to them."""
    answer_ancestors: set[Value]
    """The conclusion, and all that it rests on."""

    @cached_property
    def digest(self) -> bytes:
        """A hash of the trace, for sorting samples independently of the order in which they were given."""
        return hashlib.blake2b(
            repr((self.trace.text, self.trace.sentences)).encode(), digest_size=16
        ).digest()

    @property
    def is_english(self) -> bool:
        """Whether the problem and the trace are both in English, or in bare maths."""
        return self.problem.language == self.passage.language == ENGLISH

    @cached_property
    def claims(self) -> frozenset[Hashable]:
        """What the trace establishes, whatever the wording: numbers, and expressions' fingerprints."""
        own = (value.claim for value in self.values if value.origin not in ("given", "known"))
        return frozenset(own) - {None}

    @cached_property
    def givens_used(self) -> frozenset[Hashable]:
        """The givens from which the answer is worked out."""
        return frozenset(
            value.claim for value in self.answer_ancestors - {self.conclusion} if value.origin == "given"
        )

    @cached_property
    def work(self) -> list[Value]:
        """The values that the trace works out. Stating the answer, in whatever form, is not work."""
        answer = "".join((self.trace.answer or "").split())
        mentioned = {mention.source for mention in self.mentions}

        def is_work(value: Value) -> bool:
            if value.origin == "inferred":  # `She has 84. She sells 30, so 54 are left.`
                return mentioned.issuperset(value.parents)
            if value.origin == "executed":
                return True
            written = "".join(self.passage.source(value.node).split())
            return value.origin in WORKED and bool(value.findings or written not in ("", answer))

        work = list(filter(is_work, self.values[: self.written]))
        return [] if len(work) == 1 and self._only_states(work[0]) else work

    def _only_states(self, value: Value) -> bool:
        """A lone `x = 4` or `x^2 + y^2 = 13` is an answer, where `(x + 1)^2 = x^2 + 2x + 1` is working."""
        if value.origin == "solved":
            return value is self.conclusion
        rewrites = any(finding.kind == "identity" or finding.stands_refuted for finding in value.findings)
        return value.origin == "symbolic" and not rewrites and len(self.passage.sentences) == 1

    @cached_property
    def hedges(self) -> bool:
        """Whether it offers a choice of boxed answers to a problem that asks for one."""
        closing = self.closing
        several = closing is not None and closing.lower.count("boxed") > 1 and "or" in closing.words
        is_list = self.answer is not None and self.answer.number is None and "," in (self.trace.answer or "")
        return several and is_list and _ALLOWS_SEVERAL.isdisjoint(self.problem.words)

    @cached_property
    def closing(self) -> Sentence | None:
        """The sentence that states the answer."""
        return closing_sentence(self.passage, self.trace)

    @cached_property
    def refuted_claims(self) -> list[Finding]:
        """The refuted claims that the trace stands by."""
        return [finding for finding in self.findings if finding.stands_refuted]


def derive(problem: Passage, trace: Trace) -> Derivation:
    """Check a trace's claims and build its graph of values.

    The stages are `run_checks`, `build_graph`, `find_conclusion` and `find_withdrawn`. Each returns a
    value and leaves its arguments unchanged. A think block is checked apart from the reply, and joins the
    graph only where the reply takes a result from it.

    Args:
        problem: The problem, from `Passage.of_problem`. One passage can serve all its traces.
        trace: The trace, from `read_trace`.

    Returns:
        A finding for each claim, each value with its origin, and the values that the answer depends on.

    Example:
        >>> from rafs.reading import read_trace
        >>> derivation = derive(Passage.of_problem("13 pens cost 4 each."), read_trace("13 * 4 = 56."))
        >>> [(value.number, value.origin) for value in derivation.values]
        [(13, 'given'), (4, 'given'), (56, 'computed')]
        >>> [(finding.verdict, finding.expected) for finding in derivation.findings]
        [('refuted', '52')]
    """
    return derive_all([(problem, trace)])[0]


def derive_all(traces: Sequence[tuple[Passage, Trace]]) -> list[Derivation]:
    """What `derive` gives for each problem and trace.

    All finish one stage before any starts the next, so that the stage's code stays in the processor's cache.
    """
    read = [(problem, trace, Passage.of_trace(trace, problem.language)) for problem, trace in traces]
    checked = [run_checks(problem, passage, passage.reply) for problem, _, passage in read]
    return [_derivation(*one, findings) for one, findings in zip(read, checked, strict=True)]


def _derivation(problem: Passage, trace: Trace, passage: Passage, in_reply: list[Finding]) -> Derivation:
    thinking = None
    if passage.thinking:
        explored = run_checks(problem, passage, passage.thinking)
        graph = build_graph(problem, passage.thinking, explored, trace.answer_span, all_mentions=False)
        thinking = Thinking(passage.thinking, explored, graph)
    findings = [*(thinking.findings if thinking else ()), *in_reply]
    answer = None if trace.answer is None else canonical(trace.answer, problem.text)

    def of_argument(argument: list[Sentence]) -> Derivation:
        worked = without_small_talk(argument, problem, findings, trace.answer_span)
        graph = build_graph(problem, worked, findings, trace.answer_span)
        conclusion, added = find_conclusion(graph, passage, trace, answer)
        return Derivation(
            problem=problem,
            trace=trace,
            passage=passage,
            findings=findings,
            thinking=thinking,
            argument=argument,
            values=[*graph.values, *added],
            mentions=list(graph.mentions),
            answer=answer,
            conclusion=conclusion,
            written=len(graph.values),
            answer_ancestors=ancestry([conclusion] if conclusion else []),
        )

    derivation = of_argument(passage.reply)
    if thinking and (attempts := _attempts_relied_on(derivation, thinking)):
        derivation = of_argument(attempts + passage.reply)
    slips = Slips()
    if thinking:
        slips = thinking.slips(
            _results(derivation), derivation.answer_ancestors, derivation.argument, passage.reply
        )
    withdrawn = find_withdrawn(findings, passage, derivation.values, derivation.answer_ancestors, slips)
    return _with_withdrawn(derivation, withdrawn) if withdrawn else derivation


def _attempts_relied_on(reply: Derivation, thinking: Thinking) -> list[Sentence]:
    """The part of the thinking that works out what the reply only states."""
    conclusion = reply.conclusion
    if conclusion is None:
        return list(thinking.sentences)
    if not reply.work:
        ending = thinking.best_result(conclusion.claim) or thinking.graph.latest
        return thinking.attempts_behind([ending]) if ending else list(thinking.sentences)
    gaps = [value for value in reply.answer_ancestors if value.origin == "nowhere"]
    borrowed = [
        result
        for gap in gaps
        if (gap is conclusion or not is_common(gap.claim)) and (result := thinking.best_result(gap.claim))
    ]
    # A reply that works out more than it borrows is an argument of its own, with steps left out.
    is_summary = len(borrowed) >= len(reply.answer_ancestors.intersection(reply.work))
    return thinking.attempts_behind(borrowed) if borrowed and is_summary else []


def _results(derivation: Derivation) -> Iterator[Hashable]:
    """The answer, and the results behind it that are unlikely to recur by chance."""
    for value in derivation.answer_ancestors:
        if value is derivation.conclusion or not (value.origin == "given" or is_common(value.claim)):
            yield value.claim


def _with_withdrawn(derivation: Derivation, withdrawn: Set[Finding]) -> Derivation:
    """A copy in which these findings are `withdrawn`. Values that don't rest on them are shared."""
    findings = {finding: replace(finding, withdrawn=True) for finding in withdrawn}
    values: dict[Value, Value] = {}

    def relinked(uses: list[Use]) -> list[Use]:
        return [Use(u.node, values[u.source], u.sentence, u.via) if u.source in values else u for u in uses]

    for value in derivation.values:
        if not (withdrawn.isdisjoint(value.findings) and values.keys().isdisjoint(value.parents)):
            values[value] = replace(
                value,
                uses=relinked(value.uses),
                follows=[values.get(one, one) for one in value.follows],
                findings=[findings.get(one, one) for one in value.findings],
            )
    conclusion = derivation.conclusion
    return replace(
        derivation,
        findings=[findings.get(one, one) for one in derivation.findings],
        values=[values.get(one, one) for one in derivation.values],
        mentions=relinked(derivation.mentions),
        conclusion=conclusion and values.get(conclusion, conclusion),
        answer_ancestors={values.get(one, one) for one in derivation.answer_ancestors},
    )
