"""Time and memory, through each interface and on whole jobs.

Times are wall-clock, so run it on a quiet machine. The server is its own, on a free loopback port.
"""

import asyncio
import compileall
import random
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

import rafs
from benchmarks import peers
from benchmarks.server import CLIENTS, post, serving
from benchmarks.tables import ROOT, benchmark_arguments, publish
from benchmarks.timing import measure, seconds
from rafs import score_trace, score_traces
from rafs.batch import write_rows
from rafs.rewards import trl_reward
from verifiers.data import Row, load

FILES = ("dev/processbench-gsm8k", "dev/processbench-math")
PEER_TRACES = 20
"""Few, because the NLI model takes seconds for each."""
SINGLE_CALLS = 15
CHARACTERS, ROWS, GROUP_SIZE = 100_000, 10_000, 4
PROSE = (
    "Is the sum of two odd numbers even?",
    "Each odd number has one left over. The two left over make a pair. So the answer is yes.",
    ["An odd number is an even one and one more. Both extras join up. So the answer is yes."],
)
"""Scoring this makes `default` load its models."""


def spread(rows: Sequence[Row], count: int) -> list[Row]:
    """About `count` rows, evenly spaced."""
    return list(rows[:: max(1, round(len(rows) / count))])


def against_nli(rows: Sequence[Row], *, write: bool) -> None:
    """Each side scores the same traces, for the first time, with its models loaded.

    The peer uses every core, and `fast` does so only on a large job, so that is timed too.
    """
    timed = spread(rows, PEER_TRACES)
    others = spread([row for row in rows if row not in timed], 4 * len(timed))

    def run(score: Callable[[Sequence[Row]], object], warm_up: Sequence[Row]) -> tuple[int, float]:
        score(warm_up)
        return len(timed), len(timed) / seconds(score, timed)

    in_process = partial(score_traces, workers=1)
    nli = run(peers.nli_step_probabilities, others[:1])
    score_trace(*PROSE)
    runs = {
        f"`{peers.NLI_MODEL}`, as rafs runs its models": nli,
        "The same in sentence-transformers, float32": run(peers.float32_step_probabilities, others[:1]),
        "`fast`, one process and one core": run(partial(in_process, preset="fast"), others),
        "`default`, one process": run(in_process, others),
        "`fast`, all cores, start-up included": (
            len(rows),
            len(rows) / seconds(score_traces, rows, preset="fast"),
        ),
    }
    _, peer_rate = nli
    lines = [
        [name, count, f"{rate:,.2f}", f"{rate / peer_rate:,.1f}"] for name, (count, rate) in runs.items()
    ]
    publish("speed-nli", ["Scorer", "Traces", "Traces/s", "Times the first row"], lines, write=write)


def interfaces(rows: Sequence[Row]) -> Iterator[list[str]]:
    """The single calls come first, and warm the interface up."""
    plain = [{"problem": row["problem"], "trace": "\n\n".join(row["steps"])} for row in rows]
    reward = trl_reward()
    score_trace(*PROSE)
    with serving() as (url, _):
        calls: dict[str, Callable[[Sequence[Row]], object]] = {
            "`score_traces`, `default`": score_traces,
            "`score_traces`, `fast`": partial(score_traces, preset="fast"),
            "TRL's reward, `fast`": lambda own: reward(
                [r["problem"] for r in own], [r["trace"] for r in own]
            ),
            f"`rafs serve`, `fast`, up to {CLIENTS} clients": lambda own: asyncio.run(post(url, own)),
        }
        for name, call in calls.items():
            one = median(seconds(call, [row]) for row in spread(plain, SINGLE_CALLS))
            yield [name, f"{1000 * one:.1f}", f"{len(plain) / seconds(call, plain):,.0f}"]


def shuffled_groups(data: Path) -> list[Row]:
    """Solutions to GSM8K, several a problem, scattered through the list. None repeats, so no cache helps."""
    rng = random.Random(0)
    every = (
        {"problem": source["problem"], "gold": source["gold"], "trace": trace}
        for source in load(data, "train/gsm8k-right-wrong")
        if len(traces := source["right"] + source["wrong"]) >= GROUP_SIZE
        for trace in rng.sample(traces, GROUP_SIZE)
    )
    rows = list(islice(every, ROWS))
    rng.shuffle(rows)
    return rows


def jobs(data: Path, folder: Path) -> Iterator[list[str]]:
    """Each job is a new process."""
    thoughts = load(data, "dev/long-think-aime24")
    text = "\n\n".join(row["trace"].partition("</think>")[0].removeprefix("<think>") for row in thoughts)
    write_rows(
        long := folder / "long.jsonl", [{"problem": thoughts[0]["problem"], "trace": text[:CHARACTERS]}]
    )
    write_rows(many := folder / "many.jsonl", rows := shuffled_groups(data))
    results = folder / "results.jsonl"
    score = ("score", "--preset", "fast", "-o", results)
    commands = {
        "`rafs score`, the bundled examples": (*score, ROOT / "examples/traces.jsonl"),
        f"`rafs score`, one trace of {CHARACTERS:,} characters": (*score, long),
        f"`rafs score`, {len(rows):,} GSM8K rows": (*score, many),
        "`rafs report` of those rows": ("report", results, "-o", folder / "report.html"),
    }
    for name, words in commands.items():
        run = measure("-m", "rafs", *words)
        yield [name, f"{run.seconds:.1f}", f"{run.megabytes:.0f}"]


def main() -> None:
    parser = benchmark_arguments(__doc__)
    parser.add_argument("--nli", action="store_true", help="compare with the NLI model instead (minutes)")
    options = parser.parse_args()
    compileall.compile_dir(Path(rafs.__file__).parent, quiet=1)  # An installed package has its bytecode.
    rows = [row for name in FILES for row in load(options.data, name)]
    if options.nli:
        against_nli(rows, write=options.write)
        return
    header = ["Warm, on ProcessBench", "One trace, median ms", f"{len(rows)} traces, a second"]
    publish("speed", header, interfaces(rows), write=options.write)
    with tempfile.TemporaryDirectory() as folder:
        header = ["`fast`, start-up included", "Seconds", "Peak MB, all processes"]
        publish("jobs", header, jobs(options.data, Path(folder)), write=options.write)


if __name__ == "__main__":
    main()
