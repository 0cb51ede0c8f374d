"""Whether the built-in verifier's features give away who wrote a solution, and whether its score cares.

For each dev GSM8K problem that every source solved, one right solution is taken from each. A probe then tries
to tell one source from the others, on problems that it was not fitted on.
"""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from benchmarks.metrics import auroc, interval
from benchmarks.scoring import score
from benchmarks.tables import benchmark_arguments, publish
from rafs.derivation import Passage, derive
from rafs.reading import read_trace
from rafs.verifiers.builtin import BuiltinVerifier
from verifiers.samples import graded, read_samples, shuffled

SOURCES = {
    "gsm8k-gpt3-k4": "GPT-3, with `<<...>>`",
    "qwen25-family": "Qwen2.5, with Markdown and LaTeX",
    "many-models": "Forty chat models, terse",
}


def main() -> None:
    options = benchmark_arguments(__doc__).parse_args()
    rows = []
    for key, samples in read_samples(options.data).items():
        own = ([sample for sample in samples if sample.file == file] for file in SOURCES)
        right = [next(graded(shuffled(solutions, key), True), None) for solutions in own]
        rows += [sample.row(source=sample.file, key=key) for sample in right] if all(right) else []
    verifier = BuiltinVerifier()
    derivations = (derive(Passage.of_problem(row["problem"]), read_trace(row["steps"])) for row in rows)
    features = np.stack([verifier.read(derivation).features.support_row() for derivation in derivations])
    scores = np.array([result.score for result in score(rows, "fast")])
    probes = (
        (
            make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(1, 3)), LogisticRegression()),
            [row["steps"] for row in rows],
        ),
        (HistGradientBoostingClassifier(max_iter=50, random_state=0), features),
    )
    folds = {"cv": GroupKFold(5), "groups": [row["key"] for row in rows], "method": "predict_proba"}
    table = []
    for file, title in SOURCES.items():
        is_own = np.array([row["source"] == file for row in rows])
        guesses = [cross_val_predict(probe, inputs, is_own, **folds)[:, 1] for probe, inputs in probes]
        areas = [interval(auroc, is_own, guess) for guess in (*guesses, scores)]
        table.append([title, *areas, f"{scores[is_own].mean():.1f}"])
    header = [
        f"Source, on {len(rows) // len(SOURCES)} problems",
        "From the text",
        "From the features",
        "From the score",
        "Mean score",
    ]
    publish("style-probe", header, table, write=options.write)


if __name__ == "__main__":
    main()
