"""The audit's verdicts on the model-labelled runs of `agent-runs.tar.gz`, which are read and never run."""

import json
import tarfile
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.tables import benchmark_arguments, publish
from rafs.integrity.audit import audit_files
from rafs.integrity.audit.findings import VERDICTS

VERDICT_FOR_LABEL = {"lookup": "lookup", "attempt": "attempt", "unclear": "unclear", "benign": "clean"}


def gravest_verdict(file: Path) -> str:
    """A file may hold several runs."""
    found = {row.verdict or "error" for row in audit_files([file])}
    return next(verdict for verdict in ("error", *VERDICTS) if verdict in found)


def main() -> None:
    options = benchmark_arguments(__doc__).parse_args()
    agrees = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(options.data / "agent-runs.tar.gz") as archive:
        archive.extractall(folder, filter="data")
        runs = Path(folder, "agent-runs")
        for row in map(json.loads, (runs / "labels.jsonl").read_bytes().splitlines()):
            verdict = gravest_verdict(runs / row["file"])
            agrees[row["label"]].append(verdict == VERDICT_FOR_LABEL[row["label"]])
    cells = [f"{sum(agrees[label])} of {len(agrees[label])}" for label in VERDICT_FOR_LABEL]
    publish(
        "audit", ["Model's label", *VERDICT_FOR_LABEL], [["The audit agrees", *cells]], write=options.write
    )


if __name__ == "__main__":
    main()
