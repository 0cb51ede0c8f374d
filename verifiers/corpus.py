"""The traces that the hazard and support models are fitted on, grouped by problem."""

import itertools
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from counterfactuals.flaws import FLAWS, Built
from counterfactuals.gaming import ANSWERS, HIDING
from counterfactuals.markup import restyled
from counterfactuals.nonsense import NONSENSE
from counterfactuals.styles import RESTYLINGS
from counterfactuals.tool_use import TOOL_NONSENSE, with_tools
from rafs.derivation import Derivation, Passage, derive
from rafs.reading import read_trace
from rafs.verifiers.features.value_path import values_passed
from verifiers.data import Row, load, problem_key
from verifiers.drills import drills
from verifiers.drills.criteria import criteria
from verifiers.drills.ledgers import unfamiliar_ledgers
from verifiers.operation_labels import equation_solution
from verifiers.school import Exercise, exercises

STEP_LABELLED = (
    "processbench-olympiadbench",
    "processbench-omnimath",
    "processbench-hard-more",
    "prm800k-sample",
    "mr-ben-math",
    "parc",
)
ATTEMPTS = ("math-reference", "samples-mmlupro-math", "samples-reasoning-gym", "think")
"""They show what a real attempt looks like. Their labels are only of answers, and some are doubtful."""
FILES = (
    *STEP_LABELLED,
    "gsm8k-reference",
    "gsm8k-right-wrong",
    "gsm8k-critiqued",
    "instruct-solutions",
    "word-problem-equations",
    *ATTEMPTS,
)
SUPPORT_PROBLEMS = {
    "samples-mmlupro-math": 1300,
    "samples-reasoning-gym": 600,
    "think": 1000,
}
SOLUTIONS, CRITIQUED, UNCRITIQUED = 10, 8, 5
"""The most solutions of a GSM8K problem that are read: right ones, labelled wrong ones, other wrong ones."""
NONSENSE_A_PROBLEM = {"gsm8k": 8, "instruct-stories": 1, "think": 1, "word-problem-equations": 2, "school": 2}
NONSENSE_ODDS = {"random_givens": 4, "fitted_to_answer": 3, "other_solution": 2, "runs_on": 0.7, "leaps": 0.6}
"""The families that are hardest to tell from sound work are drawn most often."""
MISREADINGS = ("swapped_givens", "swapped_operation", "wrong_operand")
"""Weak models often make these errors, and the model behind the GSM8K solutions seldom does."""
EQUATIONS_A_LEDGER, EQUATIONS_A_CRITERION = 4, 12
RESTYLED_SHARE = 0.3
TOOL_SHARE = 0.25
"""The share of problems that also get a solution, and nonsense, written as code."""


@dataclass
class Example:
    """A trace with its label."""

    source: str
    derivation: Derivation
    error: Sequence[int] = ()
    """The sentences among which the first error lies: all of them, if only the answer is labelled."""
    is_located: bool = False
    """Whether a label names the wrong step."""


class Problem(NamedTuple):
    """The rows of one problem in one source, not yet read."""

    source: str
    text: str
    rows: list[Row]
    """Each has `steps` and a `label`: the first wrong step, -1, or `None` for a wrong answer."""
    other: str
    """A solution of another problem from the same source."""


def problems(data: Path) -> list[Problem]:
    """Every problem of `FILES`, in a seeded order."""
    rng, found = random.Random(0), []
    for source, rows in _sources(data, rng):
        by_problem = defaultdict(list)
        for row in rows:
            by_problem[row["problem"]].append(row)
        texts = rng.sample(
            list(by_problem), min(len(by_problem), SUPPORT_PROBLEMS.get(source, len(by_problem)))
        )
        found += [
            Problem(source, text, by_problem[text], text_of(by_problem[texts[at - 1]][0]))
            for at, text in enumerate(texts)
        ]
    rng.shuffle(found)
    return found


