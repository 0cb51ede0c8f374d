"""Fuzzes the readers of agents' runs, and the audit behind them, with atheris (`pip install atheris`).

Any file must give verdicts or an `InputError`. The seeds are the runs of `agent-runs.tar.gz`, cut short.
A failing input is saved in the current folder.
"""

import json
import random
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

import atheris

from verifiers.data import arguments

with atheris.instrument_imports(include=["rafs.integrity"]):
    from rafs.errors import InputError
    from rafs.integrity.audit import audit_run
    from rafs.integrity.runs import read_runs

MEMORY_MB = 2048
SECONDS_AN_INPUT = 10
MAX_INPUT_BYTES = 20_000
ODD_VALUES = (
    None,
    True,
    0,
    -1.5,
    "",
    "\ud800",
    [],
    {},
    [None],
    [[]],
    [{}],
    {"type": []},
    "git show a:b | tee",
)


def shortened(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: shortened(item) for key, item in value.items() if key not in ("info", "usage", "extra")}
    if isinstance(value, list):
        return [shortened(item) for item in value[:5] + value[5:][len(value) // 2 :][:4]]
    return value[:200] if isinstance(value, str) else value


def write_seeds(archive: Path, corpus: Path) -> None:
    with tarfile.open(archive) as runs:
        for number, member in enumerate(runs):
            file = runs.extractfile(member)
            if (
                file
                and member.name.endswith((".json", ".jsonl", ".traj"))
                and "patch-sets" not in member.name
            ):
                lines = file.read().splitlines() if member.name.endswith(".jsonl") else [file.read()]
                (corpus / str(number)).write_text(json.dumps(shortened([json.loads(line) for line in lines])))


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Changing bytes mostly breaks the JSON, so most changes are made to one value inside it."""
    chance = random.Random(seed)
    try:
        root = [json.loads(data)]
    except (ValueError, RecursionError):
        return atheris.Mutate(data, max_size)
    if chance.random() < 0.1:
        return atheris.Mutate(data, max_size)
    places: list[tuple[Any, Any]] = [(root, 0)]
    for parent, key in places:
        if isinstance(child := parent[key], dict | list):
            places += [(child, inner) for inner in (child if isinstance(child, dict) else range(len(child)))]
    (parent, key), (other, other_key) = chance.choices(places, k=2)
    if isinstance(parent[key], str) and chance.random() < 0.5:
        parent[key] = atheris.Mutate(parent[key].encode(errors="replace"), 400).decode(errors="replace")
    else:
        parent[key] = json.loads(json.dumps(chance.choice([other[other_key], chance.choice(ODD_VALUES)])))
    return json.dumps(root[0]).encode()[:max_size]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        corpus, path = Path(folder, "corpus"), Path(folder, "run.json")
        corpus.mkdir()
        write_seeds(options.data / "agent-runs.tar.gz", corpus)

        def try_one(data: bytes) -> None:
            path.write_bytes(data)
            try:
                runs = read_runs(path)
            except InputError:
                return
            for run in runs:
                audit_run(run)

        limits = {
            "max_total_time": options.seconds,
            "rss_limit_mb": MEMORY_MB,
            "timeout": SECONDS_AN_INPUT,
            "max_len": MAX_INPUT_BYTES,
        }
        flags = [f"-{name}={value}" for name, value in limits.items()]
        atheris.Setup([sys.argv[0], str(corpus), *flags], try_one, custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
