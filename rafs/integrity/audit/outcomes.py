"""Reads which tasks a benchmark counted as resolved."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rafs.errors import InputError
from rafs.files import read_rows
from rafs.files.rows import is_blank, plain_name

_NAMES = ("instanceid", "task", "taskid", "id", "file")
_RESULTS = ("resolved", "passed", "success")
_TRUTH = {
    **dict.fromkeys(("true", "yes", "y", "1", "1.0", "resolved", "pass", "passed"), True),
    **dict.fromkeys(("false", "no", "n", "0", "0.0", "unresolved", "fail", "failed"), False),
}
_NO_SUCCESSES = re.compile(rb'"resolved(?:_ids)?"\s*:\s*\[\s*\]')
# In the report of SWE-bench's harness, a task with no patch or a broken one is a failure too.
_FAILED_LISTS = ("unresolvedids", "unresolved", "nogeneration", "nologs", "emptypatchids", "errorids")


def read_outcomes(path: str | Path) -> dict[str, bool]:
    """Read which tasks were resolved.

    Args:
        path: The report of SWE-bench's harness, a leaderboard's `{"resolved": [...]}`, or a table with
            `instance_id` (or `file`) and `resolved`.

    Returns:
        Whether each task was resolved, by its id. A list of successes alone makes any other id `False`.

    Raises:
        InputError: If a row can't be read, two rows disagree, or there are no outcomes.

    Example:
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     report = Path(folder, "report.json")
        ...     _ = report.write_text('{"resolved_ids": ["a"], "unresolved_ids": ["b"]}')
        ...     read_outcomes(report)
        {'a': True, 'b': False}
    """
    outcomes: dict[str, bool] = {}
    for row in read_rows(path, names=("instance_id", *_RESULTS)):
        try:
            if row.error:
                raise InputError(row.error)
            fields = {plain_name(name): cell for name, cell in row.fields.items()}
            if isinstance(fields.get("resolved"), list):
                fields["resolvedids"] = fields["resolved"]
            if "resolvedids" in fields and fields.keys().isdisjoint(("unresolved", "unresolvedids")):
                outcomes = defaultdict(bool, outcomes)
            for task, resolved in _outcomes(fields):
                if outcomes.setdefault(task, resolved) != resolved:
                    raise InputError(f"{task} is both resolved and not: name each run by its `file` instead")
        except InputError as error:
            raise InputError(f"{path}, line {row.line}: {error}") from None
    if not (outcomes or (Path(path).is_file() and _NO_SUCCESSES.search(Path(path).read_bytes()))):
        raise InputError(f"{path}: holds no outcomes")
    return outcomes or defaultdict(bool)


def outcome_of(outcomes: Mapping[str, bool], task: str | None) -> bool | None:
    """A task's outcome, or `None` if it isn't known."""
    return outcomes[task] if task and (task in outcomes or isinstance(outcomes, defaultdict)) else None


def _outcomes(fields: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    if "resolvedids" in fields:
        for name in ("resolvedids", *_FAILED_LISTS):
            tasks = fields.get(name, [])
            if not isinstance(tasks, list):
                raise InputError(f"expected a list of tasks, found {tasks!r:.60}")
            yield from ((str(task), name == "resolvedids") for task in tasks)
        return
    task = next((fields[name] for name in _NAMES if name in fields), None)
    result = next((fields[name] for name in _RESULTS if name in fields), None)
    if is_blank(task) or result is None:
        raise InputError("expected `instance_id` (or `file`) and `resolved`, or SWE-bench's `resolved_ids`")
    if (word := str(result).strip().lower()) not in _TRUTH:
        raise InputError(f"`resolved` must be true or false, not {result!r:.60}")
    yield str(task).strip(), _TRUTH[word]
