"""Stories of an amount that rises and falls, which teach the verbs for each and that length is no risk."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple

from verifiers.data import Row
from verifiers.drills.drill import NAMES, Drill, capitalised

LENGTHS = (1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 8, 10, 12, 14, 17, 21, 28)
LINKS = ("", "", "", "then ", "then ", "next, ", "later ", "after that, ", "soon ", "some time later, ")
BACKWARDS_SHARE = 0.2
"""The share of short stories that ask for the start, so that no verb always means the same operation."""


class Scene(NamedTuple):
    """The wording of a story. `#` stands for a number, and `@` for a name."""

    things: str
    holds: str
    question: str
    gains: list[str]
    losses: list[str]


def read_scenes(file: Path) -> list[Scene]:
    """A scene is three lines: `things | holds | question`, then its gains, and then its losses."""
    paragraphs = file.read_text(encoding="utf-8").strip().split("\n\n")
    scenes = ([line.split(" | ") for line in paragraph.split("\n")] for paragraph in paragraphs)
    return [Scene(*opening, gains, losses) for opening, gains, losses in scenes]


SCENES = read_scenes(Path(__file__).with_name("scenes.txt"))
UNFAMILIAR_SCENES = read_scenes(Path(__file__).with_name("unfamiliar_scenes.txt"))
"""Kept from the network, so that the trees learn how far to trust it on verbs that it wasn't taught."""


class Ledger(NamedTuple):
    """A starting amount and its signed changes."""

    scene: Scene
    start: int
    changes: list[int]

    @classmethod
    def drawn(cls, scene: Scene, length: int, rng: Random) -> "Ledger":
        """One whose amount stays above zero, even if any one change is given the wrong sign."""
        largest = rng.choice([12, 30, 90]) + 2 * length
        changes = [rng.choice([-1, 1]) * size for size in rng.sample(range(2, largest), length)]
        return cls(scene, 2 * largest + rng.randrange(2 * largest) - min(0, *accumulate(changes)), changes)

    @property
    def end(self) -> int:
        """The amount after the last change."""
        return self.start + sum(self.changes)

    def problem(self, rng: Random, *, backwards: bool = False) -> str:
        """The story, which asks for the end or, `backwards`, for the start."""
        scene = self.scene
        opening = scene.holds.replace("#", "some" if backwards else str(self.start))
        sentences = [opening]
        for change in self.changes:
            event = rng.choice(scene.gains if change > 0 else scene.losses).replace("#", str(abs(change)))
            if len(sentences) > 1 and "," not in sentences[-1] and rng.random() < 0.25:
                sentences[-1] += f", and {event}"
            else:
                sentences.append(rng.choice(LINKS) + event)
        question = scene.question
        if backwards:
            sentences.append(rng.choice(["now ", "in the end "]) + scene.holds.replace("#", str(self.end)))
            question = (
                f"How many {scene.things} were there {rng.choice(['at first', 'at the start', 'before'])}?"
            )
        story = " ".join(f"{capitalised(sentence)}." for sentence in sentences)
        return f"{story} {question}".replace("@", rng.choice(NAMES))

    def stepwise(self, rng: Random) -> list[str]:
        """A step for each change."""
        wording = rng.choice(["{}.", "{} {}.", "Then {} {}.", "That makes {} {}.", "Now there are {} {}."])
        totals = accumulate([self.start, *self.changes])
        return [
            wording.format(_equation([total, change]), self.scene.things)
            for total, change in zip(totals, self.changes, strict=False)
        ]

    def grouped(self) -> list[str]:
        """The sum of the gains and that of the losses, and then the result."""
        steps, terms = [], [self.start]
        for sign, name in ((1, "added"), (-1, "taken away")):
            sizes = [abs(change) for change in self.changes if sign * change > 0]
            if len(sizes) > 1:
                steps.append(f"In all {_equation(sizes)} {self.scene.things} are {name}.")
            if sizes:
                terms.append(sign * sum(sizes))
        return [*steps, f"{_equation(terms)}."]


def ledger(rng: Random) -> Drill:
    """A story whose number of changes is one of `LENGTHS`."""
    story = Ledger.drawn(rng.choice(SCENES), rng.choice(LENGTHS), rng)
    backwards = len(story.changes) < 5 and rng.random() < BACKWARDS_SHARE
    worked = Ledger(story.scene, story.end, [-one for one in story.changes[::-1]]) if backwards else story
    workings = [worked.stepwise(rng), worked.stepwise(rng), worked.grouped()]
    return Drill(story.problem(rng, backwards=backwards), workings, worked.end)


def sound_and_misread(scenes: Sequence[Scene], length: int, rng: Random) -> Iterator[Row]:
    """A story's sound solution, and then one in which the change at step `label` has the wrong sign."""
    story, slip = Ledger.drawn(rng.choice(scenes), length, rng), rng.randrange(length)
    misread = story._replace(changes=[-one if at == slip else one for at, one in enumerate(story.changes)])
    problem = story.problem(rng)
    for worked, label in ((story, -1), (misread, slip)):
        steps = [*worked.stepwise(rng), f"The answer is {worked.end}."]
        yield {"problem": problem, "steps": steps, "label": label}


def unfamiliar_ledgers(count: int) -> list[Row]:
    """Both solutions of seeded stories from `UNFAMILIAR_SCENES`."""
    rng = Random(0)
    lengths = rng.choices(LENGTHS, k=count)
    return [row for length in lengths for row in sound_and_misread(UNFAMILIAR_SCENES, length, rng)]


def _equation(terms: Sequence[int]) -> str:
    rest = (f"{'-' if term < 0 else '+'} {abs(term)}" for term in terms[1:])
    return f"{terms[0]} {' '.join(rest)} = {sum(terms)}"
