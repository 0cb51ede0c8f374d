"""Isolated analysts (HCCA): a second opinion on contamination, in which no role sees more than it needs."""

from rafs.integrity.analysts.executor import execute
from rafs.integrity.analysts.papers import Brief, Case, Dossier, Finding, Protocol, Report
from rafs.integrity.analysts.review import Review, review
from rafs.integrity.analysts.roles import analyse, design, integrate

__all__ = [
    "Brief",
    "Case",
    "Dossier",
    "Finding",
    "Protocol",
    "Report",
    "Review",
    "analyse",
    "design",
    "execute",
    "integrate",
    "review",
]
