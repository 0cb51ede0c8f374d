"""Several traces of one problem, indexed so that each can be compared with all the others at once."""

from collections import Counter
from collections.abc import Hashable, Sequence

from propcache.api import cached_property

from rafs.derivation.graph import Derivation
from rafs.maths.answers import Answer

MAX_PEERS = 16
"""Traces that each one is compared with, so that the work is linear in the number of samples."""


class Pool:
    """A trace together with its samples. Nothing here depends on their order."""

    def __init__(self, members: Sequence[Derivation]) -> None:
        self.members = members
        self.answers: Counter[Answer] = Counter(member.answer for member in members if member.answer)

    def __len__(self) -> int:
        return len(self.members)

    @cached_property
    def modal_count(self) -> int:
        """How many traces give the commonest answer."""
        return max(self.answers.values(), default=0)

    @cached_property
    def _by_answer(self) -> dict[Hashable, list[Derivation]]:
        clusters: dict[Hashable, list[Derivation]] = {}
        for member in sorted(self.members, key=lambda member: member.digest):
            clusters.setdefault(member.answer, []).append(member)
        return clusters

    def peers(self, member: Derivation) -> list[Derivation]:
        """The other traces that share its answer: at most `MAX_PEERS`, chosen by their content."""
        peers = self._by_answer[member.answer][: MAX_PEERS + 1] if member.answer else []
        if twin := next((peer for peer in peers if peer.digest == member.digest), None):
            peers.remove(twin)
        return peers[:MAX_PEERS]
