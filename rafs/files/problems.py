"""Joins a question to the passage and the options that data sets keep in other columns."""

import re
from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any

from rafs.files.cells import as_list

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
