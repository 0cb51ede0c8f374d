import pytest

from rafs.maths import Point, parse, probe
from rafs.maths.newton import Constraint, solve


def system(*equations):
    return [Constraint(*map(parse, equation.split("="))) for equation in equations]


@pytest.mark.parametrize(
    "equations",
    [
        ["x + y = 9", "x - y = 1"],
        ["x^2 + y^2 + z^2 = 1"],
        ["x + y = 5", "2x + 2y = 10", "x y = 6"],
        ["3^x + x = 30"],
        [r"\sin x + \cos x = 1/2"],
        ["x^2 - 6x + 9 = 0"],
    ],
    ids=str,
)
def test_the_point_that_is_found_solves_every_equation(equations):
    point = Point()
    assert solve(system(*equations), point)
    for equation in equations:
        left, right = (probe(parse(side), point) for side in equation.split("="))
        assert left == pytest.approx(right, abs=1e-7)


@pytest.mark.parametrize("equations", [["x + y = 1", "x + y = 2"], ["1/x = 0"], ["x = 1/0"]], ids=str)
def test_a_system_with_no_solution_is_not_solved(equations):
    assert not solve(system(*equations), Point())
