"""Chat messages: a list, one a line, or one object a run with the list under `messages`.

Claude Code, Codex's rollouts, Gemini CLI and mini-swe-agent all write these, some inside an envelope.
"""

from collections.abc import Iterator

from rafs.integrity.runs import fields
from rafs.integrity.runs.fields import Record
from rafs.integrity.runs.run import Run
from rafs.integrity.runs.transcript import Transcript

_LISTS = ("messages", "contents")


def matches(record: Record) -> bool:
    is_line = record.get("type") in ("user", "assistant", "gemini", "response_item")
    return is_line or any(name in record for name in ("role", *_LISTS))


def read(records: list[Record]) -> Iterator[Run]:
    whole_runs = any(name in record for record in records for name in _LISTS)
    for run in records if whole_runs else [{"messages": records}]:
        transcript = Transcript()
        for message in fields.records(fields.first(run, *_LISTS)):
            transcript.message(message)
        if not transcript.has_calls and (apart := fields.first(run, "toolcalls", "actions", "steps")):
            transcript.unknown(apart)
        yield transcript.run(task=run.get("instance_id"), resolved=run.get("resolved"))
