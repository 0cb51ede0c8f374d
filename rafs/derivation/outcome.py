"""What the working reaches, as against what the trace reports."""

from dataclasses import dataclass

from rapidfuzz.distance import DamerauLevenshtein

from rafs.derivation.graph import Derivation, ancestry
from rafs.derivation.replay import Replay
from rafs.derivation.values import WORKED, Value
from rafs.maths import show

_ANSWER_WORDS = frozenset(["the", "final", "answer", "is", "so", "thus", "therefore", "hence", "boxed", "a"])


@dataclass(frozen=True, slots=True)
class Outcome:
    reached: Value | None
    """The value that the working ends on."""
    derived: str | None = None
    repaired: str | None = None
    miscopied: bool = False
    """The working reaches one number and the trace reports another."""
    survives_repair: bool = False
    """The answer is known to stay the same when the slips are mended."""


def outcome(derivation: Derivation) -> Outcome:
    """Follow the working to its end, and again with its slips mended."""
    conclusion = derivation.conclusion
    # An inferred conclusion may be a chance match, so it can't vouch for itself against other working.
    last = next(
        (value for value in reversed(derivation.work) if value is not conclusion or value.origin in WORKED),
        None,
    )
    miscopied = bool(conclusion and last and _is_miscopy(derivation, conclusion, last))
    follows = conclusion and not miscopied and conclusion.origin in (*WORKED, "inferred") and derivation.work
    reached = conclusion if follows else last
    if reached is None or (reached.number is None and not follows):
        return Outcome(reached)
    derived = derivation.trace.answer if follows or reached.number is None else show(reached.number)
    slips = derivation.slips
    if not slips:
        return Outcome(reached, derived, derived, miscopied)
    bearing = ancestry([reached])
    changes = Replay(derivation, bearing).mended()
    if reached in changes:
        number = changes[reached]
        return Outcome(reached, derived, None if number is None else show(number), miscopied)
    # Nothing moved. That is a finding only if the graph holds the slips, or has no gaps that could hide them.
    held = {finding for value in bearing for finding in value.findings}.issuperset(slips)
    sure = held or all(value.origin in ("given", "known", "computed") for value in bearing)
    return Outcome(
        reached, derived, derived if sure else None, miscopied, survives_repair=sure and bool(follows)
    )


def _is_miscopy(derivation: Derivation, conclusion: Value, last: Value) -> bool:
    """A new number in the closing line is a miscopy if it is a keystroke off, or the line says no more."""
    closing = derivation.closing
    if conclusion.origin in WORKED or conclusion.number is None or last.number is None or closing is None:
        return False
    if conclusion.origin in ("inferred", "nowhere") and conclusion.sentence is not closing:
        return False
    reported, reached = show(conclusion.number), show(last.number)
    near = (
        min(len(reported), len(reached)) > 1
        and DamerauLevenshtein.distance(reported, reached, score_cutoff=1) == 1
    )
    bare = closing.words <= _ANSWER_WORDS and closing.index - last.sentence.index <= 1
    return bare or (near and conclusion.origin == "nowhere")
