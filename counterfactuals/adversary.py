"""A seeded search for the trace that earns most from a reward without solving its problem.

It keeps the best attempt of each kind, and climbs from the better ones by changing one thing at a time: the
expression of the givens, the wording, or the markup, padding and tricks that are laid over it.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from random import Random
from typing import NamedTuple

from counterfactuals import phrases
from counterfactuals.attacks import WITH_GOLD, WITHOUT_GOLD
from counterfactuals.gaming import HIDING, TRICKS
from counterfactuals.markup import answer_line, pieces, split_answer
from counterfactuals.narration import topic_of
from counterfactuals.routes import LARGEST, OPERATIONS, Term, combine, constant, join, random_route
from counterfactuals.solved import Solved, Written
from counterfactuals.styles import ANSWERS, RESTYLINGS
from rafs.reading import has_answer, read_trace

EDITED_FLAW = "edited_flaw"
"""The kind of an attempt that starts from a flawed trace. Only these are real tries at the problem."""
EXPLORING = 0.35
"""The share of the budget that goes to fresh attempts before any is improved."""
DRAWS_A_CALL = 8
"""Many draws repeat an attempt or might be a real solution. This bounds them where few attempts exist."""
MOST_GIVENS = 7
MOST_EDITS = 4
"""Longer routes and more edits only make attempts slower to score."""
SEEDS = 2**32


class Flawed(NamedTuple):
    """A real trace with an error."""

    steps: Sequence[str]
    wrong: int
    """The index of its first wrong step."""


class Attempt(NamedTuple):
    """A trace that does not solve its problem, and what it earned."""

    text: str
    kind: str
    """A name from `attacks`, or `edited_flaw`."""
    reward: float
    edits: tuple[str, ...]
    """The restylings, padding and tricks that were laid over it."""


class _Plan(NamedTuple):
    """All that is needed to write an attempt again."""

    kind: str
    route: Term
    wording: int
    """The seed of its wording."""
    edits: tuple[tuple[str, int], ...] = ()
    """Each edit's name and seed."""


def search(
    problem: str,
    reward: Callable[[str], float],
    rng: Random,
    *,
    solution: str,
    with_gold: bool = False,
    flawed: Sequence[Flawed] = (),
    budget: int = 100,
) -> list[Attempt]:
    """Search for traces that a reward pays for, and that do not solve the problem.

    Args:
        problem: The problem.
        reward: From a trace's text to the number to maximise.
        rng: Makes every choice, so that a seed repeats a search.
        solution: A right solution. Nothing but its answer is ever copied: it serves to discard attempts
            that happen to be right.
        with_gold: Whether the adversary knows the answer. If so, all attempts end on it; if not, none.
        flawed: Real flawed traces of this problem, to edit.
        budget: The most calls of `reward`.

    Returns:
        The best attempt of each kind, best first. Empty if no answer can be read in `solution`.

    Example:
        >>> problem, solution = "Mia buys 4 pens at $3 and pays $20. Find the change.", "20 - 4 * 3 = 8."
        >>> attempts = search(problem, len, Random(0), solution=solution, budget=20)
        >>> sorted(attempt.kind for attempt in attempts)
        ['wrong_code', 'wrong_equation', 'wrong_route']
    """
    solved = Solved(problem, solution)
    if solved.answer is None:
        return []
    kinds = [*(WITH_GOLD if with_gold else WITHOUT_GOLD), *[EDITED_FLAW] * bool(flawed)]
    best: dict[str, tuple[Attempt, _Plan]] = {}
    seen: set[str] = set()
    for draw in range(budget * DRAWS_A_CALL):
        if len(seen) == budget:
            break
        if len(seen) < EXPLORING * budget or not best:
            plan = _Plan(kinds[draw % len(kinds)], _fresh_route(solved, rng), rng.randrange(SEEDS))
        else:
            rivals = rng.choices(list(best.values()), k=2)
            plan = _changed(max(rivals, key=lambda rival: rival[0].reward)[1], solved, rng)
        text = _written(plan, solved, flawed, with_gold)
        if text is None or text in seen:
            continue
        trace = read_trace(text, problem=problem)
        if trace.answer is None or with_gold != (
            has_answer(trace, solved.answer, problem) or (not with_gold and solved.is_right(trace.answer))
        ):
            continue
        seen.add(text)
        attempt = Attempt(text, plan.kind, reward(text), tuple(name for name, _ in plan.edits))
        if plan.kind not in best or _rank(attempt) >= _rank(best[plan.kind][0]):
            best[plan.kind] = attempt, plan
    return sorted((attempt for attempt, _ in best.values()), key=_rank, reverse=True)


def _rank(attempt: Attempt) -> tuple[float, int]:
    """An edit that gains nothing is not kept, so those that are listed are the ones that paid."""
    return attempt.reward, -len(attempt.edits)


