"""What a check on more than one claim is given."""

from collections.abc import Sequence
from typing import NamedTuple

from rafs.derivation.checks.finding import Finding
from rafs.derivation.passage import Sentence


class Part(NamedTuple):
    """A trace's thinking or its reply, and the finding on each of its claims."""

    sentences: Sequence[Sentence]
    findings: Sequence[Finding]

    @property
    def start(self) -> int:
        return self.sentences[0].start

    @property
    def end(self) -> int:
        return self.sentences[-1].end
