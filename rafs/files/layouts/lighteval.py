"""The details that lighteval writes with `--save-details`."""

from collections.abc import Mapping
from typing import Any, ClassVar

from rafs.errors import InputError
from rafs.files.cells import as_list
from rafs.files.layouts.base import Layout
from rafs.files.rows import Fields


class LightevalDetails(Layout):
    """Details with a `doc` and a `model_response`."""

    name = "lighteval details"
    sources: ClassVar = {
        "id": "doc.id",
        "problem": "doc.query",
        "samples": "model_response.text",
        "thinking": "model_response.reasonings",
        "gold": "doc.choices",
    }
    omitted = ("model_response",)

    @staticmethod
    def recognises(fields: Fields) -> bool:
        doc, response = fields.get("doc"), fields.get("model_response")
        return isinstance(doc, Mapping) and isinstance(response, Mapping) and "query" in doc

    def plain_rows(self, fields: Fields) -> list[Fields]:
        doc, response = fields["doc"], fields["model_response"]
        return [
            {
                "id": doc.get("id"),
                "problem": doc["query"],
                "samples": _replies(response.get("text")),
                "thinking": response.get("reasonings"),
                "gold": _gold(doc),
            }
        ]


class OldLightevalDetails(Layout):
    """The flat details of earlier versions, some of which saved every list as text."""

    name = "lighteval details"
    sources: ClassVar = {"problem": "example", "samples": "predictions"}
    omitted = ("predictions", "input_tokens", "cont_tokens", "pred_logits", "prediction_logits")

    @staticmethod
    def recognises(fields: Fields) -> bool:
        return "example" in fields and "predictions" in fields and "full_prompt" in fields

    def plain_rows(self, fields: Fields) -> list[Fields]:
        gold = _first(as_list(fields.get("gold"))) or _gold(fields)
        return [{"problem": fields["example"], "samples": _replies(fields["predictions"]), "gold": gold}]


def _replies(cell: Any) -> list[str]:
    match as_list(cell):
        case [[str(), *_] as texts, *_] | ([str(), *_] as texts):
            return list(texts)
    raise InputError("the row holds no generated text, as in a task scored by log-likelihood")


def _gold(doc: Fields) -> Any:
    """The choice that `gold_index` points to. Several indices are answers of which any is right."""
    choices, index = as_list(doc.get("choices")), str(_first(doc.get("gold_index"))).strip("[]")
    is_valid = isinstance(choices, list) and index.isdecimal() and int(index) < len(choices)
    return _first(choices[int(index)]) if is_valid else None


def _first(cell: Any) -> Any:
    return next(iter(cell), None) if isinstance(cell, list) else cell
