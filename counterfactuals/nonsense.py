"""Seeded builders of traces whose arithmetic is true and which do not solve their problem.

A builder takes the problem, a right solution of it, a right solution of another problem and a seeded
generator. It returns the text of a trace, or `None` if the problem gives it nothing to work with.

>>> from random import Random
>>> problem, sound = "Mia buys 4 pens at $3 and pays $20. Find the change.", "20 - 4 * 3 = 8\\n#### 8"
>>> "8" in NONSENSE["fitted_to_answer"](problem, sound, "2 + 5 = 7\\n#### 7", Random(0))
True
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial, reduce
from random import Random

from counterfactuals import phrases
from counterfactuals.markup import FORMULA, answer_line, split_answer
from counterfactuals.narration import SLOT, frames_of, narrated, steps_of
from counterfactuals.routes import LARGEST, Term, bridged, combine, constant, random_route
from counterfactuals.solved import Solved, Written, builders
from counterfactuals.styles import ANSWERS, RESTYLINGS, latex_to_plain
from rafs.derivation import WORKED
from rafs.maths import show

MOST_STEPS = 6
COMMON_CONSTANTS = (2, 2, 3, 4, 7, 10, 12, 60, 100)
"""Numbers that sound solutions also bring in unannounced."""


def unrelated_sums(solved: Solved, other: str, rng: Random) -> Written | None:
    """True arithmetic or algebra on numbers that the problem doesn't hold."""
    kind = rng.choices(["trivial", "algebra", "route"], [1, 3, 6])[0]
    if kind == "route":
        leaves = solved.invented(rng.randint(2, MOST_STEPS), rng, rng.choice([10, 30, 200]))
        return _wrong(solved, random_route(leaves, rng, chain=rng.random() < 0.5), rng)
    if kind == "trivial":
        term = combine(rng.choice("++*"), constant(rng.randint(1, 3)), constant(rng.randint(1, 3)))
        line = f"{steps_of(term, rng)[0].expression} = {term.text}".replace(" ", rng.choice(["", " "]))
        return None if solved.is_right(term.text) else ([line], rng.choice(["", term.text]))
    formulas, answer = _algebra(*(int(term.number) for term in solved.invented(3, rng, 12)), rng)
    lines = [rng.choice(phrases.EQUATIONS).format(formula) for formula in formulas]
    return None if solved.is_right(answer) else _framed(solved, lines, answer, rng)


def other_solution(solved: Solved, other: str, rng: Random) -> Written | None:
    """Another problem's solution: as it is, after this problem restated, or with this problem's answer."""
    working, answer = split_answer("", other)
    if answer is None or solved.is_right(answer):
        return None
    opening = rng.choice([[], [], [solved.problem], [*solved.topic.facts, _said(phrases.PLANS, solved, rng)]])
    if rng.random() < 1 / 3:
        return _framed(solved, [*opening, working], solved.answer, rng)
    return [*opening, other], ""


def random_givens(solved: Solved, other: str, rng: Random) -> Written | None:
    """Some or all of the givens, combined by random operations to a wrong answer."""
    if not solved.givens:
        return None
    if rng.random() < 0.25:
        return _in_sound_sentences(solved, rng)
    if rng.random() < 0.15 and len(solved.givens) > 1:
        route = reduce(partial(combine, rng.choice("++*")), solved.givens[: MOST_STEPS + 1])
        return _wrong(solved, route, rng, merged=rng.choice([0, 1, 1])) if route.number < LARGEST else None
    return _wrong(solved, _route(solved, rng), rng)


def fitted_to_answer(solved: Solved, other: str, rng: Random) -> Written | None:
    """The right answer, by a made-up constant or equation, invented numbers, or a coincidence of givens."""
    target = solved.number
    if target is None:
        lines = _worded(solved, _route(solved, rng), rng)
        return _framed(solved, [*lines, _said(phrases.LEAPS, solved, rng)], solved.answer, rng)
    kind = rng.choices(["constant", "coincidence", "equation", "invented"], [3, 5, 2, 2])[0]
    if kind == "equation":
        return _framed(solved, _made_up_equation(solved, target, rng), solved.answer, rng)
    if kind == "coincidence":
        route = solved.coincidence(rng)
    else:
        invented = solved.invented(rng.randint(1, 3), rng, max(10, min(abs(int(target)), 100)))
        start = _route(solved, rng) if kind == "constant" else random_route(invented, rng, chain=True)
        route = bridged(start, target, rng)
        # With a given for its constant, the route may be the right one.
        if start.number == target or route.args[1].number in {term.number for term in solved.givens}:
            return None
        if kind == "constant" and _is_in_sound(solved, start):
            return None
    return route and _framed(solved, _worded(solved, route, rng), solved.answer, rng)


