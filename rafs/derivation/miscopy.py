"""Tells a miscopied answer from one that a last, unwritten step reaches."""

import re
from collections.abc import Set
from fractions import Fraction

from rapidfuzz.distance import DamerauLevenshtein

from rafs.derivation.common_knowledge import is_common_knowledge
from rafs.derivation.graph import Derivation
from rafs.derivation.passage import Passage, Sentence
from rafs.derivation.values import WORKED, Value, ancestry, size
from rafs.maths import Real, show
from rafs.maths.arithmetic import apply
from rafs.maths.words import FUNCTION_WORDS, singular, word_set

STEM = 4
"""Words that start with this many equal letters count as one, as `remain` and `remaining` do."""
ASKED_SHARE = 0.6
"""A sentence that repeats this share of the question's content words is taken to answer it."""
MAX_ROUNDING = Fraction(1, 100)
"""The share by which rounding may move a result. Any more, and 54 would round to 50."""

_ANSWER_WORDS = word_set("the final answer is so thus therefore hence boxed a")
_OPERATIONS = word_set(
    "add added adding sum plus subtract subtracted subtracting minus multiply multiplied multiplying"
    " divide divided dividing"
)
_NUMERAL = re.compile(r"-?\d[\w.,/]*")
_QUESTION = re.compile(r"\b(?:how|what|which|find|compute|calculate|determine)\b")


def is_miscopy(derivation: Derivation, conclusion: Value, last: Value) -> bool:
    """Whether the answer was meant to repeat the working's last result, and doesn't.

    A new number after the working is usually one more step that was not written out. It is a miscopy only
    if it looks like a mistyping of the last result, or if the trace presents that result as the thing
    asked for and then states the other number with no explanation.

    Args:
        derivation: What `derive` returned for the trace.
        conclusion: The value that the answer reports.
        last: The last result of the working.

    Returns:
        `False` also for another form of the result, such as a rounding or another unit.

    Example:
        >>> from rafs.derivation import derive
        >>> from rafs.reading import read_trace
        >>> trace = read_trace("40 + 14 = 54. The answer is 45.")
        >>> found = derive(Passage.of_problem("Add 40 and 14."), trace)
        >>> is_miscopy(found, found.conclusion, found.work[0])
        True
    """
    closing, reported, reached = derivation.closing, conclusion.number, last.number
    if conclusion.origin in WORKED or reported is None or reached is None or closing is None:
        return False
    if _is_rounding(reported, reached) or _is_conversion(derivation, reported, reached):
        return False
    if _counts_another_thing(conclusion, last) or _is_worked_in_prose(derivation, last, closing):
        return False
    is_new, stated = conclusion.origin in ("inferred", "nowhere"), conclusion.sentence
    if is_new and stated.index <= last.sentence.index and stated is not closing:
        return False
    said = [last.sentence, *(mention.sentence for mention in derivation.mentions if mention.source is last)]
    ending = max(said, key=lambda sentence: sentence.index)
    is_mistyped = _is_mistyping(show(reported), show(reached))
    if output := next((sentence for sentence in reversed(said) if sentence.kind == "output"), None):
        return _departs_from_output(derivation, conclusion, last, output, is_mistyped=is_mistyped)
    if is_mistyped and conclusion.origin == "nowhere" and len(show(reported)) > 1:
        return stated.index - ending.index <= 1 or stated is closing
    is_bare = closing.words <= _ANSWER_WORDS and closing.index - ending.index <= 1
    if not is_bare or (is_new and stated is not closing) or last.origin not in WORKED:
        return False
    is_explained = _is_next_step(conclusion, last) or any(
        mention.source is conclusion and ending.index <= mention.sentence.index < closing.index
        for mention in derivation.mentions
    )
    return not is_explained and (is_mistyped or _is_presented(derivation, last, ending))


def _departs_from_output(
    derivation: Derivation, conclusion: Value, last: Value, output: Sentence, *, is_mistyped: bool
) -> bool:
    """Whether the answer differs from a tool's last result, with no further step to account for that."""
    printed = {value for value in derivation.values if value.sentence is output}
    printed |= {
        use.source for use in derivation.mentions if use.sentence is output and use.source.origin in WORKED
    }
    if conclusion in printed:
        return False
    if is_mistyped and conclusion.origin == "nowhere":
        return True
    after = derivation.passage.sentences[output.index + 1 :]
    goes_on = _is_next_step(conclusion, last) or any(
        _OPERATIONS & one.words for one in after if one is not derivation.closing
    )
    # From a list, the answer may be its length or its sum.
    is_list = len(printed) > 1 and not any(map(str.isalpha, output.lower))
    is_restated = any(
        use.source is last and use.sentence is derivation.closing for use in derivation.mentions
    )
    return not (goes_on or is_list or (is_restated and conclusion.origin != "nowhere"))


