"""Chat messages: a bare list of them, or one object a run with the list under `messages`.

mini-swe-agent writes the second kind, with commands in bash fences or in tool calls.
"""

from collections.abc import Iterator

from rafs.integrity.runs import fields
from rafs.integrity.runs.fields import Record
from rafs.integrity.runs.run import Run
from rafs.integrity.runs.transcript import Transcript


def matches(record: Record) -> bool:
    return "messages" in record or "role" in record


def read(records: list[Record]) -> Iterator[Run]:
    for run in records if any("messages" in record for record in records) else [{"messages": records}]:
        transcript = Transcript()
        for message in fields.records(run.get("messages")):
            transcript.message(message)
        yield transcript.run(task=run.get("instance_id"), resolved=run.get("resolved"))
