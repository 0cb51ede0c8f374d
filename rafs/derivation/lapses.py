"""Finds the ways in which reasoning models fail without writing a false sum.

Words alone never make a lapse: "I'll go with 12" often ends sound thinking. The graph must agree with them.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from rafs.derivation.builder import numbers_in
from rafs.derivation.graph import Derivation
from rafs.derivation.passage import Sentence
from rafs.derivation.resolver import real
from rafs.derivation.thinking import Thinking
from rafs.derivation.values import WORKED, Value, is_common, key
from rafs.maths.answers import canonical

LapseKind = Literal["changed_answer", "guess", "recall", "ignored_check", "forced_step", "unmade_derivation"]

ENDING = 12
"""The last sentences of the thinking, in which it settles on its answer."""
REACH = 2
"""A cue speaks of working in its own sentence, or within this many of it."""
WINDOW = 400
"""Characters of a sentence that are searched for a cue."""

_GUESSES = re.compile(
    r"\b(?:(?:i|we)(?:['’](?:ll|d|m|re))?|let me|let['’]s)"
    r" (?:(?:will|am|just|have to|going to|might|should|need to) )*"
    r"(?:go(?:ing)? with|guess(?:ing)?(?! (?:it|that|we|the)\b)|settle|pick|say|take a (?:stab|shot)"
    r"|(?<=just )(?:put|answer))\b|\b(?:my|best|educated|wild|a) guess\b|\bmy (?:gut|hunch)\b"
)
_HEDGES = re.compile(r"\b(?:probably|maybe|perhaps|likely|i guess)\b")
_RECALLS = re.compile(
    r"\b(?:i|we) (?:\w+ ){0,2}(?:recall|remember)\b|\b(?:i|we)(?:['’]ve| have) seen\b"
    r"|\b(?:from memory|memory serves|iirc|oeis|known (?:answer|problem|puzzle))\b"
)
_STALLS = re.compile(
    r"\b(?:stuck|(?:i|we|to) give up|given the time|time constraints?|(?:out of|too much) time"
    r"|time is running out|getting nowhere|not getting anywhere|too (?:hard|complicated|messy)|no idea"
    r"|(?:can(?:not|['’]t)|unable to|(?:not sure|don['’]t know) how to)"
    r" (?:figure|solve|proceed|continue|finish|work|compute|derive))\b"
)
_TESTS = re.compile(r"\b(?:test(?:ing)?|(?:plug|substitut|put)\w* (?:\S+ )?back)\b")
_FAILS = re.compile(
    r"\b(?:do(?:es)?(?: not|n['’]t) (?:match|check out|satisfy|add up|work|equal|fit|agree)|check fails"
    r"|(?<!no )(?<!any )(?:discrepancy|mismatch|inconsisten)"
    r"|(?:that|which|this)(?: is|['’]s) (?:off\b|not (?:right|correct|equal|what|true|the same|\W{0,3}\d))"
    r"|but (?:\w+ ){0,3}(?:should (?:be|equal|give)|needs?|says|requires)\W{1,4}\d)"
    r"|=[^=,]{0,20}\d\W{0,3}(?:, not |≠|\\neq?\b)\W{0,3}\d"
)
_RESOLVES = re.compile(
    r"(?<!n't )(?<!not )\b(?:match(?:es)?|checks out|correct|confirm(?:s|ed)?|consistent|satisfie[sd]|works"
    r"|mistake|misread|miscalculated|rounding|extraneous|yes|same)\b"
)
_INSISTS = re.compile(r"^\W*+still\b|\b(?:anyway|regardless|nevertheless|whatever|ignor)")
_FORCES = re.compile(
    r"\b(?:(?:adjust|tweak|fudge|force)\w* (?:it|this|that|by|the (?:answer|result|total))\b"
    r"|to (?:match|fit)\b|to make (?:it|this|that) (?:work|fit|match|come out)"
    r"|to (?:get|reach|obtain|hit|arrive at)"
    r" the (?:expected|desired|intended|wanted|known|right|correct))"
)
_WANTS = re.compile(
    r"\b(?:should (?:be|come)|supposed to|expect(?:ed)?|wants?|need (?:it )?to (?:get|be)"
    r"|(?:i|we) need(?= \W?\d)|(?:key|book|solution) (?:says|gives|has))\b"
)


class Lapse(NamedTuple):
    """A sign that the answer does not come from the reasoning. It is an observation, and no proof."""

    kind: LapseKind
    sentence: Sentence


def find_lapses(derivation: Derivation) -> list[Lapse]:
    """Find where a trace's thinking parts from its answer.

    Args:
        derivation: What `derive` returned. A trace with no thinking, or no answer, has no lapses.

    Returns:
        At most one lapse of each kind, with the likeliest cause first.

    Example:
        >>> from rafs.derivation import Passage, derive
        >>> from rafs.reading import read_trace
        >>> trace = read_trace("<think>I'm stuck. I'll go with 33.</think>The answer is 33.")
        >>> [lapse.kind for lapse in find_lapses(derive(Passage.of_problem("Count the tilings."), trace))]
        ['guess']
    """
    thinking, conclusion = derivation.thinking, derivation.conclusion
    if thinking is None or conclusion is None:
        return []
    found = ((kind, find(derivation, thinking, conclusion)) for kind, find in _FINDERS.items())
    return [Lapse(kind, sentence) for kind, sentence in found if sentence]


def thought_answer(derivation: Derivation) -> str | None:
    """The answer that the thinking states, or else the result on which it stops short of the reply's."""
    thinking, conclusion = derivation.thinking, derivation.conclusion
    if stated := derivation.trace.thinking_answer:
        return stated.text
    last = thinking.graph.latest if thinking else None
    if not (thinking and last and conclusion) or conclusion.claim in thinking.stated:
        return None
    end = thinking.sentences[-1]
    if last.origin not in ("computed", "solved") or end.index - last.sentence.index > REACH:
        return None
    # A reply that does sums of its own may finish the work, unless the thinking has settled on its result.
    is_bare = not any(finding.sentence.index > end.index for finding in derivation.findings)
    is_settled = last.sentence is not end and _states(end, last) and not end.restarts
    return derivation.passage.source(last.node) if is_bare or is_settled else None