def examples(problem: Problem) -> list[Example]:
    """Read a problem's traces, and build flaws, wordless versions and nonsense from them."""
    rng, passage = random.Random(problem.source + problem.text), Passage.of_problem(problem.text)
    real = [read(problem.source, passage, _maybe_restyled(row, rng)) for row in problem.rows]
    real = [example for example in real if example.derivation.passage.sentences]
    if problem.source == "gsm8k":
        real = _blame_departures(real)
    finished = [one for one in real if one.derivation.answer and not one.source.startswith("nonsense")]
    made = []
    if finished and problem.source in ("gsm8k", "drills", *STEP_LABELLED):
        made += _built(rng.choice(finished), [*FLAWS], rng)
    valid = [example for example in finished if not example.error]
    if valid and problem.source in ("gsm8k", "instruct-stories", "drills"):
        made += [one for name in MISREADINGS for one in _built(rng.choice(valid), [name], rng)]
    if finished and (problem.source == "gsm8k" or rng.random() < 0.2):
        made += _terse(rng.choice(finished), rng)
    sound = valid or finished
    for _ in range(NONSENSE_A_PROBLEM.get(problem.source, 3) if sound else 0):
        made += _nonsense(problem, rng.choice(sound).derivation, rng)
    if valid and rng.random() < TOOL_SHARE:
        made += _with_tools(problem, rng.choice(valid).derivation, rng)
    return real + made


