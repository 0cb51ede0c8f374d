"""Reads a reply that was written as one JSON object, as structured output is."""

import json
import re

_ANSWER_KEY = re.compile(r"(?:final[_ ]?)?answer", re.IGNORECASE)
_FENCED = re.compile(r"\s*+(?:```(?:json)?\s*+)?(?P<object>\{.*\})[\s`]*+", re.DOTALL)
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_PIECE = re.compile(
    rf"(?:(?P<key>{_STRING})\s*+:\s*+)?+(?:(?P<string>{_STRING})|(?P<number>-?\d[\d.eE+-]*+)|.)", re.DOTALL
)
_ESCAPED_WORD = re.compile(r"(?<![^ ])[^ \\]*+\\[^ ]*+")
_ESCAPE = re.compile(r'\\(?:u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|["\\/n])')
r"""Models forget to double the backslash of `\frac` and `\times`, so other escapes stay as they are."""


def without_json(text: str) -> str:
    r"""The text with the keys, quotes and escapes of such a reply blanked, and every offset kept.

    The object must have an `answer` or a `final_answer`. A think block may come before it.

    >>> without_json('{"work": "3 * 4 = 12", "answer": 12}').split()
    ['3', '*', '4', '=', '12', 'Answer:', '12']
    """
    thinking, tag, reply = text.rpartition("</think>")
    if not _is_answer_object(reply):
        return text
    pieces, depth = [thinking, tag], 0
    for piece in _PIECE.finditer(reply):
        is_answer = depth == 1 and bool(_ANSWER_KEY.fullmatch((piece["key"] or "")[1:-1]))
        depth += (piece[0][-1] in "{[") - (piece[0][-1] in "}]")
        pieces.append(_contents(piece, is_answer).rjust(len(piece[0]), "\n"))
    return "".join(pieces)


def _is_answer_object(reply: str) -> bool:
    if not (found := _FENCED.fullmatch(reply)):
        return False
    try:
        fields = json.loads(found["object"], strict=False)
    except (ValueError, RecursionError):
        return False
    answers = [value for key, value in fields.items() if _ANSWER_KEY.fullmatch(key)]
    return bool(answers) and all(isinstance(answer, str | int | float) for answer in answers)


def _contents(piece: re.Match[str], is_answer: bool) -> str:
    """A bare value under another key, such as an id or a confidence, is neither working nor the answer."""
    string = _ESCAPED_WORD.sub(_unescaped, (piece["string"] or "")[1:-1])
    if is_answer:
        return f"Answer: {string}\n" if piece["string"] else f"Answer: {piece['number'] or ''}"
    return f"{string}\n" if " " in string or "=" in string else ""


def _unescaped(word: re.Match[str]) -> str:
    return _ESCAPE.sub(lambda escape: str(json.loads(f'"{escape[0]}"')), word[0]).ljust(len(word[0]))
