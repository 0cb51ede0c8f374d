import subprocess
import sys

import pytest

from rafs import InputError, OutputError
from rafs.report import write_report


def test_the_command_writes_one_file_that_names_no_folder(scored, examples, tmp_path):
    command = [sys.executable, "-m", "rafs", "report", scored(examples)]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert (tmp_path / "report.html").as_uri() in printed
    assert tmp_path.name not in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("suffix", ["jsonl.gz", "csv", "parquet"])
def test_every_format_gives_the_same_page(scored, examples, tmp_path, suffix):
    pages = []
    for name in ("out.jsonl", f"out.{suffix}"):
        write_report(scored(examples, name), tmp_path / "report.html")
        pages.append((tmp_path / "report.html").read_text().replace(name, "NAME"))
    assert pages[0] == pages[1]


def test_a_bad_input_leaves_the_last_page_as_it_was(scored, examples, tmp_path, monkeypatch):
    results, page = scored(examples), tmp_path / "report.html"
    page.write_text("kept")
    (tmp_path / "empty.jsonl").touch()
    monkeypatch.setattr("rafs.report.page.MAX_TRACES", 20)
    for files, message in [
        (tmp_path / "traces.jsonl", "Run `rafs score` on the file first"),
        (tmp_path / "empty.jsonl", "holds no results"),
        (tmp_path / "missing.jsonl", "No such file"),
        ([results] * 2, "at most 20 traces"),
        ([results] * 13, "from 1 to 12 result files"),
    ]:
        with pytest.raises(InputError, match=message):
            write_report(files, page)
    assert page.read_text() == "kept"


def test_a_page_never_takes_the_place_of_data(scored, examples, tmp_path):
    results = scored(examples)
    (tmp_path / "link.html").symlink_to(results)
    for output, message in [("traces.jsonl", r"end its name with \.html"), ("link.html", "is an input")]:
        with pytest.raises(OutputError, match=message):
            write_report(results, tmp_path / output)
