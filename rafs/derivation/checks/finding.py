"""What a check returns, and what it may look at."""

from dataclasses import dataclass, field

from rafs.derivation.passage import Link, Passage, Sentence
from rafs.maths import Number, show
from rafs.result import Verdict


@dataclass(slots=True, eq=False)
class Finding:
    """The verdict on one claim. `refuted` is a proof: a claim that only looks false is `doubted`."""

    kind: str
    verdict: Verdict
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

    @property
    def stands_refuted(self) -> bool:
        return self.verdict == "refuted" and not self.withdrawn


def unchecked(link: Link, kind: str = "unread") -> Finding:
    """No verdict."""
    return Finding(kind, "unchecked", link.sentence, link.left.start, link.right.end, link)


def confirmed(link: Link, kind: str, *, basis: Link | None = None) -> Finding:
    """The link holds."""
    return Finding(kind, "confirmed", link.sentence, link.left.start, link.right.end, link, basis=basis)


def false(link: Link, kind: str, right: Number | str, *, proved: bool, basis: Link | None = None) -> Finding:
    """The link fails. It is refuted only if that is `proved` and the link was read in full."""
    finding = unchecked(link, kind)
    finding.basis = basis
    finding.value, finding.expected = (None, right) if isinstance(right, str) else (right, show(right))
    if proved and link.whole:
        finding.verdict = "refuted"
    else:
        finding.doubted = True
    return finding


@dataclass(slots=True)
class Context:
    """The two texts, and what has been established before the claim at hand."""

    problem: Passage
    trace: Passage
    equations: list[Link] = field(default_factory=list)
    """The equations with variables so far, the problem's first."""
    bindings: dict[str, Number] = field(default_factory=dict)
    """The latest value given to each variable."""
