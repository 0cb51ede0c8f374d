"""Fast JSON encoding and decoding. One process writes all the rows, so its speed limits a run.

pydantic's encoder and decoder are several times faster than the standard ones, but reject a lone surrogate,
which truncated text can end in. The standard ones are the fallback.
"""

import json
from typing import Any

import pydantic_core


def to_json(value: object) -> str:
    """Compact JSON that keeps its letters readable. NaN, which JSON lacks, becomes null."""
    try:
        return pydantic_core.to_json(value, fallback=str, inf_nan_mode="null", bytes_mode="base64").decode()
    except (pydantic_core.PydanticSerializationError, UnicodeError):
        return json.dumps(value, separators=(",", ":"), default=str)


def from_json(text: str) -> Any:
    """The inverse of `to_json`."""
    try:
        return pydantic_core.from_json(text)
    except ValueError:
        return json.loads(text)
