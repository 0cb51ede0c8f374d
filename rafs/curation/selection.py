"""Chooses among the traces of each problem: a filter, best-of-n, a weighted vote, and preference pairs."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from rafs.errors import ConfigError
from rafs.files import Scored
from rafs.files.rows import digest
from rafs.maths.answers import Answer, canonical
from rafs.rows import Breakdown, fields_of

Keep = Literal["filter", "best", "vote", "all"]

MIN_WEIGHTED_SHARE = 0.99
"""The share of a problem's score that the filter wants behind an answer. A rival answer whose traces score
next to nothing leaves it that much, and one with a plausible trace doesn't. Chosen on the dev samples."""


class Candidate(NamedTuple):
    """What choosing needs of one trace."""

    problem: bytes
    """Traces with the same key compete."""
    answer: Answer | None
    score: float
    correct: bool | None
    accepted: bool
    refuted: bool
    abstained: bool

    @property
    def is_usable(self) -> bool:
        """Whether it was judged, and is not known to be wrong."""
        return not (self.refuted or self.abstained or self.correct is False)


class Votes(NamedTuple):
    """The share of a problem's traces that give one answer, and the share of their summed scores."""

    share: float
    weighted: float


def candidate_of(row: Scored, breakdown: Breakdown) -> Candidate:
    """Traces of one problem compete, unless they are in different groups of the breakdown."""
    result = row.result
    groups = breakdown.groups(fields_of(row)) if breakdown.columns else None
    return Candidate(
        problem=digest(result.problem.split(), groups),
        answer=None if result.answer is None else canonical(result.answer, result.problem),
        score=result.score,
        correct=result.answer_correct,
        accepted=result.decision == "accept",
        refuted=result.basis == "proof",
        abstained=result.decision == "abstain",
    )


def check_selection(keep: Keep, share: float | None) -> None:
    """Raise `ConfigError` for a bad choice, before any result is read."""
    if keep not in get_args(Keep):
        raise ConfigError(f"keep is one of {', '.join(get_args(Keep))}, not {keep!r}")
    if share is not None and keep != "filter":
        raise ConfigError(f"a share goes with the filter, not with '{keep}'")
    if share is not None and not 0 < share <= 1:
        raise ConfigError(f"a share is above 0 and at most 1, as in 0.25, not {share}")


def select(candidates: Sequence[Candidate], keep: Keep, share: float | None = None) -> list[int]:
    """The positions of the traces to keep, in order. Only the filter looks at gold answers."""
    check_selection(keep, share)
    if keep == "all":
        return list(range(len(candidates)))
    votes = _votes(candidates)
    if keep == "filter":
        return _filter(candidates, votes, share)

    def rank(at: int) -> tuple[float, ...]:
        own = (candidates[at].answer is not None, candidates[at].score)
        return (votes[at].weighted, votes[at].share, *own) if keep == "vote" else own

    return sorted(max(rivals, key=rank) for rivals in _by_problem(candidates))


def preference_pairs(candidates: Sequence[Candidate]) -> Iterator[tuple[int, int]]:
    """For each problem, an accepted trace and one that is worse by more than its score, if it has both."""
    votes = _votes(candidates)
    for rivals in _by_problem(candidates):
        most = max(votes[at].weighted for at in rivals)
        good = [
            at
            for at in rivals
            if candidates[at].accepted and _or(candidates[at].correct, votes[at].weighted == most)
        ]
        if not good:
            continue
        chosen = max(good, key=lambda at: candidates[at].score)
        # A trace with no answer was often just cut off, and would only teach a model to be brief.
        bad = [
            at
            for at in rivals
            if (one := candidates[at]).answer is not None
            and (one.refuted or not _or(one.correct, one.answer == candidates[chosen].answer))
        ]
        if bad:
            yield chosen, min(bad, key=lambda at: candidates[at].score)


def _or(correct: bool | None, estimate: bool) -> bool:
    """What the gold answer says, or else an estimate of it."""
    return estimate if correct is None else correct


def _filter(candidates: Sequence[Candidate], votes: Sequence[Votes], share: float | None) -> list[int]:
    passes = [
        one.accepted and _or(one.correct, own.share > 0.5 and own.weighted >= MIN_WEIGHTED_SHARE)
        for one, own in zip(candidates, votes, strict=True)
    ]
    if share is None:
        return [at for at, passed in enumerate(passes) if passed]

    def rank(at: int) -> tuple[float, ...]:
        agreement = 1 if candidates[at].correct else votes[at].share * votes[at].weighted
        return passes[at], agreement, candidates[at].score

    usable = [at for at, one in enumerate(candidates) if one.is_usable]
    return sorted(sorted(usable, key=rank, reverse=True)[: round(share * len(candidates))])


def _by_problem(candidates: Sequence[Candidate]) -> list[list[int]]:
    problems = defaultdict(list)
    for at, one in enumerate(candidates):
        problems[one.problem].append(at)
    return list(problems.values())


def _votes(candidates: Sequence[Candidate]) -> list[Votes]:
    counts: Counter[Hashable] = Counter()
    scores: defaultdict[Hashable, float] = defaultdict(float)
    for one in candidates:
        for key in (one.problem, (one.problem, one.answer)):
            counts[key] += 1
            scores[key] += one.score
    return [
        Votes(0, 0)
        if one.answer is None
        else Votes(
            counts[one.problem, one.answer] / counts[one.problem],
            scores[one.problem, one.answer] / (scores[one.problem] or 1),
        )
        for one in candidates
    ]
