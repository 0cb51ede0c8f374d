"""Every speed target in one run: against the peers, through each interface, at ten times the size, cold.

Times are wall-clock, so run it on a quiet machine. The traces are real model output, but for the cold runs.
"""

import asyncio
import compileall
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import answers
import audit
import batch
import peers
import rewards
from datafiles import Row, arguments, load, print_table
from inspect_ai.model import ModelName, ModelOutput
from inspect_ai.scorer import Target
from inspect_ai.solver import TaskState
from timing import measure, python, seconds

import rafs
from rafs import Config, score_trace, score_traces
from rafs.batch import score_file, write_rows
from rafs.integrity.audit import audit_files
from rafs.report import write_report
from rafs.rewards import compute_score, reward_func, trl_reward
from rafs.rewards.inspect import rafs_scorer

EXAMPLES = Path(__file__).parents[1] / "examples/traces.jsonl"
PEER_TRACES = 20
SMALL_CALLS = 15
REPEATS = 3
CHARACTERS, SAMPLES, ROWS = 100_000, 1_000, 10_000
"""The larger size of each pair in the scaling table."""
PROSE = (
    "Is the sum of two odd numbers even?",
    "Each odd number has one left over. The two left over make a pair. So the answer is yes.",
    ["An odd number is an even one and one more. Both extras join up. So the answer is yes."],
)
"""`default` loads its models only for prose such as this."""

Interface = Callable[[Sequence[Row]], float]
"""Passes some traces through an interface, and gives the seconds that it took."""


def spread(rows: Sequence[Row], count: float) -> list[Row]:
    """About `count` rows, evenly spaced."""
    return list(rows[:: max(1, round(len(rows) / max(count, 2)))])


def against_the_peers(data: Path, rows: Sequence[Row], scale: float) -> None:
    """Every side scores the same traces, for the first time, with its models loaded."""
    timed = spread(rows, PEER_TRACES * scale)
    others = spread([row for row in rows if row not in timed], 4 * len(timed))
    theirs = []
    for peer in (peers.nli_step_probabilities, peers.float32_step_probabilities):
        peer(others[:1])
        theirs.append(seconds(peer, timed))
    table = [
        [f"`{peers.NLI_MODEL}`, {how}", f"{len(timed) / took:,.2f}", "", "", ""]
        for how, took in zip(("as rafs runs its models", "float32"), theirs, strict=True)
    ]
    score_trace(*PROSE)
    for preset, target in (("fast", "300x"), ("default", "10x")):
        score_traces(others, preset=preset, workers=1)
        ours = seconds(score_traces, timed, preset=preset, workers=1)
        ratios = [f"{took / ours:,.0f}x" for took in theirs]
        table.append([f"rafs, `{preset}`", f"{len(timed) / ours:,.1f}", *ratios, f"at least {target}"])
    header = [f"{len(timed)} dev ProcessBench traces", "Traces/s", "Speed-up", "Over float32", "Target"]
    print_table(header, table)

    problems = [row for name in answers.FILES for row in load(data, f"dev/samples-{name}")]
    answers.warm_up()
    (graded, ours), (_, took) = (
        answers.timed(grade, spread(problems, 200 * scale)) for grade in answers.GRADERS
    )
    print_table(
        ["Answers found and compared", "rafs, CPU s", "Math-Verify, CPU s", "Speed-up", "Target"],
        [[len(graded), f"{ours:.2f}", f"{took:.2f}", f"{took / ours:.1f}x", "at least 10x"]],
    )


