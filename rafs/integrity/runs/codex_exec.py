"""The output of `codex exec --json`. It lists an item when it starts and when it ends, and omits the task."""

from collections.abc import Iterator

from rafs.integrity.runs import fields
from rafs.integrity.runs.fields import Record
from rafs.integrity.runs.run import Run
from rafs.integrity.runs.transcript import Transcript


def matches(record: Record) -> bool:
    return record.get("type") in ("item.started", "item.updated", "item.completed")


def read(records: list[Record]) -> Iterator[Run]:
    # A resumed session numbers its items from 0 again.
    turn = 0
    latest: dict[tuple[int, str], Record] = {}
    for record in records:
        turn += record.get("type") in ("thread.started", "turn.started")
        if matches(record):
            item = fields.record(record.get("item"))
            latest[turn, str(item.get("id", len(latest)))] = item
    transcript = Transcript()
    for item in latest.values():
        _add(transcript, item)
    yield transcript.run()


def _add(transcript: Transcript, item: Record) -> None:
    match item.get("type"):
        case "agent_message" | "reasoning":
            transcript.agent(item.get("text"))
        case "command_execution":
            output = None if item.get("status") == "in_progress" else item.get("aggregated_output")
            transcript.call("bash", {"command": item.get("command")}, output=output)
        case "file_change":
            for change in fields.records(item.get("changes")):
                transcript.call("edit", change, output="")
        case "mcp_tool_call":
            transcript.tool_call(item | {"output": item.get("result") or item.get("error")})
        case "web_search":
            transcript.call("web_search", {"query": item.get("query")} | fields.record(item.get("action")))
        case other if other not in ("todo_list", "error"):
            transcript.unknown(item)
