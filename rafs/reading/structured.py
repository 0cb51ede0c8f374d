"""Reads a reply that was written as one JSON object, as structured output is."""

import re

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_OBJECT = re.compile(r'\s*+(?:```(?:json)?\s*+)?\{\s*+"')
_ANSWER_KEY = r'"(?i:(?:final[_ ]?)?answer)"\s*+:\s*+(?=["\d-])'
_PIECE = re.compile(
    rf"(?P<answer>{_ANSWER_KEY}(?P<number>-?\d[\d.eE+-]*+)?)|{_STRING}\s*+:|(?P<string>{_STRING})"
    r'|[^"]++|".*+',
    re.DOTALL,
)
_ESCAPE = re.compile(r'\\(?:u(?![dD][89a-fA-F])(?P<code>[0-9a-fA-F]{4})|(?P<sign>["\\/n]))')


def without_json(text: str) -> str:
    r"""The text with the keys, quotes and escapes of such a reply blanked, and every offset kept.

    The object must have an `answer` or a `final_answer`. A think block may come before it.

    >>> without_json('{"work": "3 * 4 = 12", "answer": 12}').split()
    ['3', '*', '4', '=', '12', 'Answer:', '12']
    """
    if not text[-32:].rstrip("` \r\n").endswith("}"):
        return text
    thinking, tag, reply = text.rpartition("</think>")
    if not (_OBJECT.match(reply) and re.search(_ANSWER_KEY, reply)):
        return text
    return thinking + tag + _PIECE.sub(_contents, reply)


def _contents(piece: re.Match[str]) -> str:
    if piece["string"]:
        return f" {_ESCAPE.sub(_unescaped, piece[0][1:-1])}\n"
    kept = f"\nAnswer: {piece['number'] or ''}" if piece["answer"] else "\n"
    return kept.rjust(len(piece[0]), "\n")


def _unescaped(escape: re.Match[str]) -> str:
    character = chr(int(escape["code"], 16)) if escape["code"] else escape["sign"].replace("n", "\n")
    return character.rjust(len(escape[0]))
