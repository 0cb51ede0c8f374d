"""Finds columns that look like a model's reply or its reasoning, and that a run would leave unread."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from rafs.errors import InputError
from rafs.files.columns import CHAT_NAMES, Role, candidates, look_up
from rafs.files.replies import (
    WORKED_SHARE,
    is_chat,
    is_grading_name,
    is_other_name,
    is_reasoning_name,
    is_reply_name,
    name_words,
    reply_key,
    shows_working,
    solves,
    texts_of,
    unwrapped,
    written_texts,
)
from rafs.files.rows import Fields, is_blank, plain_name
from rafs.reading.messages import read_message

ROWS_COMPARED = 20
"""Filled cells of a column that are compared with what is scored: enough to outvote a few odd ones."""
TEXTS_COMPARED = 3
"""Items of a list that are compared, from its end, where a list of steps has its answer."""
_METADATA_WORDS = frozenset(["meta", "metadata", "info", "extra"])


class _Read(NamedTuple):
    """What a run reads of one row, with single spaces."""

    names: Mapping[Role, str]
    problem: str
    texts: list[str]
    """The replies or steps, and the thinking."""


def unused_replies(rows: Sequence[Fields], names_of: Callable[[Fields], Mapping[Role, str]]) -> list[str]:
    """Find the columns whose working is in none of the columns that are scored.

    Args:
        rows: A file's first rows.
        names_of: Gives the column of each role in a row.

    Returns:
        The columns' names, with a dot for a field of a nested object.

    Example:
        >>> row = {"problem": "6 * 7?", "output": "42", "scratchpad": "6 * 7 = 42"}
        >>> unused_replies([row], lambda row: {"problem": "problem", "trace": "output"})
        ['scratchpad']
    """

    @cache
    def read(at: int) -> _Read:
        names = names_of(rows[at])

        def texts(*roles: Role) -> list[str]:
            cells = (look_up(rows[at], names[role]) for role in roles if role in names)
            return [_spaced(text) for cell in cells for text in _all_texts(cell) if text.strip()]

        return _Read(names, "".join(texts("problem")[-1:]), texts("trace", "samples", "thinking"))

    filled: defaultdict[str, list[tuple[int, Any]]] = defaultdict(list)
    for at, row in enumerate(rows):
        for name, cell in _cells(row):
            if isinstance(cell, str | list | Mapping) and not is_blank(cell):
                filled[name].append((at, cell))
    found = []
    for name, cells in filled.items():
        compared = [(read(at), cell) for at, cell in islice(cells, ROWS_COMPARED)]
        if is_other_name(name) or is_grading_name(name) or _is_constant(compared):
            continue
        if sum(_is_unused_reply(name, cell, own) for own, cell in compared) > WORKED_SHARE * len(compared):
            found.append(name)
    return found


def _all_texts(cell: Any) -> list[str]:
    """A chat's texts include its reasoning and its parts."""
    if is_chat(chat := unwrapped(cell)):
        with suppress(InputError):  # Such a row gets its error when it is read.
            items = chat if isinstance(chat, list | tuple) else [chat]
            messages = [item for item in items if isinstance(item, Mapping)]
            return [piece.text for message in messages for piece in read_message(message)]
    return texts_of(cell)


def _cells(row: Fields) -> Iterator[tuple[str, Any]]:
    for name, cell in row.items():
        if isinstance(cell, Mapping) and not candidates((name,)) and "role" not in cell:
            yield from ((f"{name}.{key}", inner) for key, inner in cell.items())
            # As a column's own name, or in the metadata, this is the reference.
            if reply_key(cell) == "solution" and _METADATA_WORDS.isdisjoint(name_words(name)):
                yield str(name), cell
        else:
            yield str(name), cell


def _is_constant(compared: Sequence[tuple[_Read, Any]]) -> bool:
    """An instruction or a worked example is the same for every problem."""
    has_problems = len({read.problem for read, _ in compared}) > 1
    return has_problems and all(cell == compared[0][1] for _, cell in compared)


def _is_unused_reply(name: str, cell: Any, read: _Read) -> bool:
    if "trace" not in read.names or not read.texts or not _may_hold_reply(name, cell, read.names):
        return False
    rests = [_unread(_spaced(text), read) for text in written_texts(cell)[-TEXTS_COMPARED:]]
    if not (rests := list(filter(shows_working, rests))):
        return False
    is_named = is_reply_name(name) or is_reasoning_name(name) or "trace" in candidates((name,))
    return is_named or any(map(solves, rests)) or not any(map(shows_working, read.texts))


def _may_hold_reply(name: str, cell: Any, names: Mapping[Role, str]) -> bool:
    roles = {role for role, column in names.items() if plain_name(column) == plain_name(name)}
    if plain_name(name) == "answer" and is_reasoning_name(names["trace"]):
        return "####" not in str(cell)  # GSM8K's references. Other sets keep the reply here.
    if plain_name(name) in CHAT_NAMES:
        return roles <= {"problem"}
    usual = candidates((name.rpartition(".")[2],)).keys()
    return roles <= {"reported_answer"} and usual.isdisjoint(("problem", "passage", "options", "gold"))


def _unread(text: str, read: _Read) -> str:
    """What is left of a text without any prompt in it, and without what is scored."""
    if (text.startswith('{"') and text.endswith("}")) or any(text in own for own in read.texts):
        return ""  # The first is settings, saved as JSON.
    for own in read.texts:
        text = text.replace(own, " ")
    # An instruction to box the answer is no answer.
    return (text.rpartition(read.problem)[2] if read.problem else text).replace("\\boxed{}", "")


def _spaced(text: str) -> str:
    return " ".join(text.split())
