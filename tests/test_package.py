"""The package as users get it. Its dependencies come from the tests' own environment."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import rafs

ROOT = Path(__file__).parents[1]
SILENT_FAILURE = {"problem": "Take 8 from 5 times 6.", "trace": "5 * 6 = 32. 32 - 8 = 22."}


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def install_and_score(source, folder):
    site = folder / "site"
    python(
        "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "--target", site, source
    )
    outside = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert Path(python("-c", "import rafs; print(rafs.__file__)", **outside).strip()).is_relative_to(site)
    command = site / "bin/rafs"
    python(
        command, "score", "-", "--preset=fast", "-o", "out.jsonl", input=json.dumps(SILENT_FAILURE), **outside
    )
    python(command, "report", "out.jsonl", **outside)
    assert "5 * 6 = 32" in (folder / "report.html").read_text(encoding="utf-8")
    return json.loads((folder / "out.jsonl").read_bytes())


def test_the_wheel_holds_only_rafs_and_scores_a_trace(tmp_path):
    python("-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        files = [name for name in archive.namelist() if ".dist-info/" not in name]
    assert {name.partition("/")[0] for name in files} == {"rafs"}
    assert "rafs/py.typed" in files
    assert install_and_score(wheel, tmp_path)["failure"] == "silent_failure"


@pytest.mark.needs("git")
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a clone")
def test_a_git_url_installs_and_scores_a_trace(tmp_path):
    assert install_and_score(f"git+{ROOT.as_uri()}", tmp_path)["failure"] == "silent_failure"


def test_every_public_name_is_there():
    assert [getattr(rafs, name).__name__ for name in rafs.__all__] == rafs.__all__
    assert set(rafs.__all__) <= set(dir(rafs))
    assert not hasattr(rafs, "score")


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import rafs.cli; rafs.cli.build_app()", {"numpy", "pydantic", "sympy", "torch"}),
        (
            f"import rafs; rafs.score_traces([{SILENT_FAILURE}], preset='fast')",
            {"jinja2", "math_core", "openai", "pyarrow", "rich", "torch"},
        ),
    ],
)
def test_heavy_libraries_wait_until_they_are_needed(code, unwanted):
    assert unwanted & set(python("-c", f"import sys; {code}; print(*sys.modules)").split()) == set()