def interfaces(folder: Path, url: str) -> dict[str, Interface]:
    """Each is called as its users call it: a trace at a time, or with all of them."""
    traces, results = folder / "traces.jsonl", folder / "results.jsonl"

    def in_turn(call: Callable[[str, str], object]) -> Interface:
        return lambda rows: seconds(lambda: [call(row["problem"], row["trace"]) for row in rows])

    def to_file(rows: Sequence[Row]) -> float:
        write_rows(traces, rows)
        return seconds(score_file, traces, results, config=Config(preset="fast"))

    def report(rows: Sequence[Row]) -> float:
        to_file(rows)
        return seconds(write_report, results, folder / "report.html")

    def trl(rows: Sequence[Row]) -> float:
        return seconds(trl_reward(), [row["problem"] for row in rows], [row["trace"] for row in rows])

    async def inspect(rows: Sequence[Row]) -> None:
        score = rafs_scorer()
        for at, row in enumerate(rows):
            output = ModelOutput.from_content("none/none", row["trace"])
            await score(
                TaskState(ModelName("none/none"), at, 1, row["problem"], [], output=output), Target("")
            )

    def server(rows: Sequence[Row]) -> None:
        calls = [rewards.Call("/score", json.dumps(row), None) for row in rows]
        assert [reply.status for reply in asyncio.run(rewards.send(url, calls))] == [200] * len(rows)

    return {
        "`score_trace`, `fast`": in_turn(partial(score_trace, preset="fast")),
        "`score_trace`, `default`": in_turn(score_trace),
        "`score_traces`, `fast`": partial(seconds, score_traces, preset="fast"),
        "`score_traces`, `default`": partial(seconds, score_traces),
        "`score_file`, `fast`": to_file,
        "TRL's reward": trl,
        "verl's reward": in_turn(
            lambda problem, trace: compute_score("", trace, None, {"question": problem})
        ),
        "OpenRLHF's reward": in_turn(lambda problem, trace: reward_func([f"{problem}\n{trace}"], [problem])),
        "Inspect's scorer": lambda rows: seconds(asyncio.run, inspect(rows)),
        f"`rafs serve`, up to {rewards.CLIENTS} clients": partial(seconds, server),
        "`write_report`": report,
    }


def warm(rows: Sequence[Row], runs: Sequence[Path], folder: Path) -> None:
    """The small calls come first, and warm the interface up."""
    plain = [{"problem": row["problem"], "trace": "\n\n".join(row["steps"])} for row in rows]

    def timed(name: str, interface: Callable[[Sequence], float], inputs: Sequence) -> list[object]:
        one = median(interface([each]) for each in spread(inputs, SMALL_CALLS))
        return [name, f"{1000 * one:.1f}", len(inputs), f"{len(inputs) / interface(inputs):,.0f}"]

    with rewards.serving() as url:
        table = [timed(name, interface, plain) for name, interface in interfaces(folder, url).items()]
    table.append(
        timed("`audit_files`, on agents' logs", lambda files: seconds(list, audit_files(files)), runs)
    )
    print_table(["Warm", "One input, median ms", "Many inputs", "Inputs/s"], table)


def cold(run: Path, folder: Path) -> None:
    """A new process each time, on a small input."""
    results = folder / "cold.jsonl"
    trace = '"Take 8 from 5 times 6.", "5 * 6 = 30. 30 - 8 = 22."'
    library = {
        "`import rafs`": ("import rafs", "under 0.5"),
        "The first `fast` score": (f"import rafs; rafs.score_trace({trace}, preset='fast')", "under 1.5"),
        "The first `default` score of prose": (f"import rafs; rafs.score_trace{PROSE}", ""),
        "The first reward": (f"from rafs.rewards import Rewarder; Rewarder().reward({trace})", ""),
    }
    commands = {
        "`rafs --help`": (["--help"], "under 0.5"),
        "`rafs score`, `fast`, the examples": (["score", EXAMPLES, "-o", results, "--preset", "fast"], ""),
        "`rafs score`, `default`, the examples": (["score", EXAMPLES], ""),
        "`rafs explain`, `fast`": (["explain", EXAMPLES, "--preset", "fast"], ""),
        "`rafs report`, the examples": (["report", results, "-o", folder / "cold.html"], ""),
        "`rafs audit`, one log": (["audit", run], ""),
    }
    lines = {name: (python("-c", code), target) for name, (code, target) in library.items()}
    lines |= {name: (python("-m", "rafs", *words), target) for name, (words, target) in commands.items()}
    table = []
    for name, (line, target) in lines.items():
        took = median(seconds(subprocess.run, line, capture_output=True, check=True) for _ in range(REPEATS))
        table.append([name, f"{took:.2f}", target])
    table.append(["`rafs serve`, started and stopped", f"{seconds(_serve_nothing):.2f}", ""])
    print_table(["Cold", "Seconds", "Target"], table)


