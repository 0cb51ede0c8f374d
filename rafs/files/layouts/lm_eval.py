"""The sample logs that lm-evaluation-harness writes with `--log_samples`."""

from collections.abc import Mapping

from rafs.errors import InputError
from rafs.files.columns import candidates
from rafs.files.rows import Fields, digest


class HarnessLog:
    """The harness logs the same replies once for each answer filter. Only the first filter's are kept.

    The problem comes from the data set's row, since the prompt also holds the worked examples.
    """

    def __init__(self) -> None:
        self._first_filter: dict[bytes, object] = {}

    def recognises(self, fields: Fields) -> bool:
        return "resps" in fields and "doc" in fields

    def plain_rows(self, fields: Fields) -> list[Fields]:
        doc, replies, filter_ = fields["doc"], fields["resps"], fields.get("filter")
        if self._first_filter.setdefault(digest(fields.get("doc_id"), doc, replies), filter_) != filter_:
            return []
        if not isinstance(doc, Mapping):
            raise InputError("'doc' must be an object")
        match replies:
            case [[str(), *_] as traces, *_]:
                problem = {name: doc[name] for name in candidates(tuple(doc)).get("problem", ())}
                return [
                    problem | {"id": fields.get("doc_id"), "samples": traces, "gold": fields.get("target")}
                ]
            case _:
                raise InputError("'resps' holds no generated text, as in a task scored by log-likelihood")
