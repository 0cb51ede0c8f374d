"""Scores a trace's operations with the trained network."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from rafs.derivation import Passage, Value
from rafs.models.encoder import Encoder, TokenVectors
from rafs.verifiers.operations.blas import one_blas_thread
from rafs.verifiers.operations.graph import SHARED_LEAVES, OperationGraph, Term
from rafs.verifiers.operations.network import Array, GraphBatch, Network, TokenBatch, batch_graphs
from rafs.verifiers.operations.problem import TokenFeatures, TokenizedProblem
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
        return self.table.take([self._rows.get(word, -1) for word in problem.words], axis=0)


@dataclass(frozen=True)
class ContextualVectors:
    """Each word's vector in its context: that of the first of an encoder's tokens that it holds."""

    encode: Callable[[str], TokenVectors]

    @classmethod
    def of(cls, encoder: Encoder) -> "ContextualVectors":
        """Each problem is encoded alone, so no batch can change the result."""
        return cls(lambda text: encoder.encode([text])[0])

    def __call__(self, problem: TokenizedProblem) -> NDArray[np.floating]:
        ends, vectors = self.encode(problem.text)
        padded = np.concatenate([vectors, np.zeros((1, vectors.shape[1]), dtype=vectors.dtype)])
        return padded[np.searchsorted(ends, problem.starts, side="right")]


def batch_tokens(
    problems: Sequence[TokenizedProblem], vectors: Sequence[NDArray[np.floating]], words: Mapping[str, int]
) -> TokenBatch:
    """Lay problems out as arrays. `words` gives the rows of the table of learned words."""
    count, length, width = len(problems), max(map(len, vectors)), vectors[0].shape[1]
    batch = TokenBatch(
        np.zeros((count, length, width + len(TokenFeatures._fields)), np.float32),
        np.zeros((count, length), np.int64),
        np.zeros((count, length), np.float32),
        np.full((count, 2, length), -1),
    )
    for at, (problem, own) in enumerate(zip(problems, vectors, strict=True)):
        batch.inputs[at, : len(own), :width] = own
        batch.inputs[at, : len(own), width:].T[:] = problem.features
        batch.words[at, : len(own)] = [words.get(word, len(words)) for word in problem.words]
        batch.groups[at, :, : len(own)] = problem.sentences, problem.entities
        batch.mask[at, : len(own)] = 1
    return batch


class TermScore(Struct, frozen=True):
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
    expected: Profile | None
    """`None` for working that is out of the network's scope."""


@dataclass(frozen=True)
class TrainedNetwork:
    """One network's weights, with what it knows of words."""

    weights: Mapping[str, NDArray[np.float16]]
    learned_words: Sequence[str]
    """The words that have a learned vector, in the order of their table."""
    static_vectors: StaticVectors | None
    """`None` if it reads an encoder's vectors instead."""

    def vectors(self, encoder: Encoder | None) -> WordVectors:
        """The source of pretrained vectors that it was trained with."""
        if self.static_vectors:
            return self.static_vectors
        assert encoder is not None
        return ContextualVectors.of(encoder)


class Working(NamedTuple):
    """The values of one trace, and the problem that they answer."""

    problem: Passage
    givens: Sequence[Value]
    values: Sequence[Value]
    rounded: Value | None = None
    """A quotient that the question calls to be rounded, so that it need not come out whole."""
    is_in_scope: bool = True
    """The network has learned only word problems and plain arithmetic. Other working gets even odds."""


class _Encoded(NamedTuple):
    problem: TokenizedProblem
    memory: Array | None = None
    """`None` until a trace needs it."""


class OperationModel:
    """A trained network, ready to score. It is thread-safe."""

    def __init__(self, trained: TrainedNetwork, encoder: Encoder | None) -> None:
        self._network = Network({name: array.astype(np.float32) for name, array in trained.weights.items()})
        self._words = {word: at for at, word in enumerate(trained.learned_words)}
        self._vectors = trained.vectors(encoder)
        self._encoded: dict[str, _Encoded] = {}

    def score_all(self, workings: Sequence[Working]) -> list[OperationScores]:
        """Score the operations of many traces.

        Each goes through the network alone, so no batch can change a result. But all finish one stage before
        any starts the next, so that the stage's weights stay in the processor's cache.
        """
        known = dict(self._encoded)  # A new dictionary, so no thread sees one change.
        for working in workings:
            if working.problem.text not in known:
                known[working.problem.text] = _Encoded(TokenizedProblem(working.problem, working.givens))
        graphs = [OperationGraph(known[working.problem.text].problem) for working in workings]
        by_value = [
            graph.add(working.values, working.rounded)
            for graph, working in zip(graphs, workings, strict=True)
        ]
        judged = [graph for graph, working in zip(graphs, workings, strict=True) if working.is_in_scope]
        problems = dict.fromkeys(graph.problem for graph in judged)
        known |= self._encode([problem for problem in problems if known[problem.text].memory is None])
        self._encoded = dict(list(known.items())[-CACHED_PROBLEMS:])
        batches = [
            batch_graphs(
                [graph], [{pair: graph.describe(*pair) for pair in graph.pairs}], len(graph.problem.words)
            )
            for graph in judged
        ]
        with one_blas_thread():
            logits = {
                graph: self._logits(known[graph.problem.text], batch)
                for graph, batch in zip(judged, batches, strict=True)
            }
        return [_scores(graph, own, logits.get(graph)) for graph, own in zip(graphs, by_value, strict=True)]

    def _encode(self, problems: Sequence[TokenizedProblem]) -> dict[str, _Encoded]:
        """Encodings by the problem's text."""
        batches = [batch_tokens([problem], [self._vectors(problem)], self._words) for problem in problems]
        with one_blas_thread():
            return {
                problem.text: _Encoded(problem, self._network.encode(batch._replace(mask=None)))
                for problem, batch in zip(problems, batches, strict=True)
            }

    def _logits(self, encoded: _Encoded, batch: GraphBatch) -> NDArray[np.float64]:
        [logits] = self._network.score(encoded.memory, None, batch)
        return np.asarray(logits, dtype=np.float64).round(DECIMALS)


def _scores(
    graph: OperationGraph, by_value: dict[Value, list[Term]], logits: NDArray[np.float64] | None
) -> OperationScores:
    """Give each term its part of the network's outputs."""
    leaves = [*graph.givens.values(), *graph.constants.values()]
    if logits is None:
        even = dict.fromkeys([*leaves, *graph.operations.values()], TermScore(0, 0, 0, 0))
        return OperationScores(graph, by_value, even, None)
    cells = logits.ravel().tolist()
    expected = Profile(*([cells[at] for at in own] for own in profile_cells(graph)))
    scores = {leaf: TermScore(used, 0, 0, 0) for leaf, used in zip(leaves, expected.used, strict=True)}
    by_pair = dict(zip(graph.pairs, logits[len(graph.givens) + len(SHARED_LEAVES) :].tolist(), strict=True))
    for (pair, at), term in graph.operations.items():
        fits, right, answers = by_pair[pair]
        scores[term] = TermScore(fits[at], right[at], answers[at], fits[at] - max(fits[:at] + fits[at + 1 :]))
    return OperationScores(graph, by_value, scores, expected)
