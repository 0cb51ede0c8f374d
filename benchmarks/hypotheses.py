"""What each component adds to the score, in the two populations that the paper's hypotheses are about."""

from collections.abc import Sequence

import numpy as np

from benchmarks.metrics import auroc, interval
from benchmarks.samples import JOINS, joined
from benchmarks.scoring import score
from benchmarks.tables import benchmark_arguments, publish
from rafs import Config, Result
from rafs.components.combine import combine
from rafs.result import Components
from verifiers.data import Row

COMPONENTS = tuple(Components.model_fields)


def ablations(pairs: Sequence[tuple[Row, Result]]) -> list[list[str]]:
    """The AUROC of all components together, then of each alone and of the rest with it held at 1."""
    flawed = [row["label"] >= 0 for row, _ in pairs]
    measured = [result.components for _, result in pairs]
    weights = Config().weights

    def area(values: Sequence[float]) -> str:
        return interval(auroc, flawed, -np.array(values))

    def held(names: Sequence[str]) -> str:
        return area([combine(own.model_copy(update=dict.fromkeys(names, 1)), weights) for own in measured])

    alone = {name: area([getattr(own, name) or 0 for own in measured]) for name in COMPONENTS}
    return [[held([]), ""], *([alone[name], held([name])] for name in COMPONENTS)]


def main() -> None:
    options = benchmark_arguments(__doc__).parse_args()
    rows = [row for join in JOINS.values() for row in joined(options.data, *join)]
    # A trace that has two sets of samples counts once, with the first.
    rows = list({row["id"]: row for row in reversed(rows)}.values())
    pairs = list(zip(rows, score(rows, "fast"), strict=True))
    right = [pair for pair in pairs if pair[1].answer_correct]
    shared = [pair for pair in pairs if pair[1].components.stability is not None]
    header = ["AUROC"]
    for title, own in (("Right answers", right), ("Shared answers", shared)):
        header += [f"{title} ({sum(row['label'] >= 0 for row, _ in own)} flawed of {len(own)})", "Without it"]
    names = ["All four", *map(str.capitalize, COMPONENTS)]
    table = [[name, *a, *b] for name, a, b in zip(names, ablations(right), ablations(shared), strict=True)]
    publish("components", header, table, write=options.write)


if __name__ == "__main__":
    main()
