"""Numbers such as `12,5` and `1.250,5`, as spreadsheets in much of the world save them.

One cell can't tell: `1,2` may be two roots, and `1,250` may be over a thousand. So a column is converted only
when all of its cells are such numbers, and one of them has a comma that can't mark thousands.
"""

import re
from collections.abc import Iterable

from rafs.files.rows import Row

_NUMBER = re.compile(r"[-−]?(\d+|\d{1,3}([.\s]\d{3})+)(,\d+)?")
_THOUSANDS = re.compile(r"[-−]?[1-9]\d{0,2},\d{3}")
_GROUP_MARK = re.compile(r"[.\s]")


def decimal_comma_columns(rows: Iterable[Row]) -> set[str]:
    shown, ruled_out = set(), set()
    for name, cell in (item for row in rows for item in row.fields.items()):
        if name in ruled_out or not (cell := cell.strip()):
            continue
        if not _NUMBER.fullmatch(cell):
            ruled_out.add(name)
        elif "," in cell and not _THOUSANDS.fullmatch(cell):
            shown.add(name)
    return shown - ruled_out


def with_decimal_points(row: Row, columns: set[str]) -> Row:
    cells = {
        name: _GROUP_MARK.sub("", cell).replace(",", ".") if name in columns else cell
        for name, cell in row.fields.items()
    }
    return Row(row.line, cells, row.error)
