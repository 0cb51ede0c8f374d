"""Reads rows as traces: which column fills each role, and how many traces a row holds."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rafs.files.cells import as_list
from rafs.files.columns import (
    ColumnError,
    Columns,
    Role,
    candidates,
    has_trace_column,
    list_columns,
    look_up,
    names_by_role,
    option,
)
from rafs.files.problems import first_option_index, option_letter, option_lines
from rafs.files.replies import (
    ListKind,
    is_chat,
    is_grading_name,
    is_other_name,
    is_prediction_name,
    is_reply_name,
    is_thinking_name,
    list_kind,
    reply_key,
    reply_of,
    shows_working,
    texts_of,
    unwrapped,
)
from rafs.files.rows import Fields, is_blank, plain_name

WORKED_SHARE = 0.3
"""A column of labels or answers has a few that look like working, and one of replies has a few that don't."""

_PER_TRACE: tuple[Role, ...] = ("finish_reason", "reported_answer", "model", "thinking")
"""Beside a list of replies, these may be lists too, or fields of each reply."""
_PER_REPLY_LISTS = ("finish_reason", "finish_reasons", "pred", "preds", "generators", "models")
"""A list by one of these names has an item for each reply, and never one for each step."""
_STEP_NAMES = frozenset(
    map(plain_name, ["trace", "reasoning", "rationale", "cot", "chain_of_thought", "reasoning_trace"])
)
_UNSURE_NAMES = (_STEP_NAMES - {"trace"}) | {"prediction"}
"""Data sets also use these for the reference, the thinking or the bare answer."""
_CHAT_NAMES = ("messages", "conversation", "conversations")
_TARGET_NAMES = ("output", "response", "completion", *_CHAT_NAMES)
"""Sets for fine-tuning keep the reference under these, and an evaluation adds the model's reply beside it."""
_SOLUTION = "solution"


class Reading(NamedTuple):
    """What a row holds."""

    traces: list[dict[Role, Any]]
    """The cells of each trace, by role."""
    names: dict[Role, str]
    """The column of each role that the row fills."""
    kind: ListKind | None = None
    """What the trace's column holds, if it is a list."""


