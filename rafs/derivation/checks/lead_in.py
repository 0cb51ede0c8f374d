"""Reads the words that lead up to a formula, to tell whether it is offered as the result of some working."""

import re
from dataclasses import dataclass

from rafs.derivation.checks.connectives import LEADS_ON, SIMPLIFIES, VERBS, plain_words
from rafs.derivation.passage import Passage, Sentence
from rafs.maths import Chain
from rafs.maths.words import word_set

MAX_SENTENCES = 3
"""A formula, its `We get:`, and the sentence that says how."""
MAX_LENGTH = 600
"""Characters, which those sentences seldom exceed."""
REACH = 50
"""Characters: a phrase of two words, and the markup that opens a displayed formula."""
MAX_CHAINS = 40
"""A sentence with more formulas than this is a table or a list, and counts as a supposition."""
_SUBSTITUTES = word_set("substitute substituting substituted plug plugging")
_COMPUTES = word_set("calculate calculating compute computing evaluate evaluating perform performing")
_KEEPS_VALUE = SIMPLIFIES - _COMPUTES - {"written"} | word_set("becomes expanded cancelling factorizes")
_WORKS = _KEEPS_VALUE | VERBS - _COMPUTES - word_set("take taking square written") | {"rearranged", "sides"}
_SUPPOSES = word_set(
    "if case cases suppose supposing assume assuming let letting try trying check checking verify test"
    " testing want need must would when whether either otherwise wait maybe perhaps approximate approximately"
    " approximating ignore ignoring neglecting wrong incorrect incorrectly mistake mistakenly set setting"
    " equate equating pair pairs such"
)
_DEPARTS = word_set(
    "similarly another new instead not compare comparing matching coefficient coefficients parts point points"
    " coordinates derivative derivatives differentiate differentiating integrate integrating conjugate"
    " conjugates limit replace replacing swap swapping switch switching shift shifting translate translating"
    " reflect reflecting rotate rotating round rounding solutions"
    " percent percents percentage convert converting corresponding"
)
_HARMLESS = re.compile(
    r"\blet(?:['’]s| us| me)\b|\b(?:if|when) (?:i|we|you)\b|\b(?:need|want) to\b(?! (?:have|be))"
)
"""Phrases in which a word of supposing supposes nothing."""
_RESULT = re.compile(
    r"(?::|\b(?:to|as|gets?|gives?(?: us| me)?|yields|becomes|have|obtain|results in|equivalently))"
    r"(?:[^a-zA-Z0-9]|\\begin\{\w+\*?\}|\\(?:q?quad|displaystyle)\b)*$"
)
_POSES = re.compile(r"\b(?:we|to|must|[Ll]et['’]s) solve(?: the equation)?$")
"""After `we solve:` comes what is to be worked on, and no result."""
_ANNOUNCES_BULLETS = re.compile(
    r"\b(?:solutions|roots|cases|possibilities|options)\b[^\n.]{0,40}:\**\s{1,20}"
    r"(?:[-*•] [^\n]*+\s{0,20}+)++$"
)
_BULLET = re.compile(r"(?:^|\n) *[-*•] [ $\\(]*$")
_ANNOUNCES_LIST = re.compile(
    r"\b(?:equations|solutions|roots|values|cases|possibilities|system)(?: are)?:(?:\s{0,9}1[.)])?[^a-z0-9]*$"
)
_COMBINES = re.compile(r"\b(?:add|subtract|combin|equat(?:e|ing)|multipl|divid|substitut|plug|using|from)")
_NUMBERED = re.compile(r"(?:equations?|step|and)[\s(]*$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class LeadIn:
    """The words before a formula: those of its sentence, and of earlier ones while these only lead on."""

    words: frozenset[str]
    mentions: list[Chain]
    """The expressions and numbers among them, which are no equations."""
    assigns: bool
    """They give an unknown a value, as `for n = 3` does."""

    @property
    def supposes(self) -> bool:
        """The formula may be a hypothesis or a condition, or rest on one."""
        return (self.assigns and not self.substitutes) or not _SUPPOSES.isdisjoint(self.words)

    @property
    def departs(self) -> bool:
        """The formula may be about something else, or come of an operation that changes the solutions."""
        return self.supposes or not _DEPARTS.isdisjoint(self.words)

    @property
    def works(self) -> bool:
        """They name an algebraic operation."""
        return not _WORKS.isdisjoint(self.words)

    @property
    def simplifies(self) -> bool:
        """They name an operation that leaves an expression's value as it is."""
        return not _KEEPS_VALUE.isdisjoint(self.words)

    @property
    def substitutes(self) -> bool:
        return not _SUBSTITUTES.isdisjoint(self.words)


def is_result(trace: Passage, chain: Chain) -> bool:
    """Whether the words just before a chain end as `we get`, `simplifies to` and a colon do."""
    start = max(chain.start - REACH, 0)
    found = _RESULT.search(trace.text, start, chain.start)
    return found is not None and not _POSES.search(trace.text, start, found.start())


def opens_a_list(trace: Passage, chain: Chain) -> bool:
    """Whether the chain comes first after `two solutions:`, as against `adding the equations:`."""
    lead = trace.text[max(chain.start - 2 * REACH, 0) : chain.start].lower()
    found = _ANNOUNCES_LIST.search(lead)
    return bool(found and not _COMBINES.search(lead[: found.start()].rpartition(". ")[2]))


def is_bullet(trace: Passage, chain: Chain) -> bool:
    """Whether the chain opens an item of a bullet list."""
    return bool(_BULLET.search(trace.text, max(chain.start - REACH, 0), chain.start))


def is_among_cases(trace: Passage, chain: Chain) -> bool:
    """Whether it is in a bullet list under a heading such as `there are three cases to consider:`."""
    return bool(_ANNOUNCES_BULLETS.search(trace.text, max(chain.start - MAX_LENGTH, 0), chain.start))


def read_lead_in(trace: Passage, chain: Chain, home: Sentence) -> LeadIn:
    """The lead-in to a chain that ends in the sentence `home`."""
    words: frozenset[str] = frozenset()
    earlier: list[Chain] = []
    reach = chain.start - MAX_LENGTH
    for sentence in reversed(trace.sentences[max(home.index - MAX_SENTENCES + 1, 0) : home.index + 1]):
        if len(sentence.chains) > MAX_CHAINS:
            return LeadIn(frozenset(["if"]), [], False)
        own = [other for other in sentence.chains if other.start < chain.start]
        if sentence.end <= chain.start and any(other.relations for other in own):
            break
        words |= plain_words(
            trace.text[max(sentence.start, reach) : min(sentence.end, chain.start)], _HARMLESS
        )[1]
        earlier = own + earlier
        if not words <= LEADS_ON:
            break
    return LeadIn(
        words,
        [
            other
            for other in earlier
            if not other.relations and not _NUMBERED.search(trace.text, max(other.start - 12, 0), other.start)
        ],
        any(other.sides[0].op == "variable" and other.sides[-1].literal for other in earlier),
    )
