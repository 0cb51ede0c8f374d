"""How often the exact checks find the labelled first error, and how often they fault a sound trace."""

from collections.abc import Iterable, Iterator

from datafiles import Row, arguments, load, print_table

from rafs.derivation import Derivation, Passage, derive
from rafs.maths.answers import equivalent
from rafs.reading import read_trace

FIRST_ERROR_TARGETS = {
    "dev/processbench-gsm8k": "at least 10%",
    "dev/processbench-math": "at least 20%",
    "dev/mr-gsm8k": "",
    "train/processbench-olympiadbench": "",
    "train/processbench-omnimath": "",
    "train/prm800k-sample": "",
}
REFERENCES = ("train/gsm8k-reference", "train/math-reference")


def derivations(rows: Iterable[Row]) -> Iterator[Derivation]:
    for row in rows:
        trace = read_trace(row.get("steps") or row["trace"], problem=row["problem"])
        yield derive(Passage.of_problem(row["problem"]), trace)


def share(flags: Iterable[bool]) -> str:
    counted = list(flags)
    return f"{sum(counted)} of {len(counted)} ({sum(counted) / max(len(counted), 1):.1%})"


def has_refutation(derivation: Derivation, *, show: bool) -> bool:
    """Withdrawn ones count too."""
    refuted = [finding for finding in derivation.findings if finding.verdict == "refuted"]
    if show and refuted:
        claim = " ".join(derivation.trace.text[refuted[0].start : refuted[0].end].split())
        print(f"{refuted[0].kind}: {claim} (expected {refuted[0].expected})")
    return bool(refuted)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--show", action="store_true", help="print what is refuted in the sound traces")
    options = parser.parse_args()
    table = []
    for name, target in FIRST_ERROR_TARGETS.items():
        rows = load(options.data, name)
        flawed, clean = ([row for row in rows if (row["label"] >= 0) == wrong] for wrong in (True, False))
        hits = (
            bool(derivation.refuted_claims) and derivation.refuted_claims[0].sentence.step == row["label"]
            for row, derivation in zip(flawed, derivations(flawed), strict=True)
        )
        table.append(["The first standing refutation is the first error", name, share(hits), target])
        alarms = share(has_refutation(derivation, show=options.show) for derivation in derivations(clean))
        table.append(["Clean traces with a refuted claim", name, alarms, target and "at most 2%"])
    for name in REFERENCES:
        alarms = share(
            has_refutation(one, show=options.show) for one in derivations(load(options.data, name))
        )
        table.append(["Reference solutions with a refuted claim", name, alarms, "at most 1%"])

    rows = load(options.data, "dev/long-think-aime24")
    right = (
        derivation
        for row, derivation in zip(rows, derivations(rows), strict=True)
        if derivation.trace.answer and equivalent(derivation.trace.answer, row["gold"])
    )
    standing = share(bool(derivation.refuted_claims) for derivation in right)
    table.append(
        ["Right long traces with a standing refutation", "dev/long-think-aime24", standing, "at most 10%"]
    )
    print_table(["What", "On", "Measured", "Target"], table)


if __name__ == "__main__":
    main()
