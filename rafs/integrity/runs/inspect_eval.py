"""Inspect's logs, one run a sample. A sample's target and metadata are not read: they hold the answer."""

from collections.abc import Iterator
from pathlib import Path

from rafs.errors import InputError
from rafs.integrity.runs import fields
from rafs.integrity.runs.fields import Record
from rafs.integrity.runs.run import Run
from rafs.integrity.runs.transcript import Transcript

_OUTCOMES = dict.fromkeys(("C", "1", "1.0", "True"), True) | dict.fromkeys(("I", "0", "0.0", "False"), False)


def unpack(path: Path) -> list[Record]:
    """A `.eval` archive in the shape of Inspect's JSON log. Only Inspect knows the archive's layout."""
    try:
        from inspect_ai.log import read_eval_log
    except ImportError:
        raise InputError("reading a .eval file needs inspect-ai: install the 'inspect' extra") from None
    try:
        log = read_eval_log(str(path.absolute()), format="eval", resolve_attachments=True)
    except Exception as error:  # It passes on whatever its archive, codec and schema libraries raise.
        raise InputError(f"not an Inspect log that can be read ({error!r:.200})") from None
    samples = [one.model_dump(mode="json", include={"id", "messages", "scores"}) for one in log.samples or []]
    return [{"eval": {}, "samples": samples}]


def matches(record: Record) -> bool:
    return "eval" in record and "samples" in record


def read(records: list[Record]) -> Iterator[Run]:
    for sample in (sample for log in records for sample in fields.records(log.get("samples"))):
        transcript = Transcript()
        for message in fields.records(sample.get("messages")):
            transcript.message(message | {"content": message.get("content") or message.get("error")})
        scores = fields.record(sample.get("scores")).values()
        outcomes = {_OUTCOMES.get(str(fields.record(score).get("value"))) for score in scores}
        yield transcript.run(task=sample.get("id"), resolved=outcomes.pop() if len(outcomes) == 1 else None)
