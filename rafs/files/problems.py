"""Joins a question to the passage, the options and the earlier turns that data sets keep in other columns."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, cycle
from string import ascii_uppercase
from typing import Any

from rafs.files.cells import as_list
from rafs.files.rows import is_blank

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_LETTERED = re.compile(r"\(?([A-Za-z])\s?[.):]")


def whole_problem(question: str, passage: Any, options: Any) -> str:
    """The passage, the question and the options, less any that the question holds already."""
    if not passage and not options:
        return question
    before = passage.strip() if isinstance(passage, str) and passage.strip() not in question else ""
    lettered = option_lines(options)
    is_listed = all(
        re.search(rf"\b{letter}\W{{1,6}}{re.escape(text)}", question) or (not letter and text in question)
        for letter, text in lettered
    )
    after = (
        "" if is_listed else "\n".join(f"({letter}) {text}" if letter else text for letter, text in lettered)
    )
    return "\n".join(filter(None, (before, question, after)))


def with_history(question: Any, history: Any) -> Any:
    """A question as the last turn of a chat, if a cell lists the earlier turns in pairs, as Alpaca's does."""
    pairs = as_list(history)
    if not (isinstance(question, str) and isinstance(pairs, list) and pairs):
        return question
    if not all(isinstance(pair, list) and list(map(type, pair)) == [str, str] for pair in pairs):
        return question
    turns = [*chain.from_iterable(pairs), question]
    return [{"role": role, "content": text} for role, text in zip(cycle(("user", "assistant")), turns)]


def option_lines(cell: Any) -> list[tuple[str, str]]:
    """The letter and the text of each option, from a list, an object by letter, or text that lists them."""
    cell = as_list(cell)
    if isinstance(cell, str):
        return [("", cell.strip())] if _LETTERED.match(cell.strip()) else []
    if isinstance(cell, Mapping):
        by_letter = all(len(str(key)) == 1 for key in cell)
        cell = [text for text in cell.values() if text is not None] if by_letter else cell.get("text")
    if not isinstance(cell, list) or not 1 < len(cell) <= len(ascii_uppercase):
        return []
    if not all(isinstance(text, str | int | float) for text in cell):
        return []
    options = [(letter, str(text).strip()) for letter, text in zip(ascii_uppercase, cell, strict=False)]
    marks = [(letter, _LETTERED.match(text)) for letter, text in options]
    if all(mark and mark[1].upper() == letter for letter, mark in marks):
        return [(letter, _LETTERED.sub("", text, count=1).strip()) for letter, text in options]
    return options


def first_option_index(rows: Sequence[tuple[Any, Any]]) -> int | None:
    """Tell from the options and the gold of some rows whether gold is an option's index, as in MMLU.

    Returns:
        The first option's index: 0, unless the rows show 1. `None` if gold is a letter or a value.
    """
    listed = [(option_lines(options), _as_text(gold)) for options, gold in rows if not is_blank(gold)]
    listed = [(options, gold) for options, gold in listed if len(options) > 1]
    indices = [(_index(gold), len(options)) for options, gold in listed]
    is_value = [any(gold in _NUMBER.findall(text) for _, text in options) for options, gold in listed]
    if all(is_value):
        return None
    fits = (first for first in (0, 1) if all(first <= index < first + count for index, count in indices))
    return next(fits, None)


def option_letter(options: Any, gold: Any, first: int) -> Any:
    """The letter of the option whose index is `gold`. Any other gold stays as it is."""
    lettered, at = option_lines(options), _index(_as_text(gold)) - first
    return lettered[at][0] if len(lettered) > 1 and 0 <= at < len(lettered) else gold


def _as_text(gold: Any) -> str:
    """pandas saves the integers of a column that has a gap as floats."""
    return str(gold).strip().removesuffix(".0")


def _index(gold: str) -> int:
    """-1 for text that can't number one of 26 options."""
    return int(gold) if gold.isdecimal() and len(gold) <= 2 else -1
