"""Files that release 0.1.0 wrote or accepted still open with every field intact. Never regenerate them.

The results hold the same rows in each output format. `calibrated.toml` was written by calibration.
"""

import base64
import gzip
import json
import re
import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rafs import Config, Result, Scorer
from rafs.batch import BadRow, read_results
from rafs.cli import build_app

RELEASE = Path(__file__).parent / "0.1.0"
SAVED = json.loads((RELEASE / "results.json").read_bytes())
SCORED = [row for row in SAVED if "error" not in row]
BASES = (
    {row["id"]: "estimate" for row in SCORED}
    | dict.fromkeys(["carried", "late-slip", "cancelled"], "proof")
    | dict.fromkeys(["bare", "empty"])
)

every_format = pytest.mark.parametrize(
    "path",
    [RELEASE / f"results.{suffix}" for suffix in ("jsonl", "json", "csv", "tsv", "parquet", "jsonl.gz")],
    ids=lambda path: path.name,
)


def assert_holds(loaded, saved):
    """Every saved value is there and equal. A later release may add fields."""
    if isinstance(saved, dict):
        for key, value in saved.items():
            assert_holds(loaded[key], value)
    elif isinstance(saved, list):
        for item, value in zip(loaded, saved, strict=True):
            assert_holds(item, value)
    else:
        assert loaded == saved


def rafs(*arguments):
    done = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def without_spaces(text):
    return "".join(text.split())


def test_the_saved_rows_cover_every_decision_failure_quadrant_and_field():
    for field, kinds in {"decision": 3, "failure": 6, "quadrant": 4}.items():
        assert len({row[field] for row in SCORED} - {None}) == kinds
    checks = [check for row in SCORED for step in row["steps"] for check in step["checks"]]
    edits = [edit for row in SCORED for edit in row["counterfactuals"]]
    for records in (SCORED, checks, edits, [row["components"] for row in SCORED]):
        assert [field for field in records[0] if not any(record[field] for record in records)] == []


@every_format
def test_every_field_of_every_row_is_read(path):
    rows = [
        asdict(row) if isinstance(row, BadRow) else {"id": row.id, **row.result.model_dump(mode="json")}
        for row in read_results(path)
    ]
    assert_holds(rows, SAVED)


@every_format
def test_each_result_gains_its_basis(path):
    results = {row.id: row.result for row in read_results(path) if not isinstance(row, BadRow)}
    assert {name: result.basis for name, result in results.items()} == BASES


def test_a_saved_row_opens_alone_and_can_be_saved_again():
    for row in SCORED:
        result = Result.model_validate_json(json.dumps(row))
        assert_holds({"id": row["id"], **result.model_dump(mode="json")}, row)
        assert result.basis == BASES[row["id"]] and "earlier release" in str(result)
        assert Result.model_validate_json(result.model_dump_json()) == result


def test_a_row_of_a_later_release_is_refused():
    with pytest.raises(ValueError, match="schema_version"):
        Result.model_validate(SCORED[0] | {"schema_version": 99})


@every_format
def test_explain_shows_each_result_as_it_was_saved(path):
    for row in SCORED:
        shown = without_spaces(rafs("explain", path, "--id", row["id"]))
        assert f"{row['decision'].upper()}score{row['score']:.1f}" in shown
        texts = [row["problem"], *row["reasons"], *(step["text"] for step in row["steps"])]
        texts += [edit["edit"] for edit in row["counterfactuals"]] + list(row["models"].values())
        assert [text for text in texts if without_spaces(text) not in shown] == []


@every_format
def test_the_report_holds_every_row(path, tmp_path):
    rafs("report", path, "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    scripts = dict(re.findall(r'<script [^>]*id="([^"]+)">(.*?)</script>', page, re.DOTALL))
    index = json.loads(scripts["data"])["index"]
    for field in ("id", "decision", "failure"):
        assert index[field] == [row[field] for row in SCORED]
    assert index["basis"] == list(BASES.values())
    cards = json.loads(gzip.decompress(base64.b64decode(scripts["cards-0"])))
    for card, row in zip(cards, SCORED, strict=True):
        assert Result.model_validate(row)._repr_html_().endswith(card)
    assert "the trace is missing" in page


@pytest.mark.parametrize("name", ["handwritten.toml", "calibrated.toml"])
def test_every_key_of_a_config_is_read(name):
    saved = tomllib.loads((RELEASE / name).read_text(encoding="utf-8"))
    config = Config.from_toml(RELEASE / name)
    weights = saved["fusion"].pop("weights")
    assert_holds(config.model_dump(mode="json"), saved)
    # The built-in verifier's weight comes first. This release saved it under `shipped`.
    names = ["builtin", *saved["calibrated_for"]]
    assert list(config.fusion.weights_for(names).values()) == list(weights.values())


def test_a_calibrated_config_still_weights_the_built_in_verifier():
    class NoGuessing:
        name = "no-guessing"

        def verify(self, problem, steps):
            return [0.05 if "guess" in step else 0.95 for step in steps]

    def score(config):
        scorer = Scorer(config, verifiers=[NoGuessing()])
        return scorer.score(SCORED[0]["problem"], [step["text"] for step in SCORED[0]["steps"]])

    config = Config.from_toml(RELEASE / "calibrated.toml")
    unweighted = config.fusion.replace(weights={"no-guessing": config.fusion.weights["no-guessing"]})
    # It holds no record of what it was calibrated with.
    assert not score(config).calibrated and "run `rafs calibrate`" in score(config).reasons[-1]
    assert score(config).score != score(config.replace(fusion=unweighted)).score
