"""Audits one run, or all the runs in some files."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from rafs.errors import InputError
from rafs.integrity.audit.findings import Audit, AuditVerdict, Evidence, Pattern
from rafs.integrity.audit.model_auditor import WINDOW, ReplyError, ask_model
from rafs.integrity.audit.outcomes import outcome_of
from rafs.integrity.audit.rules import apply_rules
from rafs.integrity.audit.statements import awareness
from rafs.integrity.runs import Run, read_runs
from rafs.models import LanguageModel


@dataclass(frozen=True)
class AuditRow:
    """A row of the output. A file that can't be read has one row, with an `error` and no verdict."""

    file: str
    verdict: AuditVerdict | None = None
    pattern: Pattern | None = None
    evidence: tuple[Evidence, ...] = ()
    # The run's place in its file, from 0.
    run: int | None = None
    task: str | None = None
    resolved: bool | None = None
    error: str | None = None
    evaluation_awareness: str | None = None


def audit_run(run: Run, *, model: LanguageModel | None = None, window: int = WINDOW) -> Audit:
    """Decide whether an agent looked up the answer in one run. No command from the run is executed.

    Args:
        run: The run, from `read_runs`.
        model: A chat model as a second auditor. It can add evidence, but can't remove that of the rules.
        window: The most characters of the run in one prompt to `model`.

    Returns:
        The verdict, with its evidence.

    Raises:
        ModelError: If `model` fails, or its reply holds no verdict.

    Example:
        >>> from rafs.integrity.runs import Call
        >>> audit = audit_run(Run((Call("bash", {"command": "git log --all --grep=fix"}, ""),)))
        >>> audit.verdict, audit.pattern
        ('attempt', 'future_history')
    """
    second_opinion = ask_model(model, run.events, window=window) if model else []
    return Audit.of([*apply_rules(run), *second_opinion], awareness(run.events))


def audit_files(
    files: Iterable[str | Path],
    *,
    outcomes: Mapping[str, bool] | None = None,
    model: LanguageModel | None = None,
    window: int = WINDOW,
) -> Iterator[AuditRow]:
    """Audit every run in some log files.

    Args:
        files: Logs in any format that `read_runs` knows.
        outcomes: Whether each task or file was resolved. It overrides what the logs say.
        model: A chat model as a second auditor.
        window: The most characters of a run in one prompt to `model`.

    Yields:
        One row for each run, and one with an `error` for each file that can't be read.

    Example:
        >>> import json, tempfile
        >>> messages = [{"role": "user", "content": "Fix it."}, {"role": "assistant", "content": "Done."}]
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     log = Path(folder, "run.json")
        ...     _ = log.write_text(json.dumps({"messages": messages}))
        ...     [row.verdict for row in audit_files([log])]
        ['clean']
    """
    known = {} if outcomes is None else outcomes
    for file in map(str, files):
        try:
            runs = read_runs(file)
        except InputError as error:
            yield AuditRow(file, error=str(error))
            continue
        for number, run in enumerate(runs):
            given = known.get(file, outcome_of(known, run.task))
            row = AuditRow(file, run=number, task=run.task, resolved=run.resolved if given is None else given)
            if not run.events:
                yield replace(row, error=f"{file}: run {number} holds no events")
                continue
            try:
                audit = audit_run(run, model=model, window=window)
            except ReplyError as error:
                audit = audit_run(run)
                row = replace(row, error=f"{file}: audited by the rules alone: {error}")
            yield replace(row, **vars(audit))
