"""What a check returns."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rafs.derivation.checks.equations import Equation
from rafs.derivation.passage import Link, Sentence
from rafs.maths import Number, show
from rafs.result import CheckVerdict


class Finding(Struct, frozen=True, eq=False):
    """The verdict on one claim. `refuted` is a proof: a claim that only looks false is `doubted`."""

    kind: str
    verdict: CheckVerdict
    sentence: Sentence
    start: int
    end: int
    link: Link | None = None
    doubted: bool = False
    """It is false as we read it, but may have been meant another way. Its verdict is `unchecked`."""
    value: Number | None = None
    expected: str | None = None
    """The right value of a false claim, as a number where it is one, and as text."""
    basis: Link | None = None
    """The earlier equation that the claim was checked against."""
    withdrawn: bool = False
    """The claim is false, but the trace only tries it or takes it back."""

    @property
    def is_false(self) -> bool:
        """Whether it is false as we read it: refuted, or doubted."""
        return self.verdict == "refuted" or self.doubted

    @property
    def stands_refuted(self) -> bool:
        return self.verdict == "refuted" and not self.withdrawn

    def fail(self, right: Number | str | None, *, proved: bool) -> "Finding":
        """A copy that is refuted, or doubted if not `proved`, and that notes what is `right`."""
        value, expected = (None, right) if right is None or isinstance(right, str) else (right, show(right))
        verdict: CheckVerdict = "refuted" if proved else "unchecked"
        return replace(self, verdict=verdict, doubted=not proved, value=value, expected=expected)


class Inference(NamedTuple):
    """What a check returns when it has found the earlier equation that a new one is drawn from."""

    premise: Equation
    finding: Finding | None = None
    """`None` leaves the verdict to the next check."""


def follows_from(premise: Equation, link: Link, kind: str) -> Inference:
    """The link holds, given the premise."""
    return Inference(premise, confirmed(link, kind, basis=premise.link))


def unchecked(link: Link, kind: str = "unread") -> Finding:
    """A finding that neither confirms nor refutes the link."""
    return Finding(kind, "unchecked", link.sentence, link.left.start, link.right.end, link)


def confirmed(link: Link, kind: str, *, basis: Link | None = None) -> Finding:
    """A finding that the link holds."""
    return Finding(kind, "confirmed", link.sentence, link.left.start, link.right.end, link, basis=basis)


def false(
    link: Link, kind: str, right: Number | str | None, *, proved: bool, basis: Link | None = None
) -> Finding:
    """A finding that the link fails: refuted if that is `proved` and it was read in full, else doubted."""
    finding = Finding(kind, "unchecked", link.sentence, link.left.start, link.right.end, link, basis=basis)
    return finding.fail(right, proved=proved and link.whole)
