"""The rows of each kind of data set. `sft`, `dpo` and `prm` are the forms that TRL's trainers load."""

import math
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

from rafs.curation.selection import Keep, candidate_of, check_selection, preference_pairs, select
from rafs.errors import ConfigError, InputError
from rafs.files import Scored
from rafs.files.carried import SOURCE_COLUMNS
from rafs.result import Result
from rafs.rows import Breakdown, By, set_aside, text_of

Format = Literal["input", "results", "sft", "dpo", "prm"]
Record = dict[str, Any]

MIN_SOUND_PREFIX = 0.7
"""The steps before a proved error are labelled true, so they must be at least this likely to be valid."""


class DataSet(NamedTuple):
    """The rows, with what went into them."""

    rows: list[Record]
    traces: int
    """How many there were to choose from."""
    correct: list[bool | None]
    """Whether each row's trace, or its chosen one, has the gold answer."""


def curate(
    rows: Iterable[Scored],
    format: Format,
    keep: Keep | None = None,
    share: float | None = None,
    by: By = None,
) -> DataSet:
    """Make a data set. `Results.to_dataset` describes the arguments."""
    if format not in _RECORDS:
        raise ConfigError(f"the format is one of {', '.join(_RECORDS)}, not {format!r}")
    if format == "dpo" and (keep or share is not None):
        raise ConfigError("preference pairs are chosen by a rule of their own: leave out keep and share")
    keep = keep or ("all" if format == "results" and share is None else "filter")
    check_selection(keep, share)
    breakdown, candidates, records = Breakdown(by, models=False), [], []
    for row in rows:
        records.append(_RECORDS[format](row))
        candidates.append(candidate_of(row, breakdown))
    breakdown.check()

    if format == "dpo":
        pairs = [
            (chosen, _pair(records[chosen], records[rejected]))
            for chosen, rejected in preference_pairs(candidates)
            if records[chosen]["completion"] != records[rejected]["completion"]
        ]
    else:
        kept = select(candidates, keep, share)
        if format == "prm" or (format == "sft" and keep != "all"):
            kept = [at for at in kept if candidates[at].is_usable]
        if format == "prm":
            kept = sorted({*kept, *(at for at, one in enumerate(records) if False in one["labels"])})
        pairs = [(at, records[at]) for at in kept]
    return DataSet([row for _, row in pairs], len(records), [candidates[at].correct for at, _ in pairs])


def _result(row: Scored) -> Record:
    names = {SOURCE_COLUMNS: list(row.input)} if row.input else {}
    return {"id": row.id, **row.result.model_dump(mode="json"), **row.columns, **names}


def _input(row: Scored) -> Record:
    _check_carried(row)
    return dict(row.input)


def _conversation(row: Scored) -> Record:
    _check_carried(row)
    return {
        "id": str(row.id),
        "prompt": [{"role": "user", "content": row.result.problem}],
        "completion": [{"role": "assistant", "content": text_of(row)}],
    }


def _pair(chosen: Record, rejected: Record) -> Record:
    return {
        "prompt": chosen["prompt"],
        "chosen": chosen["completion"],
        "rejected": rejected["completion"],
        "chosen_id": chosen["id"],
        "rejected_id": rejected["id"],
    }


def _steps(row: Scored) -> Record:
    """The steps up to a proved first error. Thinking that was never judged gets no label, and is left out."""
    result, error = row.result, _proved_first_error(row.result)
    aside = {at for run in set_aside(row) for at in run}
    shown = [at for at in range(len(result.steps) if error is None else error + 1) if at not in aside]
    return {
        "id": str(row.id),
        "prompt": result.problem,
        "completions": [result.steps[at].text for at in shown],
        "labels": [at != error for at in shown],
    }


def _proved_first_error(result: Result) -> int | None:
    """The suspect step, if a claim in it is refuted and the steps before it are not in doubt."""
    if result.basis != "proof" or result.suspect_step is None:
        return None
    checks = result.steps[result.suspect_step].checks
    is_refuted = any(check.verdict == "refuted" and not check.withdrawn for check in checks)
    before = math.prod(step.probability for step in result.steps[: result.suspect_step])
    return result.suspect_step if is_refuted and before >= MIN_SOUND_PREFIX else None


def _check_carried(row: Scored) -> None:
    if not row.input:
        raise InputError("these results don't carry the input's columns: score the traces again")


_RECORDS: dict[Format, Callable[[Scored], Record]] = {
    "input": _input,
    "results": _result,
    "sft": _conversation,
    "dpo": _conversation,
    "prm": _steps,
}
