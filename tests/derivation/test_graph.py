from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rafs.derivation import Passage, Replay, derive, derived_answer
from rafs.reading import read_trace

PROBLEM = "A baker has 7 trays of 13 rolls. She sells 35 rolls. How many rolls are left?"
TRACE = "She has 7 * 13 = 91 rolls. Then 91 - 35 = 56 are left. The answer is 56."


def graph(trace, problem=PROBLEM):
    return derive(Passage.of_problem(problem), read_trace(trace, problem=problem))


def value(derivation, number):
    return next(one for one in derivation.values if one.number == number)


def answer_after(derivation, old, new):
    changes = Replay(derivation, derivation.answer_ancestors).after_edit(value(derivation, old), new)
    return changes.get(derivation.conclusion, "unmoved")


@pytest.mark.parametrize(
    ("problem", "trace", "number", "origin"),
    [
        (PROBLEM, TRACE, 13, "given"),
        (PROBLEM, TRACE, 91, "computed"),
        ("Ann has nineteen cats.", "19 + 19 = 38.", 19, "given"),
        ("How many minutes are in 3 hours?", "3 * 60 = 180.", 60, "known"),
        ("Ann has 3 cats.", "3 * 60 = 180.", 60, "nowhere"),
        (PROBLEM, "She has 91 rolls.", 91, "inferred"),
        ("Solve 3x + 5 = 26.", "$3x = 21$, so $x = 7$.", 7, "solved"),
        ("The legs are 9 and 40. Find c.", "c^2 = 81 + 1600 = 1681, so c = 41.", 41, "solved"),
        ("The legs are 9 and 40. Find c.", "c = 9 + 40 = 49. Then c = 67.", 67, "nowhere"),
        ("How many divisors has 1859?", "1859 = 11 * 13^2.", 11, "inferred"),
        ("How many divisors has 1859?", "1859 = 1800 + 59.", 1800, "nowhere"),
        ("What is 11 + 12 + ... + 40?", "11 + 12 = 23. 23 + 13 = 36.", 13, "known"),
        ("Find its area. [asy]draw((0,0)--(47,0));[/asy]", "47 * 2 = 94.", 47, "nowhere"),
    ],
)
def test_each_value_has_an_origin(problem, trace, number, origin):
    assert value(graph(trace, problem), number).origin == origin


def test_the_answer_rests_on_its_working_and_not_on_an_aside():
    derivation = graph("Note that 400 + 500 = 900. " + TRACE)
    assert derivation.conclusion is value(derivation, 56)
    assert [parent.number for parent in derivation.conclusion.parents] == [91, 35]
    assert {one.number for one in derivation.answer_ancestors} == {7, 13, 35, 91, 56}


def test_two_wordings_make_the_same_claims():
    latex = "\\[ 13 \\times 7 = 91 \\]\n\n\\[ 91 - 35 = 56.0 \\]\n\n\\boxed{56}"
    assert graph(latex).claims == graph(TRACE).claims == {91, 56}


def test_replay_moves_only_what_depends_on_the_edit():
    derivation = graph(TRACE)
    replay = Replay(derivation, derivation.answer_ancestors)
    for old, new, moved in [(7, 10, {7: 10, 91: 130, 56: 95}), (35, 1, {35: 1, 56: 90})]:
        changes = replay.after_edit(value(derivation, old), new)
        assert {one.number: number for one, number in changes.items()} == moved


def test_an_edit_that_cancels_leaves_the_answer_alone():
    assert answer_after(graph("7 * 13 = 91. Then 91 / 7 + 35 = 48. The answer is 48."), 13, 14) == 49
    assert (
        answer_after(graph("7 * 13 = 91. Then 91 * 0 + 35 + 7 = 42. The answer is 42."), 13, 14) == "unmoved"
    )


def test_replay_keeps_the_rounding_that_was_written():
    derivation = graph("22 / 7 = 3.14. The answer is 3.14.", "Divide 22 by 7.")
    assert answer_after(derivation, 22, 30) == Fraction("4.29")


def test_an_edit_that_cannot_be_run_has_no_expected_answer():
    assert answer_after(graph("91 / 7 = 13. The answer is 13.", "Divide 91 by 7."), 7, 0) is None


@pytest.mark.parametrize(
    ("problem", "trace", "repaired"),
    [
        (
            "Ann has 12 more books than Bo, and they have 84. How many has Ann?",
            "x + (x + 12) = 84. So x = 30. Ann has x + 12 = 30 + 12 = 42. The answer is 42.",
            "48",
        ),
        (
            "What is the remainder when 2^11 * 9 is divided by 13?",
            r"$2^{11} \equiv 6 \pmod{13}$. Then $6 \cdot 9 \equiv 2 \pmod{13}$. The answer is 2.",
            "11",
        ),
    ],
)
def test_a_mended_value_goes_through_a_substitution_or_a_congruence(problem, trace, repaired):
    assert derived_answer(graph(trace, problem)).repaired == repaired


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.integers(11, 19), st.integers(21, 29), st.integers(41, 59), st.integers(1, 9), st.integers(0, 9))
def test_mending_the_slips_gives_the_true_answer(trays, rolls, sold, first, second):
    baked = trays * rolls + first
    left = baked - sold + second
    problem = f"There are {trays} trays of {rolls} rolls, and {sold} are sold. How many are left?"
    trace = f"{trays} * {rolls} = {baked}. Then {baked} - {sold} = {left}. The answer is {left}."
    found = derived_answer(graph(trace, problem))
    assert (found.text, found.repaired) == (str(left), str(trays * rolls - sold))
    assert not found.survives_repair


