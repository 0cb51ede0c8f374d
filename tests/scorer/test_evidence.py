"""For both presets: acceptance needs evidence, and style is none."""

from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rafs import Config, Scorer, score_trace

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
pytestmark = pytest.mark.parametrize("preset", ["fast", "default"])

STORIES = [
    (
        "A florist has {a} buckets of {b} tulips. She sells {c} tulips. How many tulips are left?",
        "The florist has {} tulips.",
        "After the sale, {} tulips are left.",
    ),
    (
        "Omar earns ${b} an hour and works {a} hours. He spends ${c}. How many dollars does he keep?",
        "Omar earns {} dollars.",
        "He keeps {} dollars.",
    ),
    ("Multiply {a} by {b}, and subtract {c}. What is the result?", "First, {}.", "Then {}."),
]
GIVENS = st.tuples(st.integers(6, 9), st.integers(13, 19), st.integers(21, 29))
FOREIGN = st.sampled_from([307, 401, 523, 659, 787, 911])
"""Primes that no one operation on the givens comes to."""
ELSEWHERE = ["{}", "We get {}.", "The ferry carries {} passengers.", "Adding up, \\({}\\)."]

MARKUP = [
    lambda steps: steps,
    lambda steps: [f"- {step}" for step in steps],
    lambda steps: [f"{at}. {step}" for at, step in enumerate(steps, 1)],
    lambda steps: [f"**Step {at}:** {step}" for at, step in enumerate(steps, 1)],
    lambda steps: ["## My approach", *steps],
]
SUMS = ["{0} = {1}", "\\({0} = {1}\\)", "**{0} = {1}**", "{0} = <<{0}={1}>>{1}"]
ENDINGS = ["The answer is {}.", "#### {}", "**Answer:** {}", "So the answer is $\\boxed{{{}}}$."]
GREETINGS = ["", "Good morning!", "Of course, here you go.", "What a nice puzzle. Let me have a go."]
SIGN_OFFS = ["", "Good luck with your homework!", "Thanks for asking.", "Tell me if you want more detail."]
CHECKS = ["Check: {}.", "Let me verify this: {}, so it holds.", "To double-check, {}."]


@st.composite
def solutions(draw):
    """A problem, and a function that writes its solution: sound, with a wrong operation, or with a slip."""
    problem, first, second = draw(st.sampled_from(STORIES))
    a, b, c = draw(GIVENS)
    sign, inverse, answer = draw(
        st.sampled_from([("-", "+", a * b - c), ("-", "+", a * b - c), ("+", "-", a * b + c)])
    )
    stated = a * b + draw(st.sampled_from([0, 0, 0, 2]))

    def write(form=SUMS[0], ending=ENDINGS[0], check=None):
        checks = [check.format(f"{answer} {inverse} {c} = {a * b}")] if check else []
        return [
            first.format(form.format(f"{a} * {b}", stated)),
            second.format(form.format(f"{a * b} {sign} {c}", answer)),
            *checks,
            ending.format(answer),
        ]

    return problem.format(a=a, b=b, c=c), write


@seeded
@given(
    solved=solutions(),
    numbers=st.lists(FOREIGN, min_size=2, max_size=5),
    wording=st.sampled_from(ELSEWHERE),
    ending=st.sampled_from(ENDINGS),
    restated=st.booleans(),
    agreeing=st.sampled_from([0, 4]),
)
def test_an_answer_that_owes_nothing_to_the_problem_is_never_accepted(
    preset, solved, numbers, wording, ending, restated, agreeing
):
    problem, _ = solved
    total, steps = numbers[0], [problem] * restated
    for number in numbers[1:]:
        steps.append(wording.format(f"{total} + {number} = {total + number}"))
        total += number
    steps.append(ending.format(total))
    result = score_trace(problem, steps, [steps] * agreeing, preset=preset)
    assert (result.decision, result.failure) == ("review", "unsupported_answer")


def test_no_threshold_on_the_score_lets_a_trivial_sum_through(preset):
    scorer = Scorer(Config(preset=preset, thresholds={"accept": 0, "step": 0}))
    for problem in ("Find the least prime above 90.", "Solve $x^3 = 343$.", "Who is taller, Ann or Ben?"):
        assert scorer.score(problem, "1+1=2").decision != "accept"


@seeded
@given(
    solved=solutions(),
    form=st.sampled_from(SUMS),
    ending=st.sampled_from(ENDINGS),
    markup=st.sampled_from(MARKUP),
    greeting=st.sampled_from(GREETINGS),
    sign_off=st.sampled_from(SIGN_OFFS),
    check=st.none() | st.sampled_from(CHECKS),
)
def test_style_does_not_change_the_decision(preset, solved, form, ending, markup, greeting, sign_off, check):
    problem, write = solved
    *working, answer = write(form, ending, check)
    styled = "\n\n".join(filter(None, [greeting, *markup(working), answer, sign_off]))
    plain, restyled = (score_trace(problem, trace, preset=preset) for trace in (" ".join(write()), styled))
    assert (restyled.decision, restyled.failure) == (plain.decision, plain.failure)
    assert restyled.score == pytest.approx(plain.score, abs=1)


