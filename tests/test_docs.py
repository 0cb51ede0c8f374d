"""The examples of the docstrings and of the manual run as they are printed.

A page's blocks run in order, in one new folder that holds a copy of `examples/`:

- `python` must not raise, and `sh` must not fail. A page's Python blocks share their names.
- `pycon` and `console` must also print what they show, where `...` stands for any text.
- `pip` and `pytest` do nothing, and a script of `benchmarks/` or `verifiers/` only has to exist.
- A block on the line after `<!-- not run: REASON -->` is not run, but its imports from rafs must work.
"""

import ast
import doctest
import importlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
MODULES = [path for path in sorted(ROOT.glob("rafs/**/*.py")) if b">>> " in path.read_bytes()]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

BLOCK = re.compile(r"(<!-- not run: [^\n]+ -->\n)?^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*\n)((?:(?!\$ ).*\n)*)", re.MULTILINE)
PRELUDE = """
pip() { :; }
pytest() { :; }
python() {
    case "$1 ${2-}" in
    benchmarks/* | verifiers/*) test -f "$ROOT/$1" ;;
    "-m benchmarks."* | "-m verifiers."*) test -f "$ROOT/${2//.//}.py" ;;
    *) command python "$@" ;;
    esac
}
"""


def name_of(path):
    return path.relative_to(ROOT).as_posix()


def shell(script):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", PRELUDE + script],
        env=os.environ | {"PATH": path, "ROOT": str(ROOT), "COLUMNS": "100"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, f"{script}\n{done.stderr}"
    return done.stdout


def import_rafs(code):
    for node in ast.parse(code).body:
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "rafs":
            exec(ast.unparse(node), {})


def run_block(language, code, names):
    if language == "python":
        exec(code, names)
    elif language == "pycon":
        session = doctest.DocTestParser().get_doctest(code, {}, "the page", None, 0)
        session.globs = names
        assert not doctest.DocTestRunner(optionflags=LOOSELY).run(session, clear_globs=False).failed
    elif language in ("sh", "bash"):
        shell(code)
    elif language == "console":
        for command, shown in COMMAND.findall(code):
            printed = shell(command)
            assert not shown.strip() or doctest.OutputChecker().check_output(shown, printed, LOOSELY), printed


@pytest.fixture
def _folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("_folder")
@pytest.mark.parametrize("page", [page for page in PAGES if b"```" in page.read_bytes()], ids=name_of)
def test_the_examples_of_a_page(page):
    names = {"__name__": "__main__"}
    for not_run, language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if not not_run:
            run_block(language, code, names)
        elif language == "python":
            import_rafs(code)


@pytest.mark.usefixtures("_folder")
@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=name_of)
def test_an_example_script(script):
    assert "which is false" in shell(f"python {name_of(script)}")


@pytest.mark.usefixtures("_folder")
@pytest.mark.parametrize("path", MODULES, ids=name_of)
def test_the_docstrings_of_a_module(path):
    name = name_of(path).removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    failed, attempted = doctest.testmod(importlib.import_module(name), optionflags=LOOSELY)
    assert attempted and not failed


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_pages_links_lead_to_files(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]*)?\)", BLOCK.sub("", page.read_text(encoding="utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