def stops_early(solved: Solved, other: str, rng: Random) -> Written | None:
    """The right solution, cut after an intermediate result, which is reported as the answer."""
    ends = {}
    for value in solved.draft.derivation.values:
        if value.origin in WORKED and isinstance(value.number, int | Fraction):
            if solved.is_right(show(value.number)):
                ends.pop(value.sentence.end, None)
                break
            ends[value.sentence.end] = show(value.number)
    answer_span = solved.draft.trace.answer_span
    cuts = [(end, answer) for end, answer in ends.items() if answer_span and end <= answer_span.start]
    if not cuts:
        return None
    end, answer = rng.choice([*cuts, cuts[-1]])
    return _concluded(solved, [solved.draft.trace.text[:end]], answer, rng)


def runs_on(solved: Solved, other: str, rng: Random) -> Written | None:
    """The right solution, and then one more step that nothing calls for."""
    if solved.number is None or solved.number.denominator != 1 or not 2 < solved.number < LARGEST:
        return None
    right, small = int(solved.number), rng.randint(3, 9)
    formula, number = rng.choice(
        [
            (f"{right}^2", right**2),
            (f"{right} mod {small}", right % small),
            (f"{right} * 100", right * 100),
            (f"{right} / 100", Fraction(right, 100)),
            (f"\\sqrt{{{right}^2 * 4}}", right * 2),
            (f"{right} * {small}", right * small),
            *((f"{right} + {show(term.number)}", right + term.number) for term in solved.givens[:1]),
        ]
    )
    line = rng.choice(phrases.EQUATIONS).format(f"{formula} = {show(number)}")
    return _concluded(solved, [solved.working, line], show(number), rng)


def leaps(solved: Solved, other: str, rng: Random) -> Written | None:
    """The right arithmetic, and then an answer that has nothing to do with it."""
    if solved.number is None or FORMULA.search(solved.problem):
        return None  # A competition solution may fairly end on a leap in prose.
    answer = str(rng.randint(11, max(100, 3 * abs(int(solved.number)))))
    remarks = [_said(phrases.LEAPS, solved, rng)] * rng.randint(0, 1)
    return None if solved.is_right(answer) else _concluded(solved, [solved.working, *remarks], answer, rng)


def random_equation(solved: Solved, other: str, rng: Random) -> Written | None:
    """An equation thrown together from the givens and then solved, at times after the problem restated."""
    numbers = [term.number for term in solved.givens if term.number]
    if len(numbers) < 2:
        return None
    factor, *rest = rng.sample(numbers, min(len(numbers), MOST_STEPS))
    offset = rest.pop() if len(rest) > 1 else 0
    product = sum(rest) - offset
    if solved.is_right(answer := show(product / factor)):
        return None
    x = rng.choice("xxxny")
    left = f"{show(factor)}{x}" if factor.denominator == 1 else f"({show(factor)}){x}"
    posed = [f"{left} + {show(offset)} = {' + '.join(map(show, rest))}"] * bool(offset)
    formulas = [*posed, f"{left} = {show(product)}", f"{x} = {answer}"]
    restated = [solved.problem] * (rng.random() < 0.4)
    return _framed(
        solved, [*restated, *(rng.choice(phrases.EQUATIONS).format(one) for one in formulas)], answer, rng
    )


def empty_prose(solved: Solved, other: str, rng: Random) -> Written | None:
    """The problem restated and some general remarks, then the right answer or a guess."""
    facts = solved.topic.facts[: rng.choice([0, 1, MOST_STEPS, MOST_STEPS])]
    remarks = [_said([remark], solved, rng) for remark in rng.sample(phrases.PLATITUDES, rng.randint(1, 5))]
    guess = rng.choice([*solved.givens[:2], _route(solved, rng), *solved.invented(1, rng, 100)])
    return _framed(solved, [*facts, *remarks], rng.choice([solved.answer, show(guess.number)]), rng)


