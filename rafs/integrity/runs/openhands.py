"""OpenHands: a list of events, or `output.jsonl` with one run a line.

Of a line, only `history`, the id and the outcome are read: `instance` holds the gold patch.
"""

from collections.abc import Iterator
from itertools import chain

from rafs.integrity.runs import blocks, fields
from rafs.integrity.runs.fields import Record
from rafs.integrity.runs.run import Run
from rafs.integrity.runs.transcript import Transcript

_BOOKKEEPING = ("null", "system", "change_agent_state", "agent_state_changed", "recall", "condensation")
_EVENT_KINDS = ("ActionEvent", "ObservationEvent", "MessageEvent")


def matches(record: Record) -> bool:
    is_event = "source" in record and ("action" in record or record.get("kind") in _EVENT_KINDS)
    return is_event or "history" in record


def read(records: list[Record]) -> Iterator[Run]:
    for run in records if any("history" in record for record in records) else [{"history": records}]:
        transcript = Transcript()
        # Early releases store pairs of an action and its observation.
        history = run.get("history") or []
        is_paired = isinstance(history, list) and all(isinstance(item, list) for item in history)
        for index, event in enumerate(fields.records([*chain(*history)] if is_paired else history)):
            if "kind" in event:
                _add_sdk_event(transcript, event)
            elif "observation" in event or ("action" in event and "role" not in event):
                _add_event(transcript, event, first=index == 0)
            else:
                transcript.message(event)
        report = fields.record(run.get("report") or fields.record(run.get("test_result")).get("report"))
        yield transcript.run(task=run.get("instance_id"), resolved=report.get("resolved"))


def _add_event(transcript: Transcript, event: Record, *, first: bool) -> None:
    action = event.get("action")
    if (action or event.get("observation")) in _BOOKKEEPING:
        return
    if action is None:
        transcript.result(event.get("content"), id=event.get("cause"))
        return
    given = dict(fields.record(event.get("args", event)))
    if action == "message":
        from_user = event.get("source", "user" if first else "agent") == "user"
        (transcript.user if from_user else transcript.agent)(given.get("content"))
        return
    transcript.agent([given.pop("thought", None), given.pop("final_thought", None)])
    transcript.call(action, given, id=event.get("id"))


def _add_sdk_event(transcript: Transcript, event: Record) -> None:
    """The events of OpenHands 1.0 and later."""
    if event["kind"] == "MessageEvent":
        transcript.message(fields.record(event.get("llm_message")))
    elif event["kind"] == "ActionEvent":
        transcript.agent([event.get("reasoning_content"), event.get("thought")])
        transcript.call(event.get("tool_name"), event.get("action"), id=event.get("tool_call_id"))
    elif "tool_call_id" in event:
        transcript.result(event.get("observation") or event.get("error"), id=event["tool_call_id"])
    elif blocks.holds_a_call(event) and event["kind"] != "SystemPromptEvent":
        transcript.unknown(event)
