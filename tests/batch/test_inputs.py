"""Several files, folders, globs and the ways in which they are stored."""

import pandas as pd
import pytest
from datasets import Dataset, DatasetDict

from rafs import Config
from rafs.batch import read_results, read_rows, read_traces, score_file, write_rows
from rafs.errors import InputError, OutputError

FAST = Config(preset="fast")
P = "What is 6 times 7?"
ROWS = [
    {"id": n, "problem": P, "trace": f"6 * 7 = {n}. The answer is {n}.", "gold": 42} for n in (41, 42, 43)
]


def fields(path):
    return [row.fields for row in read_traces(path)]


@pytest.mark.parametrize("name", ["a.jsonl.zst", "a.jsonl.bz2", "a.jsonl.xz", "a.xlsx", "a.feather"])
def test_what_pandas_saves_is_read_with_or_without_its_suffix(tmp_path, name):
    path, frame = tmp_path / name, pd.DataFrame(ROWS)
    if "jsonl" in name:
        frame.to_json(path, orient="records", lines=True)
    else:
        (frame.to_feather if "feather" in name else lambda path: frame.to_excel(path, index=False))(path)
    assert fields(path) == ROWS
    bare = path.rename(tmp_path / "bare")
    assert fields(bare) == ROWS
    path.write_bytes(bare.read_bytes()[:-12])
    with pytest.raises(InputError, match=name):
        fields(path)


@pytest.mark.parametrize("suffix", [".jsonl.zst", ".jsonl.bz2", ".jsonl.xz"])
def test_compressed_output_opens_in_pandas(tmp_path, suffix):
    write_rows(path := tmp_path / f"out{suffix}", ROWS)
    assert pd.read_json(path, lines=True).to_dict("records") == ROWS


def test_a_workbook_with_a_title_notes_and_a_sheet_for_each_run(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "runs.xlsx") as book:
        pd.DataFrame([["Read me", "first"]]).to_excel(book, sheet_name="Notes", index=False)
        pd.DataFrame(ROWS[:2]).to_excel(book, sheet_name="small", startrow=2, startcol=1, index=False)
        book.sheets["small"]["A1"] = "Results of Monday"
        pd.DataFrame([ROWS[2], ROWS[2] | {"trace": "1" * 32_767}]).to_excel(
            book, sheet_name="big", index=False
        )
    *rows, cut = read_traces(path)
    assert [(row.fields, row.part, row.line) for row in rows] == list(
        zip(ROWS, ["small", "small", "big"], [4, 5, 2], strict=True)
    )
    assert rows[0].group == rows[1].group != rows[2].group
    assert "Excel's limit" in cut.error


def test_a_saved_dataset_is_read_once_whatever_it_has_cached(tmp_path):
    DatasetDict(train=Dataset.from_list(ROWS)).save_to_disk(tmp_path, num_shards={"train": 2})
    Dataset.load_from_disk(tmp_path / "train").map(lambda row: {"extra": 1})
    assert fields(tmp_path) == fields(tmp_path / "train") == ROWS
    assert len({row.group for row in read_traces(tmp_path)}) == 1


def test_shards_score_as_one_file_from_a_list_a_glob_or_a_folder(save, tmp_path, run_score):
    shards = [save([row], f"part-{number}.jsonl") for number, row in zip((1, 2, 10), ROWS, strict=True)]
    save('{"accuracy": 0.3}', "metrics.json")
    output = tmp_path / "out.csv"
    for source in (shards, str(tmp_path / "part-*"), tmp_path):
        score_file(source, output, config=FAST)
        found = [(row.id, row.result.n_samples, row.columns["source_file"]) for row in read_results(output)]
        assert found == [(str(row["id"]), 3, str(shard)) for row, shard in zip(ROWS, shards, strict=True)]
    done = run_score(tmp_path, shards[0], "-o", output)
    assert "Scored 3 traces" in done.stdout
    assert f"Passed over {tmp_path / 'metrics.json'}" in done.stderr


@pytest.mark.parametrize(("model", "groups"), [({}, 2), ({"model": "m"}, 1)])
def test_other_files_are_other_runs_unless_they_name_one_model(save, model, groups):
    paths = [save([row | model for row in ROWS], f"llama-{version}.jsonl") for version in (2, 3)]
    assert len({row.group for row in read_traces(paths)}) == groups


def test_traces_in_a_folder_are_never_passed_over_or_overwritten(save, tmp_path):
    first = save(ROWS, "a.jsonl")
    with pytest.raises(OutputError, match="is an input"):
        score_file(tmp_path, first, config=FAST)
    assert [row.fields for row in read_rows(first)] == ROWS
    save([{"task": P, "said": row["trace"]} for row in ROWS], "b.jsonl")
    with pytest.raises(InputError, match=r"b\.jsonl.*--problem-column"):
        fields(tmp_path)


@pytest.mark.parametrize(
    ("name", "cause"), [("", "no file"), ("*.csv", "no file"), ("gone.csv", "No such file")]
)
def test_a_path_that_gives_nothing_is_an_error(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        fields(tmp_path / name)


@pytest.mark.parametrize("name", ["out.xlsx", "o" * 245 + ".jsonl", "taken.jsonl", "/proc/out.jsonl"])
def test_an_output_that_cannot_be_written_is_found_before_the_input_is_read(save, tmp_path, name):
    (tmp_path / ".taken.jsonl.draft").mkdir()
    with pytest.raises(OutputError, match="can't write"):
        score_file(save([{"no": "columns"}]), tmp_path / name, config=FAST)
