"""The paper's four hypotheses, tested by taking the score apart."""

from collections.abc import Sequence

import numpy as np
from datafiles import Row, arguments, load, print_table
from detection import SUBSETS, score
from metrics import auroc, interval, percent
from samples import joined
from sklearn.metrics import average_precision_score

from rafs import Config, Result
from rafs.components.combine import combine
from rafs.result import Components

COMPONENTS = tuple(Components.model_fields)
WITH_SAMPLES = (
    (("processbench-gsm8k", "mr-gsm8k"), "gsm8k-gpt3-k4"),
    (("processbench-math",), "math-prm-k4"),
    (("processbench-math",), "math-qwen25-k8"),
)


def auprc(flawed: np.ndarray, suspicion: np.ndarray) -> float:
    return float(average_precision_score(flawed, suspicion)) if flawed.any() else float("nan")


def ablations(results: Sequence[Result]) -> dict[str, list[float]]:
    """Suspicion by the score, by each component alone, and by the score with each held at 1; no cap."""
    weights = Config().weights
    found = {"The score": [-combine(result.components, weights) for result in results]}
    for name in COMPONENTS:
        values = [getattr(result.components, name) for result in results]
        if any(value is not None for value in values):
            found[f"{name.capitalize()} alone"] = [-(value or 0) for value in values]
            found[f"Without {name}"] = [
                -combine(r.components.model_copy(update={name: 1}), weights) for r in results
            ]
    edits = [[edit.sensitivity for edit in result.counterfactuals] or [0] for result in results]
    return found | {"Counterfactual sensitivity alone": [-float(np.mean(own)) for own in edits]}


def print_ablations(title: str, pairs: Sequence[tuple[Row, Result]]) -> None:
    flawed = np.array([row["label"] >= 0 for row, _ in pairs])
    found = ablations([result for _, result in pairs])
    rows = [
        [name, interval(auprc, flawed, values), interval(auroc, flawed, values)]
        for name, values in found.items()
    ]
    print_table([f"{title}: {flawed.sum()} flawed of {len(flawed)}", "AUPRC", "AUROC"], rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--preset", default="default", choices=["default", "fast"])
    options = parser.parse_args()

    right = {
        name: [r for r in load(options.data, f"dev/{name}") if r["final_answer_correct"]]
        for name in SUBSETS[:2]
    }
    table = [[name, len(rows), percent([row["label"] >= 0 for row in rows])] for name, rows in right.items()]
    print_table(["H1", "Right answers", "With a labelled error, %"], table)

    alone = [row for rows in right.values() for row in rows]
    print_ablations(
        "H3, right answers, no samples", list(zip(alone, score(alone, options.preset), strict=True))
    )

    rows = [row for join in WITH_SAMPLES for row in joined(options.data, *join)]
    helped = list(zip(rows, score(rows, options.preset), strict=True))
    print_ablations("H2, right answers, with samples", [pair for pair in helped if pair[1].answer_correct])
    shared = [pair for pair in helped if pair[1].components.stability is not None]
    print_ablations("H4, answers that a sample shares", shared)


if __name__ == "__main__":
    main()
