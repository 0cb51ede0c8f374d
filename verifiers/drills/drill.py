"""What the kinds of drill share."""

from typing import NamedTuple

NAMES = ("Ada", "Ben", "Carla", "Dev", "Elena", "Femi", "Grace", "Hugo", "Ines", "Jamal", "Kim", "Luis")


class Drill(NamedTuple):
    """A problem, with the steps of each usual way to solve it."""

    problem: str
    workings: list[list[str]]
    answer: int | str

    @property
    def solutions(self) -> list[str]:
        """Each working as one text that ends with the answer."""
        return [" ".join([*steps, f"The answer is {self.answer}."]) for steps in self.workings]


def capitalised(sentence: str) -> str:
    """The sentence with a capital first letter, and its names as they were."""
    return sentence[0].upper() + sentence[1:]
