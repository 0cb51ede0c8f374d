"""Finds the columns that hold a model's reply and its thinking, from the first rows of a file."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rafs.files.cells import as_list
from rafs.files.columns import (
    CHAT_NAMES,
    ColumnError,
    Columns,
    candidates,
    has_trace_column,
    list_columns,
    look_up,
    names_by_role,
    option,
)
from rafs.files.list_kinds import PER_REPLY_LISTS, STEP_NAMES, are_parallel, has_per_reply_list
from rafs.files.problems import option_lines
from rafs.files.replies import (
    WORKED_SHARE,
    is_chat,
    is_grading_name,
    is_other_name,
    is_reply_name,
    is_thinking_name,
    list_kind,
    name_words,
    reply_key,
    shows_working,
    texts_of,
    unwrapped,
)
from rafs.files.rows import Fields, is_blank, plain_name

UNSURE_NAMES = (STEP_NAMES - {"trace"}) | {"prediction"}
"""Data sets also use these for the reference, the thinking or the bare answer."""
_SOLUTION = "solution"


class TraceColumn(NamedTuple):
    """A column that holds the trace, though its name is not a usual one."""

    name: str
    overrules: bool = False
    """It is read even in a row that has a column with a usual name."""


class ColumnFinder:
    """Judges the columns that have no role yet, by their names and their content.

    Args:
        early: The file's first rows.
        named: The columns that have a role.
        shown: Those rows as the file has them, for error messages.
    """

    def __init__(self, early: Sequence[Fields], named: Columns, shown: Sequence[Fields]) -> None:
        self._early, self._named, self._shown = early, named, shown

    def thinking_column(self) -> str | None:
        """The one column such as `reasoning` that stands beside a reply. A judge's reasoning is none."""
        names = self._free_columns()
        if "thinking" in candidates(tuple(names)) or any(map(is_grading_name, names)):
            return None
        # In a file with gold answers, a column such as `long_cot` may be the reference's.
        has_gold = "gold" in candidates(tuple(names)) or bool(self._named.get("gold"))
        found = [
            name
            for name in names
            if is_thinking_name(name) or (not has_gold and _is_cot_name(name))
            if candidates((name,)) or self._shows_working(name)
        ]
        if len(found) != 1:
            return None
        replies = [
            name
            for name in names
            if name != found[0] and is_reply_name(name) and not is_other_name(name)
            if _is_sure_trace_name(name)
            or (not candidates((name,)) and self._shows_working(name))
            or ("samples" in candidates((name,)) and are_parallel(self._early, name, found[0]))
        ]
        # In a file that was joined from two runs, some rows have only the one column and the rest the other.
        rows = [row for row in self._early if not is_blank(row.get(found[0]))]
        is_beside = not rows or any(not is_blank(row.get(name)) for row in rows for name in replies)
        return found[0] if replies and is_beside else None

    def trace_column(self) -> TraceColumn | None:
        """Unless a column has a sure name for a reply, look for one by its content."""
        usual = sorted({name for row in self._early for name in _usual_trace_columns(row, self._named)})
        if any(plain_name(name) not in UNSURE_NAMES for name in usual):
            return None
        likely = self._likely_replies()
        evident = [name for name in likely if self._is_evident(name)]
        if worked := [name for name in usual if self._shows_working(name)]:
            if evident:
                raise ambiguous([*worked, *evident], self._shown)
        elif likely != evident or len(likely) > 1:
            raise ambiguous(likely, self._shown)
        elif likely and any(has_trace_column(row, self._named) for row in self._early):
            return TraceColumn(likely[0], overrules=True)
        elif likely or not usual:
            return TraceColumn(likely[0] if likely else self._solution_column())
        return None

    def _free_columns(self) -> list[str]:
        taken = set(map(plain_name, self._named.values()))
        names = (name for row in self._early for name in row if plain_name(name) not in taken)
        return list(dict.fromkeys(names))

    def _likely_replies(self) -> list[str]:
        """The columns with no other role that look like a model's replies, by content or else by name."""
        free = [name for name in self._free_columns() if self._may_hold_replies(name)]
        return [name for name in free if self._shows_working(name)] or [
            name
            for name in free
            if not is_other_name(name) and not candidates((name,)) and self._holds_short_replies(name)
        ]

    def _holds_short_replies(self, name: str) -> bool:
        """A model that was told to give only the answer shows no working."""
        if name not in PER_REPLY_LISTS and has_per_reply_list(self._early, name):
            return any(text.strip() for text in self._texts(name))
        return is_reply_name(name) and any(" " in text.strip() for text in self._texts(name))

    def _may_hold_replies(self, name: str) -> bool:
        """Some tools keep whole replies under `model_answer` or `choices`."""
        roles = candidates((name,)).keys()
        if "options" in roles:
            return self._holds_lists(name) or not any(option_lines(row.get(name)) for row in self._early)
        return roles <= {"reported_answer"} and (is_reply_name(name) or not is_other_name(name))

    def _is_evident(self, name: str) -> bool:
        return not is_other_name(name) and (is_reply_name(name) or self._holds_lists(name))

    def _solution_column(self) -> str:
        """`solution` is the trace only in a file that shows no sign of a model's reply."""
        has_thinking = any(
            isinstance(look_up(row, name), str)
            for row in self._early
            for name in candidates(tuple(row)).get("thinking", ())
        )
        is_free = _SOLUTION not in map(plain_name, self._named.values())
        found = (name for row in self._early for name in row if plain_name(name) == _SOLUTION and row[name])
        if is_free and not has_thinking and (name := next(found, None)):
            answers = {key: None for row in self._early for key in row if plain_name(key) == "answer"}
            if "gold" not in self._named and (worked := list(filter(self._shows_working, answers))):
                raise ambiguous([name, *worked], self._shown)
            return name
        raise ColumnError(
            f"no column holds the trace: name it with {option('trace')}. {list_columns(self._shown)}"
            + (". 'answer' is taken for the gold answer" if look_up(self._early[0], "answer") else "")
        )

    def _texts(self, name: str) -> Iterator[str]:
        return (text for row in self._early for text in texts_of(row.get(name)))

    def _shows_working(self, name: str) -> bool:
        """Whether a column's texts do, more than rarely. A few long answers don't make it one of replies."""
        verdicts = [shows_working(text) for text in self._texts(name) if text.strip()]
        return sum(verdicts) > (0 if is_reply_name(name) else WORKED_SHARE * len(verdicts))

    def _holds_lists(self, name: str) -> bool:
        """Whether a column is a list of replies beyond doubt, whatever its name."""
        rows = [row for row in self._early if isinstance(as_list(row.get(name)), list)]
        return bool(rows) and (
            has_per_reply_list(rows, name)
            or list_kind([texts_of(row[name]) for row in rows]) == "replies"
            or any(reply_key(item) == "message" for item in as_list(rows[0][name]))
        )


