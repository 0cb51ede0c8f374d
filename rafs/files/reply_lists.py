"""Splits a row that holds a list of replies into the cells of each reply."""

from collections.abc import Iterator, Mapping
from typing import Any

from rafs.files.cells import as_list
from rafs.files.columns import Role, candidates
from rafs.files.replies import (
    is_chat,
    is_grading_name,
    is_other_name,
    is_reasoning_name,
    reply_key,
    reply_of,
    shows_working,
    texts_of,
)

_PER_TRACE: tuple[Role, ...] = ("finish_reason", "reported_answer", "model", "thinking")
"""Beside a list of replies, these may be lists too, or fields of each reply."""


def each_reply(cells: Mapping[Role, Any]) -> Iterator[dict[Role, Any]]:
    """The cells of each item in the list `cells["trace"]`, by role."""
    items = cells["trace"]
    lists = {role: as_list(cells.get(role)) for role in _PER_TRACE}
    for index, item in enumerate(items):
        own = {**cells, "trace": reply_of(item)}
        for role, values in lists.items():
            if isinstance(values, list):
                own[role] = values[index] if len(values) == len(items) else None
            elif role in ("reported_answer", "thinking") and len(items) > 1:
                own[role] = None  # It belongs to one of the replies, and nothing says which.
        if key := reply_key(item):
            found = candidates(tuple(name for name in item if name != key))
            own |= {role: item[found[role][0]] for role in _PER_TRACE if role in found}
            reasoning = [name for name in item if name != key and _is_own_reasoning(name, item[name])]
            if reasoning and "thinking" not in found:
                own["thinking"] = item[reasoning[0]]
            # Structured output, which keeps the answer out of the reasoning.
            if is_reasoning_name(key) and len(item) == 2:
                own["reported_answer"] = item.get(
                    "answer", item.get("final_answer", own.get("reported_answer"))
                )
        elif isinstance(item, Mapping) and not is_chat(item) and "content" not in item:
            own["trace"] = None
        yield own


def _is_own_reasoning(name: str, cell: Any) -> bool:
    """Whether a field of a reply's own object is that reply's reasoning."""
    is_named = is_reasoning_name(name) and not is_other_name(name) and not is_grading_name(name)
    return name == "reasoning" or (is_named and any(map(shows_working, texts_of(cell))))
