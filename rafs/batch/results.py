"""`Results`: a run's results with the input's columns, and what can be made of them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from rafs import curation, labelling
from rafs.batch.summary import Summary, summarise
from rafs.curation import Format, Keep
from rafs.errors import InputError
from rafs.files import BadRow, Scored, read_results
from rafs.files.carried import SOURCE_FILE
from rafs.files.reader import describe
from rafs.files.urls import as_path
from rafs.gc_tuning import infrequent_gc
from rafs.labelling import SAMPLE_SIZE, CorrectedRate, LabelsInput
from rafs.result import Result
from rafs.rows import Breakdown, By

if TYPE_CHECKING:
    import datasets
    import pandas

    from rafs.config import ModelSpec
    from rafs.verifiers.judge import Judge


class Results(list[Result]):
    """A list of `Result`s that also knows each one's id and input columns.

    `score_traces` returns one, and `Results.load` reads one from a result file.

    Args:
        rows: What `read_results` yields, or bare `Result`s.

    Attributes:
        errors: The file's error rows, which are not in the list.

    Example:
        >>> from rafs import score_traces
        >>> rows = [{"problem": "What is 6 times 7?", "trace": "6 * 7 = 44.", "level": 1}]
        >>> score_traces(rows, preset="fast").to_pandas()[["level", "decision"]]
           level decision
        0      1   review
    """

    def __init__(self, rows: Iterable[Scored | BadRow | Result] = ()) -> None:
        rows = list(rows.rows() if isinstance(rows, Results) else rows)
        super().__init__(
            row.result if isinstance(row, Scored) else row for row in rows if not isinstance(row, BadRow)
        )
        self.errors = [row for row in rows if isinstance(row, BadRow)]
        self._rows = [row for row in rows if isinstance(row, Scored)]
        self._paths: Sequence[str | Path] = ()

    @classmethod
    def load(cls, *paths: str | Path) -> Self:
        """Read result files into memory, one after another.

        Args:
            *paths: Files that `rafs score` wrote, in any format, or their URLs.

        Returns:
            Their results, in order.

        Raises:
            InputError: If a file holds no results.
        """
        with infrequent_gc():
            results = cls(read_files(paths))
        results._paths = [as_path(path).absolute() for path in paths]
        return results

    def rows(self) -> list[Scored]:
        """Each result with its `id` and `columns`. This follows the list if you sort it or remove items."""
        known = {id(row.result): row for row in self._rows}
        return [known.get(id(result)) or Scored(number, result) for number, result in enumerate(self, 1)]

    def summary(self, by: By = None) -> Summary:
        """Count the decisions and failures, and measure accuracy.

        Args:
            by: Columns to break the summary down by. Several models always get a breakdown.

        Returns:
            A `Summary`, with one for each group in `groups[column][value]`.
        """
        return summarise([*self.rows(), *self.errors], by=by)

    def sample(
        self, size: int = SAMPLE_SIZE, *, seed: int = 0, judge: "Judge | ModelSpec | str | None" = None
    ) -> list[dict[str, Any]]:
        """Draw traces at random to label: from the right answers, or from all if there is no gold.

        Args:
            size: The number of traces. A larger sample starts with the smaller one.
            seed: Chooses the sample.
            judge: A chat model that fills in the labels.

        Returns:
            Rows with `key`, `id`, `problem`, `trace` and a blank `flawed`, for `corrected_rate`.
        """
        return labelling.draw_sample(self.rows(), size, seed, judge)

    def corrected_rate(self, labels: LabelsInput, by: By = None) -> CorrectedRate:
        """Estimate the share of flawed traces, by prediction-powered inference.

        Args:
            labels: The rows of `sample` with `flawed` filled in, as a file, a DataFrame or a list. A random
                sample of your own needs `id` and `flawed`.
            by: Columns to break the rate down by. Several models always get a breakdown.

        Returns:
            The rate with its 95% interval: among the right answers, or among all traces if there is no gold.

        Raises:
            InputError: If a label can't be read, or fits no result.
        """
        population = labelling.Population(by)
        for row in self.rows():
            population.add(row)
        return labelling.corrected_rate(population, labels)

    def select(self, keep: Keep = "filter", *, share: float | None = None, by: By = None) -> "Results":
        """Choose among the traces of each problem.

        Args:
            keep: `filter` keeps accepted traces whose answer is the gold one or, with no gold, has next to no
                rival. `best` keeps each problem's highest score, and `vote` the best trace of the answer
                with the highest summed score. Those two never look at gold.
            share: For `filter`, keep up to this share of all traces, the surest first.
            by: Columns, such as `model`, whose groups don't compete with each other.

        Returns:
            The chosen results, in order.
        """
        rows, breakdown = self.rows(), Breakdown(by, models=False)
        candidates = [curation.candidate_of(row, breakdown) for row in rows]
        breakdown.check()
        chosen = Results(rows[at] for at in curation.select(candidates, keep, share))
        chosen._paths = self._paths
        return chosen

    def to_dataset(
        self,
        format: Format = "results",
        *,
        keep: Keep | None = None,
        share: float | None = None,
        by: By = None,
    ) -> "datasets.Dataset":
        """Make a Hugging Face Dataset.

        Args:
            format: `results` has the result's fields beside the input's columns, and `input` only the
                latter. `sft`, `dpo` and `prm` are what TRL's trainers of those names load.
            keep: As for `select`, or `all`. The default is `all` for `results`, and otherwise `filter`.
            share: As for `select`.
            by: As for `select`.

        Returns:
            A row for each kept trace or, for `dpo`, each pair.
        """
        return curation.to_dataset(curation.curate(self.rows(), format, keep, share, by).rows, format)

    def to_pandas(
        self,
        format: Format = "results",
        *,
        keep: Keep | None = None,
        share: float | None = None,
        by: By = None,
    ) -> "pandas.DataFrame":
        """Make a DataFrame. The arguments are those of `to_dataset`."""
        return curation.to_pandas(curation.curate(self.rows(), format, keep, share, by).rows, format)

    def export(
        self,
        path: str | Path,
        format: Format = "results",
        *,
        keep: Keep | None = None,
        share: float | None = None,
        by: By = None,
    ) -> None:
        """Write a data set to a file, whose suffix chooses its type. The rest is as for `to_dataset`."""
        made = curation.curate(self.rows(), format, keep, share, by)
        curation.write_data_set(path, made.rows, format, inputs=self._paths)


def read_files(paths: Sequence[str | Path]) -> Iterator[Scored | BadRow]:
    """The rows of result files, one at a time. Rows of several get a `source_file`, if they have none."""
    for path in paths:
        row = None
        for row in read_results(path):
            if len(paths) > 1 and isinstance(row, Scored):
                row.columns = {SOURCE_FILE: describe(path), **row.columns}
            yield row
        if row is None:
            raise InputError(f"{describe(path)} holds no results")
