"""The guide from a harness log to the report, run as written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_guide_leads_from_the_log_to_a_report(tmp_path, rows_of):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    blocks = re.findall(r"```sh\n(rafs .*?)```", (ROOT / "docs/lm-eval.md").read_text(), re.DOTALL)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    script = ["sh", "-ec", "".join(blocks)]
    done = subprocess.run(script, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr

    rows = rows_of(tmp_path / "results.jsonl")
    assert [row["id"] for row in rows] == list(range(8))
    assert (rows[2]["quadrant"], rows[5]["quadrant"]) == ("silent_failure", "extraction_failure")
    assert (rows[6]["answer_correct"], rows[6]["decision"]) == (True, "abstain")
    assert "Accuracy 6 75.0%" in " ".join(done.stdout.split())
    assert "16 * 7 = 102" in (tmp_path / "report.html").read_text()
