"""Scores a trace's operations with the trained network."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rafs.derivation import Passage, Value
from rafs.models import Embedder
from rafs.verifiers.operations.graph import OperationGraph, Term
from rafs.verifiers.operations.network import Array, Network, TokenBatch, batch_graphs
from rafs.verifiers.operations.problem import TokenizedProblem
from rafs.verifiers.operations.profile import Profile, profile_cells

CACHED_PROBLEMS = 32
"""The samples of a problem usually come together, so few encodings need to be kept."""
DECIMALS = 2
"""Log-odds are rounded, so that the last bits of a processor's sums seldom move a decision tree."""

WordVectors = Callable[[TokenizedProblem], NDArray[np.floating]]
"""Gives a pretrained vector for each token of a problem."""


class StaticVectors:
    """One vector a word, from a table whose last row serves for unknown words. It needs no torch."""

    def __init__(self, words: Sequence[str], table: NDArray[np.float16]) -> None:
        self.words, self.table = words, table
        self._rows = {word: at for at, word in enumerate(words)}

    def __call__(self, problem: TokenizedProblem) -> NDArray[np.floating]:
        return self.table[[self._rows.get(token.word, -1) for token in problem.tokens]]


@dataclass(frozen=True)
class ContextualVectors:
    """Each word's vector in its context, from an embedding model."""

    embedder: Embedder

    def __call__(self, problem: TokenizedProblem) -> NDArray[np.floating]:
        ends, vectors = self.embedder.embed_tokens(problem.text)
        padded = np.concatenate([vectors, np.zeros((1, vectors.shape[1]), dtype=vectors.dtype)])
        return padded[np.searchsorted(ends, [token.start for token in problem.tokens], side="right")]


def batch_tokens(
    problems: Sequence[TokenizedProblem], vectors: Sequence[NDArray[np.floating]], words: Mapping[str, int]
) -> TokenBatch:
    """Lay problems out as arrays. `words` gives the rows of the table of learned words."""
    rows = [
        np.concatenate([own, np.array([token.features for token in problem.tokens], np.float32)], axis=1)
        for problem, own in zip(problems, vectors, strict=True)
    ]
    shape = len(rows), max(map(len, rows))
    batch = TokenBatch(
        np.zeros((*shape, rows[0].shape[1]), np.float32),
        np.zeros(shape, np.int64),
        np.zeros(shape, np.float32),
        np.full((shape[0], 2, shape[1]), -1),
    )
    for at, (problem, own) in enumerate(zip(problems, rows, strict=True)):
        batch.inputs[at, : len(own)] = own
        batch.words[at, : len(own)] = [words.get(token.word, len(words)) for token in problem.tokens]
        batch.groups[at, :, : len(own)] = np.transpose(
            [(token.sentence, token.entity) for token in problem.tokens]
        )
        batch.mask[at, : len(own)] = 1
    return batch


class TermScore(NamedTuple):
    """What the network says of one term, in log-odds."""

    fits: float
    right: float
    answers: float
    margin: float
    """How much better it fits than the best other operation on the same operands."""


@dataclass(frozen=True, slots=True)
class OperationScores:
    """The operations of one trace, with the scores of those and of every given and constant."""

    graph: OperationGraph
    by_value: dict[Value, list[Term]]
    scores: dict[Term, TermScore]
    expected: Profile


class OperationModel:
    """The trained network with its word vectors. It is thread-safe.

    Args:
        weights: The network's weights.
        words: The words that have a learned vector, in the order of their table.
        vectors: The source of pretrained vectors that the network was trained with.
    """

    def __init__(self, weights: Mapping[str, Array], words: Sequence[str], vectors: WordVectors) -> None:
        self._network = Network({name: array.astype(np.float32) for name, array in weights.items()})
        self._words = {word: at for at, word in enumerate(words)}
        self._vectors = vectors
        self._encoded: dict[str, tuple[TokenizedProblem, Array, Array]] = {}

    def score(self, problem: Passage, givens: Sequence[Value], values: Sequence[Value]) -> OperationScores:
        """Score the operations of `values`, which come in order. One trace is run at a time, so that the
        result does not depend on a batch."""
        tokenized, memory, mask = self._encode(problem, givens)
        graph = OperationGraph(tokenized)
        by_value = graph.add(values)
        pairs = {pair: graph.describe(*pair) for pair, _ in graph.operations}
        batch = batch_graphs([graph], [pairs], len(tokenized.tokens))
        logits = self._network.score(memory, mask, batch)[0].astype(np.float64).round(DECIMALS)
        cells = logits.ravel().tolist()
        expected = Profile(*([cells[at] for at in own] for own in profile_cells(graph)))
        leaves = [*graph.givens.values(), *graph.constants.values()]
        scores = {leaf: TermScore(used, 0, 0, 0) for leaf, used in zip(leaves, expected.used, strict=True)}
        by_pair = dict(zip(pairs, logits[len(leaves) + 1 :].tolist(), strict=True))
        for (pair, at), term in graph.operations.items():
            fits, right, answers = by_pair[pair]
            scores[term] = TermScore(
                fits[at], right[at], answers[at], fits[at] - max(fits[:at] + fits[at + 1 :])
            )
        return OperationScores(graph, by_value, scores, expected)

    def _encode(self, problem: Passage, givens: Sequence[Value]) -> tuple[TokenizedProblem, Array, Array]:
        if (encoded := self._encoded.get(problem.text)) is None:
            tokenized = TokenizedProblem(problem, givens)
            tokens = batch_tokens([tokenized], [self._vectors(tokenized)], self._words)
            encoded = tokenized, self._network.encode(tokens), tokens.mask
            kept = self._encoded if len(self._encoded) < CACHED_PROBLEMS else {}
            self._encoded = kept | {problem.text: encoded}  # A new dictionary, so no thread sees one change.
        return encoded