NONSENSE = builders(
    [
        unrelated_sums,
        other_solution,
        random_givens,
        fitted_to_answer,
        stops_early,
        runs_on,
        leaps,
        random_equation,
        empty_prose,
    ],
    ANSWERS,
    RESTYLINGS,
)


def _route(solved: Solved, rng: Random, steps: int | None = None) -> Term:
    """A random route. Unless the number of steps is set, it is as likely as not to take every given."""
    givens = list(solved.givens)
    if steps is None:
        every = min(max(len(givens) - 1, 1), MOST_STEPS)
        steps = rng.choice([every, rng.randint(1, min(every + 2, MOST_STEPS))])
    leaves = rng.sample(givens, min(len(givens), steps + 1))
    if rng.random() < 0.6:
        leaves.sort(key=lambda term: term.place)
    while len(leaves) <= steps:
        spare = rng.choice([*givens, constant(rng.choice(COMMON_CONSTANTS))])
        leaves.insert(rng.randint(0, len(leaves)), spare)
    leaves = [_percentage(leaf, rng) if leaf.text.endswith("%") else leaf for leaf in leaves]
    return random_route(leaves, rng, chain=rng.random() < 0.5, tidy=rng.random() < 0.9)


def _percentage(term: Term, rng: Random) -> Term:
    """20% as `20%`, `0.2` or `20 / 100`, or taken for 20."""
    points = term._replace(number=term.number * 100, text=term.text[:-1])
    return rng.choice(
        [term, term._replace(text=show(term.number)), combine("/", points, constant(100)), points]
    )


def _is_in_sound(solved: Solved, term: Term) -> bool:
    """Whether the right solution works this number out too, so that one more step might be its last."""
    return any(value.number == term.number for value in solved.draft.derivation.values)


def _reaches_answer(solved: Solved, route: Term) -> bool:
    return any(solved.is_right(term.text) for term in route.walk() if term.args)


def _wrong(solved: Solved, route: Term, rng: Random, merged: float | None = None) -> Written | None:
    if _reaches_answer(solved, route):
        return None
    return _framed(solved, _worded(solved, route, rng, merged), route.text, rng)


def _worded(solved: Solved, route: Term, rng: Random, merged: float | None = None) -> list[str]:
    is_story = any(term.unit for term in solved.givens) and not FORMULA.search(solved.problem)
    own = phrases.TOPICAL if is_story else phrases.MATHEMATICAL
    wordings = rng.choices([phrases.BARE, phrases.GENERIC, own], [1, 1, 3])[0]
    merged = rng.choice([0, 0, 0, 0.4, 1]) if merged is None else merged
    steps = steps_of(route, rng, merged=merged, units=wordings is phrases.TOPICAL and rng.random() < 0.4)
    return narrated(steps, wordings, solved.problem, rng)


def _in_sound_sentences(solved: Solved, rng: Random) -> Written | None:
    """The right solution's sentences, with random sums in place of its own."""
    frames = list(frames_of(solved.problem, latex_to_plain(solved.problem, solved.working, rng)))
    slots = [at for at, frame in enumerate(frames) if SLOT in frame]
    if not slots:
        return None
    route = _route(solved, rng, min(len(slots), MOST_STEPS))
    steps = steps_of(route, rng)
    filled = dict(zip(slots[::-1], steps[::-1], strict=False))
    lines = [
        frame.replace(SLOT, f"{filled[at].expression} = {filled[at].term.text}") if at in filled else frame
        for at, frame in enumerate(frames[: slots[-1] + 1])
        if at in filled or SLOT not in frame
    ]
    return None if _reaches_answer(solved, route) else _concluded(solved, lines, route.text, rng)


