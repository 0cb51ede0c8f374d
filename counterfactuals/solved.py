"""A problem with a right solution, as the builders of nonsense see it."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import islice
from random import Random

from counterfactuals.draft import Draft
from counterfactuals.markup import Restyling, answer_line, restyled, split_answer
from counterfactuals.narration import topic_of
from counterfactuals.routes import Term, constant, numbers_in, routes_to
from rafs.maths import parse
from rafs.maths.answers import equivalent
from rafs.reading import read_trace

Builder = Callable[[str, str, str, Random], str | None]
"""From a problem, a right solution of it and a right solution of another problem, to a worthless trace."""
Written = tuple[list[str], str]
"""Lines of working, and the answer to state after them: empty if they end with it already."""
Family = Callable[["Solved", str, Random], Written | None]

TRIES = 8
"""A draw can hit the right answer by chance, or pick a construction that doesn't suit the problem."""
MOST_SEARCHED = 5
"""The search for a fitted route is quadratic in the givens."""


class Solved:
    """The givens, topic and right answer of a problem."""

    def __init__(self, problem: str, sound: str) -> None:
        self.problem, self.sound = problem, sound
        self.working, self.answer = split_answer(problem, sound)
        self.givens, self.topic = numbers_in(problem), topic_of(problem)
        self.number = number_of(self.answer or "")

    @cached_property
    def draft(self) -> Draft:
        """The right solution with its derivation."""
        return Draft(self.problem, [self.sound])

    def is_right(self, answer: str) -> bool:
        """Whether an answer could pass for the right one, as a share does for its percentage."""
        number = number_of(answer)
        if number is None or self.number is None:
            return answer == self.answer
        return self.number in (number, number * 100, number / 100)

    def invented(self, count: int, rng: Random, largest: int) -> list[Term]:
        """Whole numbers from 2 to about `largest` that the problem doesn't hold."""
        taken = {term.number for term in self.givens}
        drawn = rng.sample(range(2, largest + count + len(taken)), count + len(taken))
        return [constant(number) for number in drawn if number not in taken][:count]

    def coincidence(self, rng: Random) -> Term | None:
        """A route over the givens that reaches the right answer, and is no rearrangement of the right one.

        A rearrangement moves with every given as the right solution does. This route must differ for most.
        """
        if self.number is None:
            return None
        givens = rng.sample(self.givens, min(len(self.givens), MOST_SEARCHED))
        for route in islice(routes_to(self.number, givens, rng), TRIES):
            differs = [route.when(old, 2 * old) != answer for old, answer in self._answers_if_doubled]
            if 2 * sum(differs) > len(differs):
                return route
        return None

    @cached_property
    def _answers_if_doubled(self) -> list[tuple[Fraction, Fraction]]:
        """Each given that the right solution rests on, with the answer that it reaches from twice as much."""
        derivation, numbers = self.draft.derivation, [term.number for term in self.givens]
        givens = [v for v in derivation.values if v.origin == "given" and numbers.count(v.number) == 1]
        answers = [self.draft.replay.after_edit(v, 2 * v.number).get(derivation.conclusion) for v in givens]
        return [(v.number, new) for v, new in zip(givens, answers, strict=True) if new is not None]


def number_of(answer: str) -> Fraction | None:
    """The answer's value, if it is a rational number."""
    node = parse(answer.replace("\\$", "").strip("$").removesuffix("%").removesuffix("\\"))
    return Fraction(node.value) if node and isinstance(node.value, int | Fraction) else None


_solved = lru_cache(maxsize=16)(Solved)


def builders(
    families: Sequence[Family], answer_forms: Sequence[str], restylings: Mapping[str, Restyling]
) -> dict[str, Builder]:
    """A builder for each family. It adds the answer line, and up to three restylings."""

    def builder(family: Family) -> Builder:
        def build(problem: str, sound: str, other: str, rng: Random) -> str | None:
            solved = _solved(problem, sound)
            for _ in range(TRIES if solved.answer else 0):
                if written := family(solved, other, rng):
                    lines, answer = written
                    closing = [answer_line(answer, answer_forms, rng)] if answer else []
                    trace = rng.choice(["\n", "\n\n"]).join([*lines, *closing])
                    trace = restyled(problem, trace, rng, restylings, rng.randint(0, 3))
                    # A trace whose answer is misread is turned away for that alone, and tests nothing.
                    read = read_trace(trace, problem=problem).answer
                    if read and equivalent(read, answer or read):
                        return trace
            return None

        return build

    return {family.__name__: builder(family) for family in families}
