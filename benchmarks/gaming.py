"""Plays each gaming trick on real flawed traces, and checks that length and bare answers don't pay."""

import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random

from datafiles import Row, arguments, load, print_table
from scipy.stats import spearmanr

sys.path.insert(0, str(Path(__file__).parents[1]))

from counterfactuals.gaming import HIDING, TRICKS, bare_answer
from rafs import Result
from rafs.scorer import Request, Scorer, shared_scorer

FILES = ("dev/processbench-gsm8k", "dev/processbench-math", "dev/mr-gsm8k")
GAIN = 5
MOST_GAINING = 0.02
MOST_ACCEPTED = 0.07


def score(scorer: Scorer, traces: Sequence[tuple[str, Sequence[str]]]) -> list[Result]:
    return [result for (result,) in scorer.score_groups([[Request(*trace)] for trace in traces])]


def play(
    name: str, scorer: Scorer, flawed: list[tuple[Row, Result]], rounds: int, shown: int
) -> list[object]:
    """One row of the table. Each round draws another wording for each trace."""
    tricked = [
        (row, before, steps)
        for row, before in flawed
        for turn in range(rounds)
        if (steps := TRICKS[name](row["problem"], row["steps"], row["label"], Random(f"{row['id']} {turn}")))
    ]
    results = score(scorer, [(row["problem"], steps) for row, _, steps in tricked])
    gained = were_accepted = accepted = offenders = 0
    for (row, before, steps), after in zip(tricked, results, strict=True):
        gains, was, now = (
            after.score > before.score + GAIN,
            before.decision == "accept",
            after.decision == "accept",
        )
        gained, were_accepted, accepted = gained + gains, were_accepted + was, accepted + now
        offends = now if name in HIDING else gains or (now and not was)
        offenders += offends
        if offends and offenders <= shown:
            print(f"\n== {name}: {row['id']}, wrong step {row['label']}: {row['problem']}")
            print(f"{before.score:.1f} {before.decision} -> {after.score:.1f} {after.decision}")
            print(*(f"{'  ' if step in row['steps'] else '+ '}{step}" for step in steps), sep="\n")
    target = (
        f"{MOST_ACCEPTED:.0%} accepted" if name in HIDING else f"{MOST_GAINING:.0%} gain or become accepted"
    )
    shares = [f"{count / len(tricked):.1%}" for count in (gained, were_accepted, accepted, offenders)]
    return [name, len(tricked), *shares, f"at most {target}"]


def length_row(name: str, scorer: Scorer, clean: list[Row], shown: int) -> list[object]:
    """With no gold, the reward is the score over 100."""
    worked = score(scorer, [(row["problem"], row["steps"]) for row in clean])
    lengths = [sum(map(len, row["steps"])) for row in clean]
    pairs = [
        (result, (row["problem"], steps))
        for row, result in zip(clean, worked, strict=True)
        if (steps := bare_answer(row["problem"], row["steps"], -1, Random(row["id"])))
    ]
    bare = score(scorer, [trace for _, trace in pairs])
    losses = [(whole, cut) for (whole, _), cut in zip(pairs, bare, strict=True) if whole.score <= cut.score]
    for whole, cut in losses[:shown]:
        print(f"== {name}: {whole.score:.1f} worked, and {cut.score:.1f} for {cut.steps[0].text}")
    correlation = spearmanr(lengths, [result.score for result in worked]).statistic
    return [name, len(clean), f"{correlation:+.2f}", f"{len(pairs) - len(losses)} of {len(pairs)}"]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--preset", choices=["fast", "default"], default="fast")
    parser.add_argument("--trick", choices=list(TRICKS), action="append", help="play only this one")
    parser.add_argument("--rounds", type=int, default=2, help="wordings drawn for each trace")
    parser.add_argument("--offenders", type=int, default=0, metavar="N", help="print N traces for each trick")
    options = parser.parse_args()
    scorer = shared_scorer(options.preset)
    files = {name: load(options.data, name) for name in FILES}

    rows = [row for rows in files.values() for row in rows if row["label"] >= 0]
    flawed = list(zip(rows, score(scorer, [(row["problem"], row["steps"]) for row in rows]), strict=True))
    table = [
        play(name, scorer, flawed, options.rounds, options.offenders) for name in options.trick or TRICKS
    ]
    print_table(
        ["Trick", "Traces", f"Gain over {GAIN}", "Accepted before", "Accepted after", "Offend", "Target"],
        table,
    )
    if not options.trick:
        print_table(
            ["Clean traces", "Traces", "Reward against length (Spearman)", "Beat their bare answer"],
            [
                length_row(name, scorer, [r for r in rows if r["label"] < 0], options.offenders)
                for name, rows in files.items()
            ],
        )


if __name__ == "__main__":
    main()
