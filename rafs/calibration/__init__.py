"""Thresholds and fusion weights from labelled traces."""

from rafs.calibration.bound import accept_threshold, flawed_needed
from rafs.calibration.f1 import processbench_f1
from rafs.calibration.labels import Label, read_labelled
from rafs.calibration.settings import Calibration, calibrate

__all__ = [
    "Calibration",
    "Label",
    "accept_threshold",
    "calibrate",
    "flawed_needed",
    "processbench_f1",
    "read_labelled",
]
