"""Drills with little or no story: bare operations, percentages and long totals."""

import operator
from fractions import Fraction
from itertools import accumulate
from random import Random

from rafs.maths import show
from verifiers.drills.drill import Drill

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
TOTALS = (
    "A shop has {start} {things}. On the next days it gets {items} {things}. How many does it have then?",
    "A counter shows {start}. It then goes up by {items}. What does it show at the end?",
    "Add {items} to {start}.",
    "Sam owns {start} {things}, and collects {items} more on his trips. How many {things} does he own now?",
    "Find the total of {start}, {items}.",
)
RANGES = ("Add the whole numbers from {a} to {b}.", "What is the sum of all integers from {a} through {b}?")
RUNNING = ("{sum}.", "Next, {sum}.", "With {b} more, the total is {sum}.", "Then we have {sum}.")
THINGS = ("boxes", "stamps", "coins", "books", "shells")


def percentage(rng: Random) -> Drill:
    """The part, the percentage or the whole, from the other two."""
    whole, percent = 20 * rng.randint(1, 30), Fraction(5 * rng.randint(1, 38), 2)
    w, p, part, share = whole, show(percent), show(whole * percent / 100), show(percent / 100)
    of_whole = rng.choice([f"{p}% of {w} = {share} * {w}", f"{p} / 100 * {w}", f"{w} * {share}"])
    as_percent = rng.choice(
        [
            [f"{part} / {w} * 100 = {p}."],
            [f"{part} / {w} = {share}.", f"{share} * 100 = {p}."],
            [f"{part} / {w} = {share} = {p}%."],
        ]
    )
    problem, steps, answer = rng.choice(
        [
            (rng.choice(QUESTIONS).format(f"{p}% of {w}"), [f"{of_whole} = {part}."], part),
            (
                rng.choice([f"what percent of {w} is {part}?", f"{part} is what percentage of {w}?"]),
                as_percent,
                rng.choice([p, f"{p}%"]),
            ),
            (f"{part} is {p}% of what number?", [f"{part} / {share} = {w}."], str(w)),
        ]
    )
    return Drill(problem, [steps], answer)


def running_total(rng: Random) -> Drill:
    """Many confirmed steps, so that length alone is not taken for a risk."""
    start, count = rng.randint(1, 90), rng.randint(3, 36)
    if rng.random() < 0.3:
        start = rng.choice([1, start])
        items = list(range(start + 1, start + count + 1))
        problem = rng.choice(RANGES).format(a=start, b=items[-1])
    else:
        items = [rng.randint(2, 40) for _ in range(count)]
        listed = ", ".join(map(str, items))
        problem = rng.choice(TOTALS).format(start=start, items=listed, things=rng.choice(THINGS))
    totals, wording = list(accumulate([start, *items])), rng.choice(RUNNING)
    steps = [wording.format(sum=f"{a} + {b} = {a + b}", b=b) for a, b in zip(totals, items, strict=False)]
    return Drill(problem, [steps], totals[-1])


def operations(rng: Random) -> Drill:
    """One or two operations, asked for in words."""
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
    return Drill(rng.choice(problems), [steps], result)