def ambiguous(names: Sequence[str], shown: Sequence[Fields]) -> ColumnError:
    """The error for a file in which any of these columns may hold the trace."""
    choices = " or ".join(f"'{name}'" for name in names)
    return ColumnError(
        f"the trace may be in {choices}: name its column with {option('trace')}, and any thinking that "
        f"is kept apart with --thinking-column. {list_columns(shown)}"
    )


def _is_sure_trace_name(name: str) -> bool:
    return "trace" in candidates((name,)) and plain_name(name) not in UNSURE_NAMES


def _is_cot_name(name: str) -> bool:
    """A name such as `Complex_CoT`. `cot` alone is a usual name for the trace, and `cot_output` a reply's."""
    is_plain = not (candidates((name,)) or is_reply_name(name) or is_other_name(name))
    return is_plain and "cot" in name_words(name)


def _usual_trace_columns(fields: Fields, named: Columns) -> list[str]:
    """The trace and samples columns of a row, less a chat in which the model has no turn."""
    names = [name for role, name in names_by_role(fields, named).items() if role in ("trace", "samples")]
    return [name for name in names if plain_name(name) not in CHAT_NAMES or not is_prompt(fields[name])]


def is_prompt(cell: Any) -> bool:
    chat = unwrapped(cell)
    return isinstance(chat, list) and is_chat(chat[-1:]) and chat[-1].get("role") == "user"