class RoleReader:
    """Reads the rows of one file. What a single row can't show is decided once, from the first rows.

    So a row that lost its reply never has the reference scored in its place.

    Args:
        early: The file's first rows.
        named: The columns that the user named.
        shown: Those rows as the file has them, for error messages.

    Raises:
        ColumnError: If no column holds the trace, or several may.
    """

    def __init__(self, early: Sequence[Fields], named: Columns, *, shown: Sequence[Fields]) -> None:
        self._early, self._shown = early, shown
        self._is_named = {role for role, name in named.items() if name}
        self._named = dict(named)
        self._kinds: dict[str, ListKind] = {}
        if "steps" in named:
            if "trace" in named:
                raise ColumnError(f"give {option('trace')} or {option('steps')}, not both")
            self._named["trace"] = self._named.pop("steps")
            self._kinds[self._named["trace"]] = "steps"
        if "problem" in named:
            self._named = {"passage": "", "options": "", **self._named}
        self._unusual: str | None = None
        if early and self._named.keys().isdisjoint(("trace", "samples")):
            if "thinking" not in named and (thinking := self._thinking_column()):
                self._named["thinking"] = thinking
            self._choose_trace_column()
        self.first_index = first_option_index(list(self._options_and_golds()))
        """The first option's number, in a file whose gold is the index of an option."""

    def read(self, fields: Fields) -> Reading:
        """The traces of a row. Raises `ColumnError` if a role's column is ambiguous."""
        named = self._named
        if self._unusual and not has_trace_column(fields, named):
            named = {**named, "trace": self._unusual}
        names = names_by_role(fields, named)
        cells = {role: look_up(fields, name) for role, name in names.items()}
        if self.first_index is not None and "gold" in cells:
            cells["gold"] = option_letter(cells.get("options"), cells["gold"], self.first_index)
        for role in cells.keys() & {"trace", "samples"}:
            cells[role] = unwrapped(cells[role])
        if "trace" in names and "trace" not in named and _yields_to_samples(names, cells):
            del names["trace"], cells["trace"]

        holder: Role = "trace" if "trace" in names else "samples"
        kind = self._kind(names[holder], cells[holder], holder, fields) if holder in names else None
        if holder == "samples" and holder in names:
            names["trace"], cells["trace"] = names.pop(holder), cells.pop(holder)
            if is_blank(cells["trace"]):
                cells["trace"] = None
        elif isinstance(samples := cells.get("samples"), list):
            cells["samples"] = list(map(reply_of, samples))
        names = {role: name for role, name in names.items() if _is_used(role, cells[role])}
        if kind == "replies":
            return Reading(list(_each_reply(cells)), names, kind)
        if kind == "steps":
            cells["trace"] = list(map(reply_of, cells["trace"]))
        return Reading([cells], names, kind)

    def _options_and_golds(self) -> Iterator[tuple[Any, Any]]:
        for row in self._early:
            found = {role: names[0] for role, names in candidates(tuple(row)).items()} | self._named
            if found.get("options") and found.get("gold"):
                yield look_up(row, found["options"]), look_up(row, found["gold"])

    def _free_columns(self) -> list[str]:
        taken = set(map(plain_name, self._named.values()))
        names = (name for row in self._early for name in row if plain_name(name) not in taken)
        return list(dict.fromkeys(names))

    def _thinking_column(self) -> str | None:
        """The one column such as `reasoning` that stands beside a reply. A judge's reasoning is none."""
        names = self._free_columns()
        if "thinking" in candidates(tuple(names)) or any(map(is_grading_name, names)):
            return None
        found = [
            name
            for name in filter(is_thinking_name, names)
            if candidates((name,)) or self._shows_working(name)
        ]
        if len(found) != 1:
            return None
        replies = [
            name
            for name in names
            if name != found[0] and is_reply_name(name) and not is_other_name(name)
            if _is_sure_trace_name(name) or (not candidates((name,)) and self._shows_working(name))
        ]
        # In a file that was joined from two runs, some rows have only the one column and the rest the other.
        rows = [row for row in self._early if not is_blank(row.get(found[0]))]
        is_beside = not rows or any(not is_blank(row.get(name)) for row in rows for name in replies)
        return found[0] if replies and is_beside else None

    def _predictions_beside(self, usual: str) -> list[str]:
        """The columns that name a model's reply, and hold other working than the `usual` column does."""

        def differs(row: Fields, name: str) -> bool:
            own, other = ("".join(texts_of(row.get(column))[-1:]).strip() for column in (usual, name))
            return shows_working(other) and bool(own) and other not in own and own not in other

        return [
            name
            for name in self._free_columns()
            if is_prediction_name(name) and not is_thinking_name(name) and not is_grading_name(name)
            if plain_name(name) == "prediction" or not candidates((name,))
            if sum(differs(row, name) for row in self._early) > WORKED_SHARE * len(self._early)
        ]

    def _choose_trace_column(self) -> None:
        """Unless a column has a sure name for a reply, look for one by its content."""
        usual = sorted({name for row in self._early for name in _usual_trace_columns(row, self._named)})
        if any(plain_name(name) not in _UNSURE_NAMES for name in usual):
            is_target = len(usual) == 1 and plain_name(usual[0]) in _TARGET_NAMES
            if is_target and (predictions := self._predictions_beside(usual[0])):
                raise self._ambiguous([*usual, *predictions])
            return
        likely = self._likely_replies()
        evident = [name for name in likely if self._is_evident(name)]
        if worked := [name for name in usual if self._shows_working(name)]:
            if evident:
                raise self._ambiguous([*worked, *evident])
        elif likely != evident or len(likely) > 1:
            raise self._ambiguous(likely)
        elif likely and any(has_trace_column(row, self._named) for row in self._early):
            self._named["trace"] = likely[0]
        elif likely or not usual:
            self._unusual = likely[0] if likely else self._solution_column()

    def _ambiguous(self, names: Sequence[str]) -> ColumnError:
        choices = " or ".join(f"'{name}'" for name in names)
        return ColumnError(
            f"the trace may be in {choices}: name its column with {option('trace')}, and any thinking that "
            f"is kept apart with --thinking-column. {self._columns()}"
        )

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
        if name not in _PER_REPLY_LISTS and _has_per_reply_list(self._early, name):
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
                raise self._ambiguous([name, *worked])
            return name
        raise ColumnError(
            f"no column holds the trace: name it with {option('trace')}. {self._columns()}"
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
            _has_per_reply_list(rows, name)
            or list_kind([texts_of(row[name]) for row in rows]) == "replies"
            or any(reply_key(item) == "message" for item in as_list(rows[0][name]))
        )

    def _kind(self, name: str, cell: Any, holder: Role, fields: Fields) -> ListKind | None:
        if not isinstance(cell, list | tuple) or not cell:
            return None
        if is_chat(cell):
            is_dialogue = any(isinstance(item, Mapping) and item.get("role") == "user" for item in cell)
            return "replies" if holder == "samples" and not is_dialogue else None
        if isinstance(cell[0], list | tuple):
            return "replies"
        if name not in self._kinds:
            rows = [row for row in self._early if isinstance(unwrapped(look_up(row, name)), list | tuple)]
            self._kinds[name] = self._decide_kind(name, holder, rows or [fields])
        return self._kinds[name]

    def _decide_kind(self, name: str, holder: Role, rows: Sequence[Fields]) -> ListKind:
        """The content decides. Where it is unclear, the column's name or the lists' lengths may."""
        plain = plain_name(name)
        if plain == "steps" and holder == "trace":
            return "steps"
        if holder == "samples" and (plain == "samples" or holder in self._is_named):
            return "replies"
        if _has_per_reply_list(rows, name):
            return "replies"
        lists = [texts_of(look_up(row, name)) for row in rows]
        kind, lengths = list_kind(lists), set(map(len, lists)) - {0}
        # One pair of texts is too little to overrule a name.
        is_ample = sum(map(len, lists)) > 2
        if holder == "samples":
            # TRL keeps a reply's steps in `completions`, beside their `labels`.
            has_labels = isinstance(as_list(rows[0].get("labels")), list)
            return (
                "steps" if (kind == "steps" and is_ample) or (has_labels and kind != "replies") else "replies"
            )
        if plain in _STEP_NAMES:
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

    def _columns(self) -> str:
        return list_columns(self._shown)


