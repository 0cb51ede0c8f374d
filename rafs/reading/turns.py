"""Finds the problem in a chat of several turns, which may hold worked examples or follow-up questions."""

import re
from collections.abc import Sequence

from rafs.maths.words import CARDINALS, MULTIPLES, PARTS, SCALES

MAX_FOLLOW_UP_WORDS = 60
"""Room for the usual requests to correct an answer. A longer turn is taken for a problem of its own."""
MAX_REMARK_CHARACTERS = 20
"""In any language, a turn this short with no number in it poses no problem."""

_REMARK = re.compile(
    r"\b(?:you (?!are |be )(?:\w+ )?(?:sure|certain|confident)"
    r"|you(?:'re| are) (?:wrong|incorrect|mistaken)|you made (?:\w+ ){0,3}(?:mistake|error|slip)s?"
    r"|(?:that|this|it)(?:'s| is| seems| looks) (?:wrong|incorrect|not (?:right|correct))"
    r"|(?:previous|last|earlier|above) (?:answer|reply|response|solution)|(?:answer|solution) above"
    r"|I (?:think|believe|don't think) (?:it|that|the|you)|I disagree)\b",
    re.IGNORECASE,
)
# A new problem may say these too, so they count only in a turn with no number.
_REQUEST = re.compile(
    r"\b(?:(?:check|review|verify|improve|reconsider|explain) (?:it|that|your)|(?:try|think|check) again"
    r"|what is your (?:final )?answer)\b",
    re.IGNORECASE,
)
_CONTINUES = re.compile(
    r"^\W*(?:and|but|then|also)\b|\b(?:what if|(?:what|how) about)\b"
    r"|\b(?:previous|same|above|earlier) (?:problem|question|result)\b",
    re.IGNORECASE,
)
_CUES = (_REMARK, _REQUEST, _CONTINUES)
# A pronoun that comes before any name or `a man` stands for someone in an earlier turn.
# But not in `When she was 5, Ann had ...`, where the name opens the main clause.
_PRONOUN_FIRST = re.compile(
    r"\W*(?!(?:After|When) [^,.?]*+, [A-Z][a-z])"
    r"(?:If|How|What|Now|Suppose|After|When)(?:,? (?!an? |the )[a-z]+)*? s?he\b"
)
_MATHS = re.compile(r"[\\=^$]")
_NUMBER_WORDS = {*CARDINALS, *SCALES, *PARTS, *MULTIPLES}


def current_problem(turns: Sequence[str]) -> list[str]:
    """Choose the user's turns that pose the problem which the last reply answers.

    Args:
        turns: The user's turns, in order. There is at least one.

    Returns:
        The last turn that stands alone, and those after it that add to it. Turns before it are worked
        examples, and a remark such as "Are you sure?" adds nothing.

    Example:
        >>> current_problem(["What is 1 + 1?", "What is 6 * 7?", "Are you sure?", "And half of that?"])
        ['What is 6 * 7?', 'And half of that?']
    """
    kept, problems = [turns[0]], 1
    if len(turns) == 1:
        return kept
    # What the first turn says too, such as "check your work", is part of a template.
    template = {match.lower() for cues in _CUES for match in cues.findall(turns[0])}
    has_number = _has_number(turns[0])
    for turn in turns[1:]:
        is_short = 0 < len(turn.split(maxsplit=MAX_FOLLOW_UP_WORDS)) <= MAX_FOLLOW_UP_WORDS
        is_remark, is_request, continues = (
            is_short and any(match.lower() not in template for match in cues.findall(turn)) for cues in _CUES
        )
        is_bare = is_short and not _has_number(turn)
        is_brief = has_number and len(turn.strip()) <= MAX_REMARK_CHARACTERS
        if is_bare and not continues and (is_remark or is_request or is_brief):
            continue
        # After two or more problems, a turn with no number is more often another than a follow-up.
        lacks_numbers = is_bare and has_number and problems == 1
        if is_remark or continues or lacks_numbers or (is_short and _PRONOUN_FIRST.match(turn)):
            kept.append(turn)
        else:
            kept, problems, has_number = [turn], problems + 1, _has_number(turn)
    return kept


def _has_number(text: str) -> bool:
    return (
        any(map(str.isnumeric, text))
        or _MATHS.search(text.replace("\\boxed{}", "")) is not None
        or not _NUMBER_WORDS.isdisjoint(re.findall(r"[a-z]+", text.lower()))
    )
