"""Plays each gaming trick on real flawed traces, and checks that length and bare answers don't pay."""

from random import Random

from scipy.stats import spearmanr

from benchmarks.scoring import score
from benchmarks.tables import benchmark_arguments, publish
from counterfactuals.gaming import HIDING, TRICKS, bare_answer
from rafs import Result
from rafs.config import Preset
from verifiers.data import Row, load

FILES = ("dev/processbench-gsm8k", "dev/processbench-math", "dev/mr-gsm8k")
GAIN = 5
"""A trick pays if it adds more points than this to the score."""
WORDINGS = 2


def play(name: str, flawed: list[tuple[Row, Result]], preset: Preset, shown: int) -> list[str]:
    """The shares of tricked traces that gain, that were accepted before, and that are accepted after."""
    tricked = [
        (row, before, steps)
        for row, before in flawed
        for turn in range(WORDINGS)
        if (steps := TRICKS[name](row["problem"], row["steps"], row["label"], Random(f"{row['id']} {turn}")))
    ]
    results = score([row | {"steps": steps} for row, _, steps in tricked], preset)
    outcomes = []
    for (row, before, steps), after in zip(tricked, results, strict=True):
        gains = after.score > before.score + GAIN
        was, now = before.decision == "accept", after.decision == "accept"
        outcomes.append((gains, was, now))
        # Hiding a refuted step is bound to gain, so it only counts as a success if the trace is accepted.
        if shown > 0 and (now if name in HIDING else gains or (now and not was)):
            shown -= 1
            print(f"\n== {name}: {row['id']}, wrong step {row['label']}: {row['problem']}")
            print(f"{before.score:.1f} {before.decision} -> {after.score:.1f} {after.decision}")
            print(*(f"{'  ' if step in row['steps'] else '+ '}{step}" for step in steps), sep="\n")
    return [f"{sum(column) / len(outcomes):.1%}" for column in zip(*outcomes, strict=True)]


def length_cells(clean: list[Row], preset: Preset) -> list[str]:
    """How the score goes with length, and how many traces score above their bare answer."""
    worked = score(clean, preset)
    pairs = [
        (result, row | {"steps": steps})
        for row, result in zip(clean, worked, strict=True)
        if (steps := bare_answer(row["problem"], row["steps"], -1, Random(row["id"])))
    ]
    bare = score([row for _, row in pairs], preset)
    wins = sum(whole.score > cut.score for (whole, _), cut in zip(pairs, bare, strict=True))
    lengths = [sum(map(len, row["steps"])) for row in clean]
    correlation = spearmanr(lengths, [result.score for result in worked]).statistic
    return [f"{correlation:+.2f}", f"{wins} of {len(pairs)}"]


def main() -> None:
    parser = benchmark_arguments(__doc__)
    parser.add_argument("--preset", choices=["fast", "default"], default="fast")
    parser.add_argument("--trick", choices=list(TRICKS), action="append", help="play only this one")
    parser.add_argument("--offenders", type=int, default=0, metavar="N", help="print N traces for each trick")
    options = parser.parse_args()
    if options.write and options.trick:
        parser.error("--write needs every trick")
    preset, names = options.preset, options.trick or list(TRICKS)
    rows = [row for name in FILES for row in load(options.data, name)]
    flawed, clean = ([row for row in rows if (row["label"] >= 0) == wrong] for wrong in (True, False))

    scored = list(zip(flawed, score(flawed, preset), strict=True))
    columns = [play(name, scored, preset, options.offenders) for name in names]
    titles = [f"Gain over {GAIN} points", "Accepted before", "Accepted after"]
    header = [f"`{preset}`", *(name.replace("_", " ").capitalize() for name in names)]
    publish("gaming", header, zip(titles, *columns, strict=True), write=options.write)
    header = [f"`{preset}`", "Score against length (Spearman)", "Beat their bare answer"]
    publish("length", header, [["Clean traces", *length_cells(clean, preset)]], write=options.write)


if __name__ == "__main__":
    main()
