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


@dataclass(frozen=True)
class TrainedNetwork:
    """One network's weights, with what it knows of words."""

    weights: Mapping[str, NDArray[np.float16]]
    learned_words: Sequence[str]
    """The words that have a learned vector, in the order of their table."""
    static_vectors: StaticVectors | None
    """`None` if it reads an embedding model's vectors instead."""

    def vectors(self, embedder: Embedder | None) -> WordVectors:
        """The source of pretrained vectors that it was trained with."""
        if self.static_vectors:
            return self.static_vectors
        assert embedder is not None
        return ContextualVectors(embedder)


class OperationModel:
    """One or more trained networks, whose log-odds are averaged. It is thread-safe."""

    def __init__(self, networks: Sequence[TrainedNetwork], embedder: Embedder | None) -> None:
        self._members = [
            (
                Network({name: array.astype(np.float32) for name, array in trained.weights.items()}),
                {word: at for at, word in enumerate(trained.learned_words)},
                trained.vectors(embedder),
            )
            for trained in networks
        ]
        self._encoded: dict[str, tuple[TokenizedProblem, list[Array]]] = {}

    def score(self, problem: Passage, givens: Sequence[Value], values: Sequence[Value]) -> OperationScores:
        """Score the operations of `values`. One trace is run at a time, so no batch can change a result."""
        tokenized, memories = self._encode(problem, givens)
        graph = OperationGraph(tokenized)
        by_value = graph.add(values)
        pairs = {pair: graph.describe(*pair) for pair, _ in graph.operations}
        batch = batch_graphs([graph], [pairs], len(tokenized.tokens))
        mask = np.ones((1, len(tokenized.tokens)), dtype=np.float32)
        outputs = [
            member[0].score(memory, mask, batch)
            for member, memory in zip(self._members, memories, strict=True)
        ]
        logits = (np.concatenate(outputs).sum(axis=0, dtype=np.float64) / len(outputs)).round(DECIMALS)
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

    def _encode(self, problem: Passage, givens: Sequence[Value]) -> tuple[TokenizedProblem, list[Array]]:
        if (encoded := self._encoded.get(problem.text)) is None:
            tokenized = TokenizedProblem(problem, givens)
            memories = [
                network.encode(batch_tokens([tokenized], [vectors(tokenized)], words))
                for network, words, vectors in self._members
            ]
            encoded = tokenized, memories
            kept = self._encoded if len(self._encoded) < CACHED_PROBLEMS else {}
            self._encoded = kept | {problem.text: encoded}  # A new dictionary, so no thread sees one change.
        return encoded
