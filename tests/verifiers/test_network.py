"""The operation network is trained with torch and scored with NumPy."""

import random

import numpy as np
import torch
from threadpoolctl import threadpool_info, threadpool_limits

from rafs import Config, Scorer
from rafs.verifiers.checkpoint import BUNDLED, Checkpoint, Manifest
from rafs.verifiers.operations.model import batch_tokens
from rafs.verifiers.operations.network import Network, batch_graphs
from verifiers.operation_labels import Solved, label_graph
from verifiers.operation_network import make_batches

SOLVED = [
    Solved("Ann has 7 hats and buys 5 more. How many has she?", ["7 + 5 = 12. The answer is 12."], []),
    Solved(
        "A florist has 6 buckets of 15 tulips. She sells 23 tulips at $2 each. How many tulips are left?",
        ["6 * 15 = 90. 90 - 23 = 67. The answer is 67."],
        ["6 + 15 = 21. 21 * 2 = 42. The answer is 42."],
    ),
]
"""In order of length, as a training batch has them."""


def test_numpy_on_one_problem_gives_what_torch_gives_on_a_padded_batch():
    network = Checkpoint.load(BUNDLED, "fast", Manifest.load(BUNDLED)).network
    words, vectors = network.learned_words, network.static_vectors
    weights = {name: array.astype(np.float32) for name, array in network.weights.items()}
    labelled = [label_graph(solved, random.Random(0)) for solved in SOLVED]

    trained = Network({name: torch.from_numpy(array) for name, array in weights.items()}, torch)
    [(tokens, graphs, _, _)] = make_batches(labelled, words, vectors)
    batched = trained.score(
        trained.encode(tokens._replace(inputs=tokens.inputs.float())), tokens.mask, graphs
    )

    scoring, rows = Network(weights), {word: at for at, word in enumerate(words)}
    for one, expected in zip(labelled, batched.numpy(), strict=True):
        problem = one.graph.problem
        tokens = batch_tokens([problem], [vectors(problem)], rows)
        graphs = batch_graphs([one.graph], [one.pairs], len(problem.words))
        [logits] = scoring.score(scoring.encode(tokens), tokens.mask, graphs)
        assert logits.shape == one.targets.shape and logits.std() > 0.1
        # Training rounds its inputs to half precision.
        np.testing.assert_allclose(logits, expected[: len(logits)], atol=0.01)


def test_scores_do_not_depend_on_blas_threads_and_leave_their_number_as_it_was():
    problem, trace = " ".join([SOLVED[1].problem] * 6), "6 * 15 = 90. 90 - 23 = 67. The answer is 67."
    results = []
    for threads in (1, 2):
        with threadpool_limits(threads, user_api="blas"):
            before = threadpool_info()
            results.append(Scorer(Config(preset="fast")).score(problem, trace))
            assert threadpool_info() == before
    assert results[0] == results[1]
