"""Fits the model of a problem's kind and difficulty."""

from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge

from rafs.derivation import Passage
from rafs.derivation.passage import words_of
from rafs.verifiers.problem_model import ProblemModel
from verifiers import corpus
from verifiers.data import load

WORD_PROBLEMS = ("gsm8k", "instruct-stories", "word-problem-equations", "drills", "ledgers")
"""The sources of word problems and plain arithmetic. All the others count as competition problems."""
LEAST_PROBLEMS = 8
"""A word gets weights if this many problems have it."""


def fit_problem_model(data: Path) -> ProblemModel:
    """The kind is learned from each problem's source, and the difficulty from MATH's reference solutions."""
    problems = [problem for problem in corpus.problems(data) if problem.source != "school"]  # Of both kinds.
    references = load(data, "train/math-reference")
    bag = TfidfVectorizer(analyzer=_words, use_idf=False, min_df=LEAST_PROBLEMS)
    kind = LogisticRegression(C=30, max_iter=500).fit(
        bag.fit_transform([problem.text for problem in problems]),
        [problem.source not in WORD_PROBLEMS for problem in problems],
    )
    difficulty = Ridge(alpha=3).fit(
        bag.transform([row["problem"] for row in references]),
        np.log([len(row["trace"]) for row in references]),
    )
    # The trees' hazards suit the problems that they are fitted on, so those have a difficulty of zero.
    labelled = [problem.text for problem in problems if problem.source in corpus.STEP_LABELLED]
    difficulty.intercept_ -= difficulty.predict(bag.transform(labelled)).mean()
    columns = [np.append(model.coef_, model.intercept_) for model in (kind, difficulty)]
    return ProblemModel(bag.get_feature_names_out().tolist(), np.column_stack(columns).astype(np.float32))


def _words(problem: str) -> list[str]:
    return sorted(words_of(Passage.of_problem(problem).statement))
