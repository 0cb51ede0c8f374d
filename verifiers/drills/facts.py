"""Problems that need a fact which they leave unsaid, such as the pints in a gallon."""

from fractions import Fraction
from random import Random

from rafs.maths import show
from verifiers.drills.drill import NAMES, Drill

MEASURES = {
    ("milk", "juice", "paint", "water", "soup", "oil"): (
        ("gallons", "quarts", 4),
        ("gallons", "pints", 8),
        ("gallons", "cups", 16),
        ("gallons", "ounces", 128),
        ("quarts", "pints", 2),
        ("quarts", "cups", 4),
        ("pints", "cups", 2),
        ("cups", "ounces", 8),
        ("cups", "tablespoons", 16),
        ("tablespoons", "teaspoons", 3),
        ("liters", "milliliters", 1000),
    ),
    ("flour", "gravel", "clay", "grain", "coal"): (
        ("pounds", "ounces", 16),
        ("tons", "pounds", 2000),
        ("kilograms", "grams", 1000),
    ),
    ("wire", "fence", "cloth", "pipe", "string"): (
        ("feet", "inches", 12),
        ("yards", "feet", 3),
        ("yards", "inches", 36),
        ("miles", "feet", 5280),
        ("miles", "yards", 1760),
        ("kilometers", "meters", 1000),
        ("centimeters", "millimeters", 10),
    ),
}
"""For some materials: a large unit, a small one, and how many of that make it."""
PERIODS = (
    ("minutes", "second", 60),
    ("hours", "minute", 60),
    ("hours", "second", 3600),
    ("days", "hour", 24),
    ("days", "minute", 1440),
    ("weeks", "day", 7),
    ("years", "month", 12),
    ("years", "week", 52),
    ("years", "day", 365),
    ("decades", "year", 10),
)
DAYS = {"March": 31, "April": 30, "June": 30, "July": 31, "October": 31, "a fortnight": 14, "2 weeks": 14}
OUTPUTS = (
    ("a machine", "makes", "make", "bolts"),
    ("a tap", "drips", "drip", "drops"),
    ("a shop", "sells", "sell", "tickets"),
    ("a press", "prints", "print", "pages"),
    ("an engine", "burns", "burn", "grams"),
    ("a website", "earns", "earn", "dollars"),
    ("a robot", "travels", "travel", "meters"),
)
CENTS = {"quarters": 25, "dimes": 10, "nickels": 5}
PARTS = {
    "legs": {"dogs": 4, "horses": 4, "goats": 4, "ducks": 2, "chickens": 2, "spiders": 8, "ants": 6},
    "wheels": {"cars": 4, "bicycles": 2, "tricycles": 3, "motorcycles": 2},
    "sides": {"triangles": 3, "squares": 4, "pentagons": 5, "hexagons": 6, "octagons": 8},
}
FIGURES = {
    "Two angles are complementary. One is {} degrees. Find the other.": (90, 1),
    "A right triangle has an angle of {} degrees. How large is its other acute angle?": (90, 1),
    "What is the supplement of an angle of {} degrees?": (180, 1),
    "Two angles lie on a straight line, and one measures {} degrees. What does the other measure?": (180, 1),
    "A triangle has angles of {} and {} degrees. What is its last angle?": (180, 2),
    "Three angles of a quadrilateral are {}, {} and {} degrees. Find the fourth.": (360, 3),
    "Three angles meet at a point. Two are {} and {} degrees. How large is the third?": (360, 2),
}
"""For each problem, the sum of its angles and how many it gives."""


