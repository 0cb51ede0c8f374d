"""Reads rows as traces: which column fills each role, and how many traces a row holds."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rafs.files.cells import as_list
from rafs.files.columns import (
    CHAT_NAMES,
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
from rafs.files.problems import first_option_index, option_letter, option_lines, with_history
from rafs.files.replies import (
    WORKED_SHARE,
    ListKind,
    is_chat,
    is_grading_name,
    is_other_name,
    is_reasoning_name,
    is_reply_name,
    is_setting,
    is_thinking_name,
    list_kind,
    name_words,
    reply_key,
    reply_of,
    shows_working,
    texts_of,
    unwrapped,
    written_texts,
)
from rafs.files.reply_lists import each_reply
from rafs.files.rows import Fields, is_blank, plain_name
from rafs.files.unused import ROWS_COMPARED, unused_replies

_PER_REPLY_LISTS = ("finish_reason", "finish_reasons", "pred", "preds", "generators", "models")
"""A list by one of these names has an item for each reply, and never one for each step."""
_STEP_NAMES = frozenset(
    map(plain_name, ["trace", "reasoning", "rationale", "cot", "chain_of_thought", "reasoning_trace"])
)
_UNSURE_NAMES = (_STEP_NAMES - {"trace"}) | {"prediction"}
"""Data sets also use these for the reference, the thinking or the bare answer."""
_TARGET_NAMES = ("output", "response", "completion", *CHAT_NAMES)
"""Sets for fine-tuning keep the reference under these, and an evaluation adds the model's reply beside it."""
_SOLUTION = "solution"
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
            if "thinking" not in named and (thinking := self._thinking_column()):
                self._named["thinking"] = thinking
            self._choose_trace_column()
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
        # In a file with gold answers, a column such as `long_cot` may be the reference's.
        has_gold = "gold" in candidates(tuple(names)) or "gold" in self._is_named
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
            or ("samples" in candidates((name,)) and _are_parallel(self._early, name, found[0]))
        ]
        # In a file that was joined from two runs, some rows have only the one column and the rest the other.
        rows = [row for row in self._early if not is_blank(row.get(found[0]))]
        is_beside = not rows or any(not is_blank(row.get(name)) for row in rows for name in replies)
        return found[0] if replies and is_beside else None

    def _check_unused(self) -> None:
        """Stop if a column that looks like the reply or its reasoning would go unread."""
        unused = unused_replies(self._early, lambda row: self.read(row).names)
        if self._named.get("thinking") == "":  # The user chose to leave it out.
            unused = [name for name in unused if not is_reasoning_name(name)]
        if unused := [name for name in unused if plain_name(name) not in self._given]:
            scored = (self.read(row).names.get("trace") for row in self._early)
            raise self._ambiguous([*dict.fromkeys(filter(None, scored)), *unused])

    def _check_samples(self) -> None:
        """Stop if what may be the data set's reference would be scored, with the replies as its samples."""
        doubtful = _UNSURE_NAMES if "samples" in self._is_named else {*_UNSURE_NAMES, *_TARGET_NAMES}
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
                    raise self._ambiguous([trace, samples])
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

    def _choose_trace_column(self) -> None:
        """Unless a column has a sure name for a reply, look for one by its content."""
        usual = sorted({name for row in self._early for name in _usual_trace_columns(row, self._named)})
        if any(plain_name(name) not in _UNSURE_NAMES for name in usual):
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
        if holder == "samples" or "samples" in candidates((name,)):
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


def _is_cot_name(name: str) -> bool:
    """A name such as `Complex_CoT`. `cot` alone is a usual name for the trace, and `cot_output` a reply's."""
    is_plain = not (candidates((name,)) or is_reply_name(name) or is_other_name(name))
    return is_plain and "cot" in name_words(name)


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


def _usual_trace_columns(fields: Fields, named: Columns) -> list[str]:
    """The trace and samples columns of a row, less a chat in which the model has no turn."""
    names = [name for role, name in names_by_role(fields, named).items() if role in ("trace", "samples")]
    return [name for name in names if plain_name(name) not in CHAT_NAMES or not _is_prompt(fields[name])]


def _is_prompt(cell: Any) -> bool:
    chat = unwrapped(cell)
    return isinstance(chat, list) and is_chat(chat[-1:]) and chat[-1].get("role") == "user"


def _yields_to_samples(names: Mapping[Role, str], cells: Mapping[Role, Any]) -> bool:
    """A chat or a `prediction` beside a list of replies is the prompt, or the reply that was picked."""
    if is_blank(cells.get("samples")) or plain_name(names["trace"]) not in (*CHAT_NAMES, "prediction"):
        return False
    return plain_name(names["samples"]) != "samples" or _is_prompt(cells["trace"])


def _has_per_reply_list(rows: Sequence[Fields], name: str) -> bool:
    return any(_are_parallel(rows, name, other) for other in _PER_REPLY_LISTS if other != name)


def _are_parallel(rows: Sequence[Fields], name: str, other: str) -> bool:
    """Whether two columns hold lists of the same length in every row."""

    def length(row: Fields, column: str) -> int | None:
        return len(cell) if isinstance(cell := as_list(look_up(row, column)), list) else None

    return all(length(row, other) is not None and length(row, other) == length(row, name) for row in rows)
