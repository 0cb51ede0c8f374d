"""The operation network's forward pass, written once for NumPy (to score) and for torch (to train).

A small convolutional encoder reads the problem. Each given takes the vector of its token, and each operation
builds its vector from those of its operands. Each then attends to the problem, and a head scores it. The
network never sees a word of the trace, so it has no style to learn.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from rafs.verifiers.operations.graph import OPERATIONS, SHARED_LEAVES, OperationGraph, PairFeatures, Term
from rafs.verifiers.operations.problem import TokenFeatures

Array = Any
"""A NumPy array or a torch tensor."""

ATTENTION_HEADS = 4
DILATIONS = (1, 2, 4)
"""Three convolutions with these gaps let a token see seven words on each side, about a clause."""
HEADS = ("fits", "right", "answers")
"""The log-odds that a term is on a right solution's path: against any other operation on the same terms, and
against those that wrong solutions make. Then the log-odds that it is the answer."""
OUTPUTS = len(HEADS) * len(OPERATIONS)
_MASKED = -1e4


def parameter_shapes(width: int, word_width: int, vocabulary: int) -> dict[str, tuple[int, int]]:
    """The shape of each weight matrix. The last row of each is a bias, except in the tables."""
    attention = {"query": (width + 1, width), "memory": (width + 1, 2 * width), "out": (width + 1, width)}
    return {
        "word_table": (vocabulary + 1, width),
        "leaf_table": (len(SHARED_LEAVES), width),
        "operation_table": (len(OPERATIONS), 2 * width),
        "input": (word_width + len(TokenFeatures._fields) + 1, width),
        **{f"convolution_{gap}": (3 * width + 1, width) for gap in DILATIONS},
        **{f"pooling_{gap}": (2 * width + 1, width) for gap in DILATIONS[1:]},
        **{f"{layer}_{name}": shape for layer in ("tokens", "terms") for name, shape in attention.items()},
        "pair": (2 * width + len(PairFeatures._fields) + 1, 2 * width),
        "compose": (2 * width + 1, width),
        "summarise": (2 * width + 1, width),
        "hidden": (width + 1, 2 * width),
        "output": (2 * width + 1, OUTPUTS),
    }


class TokenBatch(NamedTuple):
    """Problems, padded to one length."""

    inputs: Array
    """Problems by tokens by the word's pretrained vector and its `TokenFeatures`."""
    words: Array
    """Each token's row in the table of learned words."""
    mask: Array
    """Problems by tokens: 0 for padding. `None` says that there is none, which saves work."""
    groups: Array
    """Problems by two by tokens: each token's sentence, and its entity."""


class Level(NamedTuple):
    """The pairs of one depth. Operands are rows of the states of the leaves and the terms so far."""

    first: Array
    second: Array
    features: Array
    term_pairs: Array
    term_operations: Array
    """The terms that these pairs give and that later pairs use."""


class GraphBatch(NamedTuple):
    """The graphs of a batch of problems."""

    given_tokens: Array
    levels: list[Level]
    outputs: Array
    """Problems by outputs: for each, a row of the leaves' states followed by the pairs'."""


def batch_graphs(
    graphs: Sequence[OperationGraph],
    pairs: Sequence[Mapping[tuple[Term, Term], Sequence[float]]],
    length: int,
) -> GraphBatch:
    """Lay graphs out as arrays. A graph's outputs are its leaves, in order, then its `pairs`.

    Args:
        graphs: One for each problem.
        pairs: For each graph, the pairs to score, with their features. They include every operand's own pair.
        length: The number of tokens that the problems are padded to.
    """
    tokens: list[int] = []
    shared = len(SHARED_LEAVES)
    rows: dict[Term, int] = {}
    outputs = []
    depths: dict[int, list[tuple[tuple[Term, Term], Sequence[float]]]] = {}
    operands: dict[tuple[Term, Term], dict[Term, None]] = {}
    for at, (graph, own) in enumerate(zip(graphs, pairs, strict=True)):
        first, givens = shared + len(tokens), len(graph.givens)
        tokens += [at * length + given.token for given in graph.problem.givens.values()]
        outputs.append([*range(first, first + givens), *range(shared)])
        for pair, features in own.items():
            depths.setdefault(max(pair[0].depth, pair[1].depth), []).append((pair, features))
            for term in pair:
                if term.pair:
                    operands.setdefault(term.pair, {})[term] = None
                else:
                    rows[term] = first + term.leaf if term.leaf < givens else term.leaf - givens
    levels, states = [], shared + len(tokens)
    pair_rows: dict[tuple[Term, Term], int] = {}
    for _, level in sorted(depths.items()):
        terms = [(at, term) for at, (pair, _) in enumerate(level) for term in operands.get(pair, ())]
        levels.append(
            Level(
                _indices([rows[pair[0]] for pair, _ in level]),
                _indices([rows[pair[1]] for pair, _ in level]),
                np.array([features for _, features in level], dtype=np.float32),
                _indices([at for at, _ in terms]),
                _indices([term.operation for _, term in terms]),
            )
        )
        rows |= {term: states + at for at, (_, term) in enumerate(terms)}
        states += len(terms)
        pair_rows |= {pair: shared + len(tokens) + len(pair_rows) + at for at, (pair, _) in enumerate(level)}
    outputs = [leaves + [pair_rows[pair] for pair in own] for leaves, own in zip(outputs, pairs, strict=True)]
    width = max(map(len, outputs))
    return GraphBatch(_indices(tokens), levels, _indices([row + [0] * (width - len(row)) for row in outputs]))


