"""The samples of an Inspect log."""

from collections.abc import Mapping
from typing import Any, ClassVar

from rafs.errors import InputError
from rafs.files.columns import look_up
from rafs.files.layouts.base import Layout
from rafs.files.rows import Fields

_ATTACHMENT = "attachment://"


class InspectLog(Layout):
    """Each epoch of a sample is a row. The problem is the sample's input, before a solver wraps it."""

    name = "an Inspect log"
    sources: ClassVar = {
        "problem": "input",
        "options": "choices",
        "trace": "messages",
        "gold": "target",
        "model": "output.model",
        "finish_reason": "output.choices.stop_reason",
    }
    omitted = ("messages", "output", "events", "events_data", "timelines", "attachments", "store")

    @staticmethod
    def recognises(fields: Fields) -> bool:
        return (
            "epoch" in fields
            and "target" in fields
            and "input" in fields
            and isinstance(fields.get("output"), Mapping)
        )

    def plain_rows(self, fields: Fields) -> list[Fields]:
        choices = fields["output"].get("choices")
        failure = look_up(fields, "error.message") or fields["output"].get("error")
        if not (choices and isinstance(choices, list) and all(isinstance(one, Mapping) for one in choices)):
            raise InputError(f"the sample failed: {failure or 'the model gave no reply'}")
        attachments = fields.get("attachments")
        target = fields["target"]
        shared = {
            "id": fields.get("id"),
            "problem": _resolved(fields["input"], attachments),
            "options": fields.get("choices"),
            # A list holds answers of which any is right, and not the parts of one.
            "gold": target[0] if isinstance(target, list) and target else target,
            "model": fields["output"].get("model"),
        }
        # The messages also hold the calls to tools, but only the first choice.
        whole = fields.get("messages") if len(choices) == 1 else None
        return [
            shared
            | {
                "trace": _resolved(whole or one.get("message"), attachments),
                "finish_reason": one.get("stop_reason"),
            }
            for one in choices
        ]


def _resolved(value: Any, attachments: Any) -> Any:
    """Put back the long texts that Inspect stores once and refers to."""
    if not attachments or not isinstance(attachments, Mapping):
        return value
    if isinstance(value, Mapping):
        return {key: _resolved(item, attachments) for key, item in value.items()}
    if isinstance(value, list):
        return [_resolved(item, attachments) for item in value]
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        return attachments.get(value.removeprefix(_ATTACHMENT), value)
    return value
