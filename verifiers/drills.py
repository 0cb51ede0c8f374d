"""Bare arithmetic drills, such as `Multiply 5 by 6, then subtract 8`, which no public training file has."""

import operator
from random import Random

from verifiers.data import Row

OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}
COMMANDS = {
    "+": ("add {a} and {b}", "add {b} to {a}", "increase {a} by {b}"),
    "-": ("subtract {b} from {a}", "take {b} from {a}", "take {b} away from {a}", "decrease {a} by {b}"),
    "*": ("multiply {a} by {b}", "multiply {a} and {b}"),
    "/": ("divide {a} by {b}", "split {a} into {b} equal parts"),
}
PHRASES = {
    "+": ("{a} plus {b}", "the sum of {a} and {b}", "{b} more than {a}", "({a} + {b})"),
    "-": ("{a} minus {b}", "the difference between {a} and {b}", "{b} less than {a}", "({a} - {b})"),
    "*": ("{a} times {b}", "the product of {a} and {b}", "{a} * {b}"),
    "/": ("{a} divided by {b}", "the quotient of {a} and {b}", "{a} / {b}"),
}
FOLLOW_UPS = {"+": "add {b}", "-": "subtract {b}", "*": "multiply by {b}", "/": "divide by {b}"}
QUESTIONS = ("what is {}?", "compute {}.", "find {}.", "calculate {}.", "evaluate {}.", "work out {}.")
ENDINGS = ("", "", " What is the result?", " What do you get?")


def drills(count: int) -> list[Row]:
    """Seeded problems of one or two operations, each with a right solution as its `steps`."""
    rng = Random(0)
    return [_drill(rng) for _ in range(count)]


def _drill(rng: Random) -> Row:
    first, second = rng.choices(list(OPERATIONS), k=2)
    b, c = rng.sample(range(3, 20), 2)
    a = c * b * rng.randint(2, 9) if "/" in (first, second) else rng.randint(b + c + 1, 99)
    result = OPERATIONS[first](a, b)
    steps = [f"{a} {first} {b} = {result}."]
    phrase, command = (rng.choice(table[first]).format(a=a, b=b) for table in (PHRASES, COMMANDS))
    problems = [rng.choice(QUESTIONS).format(phrase), f"{command}.{rng.choice(ENDINGS)}"]
    if rng.random() < 0.7 and (second != "/" or result % c == 0):
        steps.append(f"{result} {second} {c} = {(result := OPERATIONS[second](result, c))}.")
        follow_up = f"{rng.choice(['then', 'and then'])} {FOLLOW_UPS[second].format(b=c)}"
        problems = [
            f"{command}, {follow_up}.{rng.choice(ENDINGS)}",
            f"{rng.choice(COMMANDS[second]).format(a=phrase, b=c)}.{rng.choice(ENDINGS)}",
        ]
    problem = rng.choice(problems)
    return {
        "problem": problem[0].upper() + problem[1:],
        "steps": " ".join([*steps, f"The answer is {result}."]),
        "label": -1,
    }