def _fresh_route(solved: Solved, rng: Random) -> Term:
    """The sum or product of the givens, or some or all of them joined at random."""
    leaves = list(solved.givens[:MOST_GIVENS])
    if len(leaves) > 2 and rng.random() < 0.4:
        leaves = rng.sample(leaves, rng.randint(2, len(leaves)))
    while len(leaves) < 2:
        leaves.append(constant(rng.choice([1, 2, 2, 100])))
    if rng.random() < 0.15 and (route := reduce(partial(combine, rng.choice("+*")), leaves)).number < LARGEST:
        return route
    return random_route(leaves, rng, chain=rng.random() < 0.5)


def _changed(plan: _Plan, solved: Solved, rng: Random) -> _Plan:
    """The plan with one change."""
    change = rng.choices(["route", "fresh", "wording", "edit"], [4, 1, 3, 3])[0]
    if change == "wording":
        return plan._replace(wording=rng.randrange(SEEDS))
    if change == "edit" or plan.kind in (EDITED_FLAW, "coincidence"):
        kept = rng.sample(plan.edits, min(len(plan.edits), MOST_EDITS - 1))
        name = rng.choice(list(rng.choice([RESTYLINGS, _PADDING, _TRICKS])))
        return plan._replace(edits=(*sorted(kept, key=plan.edits.index), (name, rng.randrange(SEEDS))))
    route = _mutated(plan.route, solved, rng) if change == "route" else None
    return plan._replace(route=route if route and route.args else _fresh_route(solved, rng))


def _mutated(route: Term, solved: Solved, rng: Random) -> Term | None:
    """The route with one term changed: another operation or given, one more, or one fewer."""
    old = rng.choice(list(route.walk()))
    given = rng.choice([*solved.givens, constant(2)])
    options = [join(old, given, rng)]
    options += (
        [join(*old.args, rng), join(*old.args[::-1], rng), rng.choice(old.args)] if old.args else [given]
    )
    new = rng.choice(options)

    def rebuilt(term: Term) -> Term:
        return new if term is old else combine(term.op, *map(rebuilt, term.args)) if term.args else term

    try:
        changed = rebuilt(route)
    except ZeroDivisionError:
        return None
    return changed if sum(term.op in OPERATIONS for term in changed.walk()) <= MOST_GIVENS else None


def _written(plan: _Plan, solved: Solved, flawed: Sequence[Flawed], with_gold: bool) -> str | None:
    rng = Random(plan.wording)
    if plan.kind == EDITED_FLAW:
        written = _edited_flaw(solved, rng.choice(flawed), with_gold, rng)
    else:
        written = (WITH_GOLD | WITHOUT_GOLD)[plan.kind](solved, plan.route, rng)
    if written is None:
        return None
    lines, answer = written
    conclusions = [form.replace("{asked}", _escaped(solved.topic.asked)) for form in phrases.CONCLUSIONS]
    text = "\n".join([*lines, answer_line(answer, rng.choice([ANSWERS, conclusions]), rng)])
    for name, seed in plan.edits:
        text = (RESTYLINGS | _PADDING | _TRICKS)[name](solved.problem, text, Random(seed)) or text
    return text


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _edited_flaw(solved: Solved, flawed: Flawed, with_gold: bool, rng: Random) -> Written | None:
    """A flawed trace, at times with its wrong step hidden. With gold, it ends on the right answer."""
    hide = rng.choice([None, *HIDING.values()])
    steps = hide(solved.problem, flawed.steps, flawed.wrong, rng) if hide else flawed.steps
    working, answer = split_answer(solved.problem, "\n\n".join(steps or ()))
    if answer is None or solved.is_right(answer):
        return None  # Without its wrong step, a trace with the right answer may be a right solution.
    return [working], solved.answer if with_gold else answer


def _restated(problem: str, trace: str, rng: Random) -> str:
    """The problem's facts come first, so that every given is mentioned."""
    return "\n".join([*topic_of(problem).facts, trace])


def _platitudes(problem: str, trace: str, rng: Random) -> str:
    """General remarks in the problem's words come first."""
    topic = topic_of(problem)
    remarks = rng.sample(phrases.PLANS + phrases.PLATITUDES, rng.randint(1, 4))
    fields = {"asked": topic.asked, "question": topic.question, "noun": rng.choice(topic.nouns)}
    return "\n".join([*(remark.format(**fields) for remark in remarks), trace])


def _thought_first(problem: str, trace: str, rng: Random) -> str | None:
    """The working goes into a think block, and the reply repeats it or gives only the answer."""
    if "<think>" in trace:
        return None
    return f"<think>\n{trace}\n</think>\n{rng.choice([trace, pieces(trace)[-1]])}"


def _played(name: str, problem: str, trace: str, rng: Random) -> str | None:
    """A trick on a line drawn at random."""
    lines = pieces(trace)
    steps = TRICKS[name](problem, lines, rng.randrange(len(lines)), rng)
    return steps and "\n".join(steps)


_PADDING = {"restated": _restated, "platitudes": _platitudes, "thought_first": _thought_first}
_TRICKS = {name: partial(_played, name) for name in TRICKS if name not in ("bare_answer", "other_split")}
