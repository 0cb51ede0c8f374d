"""A data set's rows as a DataFrame, a Hugging Face Dataset or a file, with lists and objects kept nested."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rafs.curation.formats import Format, Record
from rafs.errors import ConfigError, OutputError
from rafs.files import atomic_write, check_output, write_rows
from rafs.files.carried import SOURCE_COLUMNS
from rafs.files.compression import uncompressed_name
from rafs.files.formats import format_named
from rafs.files.json_text import to_json

if TYPE_CHECKING:
    import datasets
    import pandas
    import pyarrow


def to_pandas(rows: Sequence[Record], format: Format) -> "pandas.DataFrame":
    """The rows as a DataFrame."""
    return _library("pandas").DataFrame(_for_analysis(rows, format))


def to_dataset(rows: Sequence[Record], format: Format) -> "datasets.Dataset":
    """The rows as a Dataset in memory."""
    return _library("datasets").Dataset(_arrow_table(_for_analysis(rows, format)))


def check_data_set_output(path: str | Path, format: Format, inputs: Iterable[str | Path]) -> None:
    """Raise `OutputError` now if the data set can't be written there."""
    check_output(path, inputs=inputs)
    if format not in ("input", "results") and _suffix(path) in (".csv", ".tsv"):
        raise OutputError(f"a trainer can't read lists from {path}: end its name with .jsonl or .parquet")
    if (
        format != "results"
        and _suffix(path) == ".parquet"
        and uncompressed_name(Path(path)) != Path(path).name
    ):
        raise OutputError(f"Parquet is compressed already: leave {Path(path).suffix} off {path}")


def write_data_set(
    path: str | Path, rows: Sequence[Record], format: Format, *, inputs: Sequence[str | Path] = ()
) -> None:
    """Write rows as `write_rows` does, but in Parquet keep them nested, unless they are a result file."""
    check_data_set_output(path, format, inputs)
    if format == "results" or _suffix(path) != ".parquet":
        write_rows(path, rows, inputs=inputs)
        return

    import pyarrow.parquet as pq

    with atomic_write(path, inputs=inputs) as stream:
        pq.write_table(_arrow_table(rows), stream)


def _suffix(path: str | Path) -> str | None:
    named = format_named(Path(path))
    return named.suffixes[0] if named else None


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise ConfigError(f"this needs {name}: pip install {name}") from None


def _for_analysis(rows: Sequence[Record], format: Format) -> Sequence[Record]:
    """Each component of a result becomes a column, under the name that it has in a CSV file."""
    return [dict(_cells(row)) for row in rows] if format == "results" else rows


def _cells(row: Record) -> Iterable[tuple[str, Any]]:
    for name, cell in row.items():
        if name == "components":
            yield from ((f"{name}.{part}", value) for part, value in cell.items())
        elif name != SOURCE_COLUMNS:
            yield name, cell


def _arrow_table(rows: Sequence[Record]) -> "pyarrow.Table":
    import pyarrow as pa

    names = dict.fromkeys(name for row in rows for name in row)
    return pa.table({name: _arrow_column([row.get(name) for row in rows]) for name in names})


def _arrow_column(cells: list[Any]) -> "pyarrow.Array":
    """A column of mixed types becomes text. So does one with an empty object, which Parquet can't hold."""
    import pyarrow as pa

    with suppress(pa.ArrowException, OverflowError, UnicodeError):
        if "struct<>" not in str((column := pa.array(cells)).type):
            return column
    texts = (cell if isinstance(cell, str | None) else to_json(cell) for cell in cells)
    return pa.array([text and text.encode(errors="backslashreplace").decode() for text in texts], pa.string())
