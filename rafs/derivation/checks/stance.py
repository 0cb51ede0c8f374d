"""Tells the false claims that a sentence asserts from those that it quotes, asks, supposes or calls false."""

import re
from dataclasses import replace
from functools import cached_property

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding
from rafs.maths import Number, size
from rafs.maths.atoms import number_value

WINDOW = 120
"""Characters on either side of a claim, about two clauses, that are searched."""
_ABOUT_THE_ANSWER = ("asked", "solution")
_MARKUP = r"[\s$\\(\[*\"'“‘]*"
_SUPPOSES = re.compile(
    r"\b(?:(?:if|whether|unless|suppose|supposing|assume|assuming|pretend|imagine|either|neither|nor|not|never)"
    r"(?: that| we had| we have| it were true that| have| write| say)?|(?:would|['’]d) (?:mean|imply|need|require|force)"
    r"|(?:not|n['’]t) (?:true|the case|follow|mean|hold|have|write|say|claim|conclude)|cannot have|no way"
    rf"|(?:might|may) (?:think|expect|guess)|tempting to \w+|reject)(?: that)?{_MARKUP}$"
)
_REPORTS = re.compile(
    r"(?:(?<!\bwe )(?<!\bi )(?<!\bthat )(?<!\bthis )(?<!\bwhich )"
    r"(?<!formula )(?<!theorem )(?<!rule )(?<!law )(?<!calculator )"
    r"\b(?:wrote|writes|says?|said|claim(?:s|ed)?|assert(?:s|ed)|insist(?:s|ed)|thinks?|thought|believe[sd]|argue[sd]"
    r"|answered|reads|prints|printed|slogan|statement(?: \w)?|according to (?!the)\w+)(?: down| that)?[:,]?"
    rf"{_MARKUP}|(?<!\w)[\"“‘][\s$\\(]*)$"
)
_FAULTS = re.compile(
    r"[✗✘❌]|\b(?:false(?:ly)?\b(?! (?:positive|negative))|untrue|absurd|nonsense|contradiction|impossible|wrong(?:ly)?\b(?! answers)"
    r"|incorrect(?:ly)?\b(?! answers)|mistake|miscalculat|erroneous|typo|misprint|misconception|fallacy|off by|violated"
    r"|(?:the|an|his|her|their|common|['’]s) error\b(?! (?:term|bound|of|rate)))"
)
"""Words that call a claim false, before it or after it."""
_DENIES = re.compile(
    r"^[^,;:.=]{0,30}\?|(?:\bnot|n['’]t|\bnever) (?:true|hold|the case|correct|right|possible|satisfied|happen)\b"
    r"|\bcan(?:not|['’]t) be\W*$|\bno solution|^\W*(?:no|nope)\W*$|^\W*(?:but|yet)\b.*(?:≠|\\neq?\b|!=)"
    r"|^\W*(?:(?:which )?fails|is invalid|would (?:have|need|be needed|be required)|should (?:be|read|have been))\b"
)
_VERDICT = re.compile(
    r"\W*(?:text\W*)?(?:(?:this|that|which|it)(?: \w+)? is )?(?:false|not true|(?:a )?contradiction)\b"
)
"""The next sentence, if it only passes judgement."""
_INEQUALITIES = frozenset("<>≤≥≠")
_TESTS = re.compile(r"\b(?:check|test|verify|whether|need|require|must)")
"""An inequality between numbers that follows one of these is a condition that is being tried."""
_NUMBER = re.compile(r"\d{1,30}(?:,\d{3}){0,9}(?:\.\d{1,30})?")


class Stance:
    """Turns the refutation of a claim that is not asserted into a doubt."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def weigh(self, finding: Finding) -> Finding:
        """The finding, as a doubt if it refutes a claim that its sentence does not stand by."""
        if finding.verdict != "refuted" or finding.basis or finding.kind in _ABOUT_THE_ANSWER:
            return finding  # In `so x = 6, which is impossible`, it is the inference that is refuted.
        if self._is_quoted(finding) or (self._is_disowned(finding) and not self._is_used(finding)):
            return replace(finding, kind="not asserted", verdict="unchecked", doubted=True)
        return finding

    def _is_quoted(self, finding: Finding) -> bool:
        """Whether the problem has the claim in the same words."""
        claim = self._context.trace.text[finding.start : finding.end].replace(" ", "").rstrip(".")
        packed = self._context.conventions.packed
        at = packed.find(claim)
        return at >= 0 and not (
            packed[at - 1 : at].isdigit() or packed[at + len(claim) : at + len(claim) + 1].isdigit()
        )

    def _is_disowned(self, finding: Finding) -> bool:
        link, sentence, trace = finding.link, finding.sentence, self._context.trace
        start, end = (link.chain.start, link.chain.end) if link else (finding.start, finding.end)
        before = trace.text[max(start - WINDOW, min(sentence.start, start)) : start].lower()
        after = trace.text[end : min(end + WINDOW, max(sentence.end, end))].lower()
        if link is None:  # In `9 is not a multiple of 3, so this is impossible`, the claim is the reason.
            after = after.partition(" so ")[0]
        elif link.relation in _INEQUALITIES and _TESTS.search(
            trace.text[max(start - WINDOW, 0) : start].lower()
        ):
            return True
        if (
            _SUPPOSES.search(before)
            or _FAULTS.search(before)
            or _FAULTS.search(after)
            or _DENIES.search(after)
        ):
            return True
        if link and trace.text[link.left.end : link.right.start].strip() == "==":  # A test, in code.
            return True
        if _VERDICT.match(trace.text[(following := max(sentence.end, end)) : following + WINDOW].lower()):
            return True
        # `She wrote 3 * 4 = 13 pages` reports no one's words.
        counts = link and (link.chain.annotation or link.right.unit.partition(" ")[0].endswith("s"))
        return not counts and bool(_REPORTS.search(before))

    def _is_used(self, finding: Finding) -> bool:
        """Whether the trace goes on with a number that first appears as the claim's false result.

        Without this, a question mark after each claim would hide every slip.
        """
        link = finding.link
        if (
            link is None
            or not link.right.literal
            or link.right.value is None
            or link.relation in _INEQUALITIES
        ):
            return False
        stated = size(link.right.value)
        first, last = self._places.get(stated, (0, 0))
        if stated in self._context.conventions.givens or first < link.left.end or last < finding.sentence.end:
            return False
        return finding.value is None or self._places.get(size(finding.value), (0, 0))[1] < finding.end

    @cached_property
    def _places(self) -> dict[Number | None, tuple[int, int]]:
        """Where each number of the trace is first and last written."""
        places: dict[Number | None, tuple[int, int]] = {}
        for found in _NUMBER.finditer(self._context.trace.text):
            number = number_value(found[0])[0]
            places[number] = places.get(number, found.span())[0], found.start()
        return places
