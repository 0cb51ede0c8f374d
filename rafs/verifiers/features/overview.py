"""Evidence about the problem and the trace as a whole, which every sentence shares."""

import math
from collections.abc import Sequence

from rafs.derivation import WORKED
from rafs.similarity import coverage
from rafs.verifiers.features.quantities import untidiness
from rafs.verifiers.features.view import Features, View, noun

_ECHOED = ("refuted", "doubted", "doubts", "assumes", "nowhere")
"""Trouble that shows later often starts earlier."""


def describe(view: View, rows: Sequence[Features]) -> Features:
    """The kind of problem, and how the working as a whole meets it."""
    problem = view.derivation.problem
    numbers = [given.number for given in view.givens if given.number is not None]
    facts: Features = {
        "finished": view.finished,
        "problem_latex": problem.text.count("\\") + problem.text.count("^"),
        "problem_variables": sum(
            bool(chain.sides[0].variables) for s in problem.sentences for chain in s.chains
        ),
        "problem_drawing": "drawing" in problem.words,
        "problem_sentences": len(problem.sentences),
        "problem_length": len(problem.text),
        "problem_givens": len(numbers),
        "problem_equations": sum(v.origin == "given" for v in view.derivation.values) - len(numbers),
        "problem_untidy": max(map(untidiness, numbers), default=0),
    }
    if view.finished:
        facts |= _working(view) | _answer(view)
        for name in _ECHOED:
            later = 0.0
            for sentence, row in zip(reversed(view.sentences), reversed(rows), strict=True):
                row[f"later_{name}"] = later
                later += 0 if sentence.repeats else row.get(name, 0)
    return facts


def _working(view: View) -> Features:
    origins = [value.origin for value in view.own if value in view.answer_ancestors]
    findings = [finding for value in view.work for finding in value.findings]
    operands = sum(len(value.uses) for value in view.work)
    covered = frozenset().union(*(view.topics[at] for at in {value.sentence.index for value in view.work}))
    used = [len(view.users.get(given, ())) for given in view.givens]
    return {
        "all_least_covered": min(
            (coverage(topic, covered) for topic in view.problem_topics if topic), default=1
        ),
        "all_work": len(view.work),
        "all_symbolic": origins.count("symbolic") / max(len(origins), 1),
        "all_nowhere": origins.count("nowhere"),
        "all_inferred": origins.count("inferred"),
        "all_confirmed": sum(finding.verdict == "confirmed" for finding in findings) / max(len(findings), 1),
        "all_unused": len(view.unused),
        "all_unused_written": sum(given.node.op != "spelled" for given in view.unused),
        "all_unused_share": len(view.unused) / max(len(view.givens), 1),
        "all_reused": sum(count > 1 for count in used),
        "all_operands_a_given": operands / max(len(view.givens), 1),
        "all_dead_ends": sum(
            value.origin == "computed" and value.claim not in view.reached and value.node is not value.formula
            for value in view.own
        ),
        "all_untidy": max(
            (untidiness(value.number) for value in view.work if value.number is not None), default=0
        ),
    }


def _answer(view: View) -> Features:
    """Whether the answer is reached, is a sensible number, and is of what the question asks for."""
    conclusion = view.derivation.conclusion
    assert conclusion is not None
    question = view.problem_topics[-1] if view.problem_topics else frozenset()
    facts: Features = {
        f"answer_{conclusion.origin}": 1,
        "answer_on_topic": coverage(question, view.topic_of(conclusion)),
    }
    facts["answer_not_last"] = any(
        value.origin in WORKED and value.index > conclusion.index for value in view.own
    )
    if (number := conclusion.number) is not None:
        counted = noun(conclusion.node.unit)
        facts |= {
            "answer_number": 1,
            "answer_untidy": untidiness(number),
            "answer_negative": number < 0,
            "answer_size": math.log10(abs(float(number)) + 1),
            "answer_is_a_given": any(given.number == number for given in view.givens),
            "answer_counts_another_thing": bool(counted) and counted != "dollar" and counted not in question,
        }
    return facts
