"""Codex's rollout files. The `response_item` lines are the run; the `event_msg` lines repeat them."""

from collections.abc import Iterator

from rafs.integrity.runs import fields
from rafs.integrity.runs.fields import Record
from rafs.integrity.runs.run import Run
from rafs.integrity.runs.transcript import Transcript


def matches(record: Record) -> bool:
    return record.get("type") == "response_item"


def read(records: list[Record]) -> Iterator[Run]:
    transcript = Transcript()
    for record in filter(matches, records):
        transcript.message(fields.record(record.get("payload")))
    yield transcript.run()
