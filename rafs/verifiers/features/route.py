"""A trace cut down to its content: one claim for each value that it establishes.

The learned models read claims, never sentences. So markup, headings, greetings, line breaks, restatements and
correct self-checks, which establish nothing, do not reach them. Nor does the middle of a long running total.
"""

import math
from collections import defaultdict
from collections.abc import Hashable

from msgspec import Struct

from rafs.derivation import Derivation, Finding, Sentence, Value
from rafs.derivation.origins import is_incidental
from rafs.derivation.quantities import topic
from rafs.derivation.resolver import real
from rafs.derivation.values import key
from rafs.maths.words import word_set
from rafs.verifiers.features.repetition import repeated_steps
from rafs.verifiers.features.wording import DOUBTS
from rafs.verifiers.operations import Working
from rafs.verifiers.operations.problem import MAX_GIVENS
from rafs.verifiers.operations.profile import is_arithmetic

_ROUNDINGS = (
    (math.ceil, word_set("need needs needed require required least minimum fewest")),
    (math.floor, word_set("full whole complete completely greatest maximum")),
)
"""The words by which a question asks for a quotient to be rounded up, or down."""


class Claim(Struct, eq=False):
    """A value, with the prose that leads up to it. The last claim of a trace is its answer, with no value."""

    value: Value | None
    sentences: list[Sentence]
    """Those since the claim before, ending with its own."""
    context: frozenset[str]
    """The problem's topic words that these sentences use. No other word says what a claim is about."""
    findings: list[Finding]
    prose: list[Sentence]
    """Those of the sentences that say something of the problem, and that no other claim has."""


