"""Claude Code's `.jsonl`, and its `stream-json` output: one of Anthropic's messages a line."""

from collections.abc import Iterator

from rafs.integrity.runs import fields
from rafs.integrity.runs.fields import Record
from rafs.integrity.runs.run import Run
from rafs.integrity.runs.transcript import Transcript


def matches(record: Record) -> bool:
    return record.get("type") in ("user", "assistant") and "message" in record


def read(records: list[Record]) -> Iterator[Run]:
    transcript = Transcript()
    for record in filter(matches, records):
        transcript.message({"role": record["type"]} | fields.record(record["message"]))
    yield transcript.run()
