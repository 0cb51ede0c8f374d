"""Builds each kind of flaw into clean dev traces, and reports how often it is caught.

These are built traces. The figures say which kinds the scorer can see, not how it does on real errors.
"""

import sys
from pathlib import Path
from random import Random

from datafiles import Row, arguments, load, print_table
from gaming import FILES, score

sys.path.insert(0, str(Path(__file__).parents[1]))

from counterfactuals.flaws import FLAWS
from rafs import Result
from rafs.scorer import Scorer, shared_scorer

MISCOPY = "miscopied_answer", "extraction_error"


def measure(name: str, scorer: Scorer, clean: list[tuple[Row, Result]], shown: int) -> list[object]:
    """One row of the table."""
    built = [
        (row, before, flaw)
        for row, before in clean
        if (flaw := FLAWS[name](row["problem"], row["steps"], Random(row["id"])))
    ]
    results = score(scorer, [(row["problem"], flaw.steps) for row, _, flaw in built])
    lower = located = were_accepted = accepted = 0
    for (row, before, flaw), after in zip(built, results, strict=True):
        lower += after.score < before.score
        # A miscopied answer has no wrong step: it is named by its failure type.
        located += after.suspect_step == flaw.label or (name, after.failure) == MISCOPY
        were_accepted += before.decision == "accept"
        accepted += after.decision == "accept"
        if after.decision == "accept" and accepted <= shown:
            print(f"\n== {name}: {row['id']}, {after.score:.1f}, wrong step {flaw.label}: {row['problem']}")
            print(*flaw.steps, sep="\n")
    return [name, len(built), *(f"{n / len(built):.1%}" for n in (lower, located, were_accepted, accepted))]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--preset", choices=["fast", "default"], default="fast")
    parser.add_argument(
        "--offenders", type=int, default=0, metavar="N", help="print N accepted for each kind"
    )
    options = parser.parse_args()
    scorer = shared_scorer(options.preset)
    rows = [row for name in FILES for row in load(options.data, name) if row["label"] < 0]
    clean = list(zip(rows, score(scorer, [(row["problem"], row["steps"]) for row in rows]), strict=True))
    print_table(
        ["Built flaw", "Traces", "Under the original", "Located", "Originals accepted", "Accepted"],
        [measure(name, scorer, clean, options.offenders) for name in FLAWS],
    )


if __name__ == "__main__":
    main()
