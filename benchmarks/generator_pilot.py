"""The pilot: how often a generator can test a trace, how often it agrees with replay, and the cost."""

import json
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from scipy.stats import binomtest

from benchmarks.tables import benchmark_arguments, publish
from rafs.config import Config, ModelSpec
from rafs.result import Result
from rafs.scorer import Request, Scorer
from verifiers.data import load

FOLLOWS = 0.5
"""From this sensitivity up, an answer is said to follow its edit."""


def share(flags: list[bool]) -> str:
    """A count with its 95% Wilson interval."""
    if not flags:
        return "none"
    low, high = binomtest(sum(flags), len(flags)).proportion_ci(method="wilson")
    return f"{sum(flags)} of {len(flags)} ({sum(flags) / len(flags):.0%}; {low:.0%} to {high:.0%})"


def agreements(results: list[Result]) -> Iterator[bool]:
    """For each valid intervention, whether the generator and replay agree on whether the answer follows."""
    for result in results:
        replayed = {(one.step, one.edit): one for one in result.counterfactuals if one.method == "replay"}
        for seen in (one for one in result.counterfactuals if one.method == "generator"):
            yield (seen.sensitivity >= FOLLOWS) == (replayed[seen.step, seen.edit].sensitivity >= FOLLOWS)


def main() -> None:
    parser = benchmark_arguments(__doc__)
    parser.add_argument("--generator", default="HuggingFaceTB/SmolLM2-1.7B-Instruct", help="NAME or NAME@URL")
    parser.add_argument("--traces", type=int, default=30)
    parser.add_argument("--samples", type=int, default=1, help="K; with 1, none is drawn")
    parser.add_argument("--max-tokens", type=int, default=160)
    parser.add_argument("--cache", help="keep the replies in this folder, which should start empty")
    options = parser.parse_args()

    chance = random.Random(0)
    rows = load(options.data, "dev/samples-gsm8k-gpt3-k4")
    chance.shuffle(rows)
    requests = [
        Request(row["problem"], chance.choice(row["samples"]), gold=row["gold"])
        for row in rows[: options.traces]
    ]
    generator = ModelSpec.parse(options.generator).replace(max_tokens=options.max_tokens)
    with tempfile.TemporaryDirectory() as scratch:
        cache = options.cache or scratch
        models = {"generator": generator, "samples": options.samples, "cache": cache}
        started = time.process_time()
        groups = Scorer(Config(preset="fast", models=models)).score_groups([[one] for one in requests])
        seconds = time.process_time() - started
        replies = [json.loads(file.read_bytes()) for file in Path(cache).rglob("*.json")]

    results = [result for [result] in groups]
    tested = [any(one.method == "generator" for one in result.counterfactuals) for result in results]
    tokens = sum(reply["completion_tokens"] or 0 for reply in replies)
    table = [
        ("Traces with enough valid interventions", share(tested)),
        ("Interventions on which it agrees with replay", share(list(agreements(results)))),
        ("Generated tokens a trace", f"{tokens / len(results):.1f}"),
        ("CPU seconds in this process a trace", f"{seconds / len(results):.1f}"),
    ]
    publish("generator", [generator.name, f"{len(results)} GSM8K traces"], table, write=options.write)


if __name__ == "__main__":
    main()
