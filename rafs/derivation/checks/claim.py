"""A claim between two numbers that is false as written, with the text that may license another reading."""

import re
from collections.abc import Set
from functools import cached_property

from rafs.derivation.checks.context import Context
from rafs.derivation.passage import Link
from rafs.maths import Node, Number

BEFORE = 250
AFTER = 80
"""Characters around a claim's result, a few sentences and a clause, that may say how it is to be read."""
_WORD = re.compile("[a-z]+")


class NumericClaim:
    """`worked = stated`, where both sides have a value."""

    def __init__(self, link: Link, worked: Node, stated: Node, context: Context) -> None:
        assert worked.value is not None and stated.value is not None
        self.link, self.worked, self.stated, self.context = link, worked, stated, context
        self.value: Number = worked.value
        self.claimed: Number = stated.value
        self.parts = [*worked.walk(), *stated.walk()]
        self.operations = {part.op for part in self.parts}

    @cached_property
    def nearby(self) -> str:
        """The text around the claim, in lower case."""
        end = self.link.right.end
        return self.context.trace.text[max(end - BEFORE, 0) : end + AFTER].lower()

    @cached_property
    def _nearby_words(self) -> frozenset[str]:
        return frozenset(_WORD.findall(self.nearby))

    def says(self, cues: Set[str]) -> bool:
        """Whether the claim's own sentence has one of these words."""
        return not cues.isdisjoint(self.link.sentence.words)

    def mentions(self, cues: Set[str]) -> bool:
        """Whether the problem, or the text around the claim, has one of these words."""
        return not (cues.isdisjoint(self._nearby_words) and cues.isdisjoint(self.context.problem.words))

    def source(self, side: Node) -> str:
        """The text that a side was read from."""
        return self.context.trace.source(side)
