"""Compares each value of a trace with the working of samples that reach another answer."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rafs.similarity import dice
from rafs.verifiers.features.value_path import ValuePath

MAX_STOPS = 24
"""No more of a sample's values are compared with each claim, which keeps the work linear."""


class AlignmentFeatures(NamedTuple):
    """How one claim stands to one sample. All are 0 for a claim with no value."""

    in_sample: bool = False
    not_in_sample: bool = False
    operands_in_sample: bool = False
    operand_unused: bool = False
    """The sample does nothing with one of its operands."""
    same_operands_differ: bool = False
    skips_a_step: bool = False
    """The sample first makes something else of an operand, from values that the trace has too."""
    words_of_same_value: float = 0
    words_of_other_value: float = 0
    misnamed: float = 0
    """How much better its words fit a value that only the sample has than the sample's equal value."""


ALIGNMENT_FEATURES = tuple(
    f"{prefix}{name}" for prefix in ("", "earlier_", "next_") for name in AlignmentFeatures._fields
)


def alignment_table(path: ValuePath, rivals: Sequence[ValuePath]) -> NDArray[np.float32]:
    """A row of `ALIGNMENT_FEATURES` for each claim: its mean over the samples, and its neighbours'."""
    table = np.zeros((len(path.stops) + 2, len(AlignmentFeatures._fields)), np.float32)
    if rivals:
        table[1:-1] = np.mean([list(_aligned(path, rival)) for rival in rivals], axis=0)
    return np.hstack([table[1:-1], np.maximum.accumulate(table[:-2]), table[2:]])


def _aligned(path: ValuePath, sample: ValuePath) -> Iterator[AlignmentFeatures]:
    theirs = [stop for stop in sample.stops if stop.is_live][-MAX_STOPS:]
    missed = [stop for stop in theirs if stop.claim not in path.passed]
    used = {operand for stop in theirs for operand in stop.operands}
    at_hand = set(path.givens | sample.givens)
    for stop in path.stops:
        if stop.claim is None:
            yield AlignmentFeatures()
            continue
        same = max((dice(stop.words, one.words) for one in theirs if one.claim == stop.claim), default=0)
        other = max((dice(stop.words, one.words) for one in missed), default=0)
        yield AlignmentFeatures(
            in_sample=stop.claim in sample.passed,
            not_in_sample=stop.claim not in sample.passed,
            operands_in_sample=bool(stop.operands) and stop.operands <= sample.passed,
            operand_unused=not stop.operands <= used,
            same_operands_differ=len(stop.operands) > 1
            and any(one.operands == stop.operands and one.claim != stop.claim for one in theirs),
            skips_a_step=any(one.operands <= at_hand and one.operands & stop.operands for one in missed),
            words_of_same_value=same,
            words_of_other_value=other,
            misnamed=other - same,
        )
        at_hand.add(stop.claim)