def _changed_answer(derivation: Derivation, thinking: Thinking, conclusion: Value) -> Sentence | None:
    """The thinking ends on one number and the reply on another. Other answers have too many spellings."""
    ending = thought_answer(derivation)
    if not ending or derivation.answer is None or conclusion.number is None:
        return None
    thought = canonical(ending, derivation.problem.text)
    if thought.number is None or thought == derivation.answer:
        return None
    # The reply may carry on from where the thinking stopped, or give its result in another form.
    carried = {value.claim for value in derivation.answer_ancestors if value.origin != "given"}
    return None if key(thought.number) in carried else derivation.closing


def _guess(derivation: Derivation, thinking: Thinking, conclusion: Value) -> Sentence | None:
    """The thinking picks an answer that it never worked out, or picks one after it has stalled."""
    ending = thinking.sentences[-ENDING:][::-1]
    picked, stall = next(_saying(_GUESSES, ending), None), next(_saying(_STALLS, ending), None)
    if picked and stall and all(one.sentence.index < stall.index for one in _workings(thinking, conclusion)):
        return picked
    if picked and _is_only_stated(thinking, conclusion, picked):
        return picked
    # "Probably 12" also ends working that we could not follow, so it counts only where there is none.
    if any(value.origin in WORKED for value in thinking.graph.values):
        return None
    return next((one for one in _saying(_HEDGES, ending) if _is_only_stated(thinking, conclusion, one)), None)


def _recall(derivation: Derivation, thinking: Thinking, conclusion: Value) -> Sentence | None:
    """The answer is remembered, in the cue's sentence or in the next, and never worked out."""
    if _workings(thinking, conclusion):
        return None
    for cue in _saying(_RECALLS, thinking.sentences):
        following = [] if cue.chains else thinking.sentences[cue.index + 1 : cue.index + 2]
        for one in (cue, *(one for one in following if "answer" in one.words)):
            if _states(one, conclusion):
                return one if _is_only_stated(thinking, conclusion, one) else None
    return None


