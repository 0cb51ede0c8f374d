"""The training traces, each with the sentences among which its first error lies."""

import hashlib
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from counterfactuals.flaws import FLAWS, Built
from counterfactuals.gaming import ANSWERS, HIDING
from rafs.derivation import Derivation, Passage, derive
from rafs.reading import read_trace
from rafs.verifiers.features.samples import ValuePath
from verifiers.data import Row, load

STEP_LABELLED = ("processbench-olympiadbench", "processbench-omnimath", "prm800k-sample", "mr-ben-math")


@dataclass
class Example:
    source: str
    derivation: Derivation
    error: list[int]
    """The sentences of the first wrong step. None, for a valid trace."""


def fold(problem: str, folds: int) -> int:
    """A problem's traces all fall in one fold."""
    return hashlib.sha256("".join(filter(str.isalnum, problem.lower())).encode()).digest()[1] % folds


def labelled(source: str, row: Row, problem: Passage | None = None) -> Example:
    """The example for a row with `steps` and a `label`."""
    finish_reason = "length" if row.get("partial") else None
    trace = read_trace(row["steps"], finish_reason=finish_reason, problem=row["problem"])
    derivation = derive(problem or Passage.of_problem(row["problem"]), trace)
    sentences = derivation.passage.sentences
    error = [sentence.index for sentence in sentences if sentence.step == row["label"]]
    return Example(source, derivation, error or ([len(sentences) - 1] if row["label"] >= 0 else []))


def built(examples: list[Example], rng: random.Random) -> list[Example]:
    """A flaw built into one of the valid traces, and the wrong step hidden in one of the flawed ones."""
    made = []
    finished = [example for example in examples if example.derivation.answer]
    for example in rng.sample(finished, min(len(finished), 2)):
        derivation = example.derivation
        problem, steps = (
            derivation.problem.text,
            [derivation.trace.text[a:b] for a, b in derivation.trace.steps],
        )
        if not example.error:
            flawed = rng.choice(list(FLAWS.values()))(problem, steps, rng)
        else:
            label = derivation.passage.sentences[example.error[0]].step
            hidden = rng.choice(list(HIDING.values()))(problem, steps, label, rng)
            flawed = Built(hidden, label) if hidden and len(steps) > 2 else None
        if flawed:
            made.append(labelled("built", {"problem": problem, **flawed._asdict()}, derivation.problem))
    return made


def terse(example: Example, rng: random.Random) -> list[Example]:
    """The same working with no words, so that brevity is not itself taken for a fault."""
    derivation = example.derivation
    kept = [
        (sentence.index, ". ".join(formulas) + ".")
        for sentence in derivation.passage.sentences
        if (
            formulas := [
                derivation.trace.text[c.start : c.end]
                for c in sentence.chains
                if c.relations and not c.annotation
            ]
        )
    ]
    if not kept or not derivation.answer or (example.error and example.error[0] not in dict(kept)):
        return []
    steps = [text for _, text in kept] + [rng.choice(ANSWERS).format(derivation.trace.answer)]
    label = list(dict(kept)).index(example.error[0]) if example.error else -1
    made = labelled(
        "terse", {"problem": derivation.problem.text, "steps": steps, "label": label}, derivation.problem
    )
    gaps = [
        sum(value.origin in ("inferred", "nowhere") for value in one.answer_ancestors)
        for one in (made.derivation, derivation)
    ]
    return [made] if gaps[0] <= gaps[1] else []  # The words may have held part of the working.


def step_labelled(data: Path) -> Iterator[list[Example]]:
    """The traces whose first error people have marked, grouped by problem."""
    for name in STEP_LABELLED:
        by_problem = defaultdict(list)
        for row in load(data, f"train/{name}"):
            by_problem[row["problem"]].append(row)
        for problem, rows in by_problem.items():
            passage = Passage.of_problem(problem)
            yield [labelled(name, row, passage) for row in rows]


def answer_labelled(data: Path, most: int, rng: random.Random) -> Iterator[list[Example]]:
    """GSM8K solutions, at most `most` right and `most` wrong a problem, grouped by problem.

    Only their answers are labelled. A wrong one is blamed on its first value that no right solution has.
    """
    references = {row["problem"]: row["trace"] for row in load(data, "train/gsm8k-reference")}
    for row in load(data, "train/gsm8k-right-wrong"):
        passage = Passage.of_problem(row["problem"])

        def read(
            texts: list[str], count: int, row: Row = row, passage: Passage = passage
        ) -> list[Derivation]:
            chosen = rng.sample(texts, min(count, len(texts)))
            return [derive(passage, read_trace(text, problem=row["problem"])) for text in chosen]

        reference = [references[row["problem"]]] if row["problem"] in references else []
        right = read(reference, 1) + read(row["right"], most if row["wrong"] else 1 + most // 6)
        valid = [member for member in right if not member.refuted_claims and member.answer]
        sound = frozenset().union(*(ValuePath.of(member).passed for member in valid))
        wrong = [member for member in read(row["wrong"], most) if member.answer and valid]
        yield [Example("gsm8k", member, []) for member in valid] + [
            Example("gsm8k", member, [_first_departure(member, sound)]) for member in wrong
        ]


def _first_departure(derivation: Derivation, sound: frozenset[object]) -> int:
    """A value off the right solutions' path is an error only if the trace doesn't come back to that path."""
    own = [v for v in derivation.values if v.origin not in ("given", "known") and v.number is not None]
    redeemed = set()
    for value in reversed(own):
        if (
            value.origin == "computed"
            and (value.claim in sound or value in redeemed)
            and abs(value.number or 0) > 5
        ):
            redeemed.update(use.source for use in value.uses)
    astray = [value for value in own if value.claim not in sound and value not in redeemed]
    astray = [value for value in astray if value in derivation.answer_ancestors] or astray
    places = [value.sentence.index for value in astray[:1]] + [
        refutation.sentence.index for refutation in derivation.refuted_claims
    ]
    assert derivation.conclusion is not None
    last = derivation.conclusion
    return min(
        places,
        default=len(derivation.passage.sentences) - 1 if last.origin == "given" else last.sentence.index,
    )