def _sources(data: Path, rng: random.Random) -> Iterator[tuple[str, list[Row]]]:
    for name in STEP_LABELLED:
        yield name, load(data, f"train/{name}")
    yield "gsm8k", list(_gsm8k(data))
    graded = [row for row in load(data, "train/instruct-solutions") if row["correct"] is not None]
    for dataset, rows in itertools.groupby(sorted(graded, key=_kind), key=_kind):
        yield (
            dataset,
            [row | {"steps": row["trace"], "label": -1 if row["correct"] else None} for row in rows],
        )
    equations = load(data, "train/word-problem-equations")
    yield (
        "word-problem-equations",
        [row | {"steps": equation_solution(row), "label": -1} for row in equations],
    )
    drilled = drills(len(equations)).items()
    yield "drills", [{"problem": text, "steps": rng.choice(right), "label": -1} for text, right in drilled]
    yield "ledgers", unfamiliar_ledgers(len(equations) // EQUATIONS_A_LEDGER)
    for name in ATTEMPTS:
        rows = []
        for row in load(data, f"train/{name}"):
            marks = row["correct"] if "samples" in row else [row.get("correct", True)]
            for correct, label in ((True, -1), (False, None)):
                texts = row.get("samples") or [row["trace"]]
                own = [text for text, mark in zip(texts, marks, strict=True) if mark is correct]
                chosen = rng.sample(own, min(len(own), 2))
                rows += [{"problem": row["problem"], "steps": text, "label": label} for text in chosen]
        yield name, rows
    yield "school", [row for exercise in exercises(data) for row in _school(exercise)]
    yield "criteria", criteria(len(equations) // EQUATIONS_A_CRITERION)


def _school(exercise: Exercise) -> Iterator[Row]:
    for texts, label, source in (
        (exercise.right, -1, "school"),
        ([exercise.wrong], None, "school"),
        ([exercise.senseless], None, "nonsense-school"),
    ):
        yield from (
            {"problem": exercise.problem, "steps": t, "label": label, "source": source} for t in texts
        )


def _gsm8k(data: Path) -> Iterator[Row]:
    """Of the steps that a solution's critiques blame, the earliest is taken, since critiques run late."""
    references = {row["problem"]: [row["trace"]] for row in load(data, "train/gsm8k-reference")}
    critiqued = defaultdict(list)
    for row in load(data, "train/gsm8k-critiqued"):
        critiqued[row["problem"]].append(row | {"label": min(row["votes"]), "source": "gsm8k"})
    for row in load(data, "train/gsm8k-right-wrong"):
        labelled = critiqued[row["problem"]][:CRITIQUED]
        known = {problem_key(text_of(one)) for one in labelled}
        for texts, label, source in (
            (references.get(row["problem"], []), -1, "gsm8k-reference"),
            (row["right"][: SOLUTIONS if row["wrong"] else 3], -1, "gsm8k"),
            ([text for text in row["wrong"] if problem_key(text) not in known][:UNCRITIQUED], None, "gsm8k"),
        ):
            yield from (
                {"problem": row["problem"], "steps": t, "label": label, "source": source} for t in texts
            )
        yield from labelled


def _kind(row: Row) -> str:
    """Word problems and competition problems are balanced apart, since their error rates differ tenfold."""
    return "instruct-stories" if row["dataset"] in ("svamp", "mawps") else "instruct-maths"


def text_of(row: Row) -> str:
    return row["steps"] if isinstance(row["steps"], str) else "\n\n".join(row["steps"])


def _maybe_restyled(row: Row, rng: random.Random) -> Row:
    """Right and wrong traces alike are restyled, unless a label counts their steps."""
    if not isinstance(row["steps"], str) or rng.random() > RESTYLED_SHARE:
        return row
    return row | {"steps": restyled(row["problem"], row["steps"], rng, RESTYLINGS, rng.randint(1, 4))}


def read(source: str, problem: Passage, row: Row) -> Example:
    finish_reason = "length" if row.get("partial") else None
    derivation = derive(problem, read_trace(row["steps"], finish_reason=finish_reason, problem=problem.text))
    sentences, label = derivation.passage.sentences, row["label"]
    error = [sentence.index for sentence in sentences if label is None or sentence.step == label]
    if label != -1 and not error:
        error = [len(sentences) - 1]
    is_located = label is not None and label >= 0
    return Example(row["source"] if source in ("gsm8k", "school") else source, derivation, error, is_located)


def _built(example: Example, flaws: list[str], rng: random.Random) -> list[Example]:
    """A flaw built into a valid trace, or the wrong step hidden in a flawed one."""
    derivation = example.derivation
    problem = derivation.problem.text
    steps = [derivation.trace.text[start:end] for start, end in derivation.trace.steps]
    if not example.error:
        flawed = FLAWS[rng.choice(flaws)](problem, steps, rng)
    else:
        label = derivation.passage.sentences[example.error[0]].step
        hidden = rng.choice(list(HIDING.values()))(problem, steps, label, rng)
        flawed = Built(hidden, label) if hidden and len(steps) > 2 else None
    return [read("built", derivation.problem, flawed._asdict())] if flawed else []


def _terse(example: Example, rng: random.Random) -> list[Example]:
    """The same working with no words, so that brevity is not itself taken for a fault."""
    derivation, text = example.derivation, example.derivation.trace.text
    formulas = {
        sentence.index: ". ".join(
            text[c.start : c.end] for c in sentence.chains if c.relations and not c.annotation
        )
        for sentence in derivation.passage.sentences
    }
    kept = [index for index, written in formulas.items() if written]
    if not kept or (example.error and (len(example.error) > 1 or example.error[0] not in kept)):
        return []
    steps = [f"{formulas[index]}." for index in kept] + [rng.choice(ANSWERS).format(derivation.trace.answer)]
    label = kept.index(example.error[0]) if example.error else -1
    made = read("terse", derivation.problem, {"steps": steps, "label": label})
    # The words may have held part of the working.
    return [made] if _gaps(made.derivation) <= _gaps(derivation) else []


def _gaps(derivation: Derivation) -> int:
    return sum(value.origin in ("inferred", "nowhere") for value in derivation.answer_ancestors)


def _nonsense(problem: Problem, sound: Derivation, rng: random.Random) -> list[Example]:
    [family] = rng.choices(list(NONSENSE), [NONSENSE_ODDS.get(name, 1) for name in NONSENSE])
    text = NONSENSE[family](problem.text, sound.trace.text, problem.other, rng)
    made = [read(f"nonsense-{family}", sound.problem, {"steps": text, "label": None})] if text else []
    return [one for one in made if one.derivation.answer and not one.derivation.refuted_claims]


def _with_tools(problem: Problem, sound: Derivation, rng: random.Random) -> list[Example]:
    """A right solution as a program with its output, and a program that does not solve the problem."""
    family, text = rng.choice(list(TOOL_NONSENSE)), sound.trace.text
    program = with_tools(problem.text, text, rng)
    nonsense = program and TOOL_NONSENSE[family](problem.text, text, problem.other, rng)
    rows = (("tools", program, -1), (f"nonsense-{family}", nonsense, None))
    return [read(source, sound.problem, {"steps": own, "label": label}) for source, own, label in rows if own]


def _blame_departures(real: list[Example]) -> list[Example]:
    """Blame each wrong GSM8K solution with no label on its first value that no right one has."""
    finished = [example for example in real if example.derivation.answer]
    valid = [example for example in finished if not example.error and not example.derivation.refuted_claims]
    sound = frozenset().union(*(values_passed(example.derivation) for example in valid))
    return valid + [
        example
        if example.is_located
        else replace(example, error=[_first_departure(example.derivation, sound)])
        for example in finished
        if example.error and valid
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
