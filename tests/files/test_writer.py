import csv
import os

import pandas as pd
import pytest

from rafs.errors import InputError, OutputError
from rafs.files import BadRow, Scored, read_results, read_rows, write_rows
from rafs.result import Components, Result, Step

RESULT = Result(
    score=12.5,
    decision="review",
    reasons=["Step 1 is wrong."],
    suspect_step=0,
    problem='=1+1, "or"\n’twas × 2',
    steps=[Step(text="2 - 7 = -4", probability=0.1, start=0, end=10)],
    components=Components(validity=0.1, support=1),
    answer="-4",
    derived_answer="'=x",
    repaired_answer="-1/2",
    answer_correct=False,
    models={"nli": "some/model"},
)
ROWS = [{"id": "a", "line": 1, "error": "broken"}, {"id": "@b", **RESULT.model_dump()}]


@pytest.mark.parametrize(
    "suffix", ["", ".jsonl", ".json", ".csv", ".tsv", ".parquet", ".jsonl.gz", ".CSV.gz"]
)
def test_results_come_back_as_they_were_written(tmp_path, suffix):
    write_rows(path := tmp_path / f"out{suffix}", ROWS)
    assert list(read_results(path)) == [BadRow("a", 1, "broken"), Scored("@b", RESULT)]
    assert list(tmp_path.iterdir()) == [path]


def test_parquet_is_flat_and_typed(tmp_path):
    write_rows(tmp_path / "out.parquet", ROWS)
    frame = pd.read_parquet(tmp_path / "out.parquet")
    assert list(frame.columns[:3]) == ["id", "schema_version", "score"]
    assert frame.loc[1, ["score", "components.validity", "answer_correct"]].tolist() == [12.5, 0.1, False]


@pytest.mark.parametrize("text", ["=SUM(A1)", "+1+1", "-1+1", "@x", "\t=1", " =1", "\r=1", "-2e"])
def test_a_cell_that_starts_like_a_formula_stays_text(tmp_path, text):
    write_rows(path := tmp_path / "out.csv", [{text: text, "number": -3, "answer": "-3.5"}])
    with path.open(newline="") as file:
        assert list(csv.reader(file)) == [["'" + text, "number", "answer"], ["'" + text, "-3", "-3.5"]]


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_half_an_emoji_and_a_huge_id_can_be_written(tmp_path, suffix):
    write_rows(path := tmp_path / f"out{suffix}", [{"id": 2**70, "text": "cut \ud83d"}])
    (row,) = read_rows(path)
    assert (int(row.fields["id"]), row.fields["text"][:4]) == (2**70, "cut ")


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_an_input_is_never_overwritten_under_any_name(tmp_path, save, link):
    source = target = save("precious")
    if link:
        link(source, target := tmp_path / "other.jsonl")
    with pytest.raises(OutputError, match="is an input"):
        write_rows(target, ROWS, inputs=[source])
    assert source.read_text() == "precious"


def test_a_failure_leaves_the_old_file_whole(tmp_path, save):
    def rows():
        yield ROWS[0]
        raise InputError("half way")

    path = save("old", "out.jsonl")
    with pytest.raises(InputError):
        write_rows(path, rows())
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_private_file_stays_private(save):
    (path := save("old", "out.jsonl")).chmod(0o600)
    write_rows(path, ROWS)
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "cause"), [("out.xlsx", r"\.csv, \.json"), ("absent/out.csv", "no folder"), (".", "a folder")]
)
def test_a_bad_place_is_refused_before_any_row_is_made(tmp_path, name, cause):
    with pytest.raises(OutputError, match=cause):
        write_rows(tmp_path / name, iter(pytest.fail, None))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"problem": "p", "trace": "t"}, "Run `rafs score`"),
        (ROWS[1] | {"schema_version": 99}, "schema version 99"),
        (ROWS[1] | {"score": "high"}, "bad value for 'score'"),
    ],
)
def test_what_is_not_a_result_is_refused_with_its_line(save, row, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        list(read_results(save([ROWS[0], row])))
