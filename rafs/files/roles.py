"""Reads rows as traces: which column fills each role, and how many traces a row holds."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from rafs.files.column_finder import UNSURE_NAMES, ColumnFinder, ambiguous, is_prompt
from rafs.files.columns import (
    CHAT_NAMES,
    ColumnError,
    Columns,
    Role,
    candidates,
    has_trace_column,
    look_up,
    names_by_role,
    option,
)
from rafs.files.list_kinds import decide_kind
from rafs.files.problems import first_option_index, option_letter, option_lines, with_history
from rafs.files.replies import (
    ListKind,
    is_chat,
    is_reasoning_name,
    is_setting,
    reply_of,
    shows_working,
    texts_of,
    unwrapped,
    written_texts,
)
from rafs.files.reply_lists import each_reply
from rafs.files.rows import Fields, is_blank, plain_name
from rafs.files.unused import ROWS_COMPARED, unused_replies

_TARGET_NAMES = ("output", "response", "completion", *CHAT_NAMES)
"""Sets for fine-tuning keep the reference under these, and an evaluation adds the model's reply beside it."""
_NESTED_GOLD = "ground_truth"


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
        is_known: Whether the rows come from a tool's own layout, which leaves no doubt about the reply.

    Raises:
        ColumnError: If no column holds the trace, or several may.
    """

    def __init__(
        self, early: Sequence[Fields], named: Columns, *, shown: Sequence[Fields], is_known: bool = False
    ) -> None:
        self._early, self._shown = early, shown
        self._is_named = {role for role, name in named.items() if name}
        self._given = set(map(plain_name, named.values()))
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
        is_open = "trace" not in self._named and not is_known
        if early and self._named.keys().isdisjoint(("trace", "samples")):
            self._choose_reply_columns()
        self.first_index = first_option_index(list(self._options_and_golds()))
        """The first option's number, in a file whose gold is the index of an option."""
        if is_open:
            self._check_samples()
        if is_open and "samples" not in named:
            self._check_unused()
        if "gold" not in named:
            self._choose_gold()

    def read(self, fields: Fields) -> Reading:
        """The traces of a row. Raises `ColumnError` if a role's column is ambiguous."""
        named = self._named
        if self._unusual and not has_trace_column(fields, named):
            named = {**named, "trace": self._unusual}
        names = names_by_role(fields, named)
        cells = {role: look_up(fields, name) for role, name in names.items()}
        if "history" in fields and "problem" in cells:
            cells["problem"] = with_history(cells["problem"], fields["history"])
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
            return Reading(list(each_reply(cells)), names, kind)
        if kind == "steps":
            cells["trace"] = list(map(reply_of, cells["trace"]))
        return Reading([cells], names, kind)

    def _choose_reply_columns(self) -> None:
        """The thinking's column is set aside first, so that it is not taken for the reply."""
        finder = partial(ColumnFinder, self._early, shown=self._shown)
        if "thinking" not in self._named and (thinking := finder(self._named).thinking_column()):
            self._named["thinking"] = thinking
        if found := finder(self._named).trace_column():
            if found.overrules:
                self._named["trace"] = found.name
            else:
                self._unusual = found.name

    def _options_and_golds(self) -> Iterator[tuple[Any, Any]]:
        for row in self._early:
            found = {role: names[0] for role, names in candidates(tuple(row)).items()} | self._named
            if found.get("options") and found.get("gold"):
                yield look_up(row, found["options"]), look_up(row, found["gold"])

    def _check_unused(self) -> None:
        """Stop if a column that looks like the reply or its reasoning would go unread."""
        unused = unused_replies(self._early, lambda row: self.read(row).names)
        if self._named.get("thinking") == "":  # The user chose to leave it out.
            unused = [name for name in unused if not is_reasoning_name(name)]
        if unused := [name for name in unused if plain_name(name) not in self._given]:
            scored = (self.read(row).names.get("trace") for row in self._early)
            raise ambiguous([*dict.fromkeys(filter(None, scored)), *unused], self._shown)

    def _check_samples(self) -> None:
        """Stop if what may be the data set's reference would be scored, with the replies as its samples."""
        doubtful = UNSURE_NAMES if "samples" in self._is_named else {*UNSURE_NAMES, *_TARGET_NAMES}
        for row in self._early:
            has_list = "samples" in self._is_named or "samples" in candidates(tuple(row))
            names = self.read(row).names if has_list else {}
            if "trace" not in names or "samples" not in names:
                continue
            trace, samples = names["trace"], names["samples"]
            if plain_name(trace) in doubtful and plain_name(samples) not in (
                "samples",
                f"{plain_name(trace)}s",
            ):
                replies = set(texts_of(look_up(row, samples)))
                if replies.isdisjoint(written_texts(look_up(row, trace))):
                    raise ambiguous([trace, samples], self._shown)
            return

    def _choose_gold(self) -> None:
        """Look into nested objects, as verl's `reward_model`. A copy of the trace is no gold answer."""
        rows = self._early[:ROWS_COMPARED]
        if rows and all(_is_own_gold(row, self.read(row).names) for row in rows):
            self._named["gold"] = ""
        elif not any("gold" in candidates(tuple(row)) for row in self._early):
            nested = {
                f"{name}.{_NESTED_GOLD}"
                for row in rows
                for name, cell in row.items()
                if isinstance(cell, Mapping) and _NESTED_GOLD in cell
            }
            if len(nested) == 1:
                self._named["gold"] = nested.pop()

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
            self._kinds[name] = decide_kind(name, holder, rows or [fields], is_named=holder in self._is_named)
        return self._kinds[name]


def _is_own_gold(row: Fields, names: Mapping[Role, str]) -> bool:
    """Sets for fine-tuning hold the solution twice, and it would always agree with itself."""
    if "gold" not in names or "trace" not in names:
        return False
    gold = look_up(row, names["gold"])
    return (
        isinstance(gold, str)
        and shows_working(gold)
        and written_texts(look_up(row, names["trace"])) == [gold]
    )


def _is_used(role: Role, cell: Any) -> bool:
    if role == "options":
        return bool(option_lines(cell))
    if role in ("passage", "thinking") and not isinstance(cell, str | list):
        return False
    if role == "thinking" and isinstance(cell, str) and is_setting(cell):
        return False
    return role == "trace" or not is_blank(cell)


def _yields_to_samples(names: Mapping[Role, str], cells: Mapping[Role, Any]) -> bool:
    """A chat or a `prediction` beside a list of replies is the prompt, or the reply that was picked."""
    if is_blank(cells.get("samples")) or plain_name(names["trace"]) not in (*CHAT_NAMES, "prediction"):
        return False
    return plain_name(names["samples"]) != "samples" or is_prompt(cells["trace"])
