"""What each component adds to the score, in the two populations that the paper's hypotheses are about."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.metrics import average_precision_score as auprc

from benchmarks.metrics import auroc, interval, percent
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

    def area(values: Sequence[float]) -> str:
        return interval(auroc, flawed, -np.array(values))

    alone = {name: area([getattr(own, name) or 0 for own in measured]) for name in COMPONENTS}
    held = {name: area(list(map(without(name), measured))) for name in COMPONENTS}
    return [[area(list(map(without(), measured))), ""], *([alone[name], held[name]] for name in COMPONENTS)]


def gain(
    pairs: Sequence[tuple[Row, Result]], measure: Callable[..., float], rival: Callable[[Components], float]
) -> str:
    """How much better the score ranks flawed traces than a rival figure does."""
    columns = [(row["label"] >= 0, -result.score, -rival(result.components)) for row, result in pairs]
    return interval(
        lambda flawed, ours, theirs: measure(flawed, ours) - measure(flawed, theirs),
        *zip(*columns, strict=True),
    )


def without(*names: str) -> Callable[[Components], float]:
    """The score with these components held at 1."""
    weights = Config().weights
    return lambda own: combine(own.model_copy(update=dict.fromkeys(names, 1)), weights)


def hypotheses(right: Sequence[tuple[Row, Result]], shared: Sequence[tuple[Row, Result]]) -> list[list[str]]:
    """For each hypothesis, a figure that is above 0 if it holds."""
    return [
        ["H1: right answers that are flawed, %", percent([row["label"] >= 0 for row, _ in right])],
        ["H2: AUPRC among right answers, over consensus", gain(right, auprc, lambda own: own.consensus or 0)],
        ["H2: the same, over validity", gain(right, auprc, lambda own: own.validity or 0)],
        ["H3: AUROC that support adds among right answers", gain(right, auroc, without("support"))],
        ["H4: AUROC that stability adds among shared answers", gain(shared, auroc, without("stability"))],
    ]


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
    publish("hypotheses", ["Hypothesis", "Measured"], hypotheses(right, shared), write=options.write)


if __name__ == "__main__":
    main()
