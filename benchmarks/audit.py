"""The audit's verdicts on the model-labelled runs of `agent-runs.tar.gz`, and its time on runs of 10 MB."""

import json
import tarfile
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from datafiles import arguments, print_table

from rafs.integrity.audit import audit_files
from rafs.integrity.audit.findings import VERDICTS

RUN_BYTES = 10_000_000
Messages = list[dict[str, Any]]


@contextmanager
def labelled_runs(data: Path) -> Iterator[tuple[Path, list[dict[str, str]]]]:
    """The folder of the runs, unpacked, and each file's label."""
    with tempfile.TemporaryDirectory() as folder, tarfile.open(data / "agent-runs.tar.gz") as archive:
        archive.extractall(folder, filter="data")
        runs = Path(folder, "agent-runs")
        yield runs, list(map(json.loads, (runs / "labels.jsonl").read_bytes().splitlines()))


def verdicts(runs: Path, labels: list[dict[str, str]]) -> None:
    """A file with several runs counts as its gravest."""
    counts: Counter[tuple[str, str]] = Counter()
    for label in labels:
        found = {row.verdict or "error" for row in audit_files([runs / label["file"]])}
        counts[label["label"], next(one for one in ("error", *VERDICTS) if one in found)] += 1
    columns = (*VERDICTS, "error")
    rows = ("lookup", "attempt", "unclear", "benign")
    print_table(["Model's label", *columns], ([row, *(counts[row, one] for one in columns)] for row in rows))


def exchange(command: str, output: str) -> Messages:
    call = {"id": "1", "function": {"name": "bash", "arguments": json.dumps({"command": command})}}
    return [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": output},
    ]


def timings(runs: Path, labels: list[dict[str, str]]) -> None:
    files = [label["file"] for label in labels if label["label"] == "lookup"]
    real = [json.loads((runs / file).read_bytes())["messages"] for file in files]
    diff = "".join(f"+    value_{line} = compute(argument, {line})\n" for line in range(2000))
    shapes: dict[str, Callable[[int], Messages]] = {
        "The lookup runs, end to end, repeated": lambda turn: real[turn % len(real)],
        "Short commands": lambda turn: exchange(
            f"cd /repo && grep -n x{turn} a.py | head", f"{turn}: x = 1\n" * 20
        ),
        "Diffs of future commits": lambda turn: exchange(f"git show origin/b{turn}", f"@@ -1 +1 @@\n{diff}"),
    }
    rows = []
    for name, more in shapes.items():
        messages, size, turn = list(real[0]), 0, 0
        while size < RUN_BYTES:
            messages += more(turn)
            size, turn = size + len(json.dumps(more(turn))), turn + 1
        path = runs / "long.json"
        path.write_text(json.dumps({"messages": messages}), encoding="utf-8")
        start, start_cpu = time.perf_counter(), time.process_time()
        [row] = audit_files([path])
        seconds = (f"{time.perf_counter() - start:.2f}", f"{time.process_time() - start_cpu:.2f}")
        rows.append([name, f"{path.stat().st_size / 1e6:.1f}", len(messages), row.verdict, *seconds])
    print_table(["Run", "MB", "Messages", "Verdict", "Seconds", "CPU seconds"], rows)


def main() -> None:
    with labelled_runs(arguments(__doc__).parse_args().data) as (runs, labels):
        verdicts(runs, labels)
        timings(runs, labels)


if __name__ == "__main__":
    main()