def _is_worked_in_prose(derivation: Derivation, last: Value, closing: Sentence) -> bool:
    """Whether words bridge the gap: `then we add them up`, or `the remainder of 2592 by 1000 is 592`."""
    between = derivation.passage.sentences[last.sentence.index : closing.index]
    between = [sentence for sentence in between if sentence.kind == "prose"]
    if between and not _has_relation(between[-1]) and not _OPERATIONS.isdisjoint(between[-1].words):
        return True
    answer = _numerals(derivation.trace.answer or "")
    later = (set(_numerals(sentence.lower)) for sentence in between)
    return len(answer) == 1 and any(answer[0] in found and len(found) > 1 for found in later)


def _is_presented(derivation: Derivation, last: Value, ending: Sentence) -> bool:
    """Whether the sentence gives the last result as the thing asked for, and not as a part of a sum."""
    if ending is last.sentence:
        is_the_point = not _numerals(derivation.trace.text[last.node.end : ending.end])
    else:
        is_the_point = len(set(_numerals(ending.lower))) == 1
    return is_the_point and (_states_the_answer(ending) or _answers_the_question(ending, derivation.problem))


def _numerals(text: str) -> list[str]:
    return [numeral.rstrip(".,") for numeral in _NUMERAL.findall(text)]


def _states_the_answer(sentence: Sentence) -> bool:
    """Such as `#### 6` or `The answer is 6`, but not a line of calculation."""
    return sentence.words <= _ANSWER_WORDS and not _has_relation(sentence)


def _has_relation(sentence: Sentence) -> bool:
    return any(chain.relations for chain in sentence.chains)


def _is_next_step(conclusion: Value, last: Value) -> bool:
    """Whether one operation gives the answer, from the last result and a value that it left unused."""
    if conclusion.origin != "inferred" or last not in conclusion.parents:
        return False
    return any(value.origin != "known" for value in set(conclusion.parents) - ancestry([last]))


def _is_mistyping(reported: str, reached: str) -> bool:
    """One keystroke off, or cut short as `19` is from `19,250`. Of a single digit, that says nothing."""
    is_one_key = DamerauLevenshtein.distance(reported, reached, score_cutoff=1) == 1
    return len(reached) > 1 and (is_one_key or reached.startswith(reported))


def _is_rounding(reported: Real, reached: Real) -> bool:
    """Whether the answer is the result to fewer digits, as 17,700 is of 17,748."""
    digits = show(reported)
    if not reported or not re.fullmatch(r"-?[\d.]+", digits):
        return False
    places = len(digits.partition(".")[2]) or len(digits.rstrip("0")) - len(digits)
    return size(reached - reported) < min(Fraction(10) ** -places / 2, size(reported) * MAX_ROUNDING)


def _answers_the_question(sentence: Sentence, problem: Passage) -> bool:
    """Whether the sentence speaks of what the problem asks for, in the problem's words."""
    questions = [parts[-1] for one in problem.sentences if len(parts := _QUESTION.split(one.lower)) > 1]
    asked = _stems(set(re.findall("[a-z]+", questions[-1]))) if questions else set()
    return bool(asked) and len(asked & _stems(sentence.words)) >= ASKED_SHARE * len(asked)


def _stems(words: Set[str]) -> set[str]:
    return {singular(word)[:STEM] for word in words - FUNCTION_WORDS}


def _counts_another_thing(first: Value, second: Value) -> bool:
    """Such as `17 small dogs` after `12 cats`."""
    ours, theirs = (set(value.node.unit.split()) - FUNCTION_WORDS for value in (first, second))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _is_conversion(derivation: Derivation, first: Real, second: Real) -> bool:
    """Whether the two may be one quantity in two units, as 120 minutes and 2 hours are, or in two bases."""
    if "_" in (derivation.trace.answer or ""):
        return True
    low, high = sorted((first, second))
    factor = apply("/", (high, low))
    words = derivation.problem.words, derivation.passage.words
    return isinstance(factor, int) and factor > 2 and is_common_knowledge(factor, *words)
