"""Harbor's Agent Trajectory Interchange Format."""

from collections.abc import Iterator

from rafs.integrity.runs import fields
from rafs.integrity.runs.fields import Record
from rafs.integrity.runs.run import Run
from rafs.integrity.runs.transcript import Transcript


def matches(record: Record) -> bool:
    return "steps" in record and ("schema_version" in record or "agent" in record)


def read(records: list[Record]) -> Iterator[Run]:
    for run in records:
        transcript = Transcript()
        _add_steps(transcript, run)
        yield transcript.run()


def _add_steps(transcript: Transcript, trajectory: Record) -> None:
    for step in fields.records(trajectory.get("steps")):
        said = {"role": step.get("source"), "content": step.get("message")}
        transcript.message(step | said | {"tool_calls": None, "observation": None})
        calls = fields.records(step.get("tool_calls"))
        results = fields.records(fields.record(step.get("observation")).get("results"))
        # A terminal agent types several commands and then sees one screen, so they are one call.
        keys = fields.text([fields.arguments(call.get("arguments")).get("keystrokes") for call in calls])
        if keys and len(calls) > len(results) == 1:
            calls = [{"function_name": "bash", "arguments": {"command": keys}}]
        for call in calls:
            transcript.tool_call(call)
        for result in results:
            transcript.result(result.get("content"), id=result.get("source_call_id"))
    for subagent in fields.records(trajectory.get("subagent_trajectories")):
        _add_steps(transcript, subagent)
