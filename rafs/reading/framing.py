"""Takes off what a prompt puts around a problem: a label, a greeting, and how to write the reply."""

import re
from itertools import pairwise

from rafs.maths.words import word_set

_SENTENCE_END = re.compile(r"(?<=[.!?])[ ]++|(?<=[.!?][\"$])[ ]++|(?<=\])[ ]++(?=[A-Z])|\n++")
_SUBJECTS = word_set(
    "answer assistant boxed expert explain hello help hi json mathematician problem question reason reasoning"
    " reply respond response solution step thank thanks think thinking tutor work"
)
_FRAMING_WORDS = _SUBJECTS | word_set(
    "a after always an and are as at be before by can clearly could end enclose enclosed example finally"
    " final first following for form format friendly give helpful here homework in inside is it its just keep"
    " key keys last let line make math mathematics maths me most must my number of on only output own patient"
    " place please process provide put quotes remember result return s should show single solve state sure"
    " tags teacher that the then this through to under us use using very where will with within without word"
    " write you your briefly carefully concise"
)
"""Any other word may change what is asked, as "sum" and "percent" do."""
_EXAMPLE = re.compile(r"<answer>[^<]{0,20}</answer>|\\boxed\{\d++\}|#### ?\d*+|\d{1,5} words\W*+$")
_WORD = re.compile(r"[^\W_]++")
_POINTS = r"[(\[]\d{1,3} (?:marks?|points?|pts)[)\]]"
_HEADING = re.compile(
    rf"\A(?:[#* ]*+(?:problem|question|exercise|task|q)(?: ?#?\d{{1,3}}(?:[.)](?=[ *])|:)|:)\**+\s++"
    rf"|{_POINTS}\s++)++",
    re.IGNORECASE,
)
_CLOSING_POINTS = re.compile(rf"(?<=[.?$\]])\s++{_POINTS}\Z")


def without_framing(problem: str) -> str:
    r"""The problem without the sentences at its two ends that only speak of the reply.

    >>> without_framing("Problem 17: Add 6 and 9. Put your answer in \\boxed{}. Reply in under 50 words.")
    'Add 6 and 9.'
    """
    # The splitter for traces would cut a sentence at each tag that it mentions.
    gaps = [(0, 0), *(gap.span() for gap in _SENTENCE_END.finditer(problem)), (len(problem), 0)]
    sentences = [slice(start, end) for (_, start), (end, _) in pairwise(gaps) if start < end]
    first, last = (
        next((one for one in ordered if not _is_framing(problem[one])), None)
        for ordered in (sentences, sentences[::-1])
    )
    if not (first and last):
        return problem
    return _CLOSING_POINTS.sub("", _HEADING.sub("", problem[first.start : last.stop])) or problem


def _is_framing(sentence: str) -> bool:
    words = set(_WORD.findall(_EXAMPLE.sub(" answer ", sentence.lower())))
    return words <= _FRAMING_WORDS and not words.isdisjoint(_SUBJECTS)
