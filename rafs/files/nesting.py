"""Finds the rows in a record that only wraps them: under any key, by id, or column by column."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from rafs.files.columns import Columns, candidates, has_trace_column, look_up
from rafs.files.layouts import LAYOUTS
from rafs.files.layouts.lm_eval import is_harness_results, logged_samples
from rafs.files.replies import is_chat, texts_of
from rafs.files.rows import Fields, Row, as_row

MAX_DEPTH = 4
"""How far down rows are looked for. lm-evaluation-harness, at two levels, is the deepest known."""
ROWS_TO_TRY = 20
"""A list is one of rows if any of its first items is. Several are tried, as the first may be broken."""
_MODEL_HOLDERS = ("metadata", "config")


class _Table(NamedTuple):
    keys: tuple[str, ...]
    records: Sequence[Any]
    model: str | None


def unnest(rows: Iterable[Row], named: Columns) -> Iterator[Row]:
    """Replace each record that wraps rows with those rows. They take its `model`, if they name none."""
    rows = iter(rows)
    first = list(islice(rows, 2))
    is_alone = len(first) == 1
    for row in chain(first, rows):
        if not (tables := _wrapped_tables(row.fields, named, is_alone=is_alone)):
            yield row
            continue
        records = ((table, record) for table in tables for record in table.records)
        for number, (table, record) in enumerate(records, 1):
            inner = as_row(number if is_alone else row.line, record)
            if table.model and not inner.error and "model" not in candidates(tuple(record)):
                inner = replace(inner, fields={**record, "model": table.model})
            yield replace(inner, part=".".join(table.keys) if len(tables) > 1 else row.part)


def _wrapped_tables(fields: Fields, named: Columns, *, is_alone: bool) -> list[_Table]:
    if is_harness_results(fields):
        model, tasks = logged_samples(fields)
        return [_Table((task,), records, model) for task, records in tasks.items()]
    # A wrapper may have a `prompt` or an `input` of its own, which is a template or a file's name.
    if _is_row(fields, named) and (not is_alone or _is_known_layout(fields) or _has_replies(fields)):
        return []
    tables = list(_tables(fields, named, (), None))
    # Rows with no reply beside rows with one are worked examples for the prompt.
    answered = [
        table
        for table in tables
        if any(_is_answered(record, named) for record in table.records[:ROWS_TO_TRY])
    ]
    return answered or ([] if _is_row(fields, named) else tables)


def _tables(value: Any, named: Columns, keys: tuple[str, ...], model: str | None) -> Iterator[_Table]:
    if len(keys) > MAX_DEPTH:
        return
    if isinstance(value, Mapping):
        model = _model_of(value) or model
        if records := _transposed(value, named) or _keyed(value, named):
            yield _Table(keys, records, model)
            return
        children: Iterable[tuple[Any, Any]] = value.items()
    elif isinstance(value, list):
        if any(_is_row(item, named) for item in value[:ROWS_TO_TRY]):
            yield _Table(keys, value, model)
            return
        children = enumerate(value)
    else:
        return
    for key, child in children:
        if isinstance(child, Mapping | list):
            yield from _tables(child, named, (*keys, str(key)), model)


def _transposed(value: Fields, named: Columns) -> list[Fields]:
    """The rows of a table that was saved column by column, or as `columns` and `data`, as pandas does."""
    match value:
        case {"columns": list(names), "data": [list(), *_] as data}:
            return [
                dict(zip(map(str, names), cells, strict=False)) for cells in data if isinstance(cells, list)
            ]
    problems = _problem_cell(value, named)
    if isinstance(problems, list) and not is_chat(problems):
        lists = {name: cells for name, cells in value.items() if isinstance(cells, list)}
        if all(len(cells) == len(problems) for cells in lists.values()):
            return [dict(zip(lists, cells, strict=True)) for cells in zip(*lists.values(), strict=True)]
    if isinstance(problems, Mapping) and not is_chat(problems):
        columns = {name: cells for name, cells in value.items() if isinstance(cells, Mapping)}
        if sum(not cells.keys().isdisjoint(problems) for cells in columns.values()) > 1:
            rows: defaultdict[str, dict[str, Any]] = defaultdict(dict)
            for name, cells in columns.items():
                for key, cell in cells.items():
                    rows[key][name] = cell
            return _with_ids(rows)
    return []


def _keyed(value: Fields, named: Columns) -> list[Fields]:
    """The rows of an object that holds each under its id."""
    # OpenCompass keeps a label among the rows.
    records = {key: record for key, record in value.items() if not isinstance(record, str)}
    is_keyed = all(isinstance(row, Mapping) for row in records.values())
    early = list(islice(records.values(), ROWS_TO_TRY))
    is_table = is_keyed and 2 * sum(_is_row(record, named) for record in early) > len(early)
    return _with_ids(records) if is_table and (len(records) == len(value) or "0" in records) else []


def _with_ids(records: Mapping[str, Fields]) -> list[Fields]:
    """A key is its row's id, unless the keys only count the rows."""
    if list(records) == list(map(str, range(len(records)))):
        return list(records.values())
    return [row if "id" in candidates(tuple(row)) else {"id": key, **row} for key, row in records.items()]


def _problem_cell(fields: Fields, named: Columns) -> Any:
    names = [named["problem"]] if "problem" in named else candidates(tuple(fields)).get("problem", [])
    return next(filter(None, (look_up(fields, name) for name in names)), None)


def _is_row(record: Any, named: Columns) -> bool:
    if not isinstance(record, Mapping):
        return False
    cell = _problem_cell(record, named)
    is_dialogue = isinstance(cell, list) and isinstance(cell[0], Mapping) and "from" in cell[0]
    return isinstance(cell, str) or is_chat(cell) or is_dialogue or _is_known_layout(record)


def _is_known_layout(fields: Fields) -> bool:
    return any(layout.recognises(fields) for layout in LAYOUTS)


def _is_answered(record: Any, named: Columns) -> bool:
    return isinstance(record, Mapping) and (_is_known_layout(record) or has_trace_column(record, named))


def _has_replies(fields: Fields) -> bool:
    """Whether a record has a reply of its own, as opposed to rows under `samples` or a path in `output`."""
    found = candidates(tuple(fields))
    cells = (fields[name] for name in (*found.get("trace", ()), *found.get("samples", ())))
    own = (cell for cell in cells if not (isinstance(cell, list) and cell and _is_row(cell[0], {})))
    return any(" " in text for cell in own for text in texts_of(cell))


def _model_of(wrapper: Fields) -> str | None:
    holders = [wrapper, *(wrapper[key] for key in _MODEL_HOLDERS if isinstance(wrapper.get(key), Mapping))]
    cells = (holder[name] for holder in holders for name in candidates(tuple(holder)).get("model", ()))
    return next((cell for cell in cells if isinstance(cell, str)), None)
