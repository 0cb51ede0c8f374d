"""Takes off what a prompt puts around a problem: a label, a greeting, and how to write the reply."""

import re
from itertools import pairwise

from rafs.maths.words import NUMBER_WORDS, lower_words

_SENTENCE_END = re.compile(r"(?<=[.!?])[ ]++|(?<=[.!?][\"$])[ ]++|(?<=\])[ ]++(?=[A-Z])|\n++")
_FRAMING = re.compile(
    r"""step[- ]by[- ]step | \\boxed | \#\#\#\# | </?(?:answer|think)> | \bjson\b | \banswer:
    | \byour[ ](?:response|reply|reasoning|thinking|work)\b | \bfinal[ ]answer\b
    | ^(?:answer|reply|respond|use[ ]at)\b.*\d[ ]words\W*$
    | \byou[ ]are[ ]an?[ ][\w ,-]{0,40}(?:assistant|tutor|expert|mathematician)\b
    | \b(?:solve|answer)[ ](?:the[ ]following|this)[ ](?:\w++[ ]){0,2}(?:problem|question)\b
    | \bhelp[ ]me\b | \bcan[ ]you[ ]explain\b
    | ^\W*+(?:hi|hello|thanks|thank[ ]you|problem|question|answer|solution)\W*+$""",
    re.VERBOSE,
)
_EXAMPLE = re.compile(r"<answer>[^<]{0,20}</answer>|\\boxed\{\d++\}|#### ?\d++|\d{1,5} words\W*$")
_MATHS = re.compile(
    r"[\d=]|\$[^$]*+\$(?!answer)"
    r"|\b(?:find|compute|calculate|evaluate|simplify|determine|what|how|which|if|as|nearest)\b"
)
_POINTS = r"[(\[]\d{1,3} (?:marks?|points?|pts)[)\]]"
_LABEL = re.compile(
    rf"\A(?:[#* ]*+(?:problem|question|exercise|task|q)(?: ?#?\d{{1,3}}(?:[.)](?=[ *])|:)|:)\**+\s++"
    rf"|{_POINTS}\s++)++",
    re.IGNORECASE,
)
_CLOSING_POINTS = re.compile(rf"{_POINTS}\Z")


def without_framing(problem: str) -> str:
    r"""The problem without the sentences at its two ends that speak of the reply, and hold no maths.

    >>> without_framing("Problem 17: Add 6 and 9. Put your answer in \\boxed{}. Use at most 50 words.")
    'Add 6 and 9.'
    """
    gaps = [(0, 0), *(gap.span() for gap in _SENTENCE_END.finditer(problem)), (len(problem), 0)]
    sentences = [(start, end) for (_, start), (end, _) in pairwise(gaps) if start < end]

    def poses(sentence: tuple[int, int]) -> bool:
        return not _is_framing(problem[slice(*sentence)].lower())

    first, last = (next(filter(poses, ordered), None) for ordered in (sentences, sentences[::-1]))
    if not (first and last):
        return problem
    return _CLOSING_POINTS.sub("", _LABEL.sub("", problem[first[0] : last[1]])) or problem


def _is_framing(sentence: str) -> bool:
    if not _FRAMING.search(sentence):
        return False
    rest = _EXAMPLE.sub("", sentence)
    return not _MATHS.search(rest) and NUMBER_WORDS.isdisjoint(lower_words(rest))