def _is_sure_trace_name(name: str) -> bool:
    return "trace" in candidates((name,)) and plain_name(name) not in _UNSURE_NAMES


def _is_used(role: Role, cell: Any) -> bool:
    if role == "options":
        return bool(option_lines(cell))
    if role in ("passage", "thinking") and not isinstance(cell, str | list):
        return False
    return role == "trace" or not is_blank(cell)


def _usual_trace_columns(fields: Fields, named: Columns) -> list[str]:
    """The trace and samples columns of a row, less a chat in which the model has no turn."""
    names = [name for role, name in names_by_role(fields, named).items() if role in ("trace", "samples")]
    return [name for name in names if plain_name(name) not in _CHAT_NAMES or not _is_prompt(fields[name])]


def _is_prompt(cell: Any) -> bool:
    chat = unwrapped(cell)
    return isinstance(chat, list) and is_chat(chat[-1:]) and chat[-1].get("role") == "user"


def _yields_to_samples(names: Mapping[Role, str], cells: Mapping[Role, Any]) -> bool:
    """A chat or a `prediction` beside a list of replies is the prompt, or the reply that was picked."""
    if is_blank(cells.get("samples")) or plain_name(names["trace"]) not in (*_CHAT_NAMES, "prediction"):
        return False
    return plain_name(names["samples"]) != "samples" or _is_prompt(cells["trace"])


def _has_per_reply_list(rows: Sequence[Fields], name: str) -> bool:
    def length(row: Fields, column: str) -> int | None:
        return len(cell) if isinstance(cell := as_list(look_up(row, column)), list) else None

    return any(
        all(length(row, other) is not None and length(row, other) == length(row, name) for row in rows)
        for other in _PER_REPLY_LISTS
        if other != name
    )


def _each_reply(cells: Mapping[Role, Any]) -> Iterator[dict[Role, Any]]:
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
            if key != "reasoning" and "thinking" not in found and "reasoning" in item:
                own["thinking"] = item["reasoning"]
        elif isinstance(item, Mapping) and not is_chat(item) and "content" not in item:
            own["trace"] = None
        yield own
