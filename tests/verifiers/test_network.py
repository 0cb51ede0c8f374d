"""The operation network is trained with torch and scored with NumPy."""

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_info, threadpool_limits

from rafs import Config, Scorer
from rafs.verifiers.checkpoint import BUNDLED, Checkpoint, Manifest
from rafs.verifiers.operations.model import batch_tokens
from rafs.verifiers.operations.network import Network, batch_graphs
from verifiers.operation_labels import ANSWERS, RIGHT, Solved, label_graph
from verifiers.operation_network import Learner
from verifiers.stories import FOLDER, read_stories

SOLVED = [
    Solved("Ann has 7 hats and buys 5 more. How many has she?", ["7 + 5 = 12. The answer is 12."], []),
    Solved(
        "A florist has 6 buckets of 15 tulips. She sells 23 tulips at $2 each. How many tulips are left?",
        ["6 * 15 = 90. 90 - 23 = 67. The answer is 67."],
        ["6 + 15 = 21. 21 * 2 = 42. The answer is 42."],
    ),
]


def test_numpy_on_one_problem_gives_what_torch_gives_on_a_padded_batch():
    labelled = list(map(label_graph, SOLVED))
    vectors = Checkpoint.load(BUNDLED, "fast", Manifest.load(BUNDLED)).network.static_vectors
    learner = Learner(labelled, vectors)
    learner.fit(labelled, epochs=4)

    trained = learner.export()
    scoring = Network({name: array.astype(np.float32) for name, array in trained.weights.items()})
    rows = {word: at for at, word in enumerate(trained.learned_words)}
    for one, expected in zip(labelled, learner.predict(labelled), strict=True):
        problem = one.graph.problem
        tokens = batch_tokens([problem], [vectors(problem)], rows)
        graphs = batch_graphs([one.graph], [one.pairs], len(problem.words))
        [logits] = scoring.score(scoring.encode(tokens), tokens.mask, graphs)
        assert logits.shape == one.targets.shape and logits.std() > 0.1
        # Weights are stored in half precision. This is 0.01 in log-odds, at even odds.
        np.testing.assert_allclose(expit(logits), expected, atol=0.0025)


def test_a_near_miss_is_a_tidy_wrong_answer_that_no_solution_wrote():
    labelled = label_graph(SOLVED[1]._replace(wrong=[]))
    rows = {pair: row for row, pair in enumerate(labelled.pairs, len(labelled.targets) - len(labelled.pairs))}
    taught = {
        term.number: labelled.targets[rows[pair], ANSWERS, at]
        for (pair, at), term in labelled.graph.operations.items()
        if labelled.weights[rows[pair], RIGHT, at] > 0
    }
    assert [number for number, is_answer in taught.items() if is_answer] == [67]
    assert len(taught) > 5 and all(number > 0 and number % 1 == 0 for number in taught)


def test_every_story_has_a_right_and_a_wrong_solution_with_different_answers():
    stories = [story for file in FOLDER.glob("*.txt") for story in read_stories(file)]
    assert len({story.problem for story in stories}) == len(stories) > 5000
    assert all(story.right.split()[-1] != story.wrong.split()[-1] for story in stories)


def test_scores_do_not_depend_on_blas_threads_and_leave_their_number_as_it_was():
    problem, trace = " ".join([SOLVED[1].problem] * 6), "6 * 15 = 90. 90 - 23 = 67. The answer is 67."
    results = []
    for threads in (1, 2):
        with threadpool_limits(threads, user_api="blas"):
            before = threadpool_info()
            results.append(Scorer(Config(preset="fast")).score(problem, trace))
            assert threadpool_info() == before
    assert results[0] == results[1]
