"""Counts and logs internal faults, and stops a run that has many."""

import logging
from collections import deque
from collections.abc import Sequence

from rafs.errors import ModelError, RafsError
from rafs.result import Result
from rafs.rewards.grading import Graded

WINDOW = 1000
"""Faults are counted among this many of the latest completions, so that a long run notices a new one."""
MOST_FAULTS = 32
"""A fault may hit every completion of one prompt, and a group seldom has more than this."""
MOST_SHARE = 0.05
"""Beyond this share, a policy may be learning to cause the fault, which spares its working from checks."""


class Faults:
    """One rewarder's record. Each update is atomic, so threads need no lock, and it can be pickled."""

    def __init__(self) -> None:
        self._latest: deque[bool] = deque(maxlen=WINDOW)
        self._has_scored = False

    def record(self, graded: Sequence[Graded]) -> None:
        """Log each fault. Raise if there are too many, or if a model has never worked."""
        self._has_scored = self._has_scored or any(isinstance(one.evidence, Result) for one in graded)
        for one in graded:
            self._latest.append(one.traceback is not None)
            if isinstance(one.evidence, Result) or one.traceback is None:
                continue
            if one.is_model_error and not self._has_scored:
                raise ModelError(str(one.evidence.fault).removeprefix("ModelError: "))
            logging.getLogger("rafs").error(
                "A completion could not be scored, and gets its answer-match reward.\n%s", one.traceback
            )
            count, seen = self._latest.count(True), len(self._latest)
            if count > max(MOST_FAULTS, MOST_SHARE * seen):
                excess = f"{count} of the last {seen} completions could not be scored: {one.evidence.fault}"
                raise RafsError(f"{excess}. The log has the tracebacks.")
