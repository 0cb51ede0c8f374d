"""How often the exact checks refute a claim in sound work. The reference solutions hold a few real slips."""

from benchmarks.tables import benchmark_arguments, publish
from rafs.derivation import Derivation, Passage, derive
from rafs.maths.answers import equivalent
from rafs.reading import read_trace
from verifiers.data import Row, load

SOUND_WORK = {
    "Clean ProcessBench and MR-GSM8K traces": (
        "dev/processbench-gsm8k",
        "dev/processbench-math",
        "dev/mr-gsm8k",
    ),
    "Clean olympiad traces": ("train/processbench-olympiadbench", "train/processbench-omnimath"),
    "Reference solutions to GSM8K and MATH": ("train/gsm8k-reference", "train/math-reference"),
}


def derivation_of(row: Row) -> Derivation:
    trace = read_trace(row.get("steps") or row["trace"], problem=row["problem"])
    return derive(Passage.of_problem(row["problem"]), trace)


def has_refutation(derivation: Derivation, *, show: bool) -> bool:
    """Whether any claim is refuted, even one that the trace later withdraws."""
    refuted = [finding for finding in derivation.findings if finding.verdict == "refuted"]
    if show and refuted:
        claim = " ".join(derivation.trace.text[refuted[0].start : refuted[0].end].split())
        print(f"{refuted[0].kind}: {claim} (expected {refuted[0].expected})")
    return bool(refuted)


def main() -> None:
    parser = benchmark_arguments(__doc__)
    parser.add_argument("--show", action="store_true", help="print what is refuted")
    options = parser.parse_args()
    refuted = {
        title: [
            has_refutation(derivation_of(row), show=options.show)
            for name in names
            for row in load(options.data, name)
            if row.get("label", -1) < 0
        ]
        for title, names in SOUND_WORK.items()
    }
    refuted["Long AIME traces with a right answer, retractions aside"] = [
        bool(derivation.refuted_claims)
        for row in load(options.data, "dev/long-think-aime24")
        if (answer := (derivation := derivation_of(row)).trace.answer) and equivalent(answer, row["gold"])
    ]
    table = [
        [title, f"{sum(own)} of {len(own):,} ({sum(own) / len(own):.1%})"] for title, own in refuted.items()
    ]
    publish("checks", ["Sound work", "With a refuted claim"], table, write=options.write)


if __name__ == "__main__":
    main()
