"""Fuzzes the maths reader, the trace reader and the exact checks with atheris, under caps on time and memory.

    python -m benchmarks.fuzz_readers DATA --seconds 300

Real traces and the tokenizer's own spellings are the seeds. An input that raises anything but a
`RafsError`, or runs past a cap, stops the run and is saved in the current folder.
"""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

from verifiers.data import arguments, load

with atheris.instrument_imports(include=["rafs"]):
    from rafs.counterfactuals import replay_edits
    from rafs.derivation import Passage, derive, derived_answer, find_lapses
    from rafs.errors import RafsError
    from rafs.maths.answers import canonical
    from rafs.maths.symbols import SYMBOLS
    from rafs.reading import read_trace
    from rafs.verifiers.features import Route

MAX_BYTES = 400
MAX_SECONDS = 5
MAX_MEGABYTES = 1500
SEEDS = 150
PARTING = "\x01"
"""Stands between the problem and the trace."""
_EXTREMES = ["9" * 250, "0." + "0" * 250 + "1", "^{999}", "^{-999}", "10^{300}", "<think>", "</think>"]
_FRAMES = (
    "{}",
    "{}",
    "<think>{}\n\nWait. 6 * 7 = 41.</think>It is 42.",
    "```python\nprint(6 * 7)\n```\n```output\n42\n```\n{}",
)


def read(data: bytes) -> None:
    problem, _, text = data.decode(errors="surrogateescape").rpartition(PARTING)
    with contextlib.suppress(RafsError):
        canonical(text, problem)
        derivation = derive(Passage.of_problem(problem), read_trace(text, problem=problem))
        assert all(0 <= finding.start <= finding.end <= len(text) for finding in derivation.findings)
        for stage in (derived_answer, find_lapses, replay_edits, Route):
            stage(derivation)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="rafs-fuzz-"))
    (corpus := folder / "corpus").mkdir()
    rows = load(options.data, "dev/processbench-math")[:SEEDS] + load(options.data, "dev/mr-gsm8k")[:10]
    for index, row in enumerate(rows):
        seed = (
            row["problem"][: MAX_BYTES // 4]
            + PARTING
            + _FRAMES[index % len(_FRAMES)].format(row["steps"][row["label"]])
        )
        (corpus / str(index)).write_text(seed, encoding="utf-8")
    words = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in [*SYMBOLS, *_EXTREMES])
    (folder / "words").write_text("".join(f'"{word}"\n' for word in words), encoding="ascii")
    caps = {
        "max_total_time": options.seconds,
        "max_len": MAX_BYTES,
        "timeout": MAX_SECONDS,
        "rss_limit_mb": MAX_MEGABYTES,
        "dict": folder / "words",
    }
    atheris.Setup([sys.argv[0], str(corpus), *(f"-{name}={value}" for name, value in caps.items())], read)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
