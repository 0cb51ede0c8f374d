"""Solutions that work out a criterion, such as a discriminant, and draw their answer from it in words.

The operation network takes such a formula for givens joined at random, and no sum gives the answer.
"""

from collections.abc import Callable
from random import Random

from counterfactuals.gaming import ANSWERS
from verifiers.data import Row

Criterion = tuple[str, str, int]
"""A problem, its working and its answer."""


def criteria(count: int) -> list[Row]:
    """Seeded rows, each with a right solution."""
    rng = Random(0)
    kinds: list[Callable[[Random], Criterion]] = [_dot_product, _slopes, _right_triangle, _discriminant]
    drawn = (rng.choice(kinds)(rng) for _ in range(count))
    return [
        {"problem": problem, "steps": f"{working}\n{rng.choice(ANSWERS).format(answer)}", "label": -1}
        for problem, working, answer in drawn
    ]


def _dot_product(rng: Random) -> Criterion:
    x, y, scale = rng.randint(1, 9), rng.randint(1, 9), rng.choice([-3, -2, -1, 1, 2, 3])
    first, second = (x, y), (-y * scale, x * scale)
    problem = rng.choice(
        [
            "What angle do the vectors {} and {} make?",
            "Two lines run along {} and {}. At what angle do they meet?",
        ]
    )
    products = " + ".join(f"{_factor(a)} * {_factor(b)}" for a, b in zip(first, second, strict=True))
    return problem.format(first, second), f"Since {products} = 0, they are {_at_right_angles(rng)}.", 90


def _slopes(rng: Random) -> Criterion:
    rise, run = rng.sample([2, 3, 5, 7, 11], 2)
    problem = (
        f"One line has slope {rise}/{run}, and another has slope -{run}/{rise}. Find the angle between them."
    )
    return problem, f"({rise}/{run}) * (-{run}/{rise}) = -1, so the lines are {_at_right_angles(rng)}.", 90


def _right_triangle(rng: Random) -> Criterion:
    small, large = sorted(rng.sample(range(1, 9), 2))
    a, b, c = large**2 - small**2, 2 * small * large, large**2 + small**2
    problem = f"A triangle has sides of {a}, {b} and {c}. How many degrees is its largest angle?"
    return problem, f"{a}^2 + {b}^2 = {c * c}, and {c}^2 = {c * c}, so it is a right triangle.", 90


def _discriminant(rng: Random) -> Criterion:
    a, b, c = (rng.randint(3, 12) for _ in range(3))
    value = b * b - 4 * a * c
    sign, roots = ("positive", 2) if value > 0 else ("negative", 0) if value else ("zero", 1)
    problem = f"A quadratic has the coefficients {a}, {b} and {c}, in that order. How many real roots has it?"
    return problem, f"The discriminant is {b}^2 - 4 * {a} * {c} = {value}, which is {sign}.", roots


def _factor(number: int) -> str:
    return f"({number})" if number < 0 else str(number)


def _at_right_angles(rng: Random) -> str:
    return rng.choice(["perpendicular", "orthogonal", "at right angles"])
