"""Time and memory of batch scoring with the `fast` preset.

The rows are real solutions to GSM8K training problems, four a problem, shuffled so that every group is
scattered through the file. Only one run has all the rows. The comparisons use a tenth of them, where start-up
weighs more, which counts against two cores and against the command line.
"""

import json
import random
import sys
import tempfile
from itertools import islice
from pathlib import Path

from datafiles import Row, arguments, load, print_table
from timing import Run, measure

GROUP_SIZE = 4

SCORE_TRACES = """
import json, sys
from rafs import score_traces
score_traces(map(json.loads, open(sys.argv[1])), preset="fast", workers=2)
"""


def make_groups(data: Path) -> list[list[Row]]:
    """No trace is used twice, which would flatter a cache. Each group of a problem names its own model."""
    rng = random.Random(0)
    groups = []
    for source in load(data, "train/gsm8k-right-wrong"):
        traces = source["right"] + source["wrong"]
        rng.shuffle(traces)
        for start in range(0, len(traces) - GROUP_SIZE + 1, GROUP_SIZE):
            shared = {"problem": source["problem"], "gold": source["gold"], "model": f"model-{start}"}
            groups.append([shared | {"trace": trace} for trace in traces[start : start + GROUP_SIZE]])
    rng.shuffle(groups)
    return groups


def save(groups: list[list[Row]], count: int, folder: Path) -> Path:
    rows = list(islice((row for group in groups for row in group), count))
    if len(rows) < count:
        sys.exit(f"the data has only {len(rows):,} rows")
    random.Random(0).shuffle(rows)
    path = folder / f"{count}.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def command_line(path: Path, workers: int) -> Run:
    output = path.with_suffix(".out.jsonl")
    return measure("-m", "rafs", "score", path, "-o", output, "--preset", "fast", "--workers", workers)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--rows", type=int, default=100_000, help="rows in the largest run")
    options = parser.parse_args()
    many, few = options.rows, options.rows // 10
    groups = make_groups(options.data)
    with tempfile.TemporaryDirectory() as folder:
        large_file, small_file = (save(groups, count, Path(folder)) for count in (many, few))
        one_core = command_line(small_file, workers=1)
        small = command_line(small_file, workers=2)
        library = measure("-c", SCORE_TRACES, small_file)
        large = command_line(large_file, workers=2)

    runs = [
        ("`rafs score`", few, 1, one_core),
        ("`rafs score`", few, 2, small),
        ("`score_traces`", few, 2, library),
        ("`rafs score`", many, 2, large),
    ]
    print_table(
        ["Run", "Rows", "Workers", "Seconds", "Rows/s", "Peak MB"],
        [
            (name, f"{rows:,}", workers, f"{seconds:.1f}", f"{rows / seconds:,.0f}", f"{megabytes:.0f}")
            for name, rows, workers, (seconds, megabytes) in runs
        ],
    )
    print_table(
        ["Measure", "Target", "Measured"],
        [
            (f"Memory, {many:,} rows", "under 500 MB", f"{large.megabytes:.0f} MB"),
            ("Time for ten times the rows", "at most 12x", f"{large.seconds / small.seconds:.1f}x"),
            ("Two cores against one", "at least 1.7x", f"{one_core.seconds / small.seconds:.2f}x"),
            (
                "Command line against `score_traces`",
                "at most 1.2x",
                f"{small.seconds / library.seconds:.2f}x",
            ),
        ],
    )


if __name__ == "__main__":
    main()
