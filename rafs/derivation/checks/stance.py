"""Tells the false claims that a sentence asserts from those that it quotes, asks, supposes or calls false."""

import re
from functools import cached_property

from msgspec.structs import replace

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding
from rafs.derivation.checks.phrases import MAX_FORMULAS
from rafs.derivation.passage import Link
from rafs.maths import Chain, Number, size

WINDOW = 120
"""Characters on either side of a claim, about two clauses, that are searched."""
_ABOUT_THE_ANSWER = ("asked", "solution")
_INEQUALITIES = frozenset("<>≤≥≠")

_MARKUP = r"[\s$\\(\[*\"'“‘]*"
_NOT = r"(?:\bnot|n['’]t|\bnever|\bcannot)"
_SUPPOSES = re.compile(
    r"(?:\b(?:if|whether|unless|suppose|supposing|assume|assuming|pretend|imagine|either|neither|nor)"
    r"(?: we had| we have| it were true)?|(?:\bwould|['’]d) (?:mean|imply|need|require|force)"
    rf"|{_NOT}(?: (?:true|the case|follow|mean|hold|have|write|say|claim|conclude))?"
    rf"|{_NOT} (?:mean that (?:i|we|you) can )?(?:simply |just )?(?:write|say|conclude)"
    r"|\b(?:(?:might|may) (?:think|expect|guess)|tempting to \w+|reject|no way))"
    rf"(?: that)?{_MARKUP}$"
)
_REPORTS = re.compile(
    r"(?:(?<!\bwe )(?<!\bi )(?<!\bthat )(?<!\bthis )(?<!\bwhich )"
    r"(?<!formula )(?<!theorem )(?<!rule )(?<!law )(?<!calculator )"
    r"\b(?:wrote|writes|says?|said|claim(?:s|ed)?|assert(?:s|ed)|insist(?:s|ed)|thinks?|thought|believe[sd]"
    r"|argue[sd]|answered|reads|prints|printed|statement(?: \w)?|according to (?!the)\w+)"
    rf"(?: down| that)?[:,]?{_MARKUP}|(?<!\w)[\"“‘][\s$\\(]*)$"
)
_FAULTS = re.compile(
    r"[✗✘❌]|\b(?:(?:false|wrong|incorrect)(?:ly)?\b(?! (?:positive|negative|answers))|untrue|absurd|nonsense"
    r"|contradiction|impossible|mistake|miscalculat|erroneous|typo|misprint|misconception|fallacy"
    r"|violated|not satisfy the"
    r"|(?:the|an|his|her|their|common|['’]s) error\b(?! (?:term|bound|of|rate)))"
)
"""Words that call a claim false, before it or after it."""
_DENIES = re.compile(
    rf"^[^,;:.=]{{0,30}}\?|{_NOT} (?:true|hold|the case|correct|right|possible|satisfied|happen|be\W*$)"
    r"|\bno solution|\boff by|\btoo (?:few|many)\b|^\W*(?:no|nope)\W*$"
    r"|^\W*(?:but|yet)\b.*(?:≠|\\neq?\b|!=|\b(?:right|correct|true|actual)\b)"
    r"|^\W*(?:(?:which )?fails|is invalid|would (?:have|need|be needed|be required)"
    r"|should (?:be|read|have))\b"
)
_VERDICT = re.compile(
    r"\W*(?:text\W*)?(?:(?:this|that|which|it)(?: \w+)? is )?(?:false|not true|(?:a )?contradiction)\b"
)
"""The next sentence, if it only passes judgement."""
_MISSED = re.compile(r"\W*(?:which is )?not [$\\( ]*(\d+)")
"""`11 = 1 + 1 + 8 = 10, not 11` was a try for the number that it opens with."""
_DEMANDS = re.compile(rf"\bwe (?:need|want|require):?{_MARKUP}$")
"""The equality that follows is a condition that is being tried."""
_TESTS = re.compile(r"\b(?:check|test|verify|whether|need|require|must)")
"""An inequality between numbers that follows one of these is a condition that is being tried."""


def _chains_in(finding: Finding) -> list[Chain]:
    """The formulas of a claim in words."""
    return [
        chain
        for chain in finding.sentence.chains[:MAX_FORMULAS]
        if finding.start <= chain.start < finding.end
    ]


