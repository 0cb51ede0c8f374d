"""The peers: published reward models, and a small NLI model on every step, as ROSCOE and ReCEval use."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

from rafs.models import Entailment
from verifiers.data import Row

PUBLISHED_F1 = {
    "Math-Shepherd-PRM-7B": (47.9, 29.5),
    "Skywork-PRM-1.5B": (59.0, 48.0),
    "Skywork-PRM-7B": (70.8, 53.6),
    "Qwen2.5-Math-PRM-7B": (82.4, 77.6),
}
"""ProcessBench F1 on the whole of its GSM8K and MATH subsets."""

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
    return _by_row(rows, (found.contradiction for found in _NLI.relations(step_pairs(rows))))


def float32_step_probabilities(rows: Sequence[Row]) -> list[list[float]]:
    """The same, as people usually run the model: through sentence-transformers, with its defaults."""
    model = _cross_encoder()
    shares = model.predict(step_pairs(rows), apply_softmax=True)
    return _by_row(rows, iter(shares[:, model.model.config.label2id["contradiction"]].tolist()))


def _by_row(rows: Sequence[Row], contradictions: Iterator[float]) -> list[list[float]]:
    return [[1 - share for share in islice(contradictions, len(row["steps"]))] for row in rows]


@cache
def _cross_encoder() -> Any:
    from sentence_transformers import CrossEncoder

    return CrossEncoder(NLI_MODEL, model_kwargs={"dtype": "float32"})
