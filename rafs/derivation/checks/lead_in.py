"""Reads the words that lead up to a formula, to tell whether it is offered as the result of some working."""

import re
from dataclasses import dataclass

from rafs.derivation.checks.connectives import LEADS_ON, MAX_LENGTH, SIMPLIFIES, VERBS, plain_words
from rafs.derivation.passage import Passage, Sentence
from rafs.maths import Chain
from rafs.maths.words import word_set

MAX_SENTENCES = 3
"""A formula, its `We get:`, and the sentence that says how."""
SUBSTITUTES = word_set("substitute substituting substituted plug plugging")
_WORKS = VERBS - word_set(
    "calculate calculating compute computing evaluate evaluating perform performing take taking square written"
) | word_set("becomes rearranged expanded cancelling factorizes")
_SUPPOSES = word_set(
    "case cases suppose supposing assume assuming let letting try trying check checking verify test testing"
    " want need must would when whether either otherwise similarly another new instead wait maybe perhaps"
    " set setting equate equating compare comparing matching coefficient coefficients parts"
    " derivative derivatives differentiate differentiating integrate integrating conjugate conjugates limit"
    " replace replacing swap swapping switch switching shift shifting translate translating reflect reflecting"
    " rotate rotating approximate approximately approximating round rounding ignore ignoring neglecting"
    " point points coordinates not wrong incorrect incorrectly mistake mistakenly"
)
"""Words that bring in a hypothesis, a new condition, or an operation that changes the solutions."""
_HARMLESS = re.compile(r"\blet(?:['’]s| us| me)\b|\b(?:if|when) (?:i|we|you)\b|\b(?:need|want) to\b(?! (?:have|be))")
_RESULT = re.compile(
    r"(?::|\b(?:to|as|get|gets|gives?(?: us| me)?|yields|becomes|have|obtain|results in))[^a-z0-9]*$"
)
_STEP_NUMBER = re.compile(r"(?:equations?|step|and)[\s(]*$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class LeadIn:
    """The words before a formula: those of its sentence, and of earlier ones while these only lead on."""

    words: frozenset[str]
    gives_result: bool
    """They end as `we get` and `simplifies to` do, or the formula is displayed after them."""
    mentions: list[Chain]
    """The expressions and numbers among them, which are no equations."""
    assigns: bool
    """They give an unknown a value, as `for n = 3` does."""

    @property
    def supposes(self) -> bool:
        """The formula may be a hypothesis, or rest on one."""
        is_case = "if" in self.words or (self.assigns and not self.substitutes)
        return is_case or not _SUPPOSES.isdisjoint(self.words)

    @property
    def works(self) -> bool:
        """They name an algebraic operation."""
        return not _WORKS.isdisjoint(self.words)

    @property
    def simplifies(self) -> bool:
        """They name an operation that leaves an expression's value as it is."""
        return not SIMPLIFIES.isdisjoint(self.words & _WORKS) or "becomes" in self.words

    @property
    def substitutes(self) -> bool:
        return not SUBSTITUTES.isdisjoint(self.words)


def read_lead_in(trace: Passage, chain: Chain, home: Sentence) -> LeadIn:
    """The lead-in to a chain that ends in the sentence `home`."""
    words: frozenset[str] = frozenset()
    mentions: list[Chain] = []
    gives_result, assigns = None, False
    for sentence in reversed(trace.sentences[max(home.index - MAX_SENTENCES + 1, 0) : home.index + 1]):
        if sentence.start >= chain.start:
            continue
        start = max(sentence.start, chain.start - 2 * MAX_LENGTH)
        earlier = [other for other in sentence.chains[-MAX_LENGTH:] if start <= other.start < chain.start]
        if sentence.end <= chain.start and any(other.relations for other in earlier):
            break
        plain, found = plain_words(trace.text[start : min(sentence.end, chain.start)], _HARMLESS)
        if gives_result is None and (found or earlier):
            is_last = not earlier or not plain_words(trace.text[earlier[-1].end : chain.start])[1]
            gives_result = bool(_RESULT.search(plain[-MAX_LENGTH:])) and not (earlier and is_last and earlier[-1].relations and ":" not in trace.text[earlier[-1].end : chain.start])
        words |= found
        assigns |= any(other.sides[0].op == "variable" and other.sides[-1].literal for other in earlier)
        mentions += [
            other
            for other in earlier
            if not other.relations and not _STEP_NUMBER.search(trace.text, max(other.start - 12, 0), other.start)
        ]
        if not words <= LEADS_ON:
            break
    return LeadIn(words, bool(gives_result), mentions, assigns)
