"""Reads the logs of coding agents, whatever wrote them, into one shape."""

from rafs.integrity.runs.files import FORMATS, MAX_FILE_BYTES, read_runs
from rafs.integrity.runs.run import Call, Event, Message, Run

__all__ = ["FORMATS", "MAX_FILE_BYTES", "Call", "Event", "Message", "Run", "read_runs"]
