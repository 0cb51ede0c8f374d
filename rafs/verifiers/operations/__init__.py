"""A small network that tells whether an operation fits its operands and the question."""

from rafs.verifiers.operations.model import (
    ContextualVectors,
    OperationModel,
    OperationScores,
    StaticVectors,
    TrainedNetwork,
    Working,
)

__all__ = [
    "ContextualVectors",
    "OperationModel",
    "OperationScores",
    "StaticVectors",
    "TrainedNetwork",
    "Working",
]
