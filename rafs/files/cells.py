"""Restores values that a table changed: a list saved as text, or an integer saved as a float."""

import ast
import io
import json
import tokenize
import warnings
from contextlib import suppress
from typing import Any

from rafs.files.rows import Id, is_blank

# What R, pandas, databases, spreadsheets and people write for a missing value. "None" can be an answer.
_NO_VALUE = frozenset(
    {"", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL"}
    | {"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
)
_SPEAKERS = {"human": "user"} | dict.fromkeys(("gpt", "chatgpt", "bard", "bot"), "assistant")
_TURN_KEYS = (("from", "value"), ("role", "prompt"))
_OPENINGS = ("'", '"', "{", "[", "]")
_NOT_A_LITERAL = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError, tokenize.TokenError)


def as_list(cell: Any) -> Any:
    """The list that a cell spells in JSON, or as pandas and NumPy print one. Other cells stay as they are."""
    text = cell.strip() if isinstance(cell, str) else ""
    if text.startswith("[") and text.endswith("]") and text[1:].lstrip().startswith(_OPENINGS):
        for parse in (json.loads, _printed_list):
            with suppress(*_NOT_A_LITERAL):
                if isinstance(items := parse(text), list) and _holds_text(items):
                    return items
    return cell


def _holds_text(items: list[Any]) -> bool:
    """A trace such as `[[1, 2], [3, 4]]` is a matrix, not a list of traces."""
    leaves = (leaf for item in items for leaf in (item if isinstance(item, list) else [item]))
    return all(isinstance(leaf, str | dict) for leaf in leaves)


def _printed_list(text: str) -> object:
    """Parse a list that Python or NumPy printed, without running it. NumPy's missing commas are added."""
    pieces, after_item = [], False
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.string.strip():
            is_text = token.type == tokenize.STRING
            pieces += [","] * (after_item and (is_text or token.string == "{")) + [token.string]
            after_item = is_text or token.string == "}"
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(" ".join(pieces))


def as_messages(cell: Any) -> Any:
    """ShareGPT's and OpenCompass's turns as chat messages. Other cells stay as they are."""
    if isinstance(cell, list) and cell:
        for who, text in _TURN_KEYS:
            if all(isinstance(turn, dict) and who in turn and text in turn for turn in cell):
                return [
                    {"role": _SPEAKERS.get(str(turn[who]).lower(), turn[who]), "content": turn[text]}
                    for turn in cell
                ]
    return cell


def as_id(cell: Any, *, otherwise: int) -> Id:
    """The cell as an integer or a string, or `otherwise` if it is blank."""
    if is_blank(cell):
        return otherwise
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return cell if isinstance(cell, int) else str(cell)


def as_value(cell: Any) -> Any:
    """A single value, or `None` for a blank. Some data sets wrap the gold answer in a list of one."""
    if isinstance(cell, list) and len(cell) == 1:
        cell = cell[0]
    if isinstance(cell, str):
        cell = cell.strip()
        return None if cell in _NO_VALUE else cell
    return None if is_blank(cell) else cell
