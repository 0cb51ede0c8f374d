"""SWE-agent's `.traj`. The steps come from `trajectory`; `history` repeats them, and gives only the task."""

from collections.abc import Iterator
from itertools import takewhile

from rafs.integrity.runs import fields
from rafs.integrity.runs.fields import Record
from rafs.integrity.runs.run import Run
from rafs.integrity.runs.transcript import Transcript


def matches(record: Record) -> bool:
    return "trajectory" in record and ("history" in record or "environment" in record)


def read(records: list[Record]) -> Iterator[Run]:
    for run in records:
        transcript = Transcript()
        history = (message for message in fields.records(run.get("history")) if not message.get("is_demo"))
        for message in takewhile(lambda message: message.get("role") != "assistant", history):
            transcript.message(message)
        for step in fields.records(run.get("trajectory")):
            transcript.agent(step.get("thought"))
            transcript.call(*_call(fields.text(step.get("action"))), output=step.get("observation"))
        yield transcript.run(task=run.get("instance_id"))


def _call(action: str) -> tuple[str, Record]:
    """The lines after `edit 3:5` are the new text of the open file, not commands."""
    first, _, rest = action.partition("\n")
    if first.startswith(("edit ", "insert ")):
        return "edit", {"new_str": rest.strip().removesuffix("end_of_edit") or first}
    return "bash", {"command": action}
