"""The manual's tables, and the scripts that write them."""

import ast
import re

import pytest

from benchmarks import tables

PAGE = (
    "Before.\n\n<!-- table: a -->\n| old |\n<!-- /table -->\n\n<!-- table: a-b -->\n<!-- /table -->\nAfter.\n"
)


def published():
    """Each script's name, with the name of each table that it publishes."""
    return [
        (path.stem, ast.literal_eval(node.args[0]))
        for path in tables.ROOT.glob("benchmarks/*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "publish"
    ]


def manual():
    return "".join(page.read_text(encoding="utf-8") for page in tables.PAGES)


@pytest.fixture
def page(tmp_path, monkeypatch):
    path = tmp_path / "page.md"
    path.write_text(PAGE)
    monkeypatch.setattr(tables, "PAGES", [path])
    return path


def test_every_marker_has_one_script_and_every_script_has_its_markers():
    marked = [found["name"] for found in tables.MARKED.finditer(manual())]
    assert sorted(marked) == sorted(name for _, name in published())
    assert len(set(marked)) == len(marked) == manual().count("<!-- table")


def test_the_manual_gives_the_command_of_every_script_with_a_table():
    assert set(re.findall(r"python -m benchmarks\.(\w+)", manual())) == {script for script, _ in published()}


def test_no_table_of_the_benchmarks_page_is_pasted():
    text = (tables.ROOT / "docs/benchmarks.md").read_text(encoding="utf-8")
    assert re.findall(r"^\|.*", tables.MARKED.sub("", text), re.MULTILINE) == []


def test_writing_replaces_only_the_named_table_and_can_be_repeated(page):
    for _ in range(2):
        tables.publish("a", ["x", "y"], [[1, r"\1 |z|"]], write=True)
        assert page.read_text() == PAGE.replace(
            "| old |\n", "| x | y |\n| --- | --- |\n| 1 | \\1 \\|z\\| |\n"
        )


def test_without_write_a_table_is_only_printed(page, capsys):
    tables.publish("a", ["x"], [[1]], write=False)
    assert capsys.readouterr().out == "| x |\n| --- |\n| 1 |\n\n"
    assert page.read_text() == PAGE


@pytest.mark.parametrize("text", ["No marker.\n", PAGE + PAGE, PAGE.replace("<!-- /table -->\n", "", 1)])
def test_a_missing_doubled_or_unclosed_marker_is_refused(page, text):
    page.write_text(text)
    with pytest.raises(LookupError, match="table 'a'"):
        tables.publish("a", ["x"], [[1]], write=True)
    assert page.read_text() == text
