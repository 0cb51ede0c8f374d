"""Finds the labels of a numbered list by their counting, since one alone may pass for maths."""

import re
from collections import defaultdict

from rafs.reading.sentences import MARKER
from rafs.reading.spans import Span

_ITEM = re.compile(
    rf"""\n[ \t]*+(?P<label>{MARKER}{{0,3}}+
    (?P<lead>(?:[^\w\s$\\.]{{1,3}}[ ]?|_)?(?:(?i:step|no\.)[ ]?|[A-Z]|\d\.(?=\d))?)
    (?P<number>\d{{1,2}})(?:st|nd|rd|th)?
    (?P<mark>(?:(?:/|[ ]of[ ])\d{{1,2}})?(?:[ ]step)?(?:[ ][-–—|>]|[^\w\s$\\(=+%]{{0,4}}_?))[ ]++)""",
    re.VERBOSE,
)
_WORDED = re.compile(r"\**+[A-Z][a-z]++[ ,]")


def counted_labels(text: str) -> list[Span]:
    r"""Labels such as `2 -`, `S2:` and `[Step 2 of 5]` that open lines, and count up from 1 in one form.

    A table of values may do that too, so a worded sentence must follow one of a list's labels.

    >>> counted_labels("1 - Add them.\n2 - 3 + 4 = 7")
    [Span(start=0, end=4), Span(start=14, end=18)]
    """
    lines = "\n" + text
    by_form: dict[str, list[list[re.Match[str]]]] = defaultdict(list)
    for item in _ITEM.finditer(lines):
        if form := item["lead"] + item["mark"]:
            lists, number = by_form[form], int(item["number"])
            if number == 1:
                lists.append([item])
            elif lists and number - 1 in (len(lists[-1]), len(lists[-1]) - 1):
                lists[-1][number - 1 :] = [item]  # Of two with one number, the first was a line of maths.
    return sorted(
        Span(item.start("label") - 1, item.end() - 1)
        for lists in by_form.values()
        for items in lists
        if len(items) > 1 and any(_WORDED.match(lines, item.end()) for item in items)
        for item in items
        if not (item is items[-1] and _may_subtract(item))
    )


def _may_subtract(item: re.Match[str]) -> bool:
    """Whether it may be the sum that the line above leads into, as in `2 - Subtract:` and `3 - 1 = 2`."""
    lines = item.string
    is_led_into = lines.endswith((":", ":\r", ":\n"), 0, item.start())
    return is_led_into and item["mark"] == " -" and not _WORDED.match(lines, item.end())
