"""Typed access to parsed JSON.

An absent field is empty. A field of the wrong type is an error, never skipped: a reader that passed
over a part of a run would have it called clean.
"""

import json
from functools import lru_cache
from typing import Any

from rafs.errors import InputError

Record = dict[str, Any]

_TEXT_FIELDS = (
    *("text", "thinking", "reasoning", "reasoningContent", "reasoningText", "content", "output", "value"),
    *("functionResponse", "response", "json", "stdout", "stderr", "error"),
)


def record(value: Any) -> Record:
    """A JSON object."""
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise InputError(f"expected an object, found {value!r:.60}")
    return value


def records(value: Any) -> list[Record]:
    """A JSON list of objects."""
    if value is None:
        return []
    if not isinstance(value, list):
        raise InputError(f"expected a list, found {value!r:.60}")
    return [record(item) for item in value]


@lru_cache
def plain(name: str) -> str:
    """A field's name, the same in camel, snake and kebab case."""
    return name.lower().replace("_", "").replace("-", "")


def first(value: Record, *names: str, unset: tuple[Any, ...] = (None, [])) -> Any:
    """The first of these fields that is set. Give the names in their `plain` form."""
    for key in _matching(tuple(value), names):
        if value[key] not in unset:
            return value[key]
    return None


@lru_cache(maxsize=1024)
def _matching(keys: tuple[str, ...], names: tuple[str, ...]) -> list[str]:
    """Cached, since a log's many objects have few sets of keys."""
    return [key for name in names for key in keys if plain(key) == name]


def text(value: Any) -> str:
    """The words in a string, a content block or a list of them. Images have none."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "\n".join(filter(None, map(text, value)))
    if isinstance(value, dict):
        if "image" in str(value.get("type")):
            return ""
        held = [value[field] for field in _TEXT_FIELDS if field in value]
        return text(held) if held else json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def arguments(value: Any) -> Record:
    """A tool's arguments. Models do send broken JSON and free text, which are kept under `input`."""
    if isinstance(value, str):
        try:
            parsed = json.loads(value)
        except ValueError:
            parsed = None
        return parsed if isinstance(parsed, dict) else {"input": value}
    return value if isinstance(value, dict) else {} if value is None else {"input": value}
