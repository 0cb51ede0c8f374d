"""The output of OpenAI's batch API and of `vllm run-batch`, joined to the requests that were sent."""

from collections.abc import Iterable, Mapping

from rafs.errors import InputError
from rafs.files.columns import ColumnError, look_up
from rafs.files.rows import Fields, Row
from rafs.reading import read_problem


class BatchOutput:
    """Replies come without their prompts and in any order, so they are joined on `custom_id`.

    A request's other columns, such as `answer`, come along with its prompt.
    """

    def __init__(self, requests: Iterable[Row] | None) -> None:
        self._requests = None if requests is None else _by_id(requests)

    def recognises(self, fields: Fields) -> bool:
        reply = fields.get("response", "")
        return "custom_id" in fields and (isinstance(reply, Mapping) or (reply is None and "error" in fields))

    def plain_rows(self, fields: Fields) -> list[Fields]:
        if self._requests is None:
            raise ColumnError("this is batch output, which has no prompts: give its input with --batch-input")
        request = self._requests.get(str(fields["custom_id"]))
        if request is None:
            raise InputError(f"the batch input has no request with custom_id '{fields['custom_id']}'")
        choices = look_up(fields, "response.body.choices")
        if not (choices and isinstance(choices, list) and all(isinstance(one, Mapping) for one in choices)):
            error = fields.get("error") or look_up(fields, "response.body.error") or "no choices in the reply"
            cause = error.get("message", error) if isinstance(error, Mapping) else error
            raise InputError(f"the request failed: {cause}")
        shared = {**request, "id": fields["custom_id"], "model": look_up(fields, "response.body.model")}
        return [
            shared | {"trace": one.get("message", one.get("text")), "finish_reason": one.get("finish_reason")}
            for one in choices
        ]


def _by_id(requests: Iterable[Row]) -> dict[str, Fields]:
    found: dict[str, Fields] = {}
    for row in requests:
        try:
            name = row.fields.get("custom_id")
            if name is None:
                raise InputError(row.error or "it has no custom_id")
            if str(name) in found:
                raise InputError(f"the custom_id '{name}' is used twice, so its replies can't be told apart")
            prompt = look_up(row.fields, "body.messages") or look_up(row.fields, "body.prompt")
            # Only the last turn is kept, since instructions and worked examples would fill the memory.
            others = {key: cell for key, cell in row.fields.items() if key not in ("body", "method", "url")}
            found[str(name)] = others | ({"prompt": read_problem(prompt)} if prompt else {})
        except InputError as error:
            raise InputError(f"line {row.line} of the batch input: {error}") from None
    return found
