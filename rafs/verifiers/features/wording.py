"""How a sentence is worded, and where it stands in the working."""

from collections.abc import Sequence

from rafs.maths.words import word_set
from rafs.similarity import coverage, dice
from rafs.verifiers.features.view import Features, View

CUES = {
    "doubts": "however but seems seem mistake incorrect wrong error actually oops wait contradiction"
    " confusion misunderstanding reconsider reevaluate re correct correction corrected"
    " impossible sense oversight",
    "assumes": "assume assuming assumption suppose likely typically usually probably might guess suggests"
    " presumably simplicity known trial inspection",
    "rounds": "round rounded rounding approximately approx nearest roughly",
    "plans": "need want should let try start will determine",
    "infers": "since because means implies must thus hence so therefore",
    "generalises": "all only any every always never none cannot exactly unique possible least most"
    " maximum minimum",
    "denies": "not no cannot neither nor doesn don",
    "recalls": "formula theorem identity property rule law definition recall",
    "observes": "notice note observe see clearly symmetry pattern",
    "counts": "ways choices cases pairs arrangements outcomes combinations choose",
    "rewrites": "simplify simplifying simplifies expand expanding factor factoring substitute substituting"
    " combine combining rewrite rearranging solving",
    "draws": "triangle angle circle parallel perpendicular similar midpoint diagonal radius side",
}
_CUE_OF = {word: name for name, words in CUES.items() for word in word_set(words)}
ANSWER_WORDS = word_set("answer boxed")
_CARRIED = ("confirmed", "unchecked", "symbolic", "computed", "nowhere", "new_numbers")
"""What a piece of working is told of the one before it."""
_CUE_WORDS = frozenset(_CUE_OF)


def observe(view: View, rows: Sequence[Features]) -> None:
    """Position is counted in working that bears on the answer, so that padding can't shift it."""
    question = view.problem_topics[-1] if view.problem_topics else frozenset()
    done = 0
    for sentence, here, row in zip(view.sentences, view.topics, rows, strict=True):
        for word in sentence.words & _CUE_WORDS:
            row[_CUE_OF[word]] = row.get(_CUE_OF[word], 0) + 1
        row["repeats"] = sentence.repeats
        row["length"] = sentence.end - sentence.start
        row["formulas"] = len(sentence.chains)
        row["longest_formula"] = max((chain.end - chain.start for chain in sentence.chains), default=0)
        row["from_problem"] = coverage(here, view.problem_topic)
        row["new_words"] = len(here - view.problem_topic)
        row["copies_problem"] = max((dice(here, topic) for topic in view.problem_topics[-12:]), default=0)
        row["answers_question"] = coverage(question, here)
        row["work_before"] = done
        done += sum(
            value in view.answer_ancestors and value.origin != "known"
            for value in view.values[sentence.index]
        )
        row["closing"] = not ANSWER_WORDS.isdisjoint(sentence.words) or "####" in sentence.lower
    previous: Features = {}
    for sentence, row in zip(view.sentences, rows, strict=True):
        if not sentence.repeats and any(
            value in view.answer_ancestors for value in view.values[sentence.index]
        ):
            row.update({f"after_{name}": previous[name] for name in _CARRIED if name in previous})
            previous = row
    if view.finished:
        for row in rows:
            row["work_after"] = done - row["work_before"]
            row["progress"] = row["work_before"] / max(done, 1)
