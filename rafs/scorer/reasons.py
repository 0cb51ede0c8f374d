"""The sentences that explain a verdict. Only what was proved or counted is stated as a fact."""

import re
from collections.abc import Mapping, Sequence

from rafs.derivation import Finding, LapseKind
from rafs.derivation.lapses import thought_answer
from rafs.result.wording import is_statement
from rafs.scorer.cases import Case

MAX_QUOTE = 120
"""Characters of a trace that a reason quotes, since a claim can be a page long."""
MAX_NOTE = 2 * MAX_QUOTE
"""Characters of a note: a quotation, and as much again to say what is wrong with it."""
MAX_LISTED = 3
"""Refutations, or notes on support, in one result. The steps' checks hold every refutation."""

ACCEPTED = "No fault was found, and the answer is estimated to follow from the steps."
UNSTABLE = "Samples with this answer appear to reach it by unrelated routes."
UNREAD = (
    "The built-in verifier reads only English words, so its verdict rests on the maths:"
    " a misread problem would not be noticed."
)
_DELIMITER = re.compile(r"(?<!\\)\\[()\[\]]")
"""A claim may start or end inside a formula, which would leave these unpaired."""
_LAPSES: dict[LapseKind, str] = {
    "changed_answer": "The thinking ends on {thought}, but step {step} answers {answer}.",
    "guess": 'The answer appears to be a guess, in step {step}: "{said}"',
    "recall": 'The answer appears to be recalled and not worked out, in step {step}: "{said}"',
    "forced_step": 'Step {step} appears to be changed to reach a wanted value: "{said}"',
    "ignored_check": 'A check of the answer fails in step {step}, and appears to be ignored: "{said}"',
    "unmade_derivation": "From step {step}, the reply presents a derivation that the thinking never made.",
}


def refutations(case: Case) -> list[str]:
    """The first refuted claims, and what correcting them does to the answer."""
    reasons = [_refutation(case, finding) for finding in case.derivation.refuted_claims[:MAX_LISTED]]
    derived = case.derived
    leads_to_answer = derived.miscopied or derived.text == case.derivation.trace.answer
    if derived.survives_repair:
        reasons.append("The answer stays the same when the slips are mended, so it hides them.")
    elif leads_to_answer and derived.repaired not in (None, derived.text):
        reasons.append(f"With the slips mended, the steps appear to give {_quote(derived.repaired)}.")
    return reasons


def lapses(case: Case) -> list[str]:
    """Each way in which the thinking parts from the answer, with its place."""
    trace = case.derivation.trace
    return [
        _LAPSES[kind].format(
            step=sentence.step,
            said=_quote(trace.text[sentence.start : sentence.end]),
            thought=_quote(thought_answer(case.derivation)),
            answer=_quote(trace.answer),
        )
        for kind, sentence in case.lapses
    ]


def suspect_step(step: int, validity: float, notes: Mapping[int, str]) -> list[str]:
    """The step that the verifiers doubt, and what they saw there."""
    chance = f"The chance that every step is valid is estimated at {validity:.0%}."
    return [f"Step {step} may be the first error. {chance}", *_note(step, notes)]


def earlier_step(step: int, notes: Mapping[int, str]) -> list[str]:
    """A step that the verifiers doubt, before the first refuted claim."""
    return [f"The first error may come earlier, in step {step}.", *_note(step, notes)]


def miscopied(case: Case) -> str:
    """The working's last result, beside the reported answer."""
    reached, reported = _quote(case.derived.text), _quote(case.derivation.trace.answer)
    return f"The steps end on {reached}, but the answer is {reported}: it may be miscopied."


def unsupported(notes: Sequence[str]) -> list[str]:
    """That support is low, and what was seen."""
    seen = (_quote(note, MAX_NOTE) for note in notes[:MAX_LISTED])
    return ["The answer may not be derived from the problem by this working.", *seen]


def outvoted(case: Case) -> str:
    """How many samples give the answer."""
    agreeing = case.pool.answers[case.derivation.answer] if case.derivation.answer else 0
    return f"Only {agreeing} of {len(case.pool)} samples give this answer."


def no_fault(validity: float, support: float) -> str:
    """For a trace that scores too low, with no failure to name: the weaker of its two estimates."""
    doubted = "every step is valid" if validity <= support else "the answer is derived from the problem"
    return f"No fault was found, but the chance that {doubted} is estimated at {min(validity, support):.0%}."


def shortfall(name: str, figure: float, threshold: float, *, places: int) -> str:
    """That a figure is under its threshold. It is never rounded up to meet it."""
    shown = round(figure, places)
    shown -= 10**-places if shown >= threshold else 0
    return f"{name}, {shown:.{places}f}, is under the threshold of {threshold:g}."


def caveats(case: Case, silent: Sequence[str], unasked: Sequence[str], *, calibrated: bool) -> list[str]:
    """Reasons to trust a verdict less: unread words, verifiers left out, and uncalibrated thresholds."""
    reasons = [] if case.derivation.is_english else [UNREAD]
    reasons += [f"The verifier '{name}' had no opinion of this trace, and was left out." for name in silent]
    reasons += [
        f"The verifier '{name}' was not asked, as the cascade settled this trace." for name in unasked
    ]
    if not calibrated:
        reasons.append(
            "The thresholds are not calibrated for these settings and models: run `rafs calibrate`."
        )
    return reasons


def _note(step: int, notes: Mapping[int, str]) -> list[str]:
    return [_quote(note, MAX_NOTE)] if (note := notes.get(step)) else []


def _refutation(case: Case, refutation: Finding) -> str:
    """A claim in words is quoted with its sentence, without which it may be only a pair of numbers."""
    sentence, expected = refutation.sentence, _quote(refutation.expected)
    span = sentence if not refutation.link and len(sentence.lower) <= MAX_QUOTE else refutation
    written = case.derivation.trace.text[min(span.start, refutation.start) : max(span.end, refutation.end)]
    claim = _quote(_DELIMITER.sub("", written)).rstrip(". ")
    claim = claim if refutation.link else f'"{claim}"'
    lead = "in fact," if is_statement(expected) else "the right value is"
    repeats_claim = claim.replace(" ", "").startswith(expected.replace(" ", "") + "=")
    correction = f": {lead} {expected}" if expected and not repeats_claim else ""
    return f"Step {sentence.step} claims {claim}, which is false{correction}."


def _quote(text: str | None, limit: int = MAX_QUOTE) -> str:
    text = " ".join((text or "").split())
    return text if len(text) <= limit else text[: limit - 1] + "…"