def _serve_nothing() -> None:
    with rewards.serving():
        pass


def scaling(data: Path, rows: Sequence[Row], folder: Path, scale: float) -> Iterator[list[object]]:
    """A job is timed whole and in ten parts, so that both sizes see the same text."""
    length, samples, count = (max(20, round(size * scale)) for size in (CHARACTERS, SAMPLES, ROWS))
    fast = partial(seconds, score_trace, preset="fast")

    def ratio(job: Callable[[Sequence], float], whole: Sequence) -> tuple[float, str]:
        size = len(whole) // 10
        parts = sum(job(whole[at * size : (at + 1) * size]) for at in range(10))
        took = median(job(whole) for _ in range(REPEATS))
        return took, f"{10 * took / parts:.1f}x"

    thoughts = load(data, "dev/long-think-aime24")
    text = "\n\n".join(row["trace"].partition("</think>")[0].removeprefix("<think>") for row in thoughts)
    took, growth = ratio(partial(fast, thoughts[0]["problem"]), text[:length])
    yield [f"One trace of {length:,} characters", f"{took:.2f} s", "under 1 s for 100,000"]
    yield ["Time for ten times the length", growth, "at most 12x"]

    groups = batch.make_groups(data)
    first, *others = [row for group in groups[:samples] for row in group][: samples + 1]
    _, growth = ratio(partial(fast, first["problem"], first["trace"]), [row["trace"] for row in others])
    yield [f"Time for ten times the samples ({samples:,})", growth, "at most 12x"]

    few, many = (batch.save(groups, size, folder) for size in (count // 10, count))
    small, large, one_core = (batch.command_line(*run) for run in ((few, 2), (many, 2), (many, 1)))
    yield [f"`rafs score`, {count:,} GSM8K rows", f"{count / large.seconds:,.0f} rows/s", ""]
    yield ["Time for ten times the rows", f"{large.seconds / small.seconds:.1f}x", "at most 12x"]
    yield ["Memory for ten times the rows", f"{small.megabytes:.0f} to {large.megabytes:.0f} MB", ""]
    yield ["Two cores against one", f"{one_core.seconds / large.seconds:.2f}x", "at least 1.7x"]

    write_rows(path := folder / "processbench.jsonl", rows)
    run = measure("-m", "rafs", "score", path, "--preset", "fast", "-o", folder / "processbench-out.jsonl")
    name = f"`rafs score`, {len(rows)} dev ProcessBench traces"
    yield [f"{name}, start-up included", f"{len(rows) / run.seconds:,.0f} traces/s", "at least 300"]
    yield [f"{name}, memory", f"{run.megabytes:.0f} MB", "under 300 MB"]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--scale", type=float, default=1, help="the share of each input to use")
    options = parser.parse_args()
    compileall.compile_dir(Path(rafs.__file__).parent, quiet=1)  # An installed package has its bytecode.
    data, scale = options.data, options.scale
    everything = [row for name in rewards.FILES for row in load(data, name)]
    rows = spread(everything, len(everything) * scale)
    against_the_peers(data, everything, scale)
    with tempfile.TemporaryDirectory() as name, audit.labelled_runs(data) as (logs, labels):
        folder, runs = Path(name), [logs / label["file"] for label in spread(labels, len(labels) * scale)]
        warm(rows, runs, folder)
        cold(runs[0], folder)
        print_table(["`fast`, at size", "Measured", "Target"], list(scaling(data, rows, folder, scale)))


if __name__ == "__main__":
    main()