class Route:
    """The claims of a derivation, and what several kinds of feature need to know about them.

    Attributes:
        is_word_problem: Whether the problem has no LaTeX, and no formula in variables.
        live: The values that the answer rests on; all of them, if there is no answer.
        users: For each value, the live values that are worked out from it.
        unused: The givens whose number the answer owes nothing to, less those spelled out in passing.
    """

    def __init__(self, derivation: Derivation) -> None:
        self.derivation = derivation
        self.finished = derivation.conclusion is not None
        problem = derivation.problem
        self.is_word_problem = not any(map(_has_notation, problem.statement))
        self.problem_words = problem.statement_words
        self.problem_topic = topic(self.problem_words)
        self.question = topic(problem.question.words if problem.question else ())
        stated = set(problem.statement)
        self.givens = [
            value
            for value in derivation.values
            if value.origin == "given" and value.number is not None and value.sentence in stated
        ]
        self.live = derivation.answer_ancestors if self.finished else set(derivation.values)
        self.reached: set[Hashable] = {value.claim for value in self.live if value.number is not None}
        unused = [given for given in self.givens if given.claim not in self.reached][:MAX_GIVENS]
        self.unused = [given for given in unused if not is_incidental(given)]
        self._end = self._end_of_working()
        self.values = self._established()
        self.users: dict[Value, list[Value]] = defaultdict(list)
        for value in self.values:
            if value in self.live:
                for source in dict.fromkeys(use.source for use in value.uses):
                    self.users[source].append(value)
        self.claims = self._claims()

    @property
    def working(self) -> Working:
        """What the operation network scores."""
        is_in_scope = self.is_word_problem or is_arithmetic(self.derivation)
        return Working(self.derivation.problem, self.givens, self.values, self._rounded(), is_in_scope)

    @property
    def owes_to_problem(self) -> bool:
        """Whether the answer rests on a given, or the trace at least uses one of the problem's words."""
        rests_on_given = any(
            value.origin == "given" for value in self.live if value is not self.derivation.conclusion
        )
        return rests_on_given or any(claim.context for claim in self.claims)

    def _rounded(self) -> Value | None:
        """The conclusion, if it is a quotient that is rounded as the question asks."""
        conclusion, answer = self.derivation.conclusion, self.derivation.answer
        question = self.derivation.problem.question
        if not (conclusion and answer and question and conclusion.formula and conclusion.formula.op == "/"):
            return None
        asked = (whole(conclusion.number or 0) for whole, cues in _ROUNDINGS if cues & question.words)
        return conclusion if any(answer.number == whole for whole in asked) else None

    def _end_of_working(self) -> int:
        """The index of the sentence that starts to check the answer, unless a fault shows in the check."""
        argument, conclusion = self.derivation.argument, self.derivation.conclusion
        end = len(self.derivation.passage.sentences)
        if conclusion is None or conclusion.origin == "given":
            return end
        judged = set(argument)
        faults = (one.sentence for one in self.derivation.findings if one.is_false)
        last = max(one.index for one in (conclusion.sentence, *filter(judged.__contains__, faults)))
        return next((one.index for one in argument if one.index > last and one.announces_check), end)

    def _established(self) -> list[Value]:
        """The trace's own values, less idle ones that only restate, announce or check another."""
        parts = (part for value in self.live if value.formula for part in value.formula.walk() if part.args)
        stated = self.reached.union(key(number) for part in parts if (number := real(part)) is not None)
        values = []
        for value in self.derivation.values:
            is_new = value.claim is None or value.claim not in stated
            stated.add(value.claim)
            if value.origin in ("given", "known") or value.sentence.index >= self._end:
                continue
            if (
                value in self.live
                or (is_new and value.node.op != "spelled")
                or any(finding.is_false for finding in value.findings)
            ):
                values.append(value)
        asides = self._asides(values)
        return [value for value in values if value not in asides]

    def _asides(self, values: list[Value]) -> set[Value]:
        """Beside a computed answer, true sums that nothing leads to or takes up, with their numbers."""
        conclusion = self.derivation.conclusion
        if conclusion is None or conclusion.origin != "computed":
            return set()
        taken_up = {use.source for value in values for use in value.uses}
        sums = [
            value
            for value in values
            if value.origin == "computed" and value not in self.live and value not in taken_up
            if all(use.source.origin == "nowhere" and use.source not in self.live for use in value.uses)
            if not any(finding.is_false for finding in value.findings)
        ]
        return {*sums, *(use.source for value in sums for use in value.uses)}

    def _claims(self) -> list[Claim]:
        sentences, closing = self.derivation.passage.sentences, self.derivation.closing
        if not sentences:
            return []
        values: dict[int, list[Value]] = defaultdict(list)
        repeats = repeated_steps(self.values, self.givens, self.derivation.problem.ranges)
        for value in self.values:
            if value not in repeats:
                values[value.sentence.index].append(value)
        held = {finding for value in self.values for finding in value.findings}
        faults: dict[int, list[Finding]] = defaultdict(list)
        for finding in self.derivation.findings:
            if finding not in held and finding.is_false:
                faults[finding.sentence.index].append(finding)

        claims: list[Claim] = []
        judged, thinking = set(self.derivation.argument), len(self.derivation.passage.thinking)
        first, last = min(values, default=0), (closing or sentences[-1]).index

        def voices_doubt(sentence: Sentence) -> bool:
            """Doubt in the midst of the working counts, though it names nothing of the problem."""
            return first < sentence.index < last and not DOUBTS.isdisjoint(sentence.words)

        def add(own: list[Value | None], lead: list[Sentence]) -> None:
            lead = [one for one in lead if one in judged] or lead[-1:]
            said = (one for one in lead if not (one.repeats or self.derivation.problem.is_quoted_by(one)))
            topics = [(one, topic(one.words) & self.problem_topic) for one in said]
            context = frozenset().union(*(words for _, words in topics))
            prose = [one for one, words in topics if words or one.chains or voices_doubt(one)]
            prose = [one for one in prose if one.index >= thinking or not one.restarts]  # Thinking may doubt.
            loose = [finding for one in lead for finding in faults.get(one.index, ())]
            for value in own:
                claims.append(Claim(value, lead, context, loose + (value.findings if value else []), prose))
                lead, prose, loose = lead[-1:], [], []

        start = 0
        for index in sorted(values):
            add([*values[index]], sentences[start : index + 1])
            start = index + 1
        add([None], sentences[start : self._end])
        claims[-1].sentences = claims[-1].sentences or [closing or sentences[-1]]
        return claims


def _has_notation(sentence: Sentence) -> bool:
    """A lone letter is no formula: it may be the article of `$5 a day`, or the name of `Team B`."""
    sides = (side for chain in sentence.chains for side in chain.sides)
    return "\\" in sentence.lower or any(side.variables and side.args for side in sides)
