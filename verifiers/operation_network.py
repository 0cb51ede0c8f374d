"""Trains the operation network with torch, through the forward pass that scores with NumPy."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray

from rafs.verifiers.operations import StaticVectors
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

LEARNED_WORDS = 600
"""The commonest words also get a vector that is learned. Rarer ones would only be memorised."""
STATIC_WIDTH = 64
STATIC_WORDS = 16_000
BATCH = 24
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.1
DROPOUT = 0.125

Weights = dict[str, NDArray[np.float16]]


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


def fit_network(
    graphs: Sequence[LabelledGraph],
    words: Sequence[str],
    vectors: WordVectors,
    epochs: int,
    start: Weights | None = None,
) -> Weights:
    """Train from `start`, or from seeded random weights, with AdamW and a one-cycle learning rate."""
    torch.manual_seed(0)
    batches = list(make_batches(graphs, words, vectors))
    width = vectors(graphs[0].graph.problem).shape[1]
    weights = {
        name: (torch.tensor(start[name]).float() if start else _initial(name, shape)).requires_grad_()
        for name, shape in parameter_shapes(width, len(words)).items()
    }
    network = Network(weights, torch, _dropout)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=WEIGHT_DECAY, fused=True)
    rate = LEARNING_RATE / 2 if start else LEARNING_RATE
    steps = max(epochs * len(batches), 20)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
    rng = random.Random(0)
    for epoch in range(epochs):
        total = 0.0
        for batch in rng.sample(batches, len(batches)):
            loss = batch_loss(network, *batch).sum()
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 5)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(
            f"Operation network, epoch {epoch + 1} of {epochs}: loss {total / len(batches):.3f}", flush=True
        )
    return {name: weight.detach().numpy().astype(np.float16) for name, weight in weights.items()}


def batch_loss(
    network: Network, tokens: TokenBatch, graphs: GraphBatch, targets: torch.Tensor, weights: torch.Tensor
) -> torch.Tensor:
    """The weighted cross-entropy of each head, for each problem on average."""
    logits = _logits(network, tokens, graphs)
    losses = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="none")
    return losses.sum(dim=(0, 1, 3)) / len(targets)


def predict(
    weights: Weights, graphs: Sequence[LabelledGraph], words: Sequence[str], vectors: WordVectors
) -> list[NDArray[np.float16]]:
    """For each graph, the network's probabilities, in the shape of its targets."""
    network = Network({name: torch.tensor(array).float() for name, array in weights.items()}, torch)
    batches = make_batches(graphs, words, vectors)
    padded = (_logits(network, tokens, laid).sigmoid().half().numpy() for tokens, laid, _, _ in batches)
    found = dict(zip((one.graph for one in _by_length(graphs)), chain.from_iterable(padded), strict=True))
    return [found[one.graph][: len(one.targets)] for one in graphs]


def make_batches(
    graphs: Sequence[LabelledGraph], words: Sequence[str], vectors: WordVectors
) -> Iterator[tuple[TokenBatch, GraphBatch, torch.Tensor, torch.Tensor]]:
    """Batches of problems of like length, as tensors."""
    rows = {word: at for at, word in enumerate(words)}
    ordered = _by_length(graphs)
    pad = partial(torch.nn.utils.rnn.pad_sequence, batch_first=True)
    for at in range(0, len(ordered), BATCH):
        batch = ordered[at : at + BATCH]
        problems = [one.graph.problem for one in batch]
        tokens = batch_tokens(problems, list(map(vectors, problems)), rows)
        laid = batch_graphs([one.graph for one in batch], [one.pairs for one in batch], tokens.mask.shape[1])
        levels = [Level(*map(torch.from_numpy, level)) for level in laid.levels]
        yield (
            TokenBatch(*map(torch.from_numpy, tokens._replace(inputs=tokens.inputs.astype(np.float16)))),
            GraphBatch(torch.from_numpy(laid.given_tokens), levels, torch.from_numpy(laid.outputs)),
            pad([torch.from_numpy(one.targets) for one in batch]),
            pad([torch.from_numpy(one.weights) for one in batch]),
        )


def _by_length(graphs: Sequence[LabelledGraph]) -> list[LabelledGraph]:
    return sorted(graphs, key=lambda one: (len(one.graph.problem.words) // 4, one.key[::-1]))


def _logits(network: Network, tokens: TokenBatch, graphs: GraphBatch) -> torch.Tensor:
    memory = network.encode(tokens._replace(inputs=tokens.inputs.float()))
    logits: torch.Tensor = network.score(memory, tokens.mask, graphs)
    return logits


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
