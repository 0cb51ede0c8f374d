"""Trains the operation network with torch, through the forward pass that scores with NumPy."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from rafs.models.runtime import placement
from rafs.verifiers.operations import StaticVectors, TrainedNetwork
from rafs.verifiers.operations.model import WordVectors, batch_tokens
from rafs.verifiers.operations.network import (
    GraphBatch,
    Level,
    Network,
    TokenBatch,
    batch_graphs,
    parameter_shapes,
)
from verifiers.operation_labels import LabelledGraph

WIDTH = 96
LEARNED_WORDS = 600
"""The commonest words also get a vector that is learned. Rarer ones would only be memorised."""
STATIC_WIDTH = 64
STATIC_WORDS = 16_000
BATCH = 24
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.1
DROPOUT = 0.125


class Batch(NamedTuple):
    """Problems of like length, as tensors."""

    tokens: TokenBatch
    graphs: GraphBatch
    targets: torch.Tensor
    weights: torch.Tensor


def common_words(graphs: Iterable[LabelledGraph]) -> list[str]:
    """The words that get a learned vector."""
    counts = Counter(word for one in graphs for word in one.graph.problem.words)
    return [word for word, _ in counts.most_common(LEARNED_WORDS)]


def static_vectors(embedding: str, graphs: Iterable[LabelledGraph]) -> StaticVectors:
    """The embedding model's input vectors for common words and the problems' own, reduced by PCA."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(embedding, device="cpu")
    pieces = model[0].auto_model.get_input_embeddings().weight.detach().numpy()
    ranked = sorted(model.tokenizer.vocab, key=model.tokenizer.vocab.get)
    common = [word for word in ranked if word.isascii() and word.isalpha()][:STATIC_WORDS]
    words = sorted({*common, *(word for one in graphs for word in one.graph.problem.words)})
    table = np.stack(
        [pieces[ids].mean(axis=0) for ids in model.tokenizer(words, add_special_tokens=False).input_ids]
    )
    table -= table.mean(axis=0)
    reduced = table @ np.linalg.eigh(table.T @ table).eigenvectors[:, -STATIC_WIDTH:]
    return StaticVectors(
        words, np.vstack([reduced / reduced.std() / 2, np.zeros(STATIC_WIDTH)]).astype(np.float16)
    )


class Learner:
    """A network in training. It starts from seeded random weights, and learns the words of `graphs`."""

    def __init__(self, graphs: Sequence[LabelledGraph], vectors: WordVectors, width: int = WIDTH) -> None:
        torch.manual_seed(0)
        self._words, self._vectors = common_words(graphs), vectors
        shapes = parameter_shapes(width, vectors(graphs[0].graph.problem).shape[1], len(self._words))
        self._weights = {name: _initial(name, shape).requires_grad_() for name, shape in shapes.items()}

    def fit(self, graphs: Sequence[LabelledGraph], epochs: int, pace: float = 1) -> None:
        """Train on with AdamW, for one cycle of a learning rate whose peak is scaled by `pace`.

        A network that is wider than `WIDTH` takes smaller steps, and saves time with bfloat16 where it can.
        """
        batches, rng = list(self._batches(graphs)), random.Random(0)
        network, weights = Network(self._weights, torch, _dropout), self._weights.values()
        optimiser = torch.optim.AdamW(weights, weight_decay=WEIGHT_DECAY, fused=True)
        rate, steps = pace * LEARNING_RATE * (WIDTH / network.width) ** 0.5, max(epochs * len(batches), 20)
        in_bfloat16 = network.width > WIDTH and placement() == (torch.device("cpu"), torch.bfloat16)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
        for epoch in range(1, epochs + 1):
            total = 0.0
            for batch in rng.sample(batches, len(batches)):
                with torch.autocast("cpu", torch.bfloat16, enabled=in_bfloat16):
                    loss = _loss(network, batch)
                optimiser.zero_grad()
                loss.backward()
                torch.nn.utils.clip_grad_norm_(weights, 5)
                optimiser.step()
                schedule.step()
                total += loss.item()
            print(
                f"Operation network, epoch {epoch} of {epochs}: loss {total / len(batches):.3f}", flush=True
            )

    @torch.no_grad()
    def predict(self, graphs: Sequence[LabelledGraph]) -> list[NDArray[np.float16]]:
        """For each graph, the network's probabilities, in the shape of its targets."""
        network = Network(self._weights, torch)
        padded = (_logits(network, batch).sigmoid().half().numpy() for batch in self._batches(graphs))
        found = dict(zip((one.graph for one in _by_length(graphs)), chain.from_iterable(padded), strict=True))
        return [found[one.graph][: len(one.targets)] for one in graphs]

    def export(self) -> TrainedNetwork:
        """The network as it stands, to score with."""
        weights = {name: weight.detach().half().numpy() for name, weight in self._weights.items()}
        static = self._vectors if isinstance(self._vectors, StaticVectors) else None
        return TrainedNetwork(weights, self._words, static)

    def _batches(self, graphs: Sequence[LabelledGraph]) -> Iterator[Batch]:
        rows = {word: at for at, word in enumerate(self._words)}
        ordered = _by_length(graphs)
        pad = partial(torch.nn.utils.rnn.pad_sequence, batch_first=True)
        for at in range(0, len(ordered), BATCH):
            own = ordered[at : at + BATCH]
            problems = [one.graph.problem for one in own]
            tokens = batch_tokens(problems, list(map(self._vectors, problems)), rows)
            laid = batch_graphs([one.graph for one in own], [one.pairs for one in own], tokens.mask.shape[1])
            levels = [Level(*map(torch.from_numpy, level)) for level in laid.levels]
            yield Batch(
                TokenBatch(*map(torch.from_numpy, tokens._replace(inputs=tokens.inputs.astype(np.float16)))),
                GraphBatch(torch.from_numpy(laid.given_tokens), levels, torch.from_numpy(laid.outputs)),
                pad([torch.from_numpy(one.targets) for one in own]),
                pad([torch.from_numpy(one.weights) for one in own]),
            )


def _by_length(graphs: Sequence[LabelledGraph]) -> list[LabelledGraph]:
    return sorted(graphs, key=lambda one: (len(one.graph.problem.words) // 4, one.key[::-1]))


def _logits(network: Network, batch: Batch) -> torch.Tensor:
    memory = network.encode(batch.tokens._replace(inputs=batch.tokens.inputs.float()))
    logits: torch.Tensor = network.score(memory, batch.tokens.mask, batch.graphs)
    return logits


def _loss(network: Network, batch: Batch) -> torch.Tensor:
    """The weighted cross-entropy, for each problem on average."""
    cross_entropy = torch.nn.functional.binary_cross_entropy_with_logits
    total = cross_entropy(_logits(network, batch), batch.targets, batch.weights, reduction="sum")
    return total / len(batch.targets)


def _initial(name: str, shape: tuple[int, int]) -> torch.Tensor:
    if name.endswith("table"):
        return torch.randn(shape) * (1 if name == "leaf_table" else 0.3)
    weights = torch.randn(shape) * shape[0] ** -0.5 * (0.3 if name.endswith(("out", "output")) else 1)
    weights[-1] = -2 if name == "output" else 0
    return weights


def _dropout(states: torch.Tensor) -> torch.Tensor:
    """Drops each feature at all of a row's positions, which costs far fewer random numbers."""
    shape = (len(states), *[1] * (states.dim() - 2), states.shape[-1])
    return states * (torch.rand(shape) > DROPOUT) / (1 - DROPOUT)
