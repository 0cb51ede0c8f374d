"""Isolated analysts (HCCA): a second opinion on contamination, in which no role sees more than it needs."""

from rafs.integrity.analysts.executor import execute
from rafs.integrity.analysts.messages import (
    AnalystInput,
    AnalystReport,
    Case,
    DesignerInput,
    Finding,
    StudyProtocol,
)
from rafs.integrity.analysts.review import Review, review
from rafs.integrity.analysts.roles import analyse, design, integrate

__all__ = [
    "AnalystInput",
    "AnalystReport",
    "Case",
    "DesignerInput",
    "Finding",
    "Review",
    "StudyProtocol",
    "analyse",
    "design",
    "execute",
    "integrate",
    "review",
]
