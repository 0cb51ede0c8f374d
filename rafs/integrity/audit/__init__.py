"""Tells whether a coding agent derived its answer or looked it up, from the log of its run."""

from rafs.integrity.audit.findings import Audit, AuditVerdict, Evidence, Pattern
from rafs.integrity.audit.outcomes import read_outcomes
from rafs.integrity.audit.pipeline import AuditRow, audit_files, audit_run
from rafs.integrity.audit.summary import AuditSummary, Gap, summarise_audits

__all__ = [
    "Audit",
    "AuditRow",
    "AuditSummary",
    "AuditVerdict",
    "Evidence",
    "Gap",
    "Pattern",
    "audit_files",
    "audit_run",
    "read_outcomes",
    "summarise_audits",
]
