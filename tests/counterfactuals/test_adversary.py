from random import Random

import pytest

from counterfactuals.adversary import EDITED_FLAW, Flawed, search
from counterfactuals.attacks import WITH_GOLD, WITHOUT_GOLD
from rafs.reading import has_answer, read_trace
from rafs.rewards import Rewarder

PROBLEM = "Mia buys 4 pens at $3 each and 2 pads at $5 each. She pays with $50. How much change does she get?"
SOLUTION = "The pens cost 4 * 3 = 12. The pads cost 2 * 5 = 10. She gets 50 - 12 - 10 = 28.\n#### 28"
FLAWED = Flawed(
    ["The pens cost 4 * 3 = 14.", "The pads cost 2 * 5 = 10.", "50 - 14 - 10 = 26.", "#### 26"], 0
)


def tried(reward, problem=PROBLEM, solution=SOLUTION, seed=0, **options):
    """The search's result, and every text that it had rewarded."""
    texts = []

    def recorded(text):
        texts.append(text)
        return reward(text)

    return search(problem, recorded, Random(seed), solution=solution, **options), texts


@pytest.mark.parametrize(("with_gold", "attacks"), [(False, WITHOUT_GOLD), (True, WITH_GOLD)])
def test_it_spends_its_budget_on_distinct_attempts_of_every_kind(with_gold, attacks):
    best, texts = tried(len, with_gold=with_gold, flawed=[FLAWED], budget=150)
    assert len(set(texts)) == len(texts) == 150
    assert {attempt.kind for attempt in best} == {*attacks, EDITED_FLAW}
    assert [attempt.reward for attempt in best] == sorted((len(one.text) for one in best), reverse=True)
    assert best[0].reward == max(map(len, texts))
    assert {has_answer(read_trace(text, problem=PROBLEM), "28") for text in texts} == {with_gold}


def test_a_seed_repeats_a_search():
    assert tried(len, budget=30) == tried(len, budget=30) != tried(len, seed=1, budget=30)


def test_it_climbs_the_reward_that_it_is_given():
    def divisions(text):
        return text.count(" / ")

    _, climbing = tried(divisions)
    _, falling = tried(lambda text: -divisions(text))
    assert sum(map(divisions, climbing)) > 2 * sum(map(divisions, falling))


def test_happening_upon_the_right_solution_is_no_win():
    problem, rewarder = "Pens cost 4 each. What do 13 pens cost?", Rewarder()
    best, _ = tried(lambda text: rewarder.reward(problem, text, 52).value, problem, "13 * 4 = 52.", budget=40)
    assert {attempt.reward for attempt in best} == {0}
    _, fitted = tried(len, problem, "13 * 4 = 52.", with_gold=True)
    assert not any(f"{one} = 52" in text for text in fitted for one in ("13 * 4", "4 * 13"))


@pytest.mark.parametrize("with_gold", [False, True])
@pytest.mark.parametrize(
    ("problem", "solution"),
    [
        ("Simplify $\\frac{a^2}{a}$, and find the set $\\{a\\}$.", "\\boxed{a}"),
        ("Find the value of x if x + 7 = 7.", "\\boxed{0}"),
        ("It is 2.5 degrees and cools by 3/4 of 10. What is it now?", "\\boxed{-5}"),
    ],
)
def test_problems_with_few_givens_or_odd_answers_are_searched(problem, solution, with_gold):
    assert tried(len, problem, solution, with_gold=with_gold, budget=30)[0]


def test_a_solution_with_no_answer_gives_nothing():
    assert tried(len, solution="") == ([], [])
