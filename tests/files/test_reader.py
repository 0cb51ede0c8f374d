import gzip
import json
import os
import threading

import pandas as pd
import pytest

from rafs.errors import InputError
from rafs.files import read_rows
from rafs.files.formats import json_rows

ROWS = [
    {"question": "What is 3 × 4; in all?", "response": 'Say "twelve",\nas 3 × 4 = 12.'},
    {"question": "Halve 1,000.", "response": "1,000 / 2 = 500"},
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def table(sep=","):
    return pd.DataFrame(ROWS).to_csv(index=False, sep=sep)


def fields(path, **options):
    return [row.error or dict(row.fields) for row in read_rows(path, **options)]


SAVED = {
    "plain.jsonl": LINES,
    "marked.jsonl": "".join("\ufeff" + line for line in LINES.splitlines(keepends=True)),
    "gaps.jsonl": "\n \n" + LINES.replace("\n", "\r\n\r\n") + "{}\n",
    "indented.jsonl": "".join("  " + line for line in LINES.splitlines(keepends=True)),
    "powershell.jsonl": LINES.encode("utf-16"),
    "lines.json": LINES,
    "array.jsonl": json.dumps(ROWS),
    "pretty.json": json.dumps(ROWS, indent=2),
    "jq.json": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped.json": json.dumps({"name": "run", "data": ROWS}, indent=1),
    "zipped.jsonl.gz": gzip.compress(LINES.encode()),
    "zipped-unannounced.jsonl": gzip.compress(LINES.encode()),
    "nameless-json": LINES,
    "nameless-table": table(),
    "nameless-parquet": pd.DataFrame(ROWS).to_parquet(),
    "plain.parquet": pd.DataFrame(ROWS).to_parquet(),
    "plain.csv": table(),
    "CAPITALS.CSV.GZ": gzip.compress(table().encode()),
    "tabs.tsv": table("\t"),
    "tabs.csv": table("\t"),
    "semicolons.csv": "\ufeff" + table(";").replace("\n", "\r\n"),
    "hint.csv": "sep=;\n" + table(";"),
    "title.csv": "Run 7, second try\nModel,small\n,\n\n" + table() + ",\n,\n",
    "bracketed-title.csv": "[Draft] results\n" + table(),
    "joined.csv": table() + table(),
    "unicode-text.txt": table("\t").encode("utf-16"),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_rows(save, name):
    rows = fields(save(SAVED[name], name))
    assert rows == (ROWS * 2 if name == "joined.csv" else ROWS)


def test_a_header_of_unknown_names_is_found_under_a_title(save):
    assert fields(save("Exported on Monday;;\n\nleft;mid;right\n1,5;2;3\n", "in.csv")) == [
        {"left": "1.5", "mid": "2", "right": "3"}
    ]


@pytest.mark.parametrize(
    ("saved", "read"),
    [
        (["12,5", "1.250,75", "1\xa0000", "0,125", "7"], ["12.5", "1250.75", "1000", "0.125", "7"]),
        (["1,250", "7"], ["1,250", "7"]),
        (["1,2", "\\sqrt{2}"], ["1,2", "\\sqrt{2}"]),
        (["1,2", "0.5"], ["1,2", "0.5"]),
    ],
)
def test_decimal_commas_are_converted_only_where_the_whole_column_shows_them(save, saved, read):
    path = save("problem;answer\n" + "".join(f"p;{cell}\n" for cell in saved), "in.csv")
    assert [row["answer"] for row in fields(path)] == read


def test_a_space_after_each_comma_is_part_of_no_cell(save):
    assert fields(save('problem, trace\np, "1, then 2"\n', "in.csv")) == [
        {"problem": "p", "trace": "1, then 2"}
    ]


def test_a_table_can_have_one_column(save):
    assert fields(save("text\none\ntwo\n", "in.csv")) == [{"text": "one"}, {"text": "two"}]


def test_a_cell_can_be_longer_than_the_csv_module_allows(save):
    assert fields(save(f"problem,trace\np,{'x' * 400_000}\n", "in.csv"))[0]["trace"] == "x" * 400_000


@pytest.mark.parametrize(
    "bad", [b'{"question": "cut', b"[1, 2]", b"a title", b'{"a": "\xff"}', b'{"a":' * 5000]
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_bad_line_spoils_only_itself(save, bad, place):
    lines = LINES.encode().splitlines()
    lines.insert(place, bad)
    rows = list(read_rows(save(b"\n".join(lines))))
    assert [row.line for row in rows if row.error] == [place + 1]
    assert [row.fields for row in rows if not row.error] == ROWS


def test_table_rows_name_the_line_that_they_start_on(save):
    text = 'Title\nproblem,trace\na,"one\ntwo"\n\nb,1,000\nc,"open"ed\nd,fine\n'
    rows = list(read_rows(save(text, "in.csv")))
    assert [(row.line, row.error is None) for row in rows] == [(3, True), (6, False), (7, False), (8, True)]
    assert "3 cells under 2 columns" in rows[1].error


def test_another_encoding_is_asked_for_and_never_guessed(save):
    path = save(table().encode("cp1252"), "in.csv")
    assert "--encoding" in fields(path)[0]
    assert fields(path, encoding="cp1252") == ROWS


@pytest.mark.parametrize("block", [7, 64, 1 << 20])
def test_an_array_is_read_in_blocks_with_its_line_numbers(save, monkeypatch, block):
    monkeypatch.setattr(json_rows, "BLOCK_CHARACTERS", block)
    rows = list(read_rows(save(json.dumps(ROWS * 3, indent=2), "in.json")))
    assert [(row.line, row.fields) for row in rows] == list(zip(range(2, 26, 4), ROWS * 3, strict=True))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.json", json.dumps(ROWS, indent=2)[:-2], "line 9: not valid JSON"),
        ("cut.jsonl.gz", gzip.compress(LINES.encode())[:-9], "ended before"),
        ("cut.parquet", SAVED["plain.parquet"][:-9], "Parquet"),
        ("book.xlsx", b"PK\x03\x04\x14\x00\x06\x00", "workbook"),
        ("twice.csv", "problem,trace,trace\na,b,c\n", "more than one column named 'trace'"),
    ],
)
def test_an_unreadable_file_is_an_error_with_its_name(save, name, content, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        fields(save(content, name))


def test_a_missing_file_or_encoding_is_an_error(tmp_path, save):
    with pytest.raises(InputError, match="No such file"):
        fields(tmp_path / "absent.jsonl")
    with pytest.raises(InputError, match="no encoding named 'latin-99'"):
        fields(save(LINES), encoding="latin-99")


def test_a_named_pipe_is_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=(SAVED["zipped.jsonl.gz"],), daemon=True).start()
    assert fields(pipe) == ROWS
