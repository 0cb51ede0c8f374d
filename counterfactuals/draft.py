"""A trace that has been read, and the edits to its text that the builders share."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from rafs.derivation import Passage, Replay, Value, derive
from rafs.derivation.values import key
from rafs.maths import Real, Token, parse, show, tokenize
from rafs.reading import read_trace

Changes = Mapping[Value, Real | None]


class Patch(NamedTuple):
    """New text for a stretch of the trace."""

    start: int
    end: int
    text: str


class Draft:
    """The steps of a trace with their derivation. Offsets are those of the steps joined by blank lines."""

    def __init__(self, problem: str, steps: Sequence[str]) -> None:
        self.problem, self.steps = problem, list(steps)
        self.derivation = derive(Passage.of_problem(problem), read_trace(self.steps, problem=problem))
        self.trace = self.derivation.trace
        self.replay = Replay(self.derivation, set(self.derivation.values))

    @property
    def false_steps(self) -> set[int]:
        """The steps with a claim that is refuted, or that looks false."""
        findings = self.derivation.findings
        return {found.sentence.step for found in findings if found.is_false}

    @cached_property
    def numerals(self) -> list[tuple[Token, Real]]:
        """Every number written in digits, without those that only label a step."""
        in_sentence = self.derivation.passage.sentence_at
        tokens = [t for t in tokenize(self.trace.text) if t.kind == "number" and in_sentence(t.start)]
        nodes = [(token, parse(token.text)) for token in tokens]
        return [(token, key(node.value)) for token, node in nodes if node and node.value is not None]

    def renumber(self, changes: Changes, *, after: int = 0) -> list[Patch] | None:
        """Write each moved value's new number wherever its old one stands, from the offset `after` on.

        `None` if the outcome could mislead: a number stands for two things, is spelled out, or turns into
        one that no writer would have carried on with.
        """
        derivation = self.derivation
        moved = {value: number for value, number in changes.items() if number is not None}
        if not derivation.answer_ancestors.isdisjoint(changes.keys() - moved.keys()):
            return None
        pairs = {(value.number, moved.get(value, value.number)) for value in derivation.values}
        for use in [*derivation.mentions, *(use for value in derivation.values for use in value.uses)]:
            if use.source in moved and use.node.op in ("spelled", "%"):
                return None
            if use.source in moved and use.via:
                pairs.add((use.node.value, use.via(moved[use.source])))
        new = {key(old): number for old, number in pairs if old != number}
        if any(key(old) in new and new[key(old)] != number for old, number in pairs if old is not None):
            return None
        if not all(is_plausible(old, number) for old, number in new.items()):
            return None
        return [
            Patch(token.start, token.end, written_like(token.text, new[old]))
            for token, old in self.numerals
            if old in new and token.start >= after
        ]

    def patched(self, patches: Iterable[Patch]) -> list[str]:
        """The steps with the patches made. Of two patches that overlap, the one that starts first wins."""
        steps, ordered = [], sorted(patches, key=lambda patch: (patch.start, -patch.end))
        for at, end in self.trace.steps:
            pieces = []
            for patch in ordered:
                if at <= patch.start < end:
                    pieces += [self.trace.text[at : patch.start], patch.text]
                    at = patch.end
            steps.append("".join(pieces) + self.trace.text[at:end])
        return steps


def is_plausible(old: Real, new: Real) -> bool:
    """Whether the new number is of the old one's kind. Odd fractions would give a built trace away."""
    return old > 0 and new > 0 and (new if old == int(old) else new * 100) % 1 == 0


def written_like(numeral: str, number: Real) -> str:
    """The number with the thousands separators and decimal places of the numeral that it replaces."""
    places = max(len(text.partition(".")[2]) for text in (numeral, show(number)))
    return format(float(number), f"{',' if ',' in numeral else ''}.{places}f")
