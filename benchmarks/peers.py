"""The peer that rafs is measured against: a small NLI model on every step, as ROSCOE and ReCEval use one."""

from collections.abc import Sequence
from itertools import islice

from datafiles import Row

from rafs.models import Entailment

NLI_MODEL = "cross-encoder/nli-deberta-v3-small"

_NLI = Entailment(NLI_MODEL)


def step_pairs(rows: Sequence[Row]) -> list[tuple[str, str]]:
    """For every step of every row: the problem and the earlier steps as premise, the step as hypothesis."""
    return [
        ("\n".join([row["problem"], *row["steps"][:at]]), step)
        for row in rows
        for at, step in enumerate(row["steps"])
    ]


def nli_step_probabilities(rows: Sequence[Row]) -> list[list[float]]:
    """For each row's steps, one minus the probability of contradiction.

    The peer runs at the precision and in the batches that rafs gives its own models.
    """
    relations = iter(_NLI.relations(step_pairs(rows)))
    return [[1 - found.contradiction for found in islice(relations, len(row["steps"]))] for row in rows]
