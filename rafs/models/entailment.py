"""Whether one piece of prose follows from another, by a local NLI cross-encoder."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from rafs.errors import ModelError
from rafs.models.runtime import Lazy, encodable, encode_batches, load_pretrained
from rafs.models.tokens import Encoder

# The context length of BERT-style encoders.
MAX_TOKENS = 512
# Tokens average well under 8 characters, so text beyond this would be truncated anyway.
MAX_CHARACTERS = 8 * MAX_TOKENS


class Relation(NamedTuple):
    """The probabilities that a premise entails a hypothesis, and that it contradicts it."""

    entailment: float
    contradiction: float


class Entailment:
    """An NLI checkpoint, by hub name or folder. It is loaded on first use and is thread-safe.

    A pair that is too long loses its beginning, because a conclusion rests on what comes just before it.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self._parts = Lazy(name, partial(_load, name))

    def entails(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each `(premise, hypothesis)`, the probability that the hypothesis follows."""
        return [relation.entailment for relation in self.relations(pairs)]

    def relations(self, pairs: Sequence[tuple[str, str]]) -> list[Relation]:
        """Classify pairs of texts.

        Args:
            pairs: Each a `(premise, hypothesis)`.

        Returns:
            For each pair, the probabilities of entailment and of contradiction.

        Raises:
            ModelError: If the checkpoint can't be loaded, or is not an NLI model.

        Example:
            With a checkpoint from the hub::

                nli = Entailment("cross-encoder/nli-deberta-v3-small")
                [relation] = nli.relations([("Ann has a red car.", "Ann has a car.")])
        """
        distinct = list(dict.fromkeys(pairs))
        found = dict(zip(distinct, self._classify(distinct), strict=True)) if distinct else {}
        return [found[pair] for pair in pairs]

    def _classify(self, pairs: list[tuple[str, str]]) -> list[Relation]:
        sides = [[encodable(text[-MAX_CHARACTERS:]) for text in side] for side in zip(*pairs, strict=True)]
        found: dict[int, Relation] = {}
        with self._parts.use() as (tokenizer, model):
            limit = min(MAX_TOKENS, tokenizer.model_max_length)
            columns = [_labelled(model, stem) for stem in ("entail", "contradict")]
            for indices, inputs in encode_batches(tokenizer, *sides, limit=limit, device=model.device):
                shares = model(**inputs).logits.float().softmax(-1)
                for index, row in zip(indices, shares.tolist(), strict=True):
                    found[index] = Relation(*(sum((row[i] for i in column), 0.0) for column in columns))
        return [found[index] for index in range(len(pairs))]


def _labelled(model: Any, stem: str) -> list[int]:
    """The indices of the labels that start with `stem`. Checkpoints differ in their labels and order."""
    return [index for index, label in model.config.id2label.items() if label.lower().startswith(stem)]


def _load(name: str) -> tuple[Any, Any]:
    from transformers import AutoModelForSequenceClassification

    model = load_pretrained(AutoModelForSequenceClassification, name)
    if not _labelled(model, "entail"):
        labels = ", ".join(model.config.id2label.values())
        raise ModelError(f"it is not an NLI model: none of its labels ({labels}) is 'entailment'")
    tokenizer = Encoder(name).tokenizer
    tokenizer.truncation_side = "left"
    return tokenizer, model
