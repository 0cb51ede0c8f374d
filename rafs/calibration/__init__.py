"""Thresholds and fusion weights from labelled traces."""

from rafs.calibration.bound import accept_threshold, flawed_needed

__all__ = ["accept_threshold", "flawed_needed"]
