"""The output of OpenAI's batch API and of `vllm run-batch`, joined to the requests that were sent."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar

from rafs.errors import InputError
from rafs.files.cells import as_id
from rafs.files.columns import ColumnError, look_up
from rafs.files.layouts.base import Layout
from rafs.files.rows import BadRow, Fields, Row
from rafs.reading import read_problem, trace_text

_PROMPTS = ("body.messages", "body.prompt", "body.input")


class BatchOutput(Layout):
    """Replies come without their prompts and in any order, so they are joined on `custom_id`.

    A request's other columns, such as `answer`, come along with its prompt.
    """

    name = "batch output"
    sources: ClassVar = {
        "id": "custom_id",
        "prompt": "the request's body",
        "trace": "response.body",
        "model": "response.body.model",
        "finish_reason": "response.body",
    }
    omitted = ("prompt",)

    def __init__(self, requests: Iterable[Row] | None = None) -> None:
        self._requests = None if requests is None else _by_id(requests)
        self._answered: set[str] = set()

    @staticmethod
    def recognises(fields: Fields) -> bool:
        reply = fields.get("response", "")
        return "custom_id" in fields and (isinstance(reply, Mapping) or (reply is None and "error" in fields))

    def plain_rows(self, fields: Fields) -> list[Fields]:
        request = self._request(fields)
        self._answered.add(str(fields["custom_id"]))
        body = look_up(fields, "response.body")
        if not (replies := _replies(body) if isinstance(body, Mapping) else []):
            error = fields.get("error") or look_up(fields, "response.body.error") or "the reply is empty"
            cause = error.get("message", error) if isinstance(error, Mapping) else error
            raise InputError(f"the request failed: {cause}")
        shared = {**request, "id": fields["custom_id"], "model": body.get("model")}
        return [shared | {"trace": _if_written(trace), "finish_reason": reason} for trace, reason in replies]

    def carried(self, fields: Fields) -> Fields:
        return super().carried(self._request(fields))

    def unanswered(self) -> Iterator[BadRow]:
        """An error row for each request that no record so far has answered."""
        for name, row in (self._requests or {}).items():
            if name not in self._answered:
                error = f"the request on line {row.line} of the batch input has no reply"
                yield BadRow(as_id(row.fields["custom_id"], otherwise=row.line), row.line, error)

    def _request(self, fields: Fields) -> Fields:
        if self._requests is None:
            raise ColumnError("this is batch output, which has no prompts: give its input with --batch-input")
        if (request := self._requests.get(str(fields["custom_id"]))) is None:
            raise InputError(f"the batch input has no request with custom_id '{fields['custom_id']}'")
        return request.fields


def _replies(body: Fields) -> list[tuple[Any, Any]]:
    """Each reply and why it ended, from a chat or text completion, or from `/v1/responses`."""
    choices = body.get("choices")
    if isinstance(choices, list) and all(isinstance(one, Mapping) for one in choices):
        return [(one.get("message", one.get("text")), one.get("finish_reason")) for one in choices]
    if body.get("output") and not body.get("error"):
        cut = look_up(body, "incomplete_details.reason")
        return [(body["output"], "length" if cut == "max_output_tokens" else cut or "stop")]
    return []


def _if_written(trace: Any) -> Any:
    """`None` for a refusal, or a reply whose tokens all went to hidden reasoning. Its content is null."""
    is_null = isinstance(trace, list) or (isinstance(trace, Mapping) and trace.get("content") is None)
    return None if is_null and not trace_text(trace).strip() else trace


def _by_id(requests: Iterable[Row]) -> dict[str, Row]:
    found: dict[str, Row] = {}
    for row in requests:
        try:
            name = row.fields.get("custom_id")
            if name is None:
                raise InputError(row.error or "it has no custom_id")
            if str(name) in found:
                raise InputError(f"the custom_id {name!r} is used twice, so its replies can't be told apart")
            prompt = next(filter(None, (look_up(row.fields, key) for key in _PROMPTS)), None)
            # Only the last turn is kept, since instructions and worked examples would fill the memory.
            others = {key: cell for key, cell in row.fields.items() if key not in ("body", "method", "url")}
            found[str(name)] = Row(row.line, others | ({"prompt": read_problem(prompt)} if prompt else {}))
        except InputError as error:
            raise InputError(f"line {row.line} of the batch input: {error}") from None
    return found
