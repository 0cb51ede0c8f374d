"""The benchmark of short solutions, and the exercises that are trained on."""

from benchmarks import short_solutions
from verifiers import school
from verifiers.data import problem_key


def test_no_measured_problem_is_trained_on():
    trained = [one for file in school.FOLDER.glob("*.jsonl") for one in school.read_exercises(file)]
    measured = school.read_exercises(short_solutions.EXERCISES)
    assert trained and measured
    assert {problem_key(one.problem) for one in trained}.isdisjoint(
        problem_key(one.problem) for one in measured
    )


def test_each_kind_of_solution_is_measured_apart():
    exercise = school.Exercise(
        "A florist has 9 buckets of 14 tulips. She sells 40 tulips. How many tulips are left?",
        "86",
        ["She has 9 * 14 = 126 tulips. Then 126 - 40 = 86 are left. The answer is 86."],
        "She has 9 * 14 = 128 tulips. Then 128 - 40 = 88 are left. The answer is 88.",
        "307 + 401 = 708. The answer is 708.",
    )
    lines = short_solutions.measures([exercise], "fast")
    always = {name for name, _, figure in lines if figure.startswith("100")}
    assert always == {"Right: accepted, %", "Senseless: unsupported, %"}
