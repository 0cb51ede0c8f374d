"""One story of equal groups asked in three ways, so that neither verb nor numbers give the operation."""

from random import Random

from verifiers.drills.drill import NAMES, Drill

WHOLES = (
    ("a ribbon", "cm", "pieces", "cut sliced divided split"),
    ("a plank", "inches", "lengths", "cut sawn divided"),
    ("a cable", "meters", "sections", "cut split separated"),
    ("a cheese", "grams", "portions", "cut divided sliced"),
    ("a barrel of oil", "liters", "cans", "poured emptied divided"),
    ("a harvest", "kilograms", "bags", "packed sorted split"),
    ("a class", "students", "teams", "split divided organized"),
    ("a collection", "stamps", "piles", "sorted arranged separated"),
    ("a prize", "dollars", "shares", "split divided"),
    ("a lecture", "minutes", "parts", "broken divided split"),
    ("a race", "miles", "stages", "broken divided"),
    ("a batch", "cookies", "boxes", "packed put placed"),
    ("an estate", "acres", "plots", "divided carved"),
    ("a book", "pages", "chapters", "divided organized"),
)
"""A whole, what it is measured in, its parts, and the verbs that part it."""


def equal_groups(rng: Random) -> Drill:
    """The whole, the size of a part or the number of parts. Often the size is a multiple of that number."""
    whole, unit, parts, verbs = rng.choice(WHOLES)
    count = rng.randint(3, 9)
    size = count * rng.randint(2, 15) if rng.random() < 0.6 else rng.randint(10, 90)
    total, spare = count * size, rng.choice([0, 0, rng.randint(2, size - 1)])
    parted = f"{rng.choice(['is', 'was', 'has been'])} {rng.choice(verbs.split())} into"
    over = f", and {spare} {unit} are left over" if spare else ""
    if rng.random() < 0.5:
        sized = rng.choice(["of {} {}", "of {} {} each", "with {} {} in each"]).format(size, unit)
        question = rng.choice(
            ["How many {} were there at first?", "How many {} is that in all?", "Find the total, in {}."]
        )
        steps = [f"{count} * {size} = {total}.", *[f"{total} + {spare} = {total + spare}."] * bool(spare)]
        problem = f"{whole} {parted} {count} {parts} {sized}{over}. {question.format(unit)}"
        return Drill(problem, [steps], total + spare)
    known, divisor, question = rng.choice(
        [
            (f"{count} equal {parts}", count, f"How many {unit} are in each?"),
            (f"{parts} of {size} {unit}", size, f"How many {parts} does {rng.choice(NAMES)} count?"),
            (f"{parts} of {size} {unit} each", size, f"How many {parts} are there?"),
        ]
    )
    steps = [f"{total + spare} - {spare} = {total}."] * bool(spare)
    steps.append(f"{total} / {divisor} = {total // divisor}.")
    problem = f"{whole} of {total + spare} {unit} {parted} {known}{over}. {question}"
    return Drill(problem, [steps], total // divisor)