class Stance:
    """Turns the refutation of a claim that is not asserted into a doubt."""

    def __init__(self, context: Context) -> None:
        self._context, self._text = context, context.trace.text

    def weigh(self, finding: Finding) -> Finding:
        """The finding, as a doubt if it refutes a claim that the trace does not stand by."""
        if finding.verdict != "refuted" or finding.basis or finding.kind in _ABOUT_THE_ANSWER:
            return finding  # In `so x = 6, which is impossible`, it is the inference that is refuted.
        if self._is_in_problem(finding) or (self._is_disowned(finding) and not self._is_used(finding)):
            return replace(finding, kind="not asserted", verdict="unchecked", doubted=True)
        return finding

    def _is_in_problem(self, finding: Finding) -> bool:
        claim = self._text[finding.start : finding.end].replace(" ", "").rstrip(".")
        before, found, after = self._context.conventions.packed.partition(claim or " ")
        return bool(found) and not (before[-1:].isdigit() or after[:1].isdigit())

    def _is_disowned(self, finding: Finding) -> bool:
        link, sentence, text = finding.link, finding.sentence, self._text
        chains = [link.chain] if link else _chains_in(finding)
        start, end = (chains[0].start, chains[-1].end) if chains else (finding.start, finding.end)
        opening, closing = min(sentence.start, start), max(sentence.end, end)
        earlier = text[max(start - WINDOW, 0) : start].lower()
        before = earlier[max(len(earlier) - (start - opening), 0) :]
        after = text[end : min(end + WINDOW, closing)].lower()
        if link is None:  # In `9 is not a multiple of 3, so this is impossible`, the claim is the reason.
            after = after.partition(" so ")[0].removeprefix(",")
        elif link.relation in _INEQUALITIES and _TESTS.search(earlier):
            return True
        if link and _DEMANDS.search(earlier):
            return True
        if link and (missed := _MISSED.match(after)) and missed[1] == link.chain.sides[0].name:
            return True
        if link and self._is_tried(link):
            return True
        is_code = link and text[link.left.end : link.right.start].strip() == "=="
        # `She wrote 3 * 4 = 13 pages` reports no one's words.
        counts = link and (link.chain.annotation or link.right.unit.partition(" ")[0].endswith("s"))
        return bool(
            is_code
            or _SUPPOSES.search(before)
            or (not counts and _REPORTS.search(before))
            or _FAULTS.search(f"{before} {after}")
            or _DENIES.search(after)
            or _VERDICT.match(text[closing : closing + WINDOW].lower())
        )

    def _is_tried(self, link: Link) -> bool:
        """Whether the next line works out each side rightly, as `18 = 20` does after `2 * 9 = 4 * 5`."""
        if link.left.literal or link.right.literal or len(link.chain.sides) > 2:
            return False
        values, index = [link.left.value, link.right.value], link.sentence.index
        nearby = self._context.trace.sentences[index : index + 2]
        later = (
            chain for one in nearby for chain in one.chains[:MAX_FORMULAS] if chain.start > link.chain.end
        )
        return any([side.value for side in chain.sides if side.literal] == values for chain in later)

    def _is_used(self, finding: Finding) -> bool:
        """Whether the trace ends on the claim's false result, or calculates with it later.

        Without this, a question mark after each claim would hide every slip.
        """
        link, index = finding.link, finding.sentence.index
        if finding.value is None or (link and link.relation in _INEQUALITIES):
            return False
        sides = [link.right] if link else [chain.sides[-1] for chain in _chains_in(finding)[-1:]]
        if not sides or not sides[0].literal or sides[0].value is None:
            return False
        stated = size(sides[0].value)
        last, number = self._last_number
        if last > index and number == stated:
            return True
        last, others = self._last_uses.get(stated, (0, frozenset()))
        is_compared = size(finding.value) in others  # `He is off by 56 - 54 = 2.`
        return last > sides[0].start and not is_compared and stated not in self._context.conventions.givens

    @cached_property
    def _last_number(self) -> tuple[int, Number | None]:
        """The last number of the trace, with the index of its sentence."""
        for sentence in reversed(self._context.trace.sentences):
            for chain in reversed(sentence.chains):
                if (value := chain.sides[-1].value) is not None:
                    return sentence.index, size(value)
        return 0, None

    @cached_property
    def _last_uses(self) -> dict[Number, tuple[int, frozenset[Number]]]:
        """For each number, where the last calculation with it starts, and the numbers of that calculation."""
        uses: dict[Number, tuple[int, frozenset[Number]]] = {}
        for sentence in self._context.trace.sentences:
            for side in (side for chain in sentence.chains for side in chain.sides if not side.literal):
                numbers = frozenset(size(p.value) for p in side.walk() if p.literal and p.value is not None)
                uses.update(dict.fromkeys(numbers, (side.start, numbers)))
        return uses
