"""Tells the rows that people and scripts add under a table, such as `Total`, from its traces."""

import re

from rafs.files.rows import Fields, is_blank

_FIGURE = r"-?[$€£]?\d[\d.,]*+(?:/\d++| ?%)?"
_LABEL = re.compile(
    r"(?:(?:grand|sub|overall)[ -]?)?"
    r"(?:totals?|sum|average|avg|mean|median|count|accuracy|overall|summe|gesamt|moyenne|promedio|合计|总计)"
    rf"[ :=]*+(?:{_FIGURE})?",
    re.IGNORECASE,
)
_FIGURE_OR_FORMULA = re.compile(rf"{_FIGURE}|=[A-Z]++\(.*")


def is_total(fields: Fields) -> bool:
    """Whether a row holds a label such as `Total` or `Average`, and otherwise only figures.

    Args:
        fields: The row's cells, by column.

    Returns:
        `False` for any row with other text, so one with a problem or a reply is never taken for a total.

    Example:
        >>> is_total({"question": "Total", "response": "", "tokens": "1,204"})
        True
        >>> is_total({"question": "Total of 3 and 4?", "response": "", "tokens": "0"})
        False
    """
    has_label = False
    for cell in fields.values():
        if isinstance(cell, int | float) or is_blank(cell):
            continue
        if not isinstance(cell, str):
            return False
        if _LABEL.fullmatch(cell.strip()):
            has_label = True
        elif not _FIGURE_OR_FORMULA.fullmatch(cell.strip()):
            return False
    return has_label