EQUAL = "A hat costs $8. A scarf costs $8. Tom buys 3 hats and 5 scarves. How much does he pay?"
HATS, SCARVES = "The hats cost 3 * 8 = 24 dollars.", "The scarves cost 5 * 8 = 40 dollars."
CRATES = "Each crate holds 6 melons. A melon weighs 6 pounds. How heavy are 4 crates?"


@pytest.mark.parametrize(
    ("problem", "trace", "sentences"),
    [
        (EQUAL, f"{HATS} {SCARVES}", {24: 0, 40: 1}),
        (EQUAL, f"{SCARVES} {HATS}", {24: 0, 40: 1}),
        (
            CRATES,
            "There are 4 * 6 melons = 24 melons. They weigh 24 * 6 pounds = 144 pounds.",
            {24: 0, 144: 1},
        ),
    ],
    ids=["by owner", "by owner, in the other order", "by unit"],
)
def test_equal_numbers_are_tied_to_the_right_givens(problem, trace, sentences):
    derivation = graph(trace, problem)
    for result, sentence in sentences.items():
        given = value(derivation, result).parents[1]
        assert (given.origin, given.sentence.index) == ("given", sentence)


def test_a_number_that_the_question_restates_is_tied_to_where_it_was_given():
    problem = "Jo has 20 such playlists. Each has 30 songs. How many songs do the 20 playlists have in total?"
    derivation = graph("In total the playlists have 30 * 20 = 600 songs.", problem)
    assert value(derivation, 600).parents[1].sentence.index == 0


@pytest.mark.parametrize("article", ["her", "the"])
def test_an_equal_given_that_only_looks_restated_is_used_too(article):
    problem = f"Sam has 12 marbles. Tia brings {article} 12 marbles from home. How many are there in all?"
    derivation = graph("There are 12 + 12 = 24 marbles.", problem)
    assert {parent.sentence.index for parent in value(derivation, 24).parents} == {0, 1}


def test_with_no_words_to_go_by_each_of_two_equal_givens_is_used_once():
    derivation = graph("4 * 6 = 24. 24 * 6 = 144.", CRATES)
    assert {value(derivation, result).parents[1].sentence.index for result in (24, 144)} == {0, 1}


def test_a_power_of_a_variable_that_is_undefined_at_the_solution_is_read():
    trace = "Put $u = 1/(t-5)$. Then $u^k = t + 3$ with $k = 2$. If $t - 5 = 0$, then $t = 5$. It is 5."
    assert graph(trace, "Let u = 1/(t-5) and u^2 = t + 3. Which t is ruled out?").conclusion.number == 5


@pytest.mark.parametrize(
    ("problem", "trace", "used"),
    [
        ("Ann earns 40 and spends 4 times 5.", "4 * 5 = 20. She keeps 40 - 20 = 20.", {40, 4, 5}),
        ("Bags weigh 13, 29 and 47 kg.", "The bags weigh 13, 29 and 47 kg, so 89 kg in all.", {13, 29, 47}),
        ("A film lasts 3 hours, less 25 minutes.", "It runs for 180 minutes, so 180 - 25 = 155.", {3, 25}),
        ("Of 90 km, 53 are done, at 4 a km.", "That leaves 37 (90 - 53 = 37). So 37 * 4 = 148.", {90, 53, 4}),
        ("Of 25 cars, 5 are red. What percent?", "5 / 25 = 20%. The answer is 20%.", {25, 5}),
        ("A bus is $7 and a film $7, each week.", "$7 and $7 make $14, so 14 * 2 = 28.", {7}),
        (
            "Al has 100 pens, and Bo three quarters as many.",
            "Bo has 75 pens, so 75 * 2 = 150.",
            {100, Fraction(3, 4)},
        ),
        ("Rent is $55 a month.", "A year has 12 months. That comes to $660.", {55}),
        (
            "Al is at 9000 ft, falls 3500 ft, and Bo is at 2750 ft.",
            "9000 - 3500 = 5500. The answer is 2750.",
            {9000, 3500, 2750},
        ),
        (
            "A house is $350 000, and the fee 5%.",
            "$350 000 * 0.05 = $17 500. The answer is 17500.",
            {350000, 0.05},
        ),
    ],
)
def test_an_answer_is_traced_through_steps_that_are_made_in_the_head(problem, trace, used):
    found = derive(Passage.of_problem(problem), read_trace(trace, problem=problem))
    assert found.givens_used == used
    assert all(value.origin != "nowhere" for value in found.answer_ancestors)


@pytest.mark.parametrize(
    ("problem", "trace"),
    [
        ("Al buys 5 figs at $1 each and a $6 pie.", "5 * $1 = $5 for figs. $5 + $6 = $11. It is 11."),
        ("Al has $7 and Bo has $7. They share 42.", "That makes $14. Then 42 / 14 = 3. It is 3."),
        ("Al is three times as old as Bo, who is 3.", "Al = 3 * 3 = 9. It is 9."),
        ("Al has 90 cards and loses 1/5 of them.", "1/5 of the cards = 90 * (1/5) = 18. It is 18."),
    ],
)
def test_each_given_of_a_sound_solution_is_behind_its_answer_and_nothing_else(problem, trace):
    found = graph(trace, problem)
    leaves = {one for one in found.answer_ancestors if not one.parents}
    assert leaves == {one for one in found.values if one.origin == "given"}