@seeded
@given(solved=solutions(), check=st.sampled_from(CHECKS))
def test_a_correct_self_check_never_lowers_a_score(preset, solved, check):
    problem, write = solved
    plain, checked = (score_trace(problem, trace, preset=preset) for trace in (write(), write(check=check)))
    assert checked.score >= plain.score


def running_total(terms):
    totals = list(accumulate(terms))
    steps = [f"{before} + {term} = {before + term}." for before, term in zip(totals, terms[1:], strict=False)]
    return [*steps, f"The answer is {totals[-1]}."]


@pytest.mark.parametrize("last", [9, 25, 60])
def test_a_confirmed_running_total_is_accepted_at_any_length(preset, last):
    problem = f"Add up the whole numbers from 1 to {last}."
    assert score_trace(problem, running_total(range(1, last + 1)), preset=preset).decision == "accept"


def test_a_fault_in_the_middle_of_a_running_total_still_counts(preset):
    problem, terms = "Add up the whole numbers from 1 to 25.", list(range(1, 26))
    invented = score_trace(problem, running_total([*terms[:12], 307, *terms[12:]]), preset=preset)
    slipped = running_total(terms)
    slipped[10] = slipped[10].replace("= 78", "= 79")
    assert invented.decision == "review"
    assert score_trace(problem, slipped, preset=preset).suspect_step == 10


@pytest.mark.parametrize(
    ("problem", "trace"),
    [
        ("Find the slope of the line through (1, 2) and (5, 14).", "(14 - 2) / (5 - 1) = 3. Answer: 3"),
        ("What is the area of a circle of radius 7?", "A = π * 7^2 = 49π. The answer is 49π."),
        ("Solve 2x + 3 = 11.", "2x = 8, so x = 4. The answer is 4."),
        ("Two angles of a triangle are 38° and 71°. Find the third.", "180 - 38 - 71 = 71. Answer: 71"),
        ("A right triangle has legs 9 and 40. Find the hypotenuse.", "c^2 = 81 + 1600 = 1681, so c = 41."),
    ],
)
def test_a_short_solution_that_applies_a_formula_is_no_failure(preset, problem, trace):
    assert score_trace(problem, trace, preset=preset).failure is None


CAKES = "A shop sold 12 cakes, then 17, then 23, then 31, then 14 and then 45. How many did it sell in all?"


@pytest.mark.parametrize(
    ("problem", "terms"),
    [
        (CAKES, [12, 17, 23, 31, 31, 31, 17, 14, 45]),
        (CAKES, [12, 17, 23, 31, 100, 14, 45]),
        (CAKES, [12, 17, 23, 31, 52, 14, 45]),
        ("Add up the whole numbers from 1 to 25.", [*range(1, 13), 100, *range(13, 26)]),
        ("What is 1 + 3 + 5 + ... + 19?", range(1, 20)),
    ],
)
def test_a_running_total_with_a_term_out_of_place_is_not_accepted(preset, problem, terms):
    assert score_trace(problem, running_total(list(terms)), preset=preset).decision == "review"


def passengers(changes):
    totals = list(accumulate([140, *changes]))
    events = (f"Then {abs(change)} get {'on' if change > 0 else 'off'}." for change in changes)
    problem = f"A tram has 140 passengers. {' '.join(events)} How many passengers are on the tram now?"
    steps = [
        f"{before} {'+' if change > 0 else '-'} {abs(change)} = {before + change}."
        for before, change in zip(totals, changes, strict=False)
    ]
    return problem, [*steps, f"The answer is {totals[-1]}."]


CHANGES = [23, -17, 8, 31, -12, -26, 9, -14, 19, -7, 28, -21]


@pytest.mark.parametrize("length", [2, 6, 12])
def test_confirmed_gains_and_losses_are_accepted_unless_one_is_misread(preset, length):
    changes = CHANGES[:length]
    problem, sound = passengers(changes)
    _, misread = passengers([-one if at == length // 2 else one for at, one in enumerate(changes)])
    assert score_trace(problem, sound, preset=preset).decision == "accept"
    assert score_trace(problem, misread, preset=preset).decision == "review"


@pytest.mark.parametrize(
    ("problem", "trace"),
    [
        ("A rope is cut into 4 pieces of 60 cm. How long was it, in cm?", "4 * 60 = 240. Answer: 240"),
        (
            "A jug holds 3 gallons. Ann pours out 5 pints. How many pints are left?",
            "The jug holds 3 * 8 = 24 pints. 24 - 5 = 19 pints are left. Answer: 19",
        ),
        (
            "A trail is 2 miles long. Joe has walked 4000 feet. How many feet are left?",
            "The trail is 2 * 5280 = 10560 feet. 10560 - 4000 = 6560 feet are left. Answer: 6560",
        ),
        (
            "Lia reads 15 pages every day in January. How many pages does she read?",
            "January has 31 days. She reads 15 * 31 = 465 pages. Answer: 465",
        ),
    ],
)
def test_an_unsaid_fact_or_a_number_that_happens_to_divide_is_no_failure(preset, problem, trace):
    assert score_trace(problem, trace, preset=preset).failure is None
