"""How many first errors the exact checks prove, and how often they refute a claim in sound work.

`--split test` takes the ProcessBench GSM8K and MATH rows of the first table from `test/`, and prints totals
alone. The reference solutions hold a few real slips.
"""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.tables import benchmark_arguments, parse_with_split, publish
from rafs.derivation import Derivation, Passage, derive
from rafs.maths.answers import equivalent
from rafs.reading import read_trace
from verifiers.data import Row, load

LABELLED = {
    "ProcessBench GSM8K": ("{split}/processbench-gsm8k",),
    "ProcessBench MATH": ("{split}/processbench-math",),
    "MR-GSM8K": ("dev/mr-gsm8k",),
    "OlympiadBench and Omni-MATH": ("train/processbench-olympiadbench", "train/processbench-omnimath"),
    "BIG-Bench Mistake, arithmetic": ("dev/bigbench-arithmetic",),
}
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


def share(flags: Sequence[bool]) -> str:
    return f"{sum(flags)} of {len(flags):,} ({sum(flags) / max(len(flags), 1):.1%})"


def first_refuted_step(row: Row) -> int:
    """The step of the first refuted claim that the trace stands by, or -1."""
    return min((finding.sentence.step for finding in derivation_of(row).refuted_claims), default=-1)


def proof_rows(data: Path, split: str) -> list[list[str]]:
    """For each labelled set, where the first refutation falls in flawed traces and in clean ones."""
    table = []
    for title, names in LABELLED.items():
        rows = [row for name in names for row in load(data, name.format(split=split))]
        steps = [(row["label"], first_refuted_step(row)) for row in rows]
        proved = [step == label for label, step in steps if label >= 0]
        early = [0 <= step < label for label, step in steps if label >= 0]
        clean = [step >= 0 for label, step in steps if label < 0]
        table.append([title, share(proved), share(early), share(clean)])
    return table


def false_alarm_rows(data: Path, *, show: bool) -> list[list[str]]:
    """For each set of sound work, how many traces have a refuted claim."""
    refuted = {
        title: [
            has_refutation(derivation_of(row), show=show)
            for name in names
            for row in load(data, name)
            if row.get("label", -1) < 0
        ]
        for title, names in SOUND_WORK.items()
    }
    refuted["Long AIME traces with a right answer, retractions aside"] = [
        bool(derivation.refuted_claims)
        for row in load(data, "dev/long-think-aime24")
        if (answer := (derivation := derivation_of(row)).trace.answer) and equivalent(answer, row["gold"])
    ]
    return [[title, share(flags)] for title, flags in refuted.items()]


def main() -> None:
    parser = benchmark_arguments(__doc__)
    parser.add_argument("--show", action="store_true", help="print what is refuted in sound work")
    options = parse_with_split(parser)
    header = ["Traces", "First error proved at its step", "Refuted at an earlier step", "Clean, refuted"]
    publish("proofs", header, proof_rows(options.data, options.split), write=options.write)
    alarms = false_alarm_rows(options.data, show=options.show)
    publish("checks", ["Sound work", "With a refuted claim"], alarms, write=options.write)


if __name__ == "__main__":
    main()
