"""Tells whether a column of lists holds whole replies, or the steps of one."""

from collections.abc import Sequence

from rafs.files.cells import as_list
from rafs.files.columns import (
    ColumnError,
    Role,
    candidates,
    look_up,
    option,
)
from rafs.files.replies import (
    ListKind,
    list_kind,
    reply_key,
    texts_of,
    unwrapped,
)
from rafs.files.rows import Fields, plain_name

PER_REPLY_LISTS = ("finish_reason", "finish_reasons", "pred", "preds", "generators", "models")
"""A list by one of these names has an item for each reply, and never one for each step."""
STEP_NAMES = frozenset(
    map(plain_name, ["trace", "reasoning", "rationale", "cot", "chain_of_thought", "reasoning_trace"])
)


def decide_kind(name: str, holder: Role, rows: Sequence[Fields], *, is_named: bool) -> ListKind:
    """The content decides. Where it is unclear, the column's name or the lists' lengths may."""
    plain = plain_name(name)
    if plain == "steps" and holder == "trace":
        return "steps"
    if holder == "samples" and (plain == "samples" or is_named):
        return "replies"
    if has_per_reply_list(rows, name):
        return "replies"
    lists = [texts_of(look_up(row, name)) for row in rows]
    kind, lengths = list_kind(lists), set(map(len, lists)) - {0}
    # One pair of texts is too little to overrule a name.
    is_ample = sum(map(len, lists)) > 2
    if holder == "samples" or "samples" in candidates((name,)):
        # TRL keeps a reply's steps in `completions`, beside their `labels`.
        has_labels = isinstance(as_list(rows[0].get("labels")), list)
        return "steps" if (kind == "steps" and is_ample) or (has_labels and kind != "replies") else "replies"
    if plain in STEP_NAMES:
        return "replies" if kind == "replies" and is_ample else "steps"
    first = unwrapped(look_up(rows[0], name))
    if kind or lengths <= {1} or any(reply_key(item) == "message" for item in first):
        return kind or "replies"
    if len(lengths) > 1 and not any("\n\n" in text.strip() for texts in lists for text in texts):
        return "steps"
    raise ColumnError(
        f"'{name}' holds lists, which may be whole replies or the steps of one: "
        f"name it with {option('samples')} for replies, or with {option('steps')} for steps"
    )


def has_per_reply_list(rows: Sequence[Fields], name: str) -> bool:
    return any(are_parallel(rows, name, other) for other in PER_REPLY_LISTS if other != name)


def are_parallel(rows: Sequence[Fields], name: str, other: str) -> bool:
    """Whether two columns hold lists of the same length in every row."""

    def length(row: Fields, column: str) -> int | None:
        return len(cell) if isinstance(cell := as_list(look_up(row, column)), list) else None

    return all(length(row, other) is not None and length(row, other) == length(row, name) for row in rows)