def conversion(rng: Random) -> Drill:
    """An amount in a large unit, and a question about it in a small one."""
    materials, units = rng.choice(list(MEASURES.items()))
    (large, small, factor), name, count = rng.choice(units), rng.choice(NAMES), rng.randint(2, 9)
    total = count * factor
    some = rng.randint(2, total - 1)
    portion = rng.choice([size for size in range(2, total + 1) if total % size == 0][:12])
    has = f"{rng.choice([f'{name} has', f'{name} buys', 'A store holds'])} {{}} of {rng.choice(materials)}."
    if rng.random() < 0.15:
        problem = f"{has.format(f'{total} {small}')} How many {large} is that?"
        return Drill(problem, [[f"{total} {small} is {total} / {factor} = {count} {large}."]], count)
    spent = rng.choice(["uses", "gives away", "sells", "takes out", "wastes"])
    rest, formula, answer = rng.choice(
        [
            (f"How many {small} is that?", "", total),
            (f"{name} {spent} {some} {small}. How many {small} are left?", f"- {some}", total - some),
            (f"After {some} {small} are used, how many {small} remain?", f"- {some}", total - some),
            (f"{name} adds {some} {small}. How many {small} are there now?", f"+ {some}", total + some),
            (f"One job takes {portion} {small}. How many jobs will it do?", f"/ {portion}", total // portion),
            (f"It is shared by {portion} people. How many {small} each?", f"/ {portion}", total // portion),
        ]
    )
    steps = [f"{count} {large} is {count} * {factor} = {total} {small}."]
    steps += [f"{total} {formula} = {answer}."] * bool(formula)
    return Drill(f"{has.format(f'{count} {large}')} {rest}", [steps], answer)


def period(rng: Random) -> Drill:
    """A rate over a time that is given in another unit, or by its name."""
    (subject, does, do, things), rate = rng.choice(OUTPUTS), rng.randint(3, 45)
    if rng.random() < 0.3:
        (span, length), unit = rng.choice(list(DAYS.items())), "day"
        first = f"There are {length} days in {span}."
    else:
        (large, unit, factor), count = rng.choice(PERIODS), rng.randint(2, 9)
        span, length = f"{count} {large}", count * factor
        first = f"{span} is {count} * {factor} = {length} {unit}s."
    problem = (
        f"{subject} {does} {rate} {things} {rng.choice(['every', 'each', 'per'])} {unit}."
        f" How many {things} does it {do} {rng.choice(['in', 'over', 'during'])} {span}?"
    )
    workings = [[first, f"It {does} {length} * {rate} = {length * rate} {things}."]]
    if first[0].isdigit():
        each = f"In one of the {large} it {does} {rate} * {factor} = {rate * factor} {things}."
        workings.append([each, f"{rate * factor} * {count} = {length * rate}."])
    return Drill(problem, workings, length * rate)


def coins(rng: Random) -> Drill:
    """The worth of some coins, in cents or in dollars, perhaps after a purchase."""
    unit, scale = rng.choice([("cents", Fraction(1)), ("dollars", Fraction(1, 100))])
    worths = {coin: CENTS[coin] * scale for coin in rng.sample(list(CENTS), rng.randint(1, 3))}
    listed, steps, total = _counted(worths, "The {} are worth {}.", rng)
    problem = f"{rng.choice(NAMES)} {rng.choice(['has', 'finds', 'saves'])} {listed}"
    if rng.random() < 0.7:
        return Drill(f"{problem}. How many {unit} is that?", [steps], show(total))
    price = rng.randint(2, int(total / scale) - 1) * scale
    steps.append(f"{show(total)} - {show(price)} = {show(total - price)} {unit} are left.")
    problem += f", and buys a sweet for {show(price)} {unit}. How many {unit} are left?"
    return Drill(problem, [steps], show(total - price))


def parts(rng: Random) -> Drill:
    """The legs, wheels or sides of some things."""
    part, counts = rng.choice(list(PARTS.items()))
    chosen = {thing: Fraction(counts[thing]) for thing in rng.sample(list(counts), rng.randint(1, 3))}
    listed, steps, total = _counted(chosen, f"The {{}} have {{}} {part}.", rng)
    opening = rng.choice(["There are", f"{rng.choice(NAMES)} sees", "A picture shows"])
    question = rng.choice(["How many {} do they have?", "How many {} are there in all?"]).format(part)
    return Drill(f"{opening} {listed}. {question}", [steps], show(total))


def angles(rng: Random) -> Drill:
    """The angle that completes a figure."""
    problem, (total, count) = rng.choice(list(FIGURES.items()))
    given = rng.sample(range(11, (total - 5) // count), count)
    last, added = total - sum(given), " + ".join(map(str, given))
    workings = [[f"{' - '.join(map(str, [total, *given]))} = {last} degrees."]]
    workings += [[f"{added} = {sum(given)}.", f"{total} - {sum(given)} = {last} degrees."]] * (count > 1)
    return Drill(problem.format(*given), workings, last)


def _counted(worths: dict[str, Fraction], wording: str, rng: Random) -> tuple[str, list[str], Fraction]:
    """Some of each thing: their list, the steps that find their total, and that total."""
    counts = dict(zip(worths, rng.sample(range(3, 24), len(worths)), strict=True))
    totals = {thing: count * worths[thing] for thing, count in counts.items()}
    steps = [
        wording.format(thing, f"{count} * {show(worths[thing])} = {show(totals[thing])}")
        for thing, count in counts.items()
    ]
    total = sum(totals.values(), Fraction())
    steps += [f"In all {' + '.join(map(show, totals.values()))} = {show(total)}."] * (len(worths) > 1)
    return " and ".join(f"{count} {thing}" for thing, count in counts.items()), steps, total
