from concurrent.futures import ThreadPoolExecutor

import pytest

from rafs import Result, score_trace
from rafs.errors import InputError
from rafs.scorer import MAX_SAMPLES, Request

PROBLEM = "Take 9 from 6 times 7."
SOUND = "6 * 7 = 42. Then 42 - 9 = 33. The answer is 33."
DEPTH = 50_000
HOSTILE = {
    "empty": "",
    "unbalanced": "(6 * 7 = 42]) }{ \\frac{42 - 9}{ = $$ \\left( 33",
    "tower": "9^{9^{9^{9}}} - 1 = 2^2^2^2^2^2. So \\boxed{9^{9^{9^{9}}}}",
    "factorials": "((50!)!)! = 1. So \\boxed{((50!)!)!}",
    "round brackets": "(" * DEPTH + "1" + ")" * DEPTH + " = 1",
    "open braces": "\\boxed" + "{" * DEPTH,
    "closed braces": "\\boxed" + "{" * DEPTH + "1" + "}" * DEPTH,
    "roots": "\\sqrt{" * 5000 + "2" + "}" * 5000 + " = 1",
    "digits": "1" * 9000 + " + 6 = 8. The answer is " + "9" * 9000,
    "past floats": "10^{308} * 6.5 = x. Then 10^{-320} / 7 = 0. The answer is 10^{400}/3.",
    "division by zero": "6 - 6 = 0. Then 7 / 0 = 0^0. The answer is 1/0.",
    "NUL": "6 *\x00 7 = 42.\x00 \\boxed{4\x002}",
    "surrogates": "\udc80 6 * 7 = 4\ud8002. \\boxed{\udfff}",
}


@pytest.mark.parametrize("place", ["trace", "everywhere"])
@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_text_gives_a_result_on_any_thread(name, place):
    text = HOSTILE[name]
    arguments = (PROBLEM, text) if place == "trace" else (text, SOUND, [text], text)
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(score_trace, *arguments, preset="fast").result()
    assert Result.model_validate_json(result.model_dump_json()) == result
    assert repr(result).encode() and str(result).encode()


def test_a_tower_is_neither_expanded_nor_called_wrong():
    tower = "5^{5^{5^{25}}}"
    trace = f"Let a = 5^2 = 25.\nThen b = 5^{{25}}.\nThen c = 5^{{5^{{25}}}}.\nSo it is \\boxed{{{tower}}}"
    result = score_trace("Find a bound.", trace, preset="fast")
    assert result.answer == tower and tower in repr(result)
    assert "refuted" not in {check.verdict for step in result.steps for check in step.checks}


def test_the_most_samples_are_scored():
    samples = [f"{42 + at} - {9 + at} = 33. The answer is 33." for at in range(MAX_SAMPLES)]
    result = score_trace(PROBLEM, SOUND, samples, preset="fast")
    assert (result.n_samples, result.components.consensus) == (1025, 1)


def test_the_longest_trace_is_scored():
    assert score_trace(PROBLEM, SOUND.rjust(1_000_000), preset="fast").answer == "33"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"trace": "1" * 1_000_001}, "1,000,000"),
        ({"trace": ["1" * 500_001] * 2}, "1,000,000"),
        ({"problem": "1" * 1_000_001}, "1,000,000"),
        ({"samples": ["1" * 1_000_001]}, "1,000,000"),
        ({"samples": [SOUND] * (MAX_SAMPLES + 1)}, "1,024"),
        ({"problem": "1" * 100_000, "samples": [SOUND] * 200}, "at most 200 traces and samples, not 201"),
        ({"trace": None}, "trace must be"),
        ({"trace": b"33"}, "not bytes"),
        ({"problem": 7}, "problem must be"),
        ({"samples": SOUND}, "list of traces"),
        ({"samples": [None]}, "NoneType"),
        ({"gold": float("nan")}, "finite"),
        ({"reported_answer": 33}, "reported_answer"),
        ({"finish_reason": 0}, "finish_reason"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        score_trace(**{"problem": PROBLEM, "trace": SOUND} | arguments, preset="fast")


def test_a_group_shares_its_problem_and_the_limit(lenient):
    with pytest.raises(InputError, match="share their problem"):
        lenient.score_groups([[Request(PROBLEM, SOUND), Request("Add 3 and 4.", SOUND)]])
    with pytest.raises(InputError, match="1,024"):
        lenient.score_groups([[Request(PROBLEM, SOUND)] * (MAX_SAMPLES + 2)])
    assert lenient.score_groups([[]]) == [[]]