def _indices(rows: Sequence[Any]) -> Array:
    return np.array(rows, dtype=np.int64)


@dataclass(frozen=True)
class Network:
    """The network's layers.

    Attributes:
        weights: Arrays with the shapes of `parameter_shapes`.
        xp: The module that they belong to: `numpy` or `torch`.
        dropout: Applied to hidden states in training.
    """

    weights: Mapping[str, Array]
    xp: ModuleType = np
    dropout: Callable[[Array], Array] = lambda states: states

    @cached_property
    def width(self) -> int:
        """The size of a token's vector, and of a term's."""
        return int(self.weights["leaf_table"].shape[1])

    def encode(self, tokens: TokenBatch) -> Array:
        """A vector for each token of each problem."""
        mask = tokens.mask
        states = self._linear("input", self.dropout(tokens.inputs)) + self.weights["word_table"][tokens.words]
        states = self.dropout(states)
        links = self.xp.asarray(tokens.groups[..., None] == tokens.groups[:, :, None], dtype=states.dtype)
        links /= links.sum(axis=-1, keepdims=True) + 1e-5  # Padding is in no group of a real token.
        for gap in DILATIONS:
            centre = self._normalise(states)
            if mask is not None:
                centre = centre * mask[..., None]
            margin = [centre[:, :1] * 0] * gap
            padded = self.xp.concatenate([*margin, centre, *margin], axis=1)
            window = self.xp.concatenate([padded[:, : -2 * gap], centre, padded[:, 2 * gap :]], axis=-1)
            states = states + self.dropout(self._linear(f"convolution_{gap}", window).clip(min=0))
            if gap in DILATIONS[1:]:
                means = (
                    (links @ self._normalise(states)[:, None]).swapaxes(1, 2).reshape(*states.shape[:2], -1)
                )
                states = states + self.dropout(self._linear(f"pooling_{gap}", means).clip(min=0))
        normal = self._normalise(states)
        return self._normalise(states + self._attend("tokens", normal, normal, mask))

    def score(self, memory: Array, mask: Array, graphs: GraphBatch) -> Array:
        """Log-odds, as problems by outputs by `HEADS` by `OPERATIONS`. The leaves' make up a `Profile`."""
        join = self.xp.concatenate
        states = join([self.weights["leaf_table"], memory.reshape(-1, self.width)[graphs.given_tokens]])
        outputs = [states]
        for level in graphs.levels:
            operands = self.dropout(join([states[level.first], states[level.second]], axis=-1))
            pairs = self._linear("pair", join([operands, level.features], axis=-1))
            outputs.append(self._linear("summarise", pairs.clip(min=0)))
            if len(level.term_pairs):
                terms = pairs[level.term_pairs] + self.weights["operation_table"][level.term_operations]
                states = join([states, self._normalise(self._linear("compose", terms.clip(min=0)))])
        queries = join(outputs)[graphs.outputs]
        queries = queries + self._attend("terms", self._normalise(queries), memory, mask)
        logits = self._linear("output", self._linear("hidden", self._normalise(queries)).clip(min=0))
        return logits.reshape(*logits.shape[:2], len(HEADS), len(OPERATIONS))

    def _linear(self, name: str, inputs: Array) -> Array:
        weights = self.weights[name]
        outputs = inputs @ weights[:-1]
        outputs += weights[-1]
        return outputs

    def _normalise(self, states: Array) -> Array:
        """RMS normalisation."""
        return states * (self.xp.linalg.vecdot(states, states)[..., None] / self.width + 1e-5) ** -0.5

    def _attend(self, layer: str, states: Array, memory: Array, mask: Array) -> Array:
        def split(array: Array) -> Array:
            return array.reshape(*array.shape[:2], ATTENTION_HEADS, -1).swapaxes(1, 2)

        queries = split(self._linear(f"{layer}_query", states)) * (ATTENTION_HEADS / self.width) ** 0.5
        stored = self._linear(f"{layer}_memory", memory)
        # Each query has a column, since NumPy reduces columns faster than rows.
        scores = split(stored[..., : self.width]) @ queries.swapaxes(2, 3)
        if mask is not None:
            scores += _MASKED * (1 - mask[:, None, :, None])
        shares = self.xp.exp(scores - self.xp.amax(scores, axis=2, keepdims=True))
        read = shares.swapaxes(2, 3) @ split(stored[..., self.width :]) / shares.sum(axis=2)[..., None]
        return self.dropout(self._linear(f"{layer}_out", read.swapaxes(1, 2).reshape(states.shape)))
