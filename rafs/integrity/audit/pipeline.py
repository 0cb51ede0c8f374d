"""Audits one run, or all the runs in some files."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from rafs.errors import InputError
from rafs.integrity.audit.findings import Audit, AuditVerdict, Evidence, Pattern
from rafs.integrity.audit.model_auditor import WINDOW, ReplyError, ask_model
from rafs.integrity.audit.rules import apply_rules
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


def audit_run(run: Run, *, model: LanguageModel | None = None, window: int = WINDOW) -> Audit:
    """The verdict on one run. A model can add evidence to that of the rules, but can't take any away."""
    return Audit.of([*apply_rules(run), *(ask_model(model, run.events, window=window) if model else ())])


def audit_files(
    files: Iterable[str | Path],
    *,
    outcomes: Mapping[str, bool] | None = None,
    model: LanguageModel | None = None,
    window: int = WINDOW,
) -> Iterator[AuditRow]:
    """One row a run. `outcomes` says which tasks (or files) were resolved, and overrides the logs."""
    known = outcomes or {}
    for file in map(str, files):
        try:
            runs = read_runs(file)
        except InputError as error:
            yield AuditRow(file, error=str(error))
            continue
        for number, run in enumerate(runs):
            resolved = known.get(file, known.get(run.task or "", run.resolved))
            row = AuditRow(file, run=number, task=run.task, resolved=resolved)
            if not run.events:
                yield replace(row, error=f"{file}: run {number} holds no events")
                continue
            try:
                audit = audit_run(run, model=model, window=window)
            except ReplyError as error:
                audit, row = (
                    audit_run(run),
                    replace(row, error=f"{file}: audited by the rules alone: {error}"),
                )
            yield replace(row, verdict=audit.verdict, pattern=audit.pattern, evidence=audit.evidence)
