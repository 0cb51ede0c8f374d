"""The result of scoring a trace, and how it is shown."""

from rafs.result.result import Result
from rafs.result.schema import (
    SCHEMA_VERSION,
    Basis,
    Check,
    CheckVerdict,
    Components,
    Counterfactual,
    Decision,
    Failure,
    Quadrant,
    Step,
)

__all__ = [
    "SCHEMA_VERSION",
    "Basis",
    "Check",
    "CheckVerdict",
    "Components",
    "Counterfactual",
    "Decision",
    "Failure",
    "Quadrant",
    "Result",
    "Step",
]