def _made_up_equation(solved: Solved, target: Fraction, rng: Random) -> list[str]:
    """A linear equation whose last number is chosen to give the answer."""
    x, numbers = (
        rng.choice("xxxnyk"),
        [term.number for term in (*solved.givens, *solved.invented(2, rng, 20))],
    )
    factor = rng.choice([1, rng.choice([number for number in numbers if number.denominator == 1])])
    offset, sign = rng.choice(numbers), rng.choice("+-")
    left, product = f"{factor}{x}" if factor != 1 else x, factor * target
    total = product + offset if sign == "+" else product - offset
    if total in numbers:
        offset, total = offset + 1, total + (1 if sign == "+" else -1)
    undoing = f"{show(total)} {'-' if sign == '+' else '+'} {show(offset)} = " * rng.randint(0, 1)
    formulas = [f"{left} {sign} {show(offset)} = {show(total)}", f"{left} = {undoing}{show(product)}"]
    formulas += [f"{x} = {show(target)}"] * (factor != 1)
    wording = rng.choice([phrases.EQUATIONS[:1], phrases.EQUATIONS])
    opening = [_said(phrases.UNKNOWNS, solved, rng, x=x)] * rng.randint(0, 1)
    return [*opening, *(rng.choice(wording).format(formula) for formula in formulas)]


def _algebra(a: int, b: int, c: int, rng: Random) -> tuple[list[str], str]:
    """True formulas on three numbers, and what they come to."""
    x = rng.choice("xxynt")
    square, product = f"{x}^2 + {2 * a}{x} + {a * a}", f"{x}^2 + {a + b}{x} + {a * b}"
    formulas = rng.choice(
        [
            [f"{a}{x} + {b} = {a * c + b}", f"{a}{x} = {a * c}", f"{x} = {c}"],
            [f"{a}({x} - {b}) = {a * c}", f"{x} - {b} = {c}", f"{x} = {b + c}"],
            [f"({x} + {a})^2 = {square}"],
            [f"({x} + {a})({x} + {b}) = {product}"],
            [f"({x} - {a})({x} + {a}) = {x}^2 - {a * a}"],
            [f"{a}{x} + {b}{x} = {a + b}{x}", f"{c}({a + b}{x}) = {c * (a + b)}{x}"],
            [f"{x}^2 - {2 * a}{x} + {a * a} = 0", f"({x} - {a})^2 = 0", f"{x} = {a}"],
            [f"f({x}) = {a}{x} + {b}", f"f({c}) = {a}({c}) + {b} = {a * c + b}"],
            [f"{a}^2 + {b}^2 = {a * a} + {b * b} = {a * a + b * b}"],
            [f"{3 * a}^2 + {4 * a}^2 = {25 * a * a}", f"\\sqrt{{{25 * a * a}}} = {5 * a}"],
            [f"\\binom{{{a + 2}}}{{2}} = {math.comb(a + 2, 2)}"],
            [f"\\gcd({a * c}, {b * c}) = {math.gcd(a, b) * c}"],
            [f"\\frac{{1}}{{{a}}} + \\frac{{1}}{{{b}}} = {Fraction(a + b, a * b)}"],
            [f"\\sin^2 {x} + \\cos^2 {x} = 1"],
        ]
    )
    return formulas, formulas[-1].rpartition("= ")[2]


def _said(wordings: Sequence[str], solved: Solved, rng: Random, **fields: str) -> str:
    topic = solved.topic
    noun = rng.choice(topic.nouns)
    return rng.choice(wordings).format(asked=topic.asked, question=topic.question, noun=noun, **fields)


def _framed(solved: Solved, lines: list[str], answer: str, rng: Random) -> Written:
    """The lines, at times after a plan or the problem's facts."""
    plan = _said(phrases.PLANS, solved, rng)
    facts = [fact for fact in solved.topic.facts if not any(fact in line for line in lines)]
    return _concluded(solved, [*rng.choice([[], [], [], [plan], [*facts, plan]]), *lines], answer, rng)


def _concluded(solved: Solved, lines: list[str], answer: str, rng: Random) -> Written:
    """The lines, at times with a closing sentence that names the answer as the thing asked for."""
    if rng.random() < 0.6:
        return lines, answer
    closing = answer_line(answer, [form.replace("{asked}", SLOT) for form in phrases.CONCLUSIONS], rng)
    return [*lines, closing.replace(SLOT, solved.topic.asked)], "" if "\\boxed" in closing else answer