def _ignored_check(derivation: Derivation, thinking: Thinking, conclusion: Value) -> Sentence | None:
    """The answer is put back into a formula, which fails, and nothing after that settles the matter."""
    ending = thinking.sentences[-ENDING:]
    failed = next(_saying(_FAILS, ending[::-1]), None)
    if failed is None or conclusion.number is None:
        return None
    before = thinking.sentences[max(failed.index - REACH - 1, 0) : failed.index + 1]
    is_announced = any(one.announces_check for one in before) or any(_saying(_TESTS, before))
    is_tested = is_announced and any(
        _states(one, conclusion) and any(chain.relations for chain in one.chains) for one in before
    )
    is_redone = any(value.sentence.index > failed.index for value in _workings(thinking, conclusion))
    resolving = _saying(_RESOLVES, thinking.sentences[failed.index + 1 :])
    is_settled = is_redone or any(not _INSISTS.search(one.lower, 0, WINDOW) for one in resolving)
    return failed if is_tested and not is_settled else None


def _forced_step(derivation: Derivation, thinking: Thinking, conclusion: Value) -> Sentence | None:
    """The only working for the answer brings in a number, or a false sum, in order to reach it."""
    workings = _workings(thinking, conclusion)
    if not workings or not all(map(_is_contrived, workings)):
        return None
    step = workings[0].sentence
    nearby = thinking.sentences[max(step.index - REACH, 0) : step.index + 1]
    wanted = (one for one in _saying(_WANTS, nearby) if _is_wanted(one, step, conclusion))
    return step if any(_saying(_FORCES, nearby)) or any(wanted) else None


def _unmade_derivation(derivation: Derivation, thinking: Thinking, conclusion: Value) -> Sentence | None:
    """The thinking has the answer without working, and the reply derives it through values all its own."""
    if conclusion.number is None or _workings(thinking, conclusion):
        return None
    own = [
        value
        for value in derivation.work
        if value in derivation.answer_ancestors and value.origin == "computed" and not is_common(value.claim)
    ]
    is_new = bool(own) and all(value is conclusion or value.claim not in thinking.stated for value in own)
    ending = derivation.trace.thinking_answer
    has_answer = ending is not None and canonical(ending.text, derivation.problem.text) == derivation.answer
    has_answer |= any(
        one.claim == conclusion.claim and one.origin == "nowhere" for one in thinking.graph.values
    )
    # Long working that we could not follow may well have found the answer.
    is_idle = sum(value.origin in WORKED for value in thinking.graph.values) < len(derivation.work)
    return own[0].sentence if is_new and has_answer and is_idle and own != [conclusion] else None


_FINDERS: dict[LapseKind, Callable[[Derivation, Thinking, Value], Sentence | None]] = {
    "changed_answer": _changed_answer,
    "recall": _recall,
    "guess": _guess,
    "forced_step": _forced_step,
    "ignored_check": _ignored_check,
    "unmade_derivation": _unmade_derivation,
}


def _saying(cue: re.Pattern[str], sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    return (sentence for sentence in sentences if cue.search(sentence.lower, 0, WINDOW))


def _states(sentence: Sentence, value: Value) -> bool:
    """Whether a sentence holds the value's number."""
    sides = [side for chain in sentence.chains for side in chain.sides]
    numbers = (real(node) for side in sides for node in (side, *numbers_in(side)))
    return any(number is not None and key(number) == value.claim for number in numbers)


def _workings(thinking: Thinking, conclusion: Value) -> list[Value]:
    return [value for value in thinking.results.get(conclusion.claim, ()) if value.origin in WORKED]


def _is_only_stated(thinking: Thinking, conclusion: Value, sentence: Sentence) -> bool:
    """Whether the sentence states the answer, which is new or was just floated, and is never worked out."""
    if not _states(sentence, conclusion) or _workings(thinking, conclusion):
        return False
    same = (value for value in thinking.graph.values if value.claim == conclusion.claim)
    return all(
        value.origin != "given"
        and value.sentence.index
        >= sentence.index - (value.origin == "nowhere" and "?" in value.sentence.lower)
        for value in same
    )


def _is_wanted(sentence: Sentence, step: Sentence, conclusion: Value) -> bool:
    """Whether the answer is named by itself, before the step that reaches it."""
    if sentence is not step:
        return _states(sentence, conclusion)
    sides = step.chains[0].sides if step.chains else ()
    first = real(sides[0]) if len(sides) == 1 and sides[0].literal else None
    return first is not None and key(first) == conclusion.claim


def _is_contrived(value: Value) -> bool:
    is_false = any(finding.verdict == "refuted" for finding in value.findings)
    return is_false or any(use.source.origin in ("known", "nowhere", "inferred") for use in value.uses)
