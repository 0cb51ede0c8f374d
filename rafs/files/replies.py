"""Tells by their content which cells hold a model's replies, and whether a list holds replies or steps."""

import re
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, Literal

from rafs.files.cells import as_list, as_messages
from rafs.files.columns import candidates
from rafs.maths.words import word_set

ListKind = Literal["replies", "steps"]

ENDING_CHARACTERS = 400
"""A reply states its answer within about a paragraph of its end."""
PROSE_WORDS = 12
"""Text with no equation and no answer is taken for working from this length, which few labels reach."""
WORKED_SHARE = 0.3
"""A column of labels or answers has a few that look like working, and one of replies has a few that don't."""
RARE = 0.2
"""Up to this share of first steps may state the answer, as when a model gives it before the working."""

_ANSWER = re.compile(
    r"\\boxed|<answer>|</answer>|####\s*\S+\s*$|\banswer\W{0,3}(?:is\b|[:=\n])|^A: |答案",
    re.IGNORECASE | re.MULTILINE,
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_ARITHMETIC = re.compile(r"\d\s?(?:[-+*/x×÷·]|\\times|\\cdot|\\div)\s?\$?\d")
_REPLY_WORDS = word_set(
    """response generation generated gen completion output reply replies prediction predict pred attempt
    rollout model llm assistant content"""
)
_OTHER_WORDS = word_set(
    """gt gold truth reference ref target expected correct original human prompt question problem system
    instruction template shot fewshot example hint judge grader critique feedback seed config format"""
)
_THINKING_WORDS = word_set("thinking think thought reasoning scratchpad")
_REASONING_WORDS = _THINKING_WORDS | word_set("cot analysis rationale trace trajectory trajectories")
"""Data sets use the last of these for their own reference too."""
_GRADING_WORDS = word_set("judge judgment judgement grader grade grading verdict evaluator")
_MESSAGE_KEYS = ("role", "type", "parts")


def name_words(name: str) -> set[str]:
    """The words of a column's name, in lower case, each also without a plural's s."""
    words = {word.lower() for word in _WORD.findall(re.sub("Co ?T(?![a-z])", "Cot", str(name)))}
    return words | {word.removesuffix("s") for word in words}


def is_reply_name(name: str) -> bool:
    """Whether a name such as `model_generation` says that a model wrote the column."""
    return not _REPLY_WORDS.isdisjoint(name_words(name))


def is_other_name(name: str) -> bool:
    """Whether a name such as `gt_cot` or `full_prompt` says that the column is no reply."""
    return not _OTHER_WORDS.isdisjoint(name_words(name))


def is_reasoning_name(name: str) -> bool:
    """Whether a name such as `long_cot` is that of reasoning, be it a model's or the data set's."""
    return not _REASONING_WORDS.isdisjoint(name_words(name))


def is_thinking_name(name: str) -> bool:
    """Whether a name such as `r1_reasoning` may be that of a model's thinking."""
    return not _THINKING_WORDS.isdisjoint(name_words(name)) and not is_other_name(name)


def is_grading_name(name: str) -> bool:
    """Whether a name such as `verdict` says that a judge wrote the column."""
    return not _GRADING_WORDS.isdisjoint(name_words(name))


def shows_working(text: str) -> bool:
    """Whether text is more than a label or an answer: it calculates, concludes, or is prose on numbers."""
    words = len(text.split(maxsplit=PROSE_WORDS))
    return (
        (words > PROSE_WORDS and any(map(str.isdigit, text)))
        or (words > 1 and _states_answer(text))
        or ("=" in text and "://" not in text and _ARITHMETIC.search(text) is not None)
    )


def is_setting(text: str) -> bool:
    """Whether text is one word such as `high` or `on`, which is how much a model thought and not what."""
    return text.strip().isalpha() and text.isascii()


def solves(text: str) -> bool:
    """Whether text calculates in prose or works to an answer, as a note or a formula doesn't."""
    is_prose = len(text.split(maxsplit=PROSE_WORDS)) > PROSE_WORDS
    if is_prose and "=" in text and _ARITHMETIC.search(text):
        return True
    return _states_answer(text) and ("=" in text or len(text) > ENDING_CHARACTERS)


def is_chat(cell: Any) -> bool:
    """Whether a cell is a chat message, or a list of them."""
    first = cell[0] if isinstance(cell, list | tuple) and cell else cell
    return isinstance(first, Mapping) and any(key in first for key in _MESSAGE_KEYS)


def unwrapped(cell: Any) -> Any:
    """A cell as text, chat messages or a list. An API's whole response gives the replies in it."""
    cell = as_messages(as_list(cell))
    if isinstance(cell, list) and cell and all(map(_is_content_block, cell)):
        return {"role": "assistant", "content": cell}
    if not isinstance(cell, Mapping) or is_chat(cell):
        return cell
    if isinstance(cell.get("choices"), list):
        return cell["choices"]
    return [cell] if reply_key(cell) else cell


def _is_content_block(item: Any) -> bool:
    return isinstance(item, Mapping) and item.get("type") in ("text", "thinking", "redacted_thinking")


def reply_key(item: Any) -> str | None:
    """The field with the reply, in an object like `{"text": ..., "score": ...}`. A message has none."""
    if not isinstance(item, Mapping) or is_chat(item) or "content" in item:
        return None
    usual = [*candidates(tuple(item)).get("trace", ()), *(key for key in ("message", "text") if key in item)]
    texts = [key for key, cell in item.items() if isinstance(cell, str) and not is_other_name(key)]
    likely = [key for key in texts if is_reply_name(key) and not name_words(key) & {"answer", "name", "id"}]
    others = [key for key in likely if key != "model"] or [key for key in texts if shows_working(item[key])]
    usual.sort(key=is_reasoning_name)
    return next(iter(usual or (others if len(others) == 1 else ())), None)


def reply_of(item: Any) -> Any:
    """The trace in one item of a list of replies."""
    return as_messages(item[key] if (key := reply_key(item)) else item)


def texts_of(cell: Any) -> list[str]:
    """The texts in a cell that may hold one reply or several."""
    cell = unwrapped(cell)
    replies = map(reply_of, cell) if isinstance(cell, list | tuple) else [cell]
    texts = (reply.get("content") if isinstance(reply, Mapping) else reply for reply in replies)
    return [text for text in texts if isinstance(text, str)]


def written_texts(cell: Any) -> list[str]:
    """`texts_of`, but of a chat with a user in it, only the reply that ends it."""
    cell = unwrapped(cell)
    if isinstance(cell, list) and is_chat(cell):
        roles = [item.get("role") if isinstance(item, Mapping) else None for item in cell]
        if "user" in roles:
            return texts_of(cell[-1:]) if roles[-1] == "assistant" else []
    return texts_of(cell)


def list_kind(lists: Sequence[Sequence[str]]) -> ListKind | None:
    """Tell whether the lists of one column hold whole replies or the steps of one reply.

    Each reply ends on an answer, while of steps only the last ones do.

    Args:
        lists: The column's cells in some rows.

    Returns:
        `None` if the answers' places don't show it.

    Example:
        >>> list_kind([["3 * 4 = 12. The answer is 12.", "4 * 3 = 13. The answer is 13."]])
        'replies'
        >>> list_kind([["3 * 4 = 12.", "The answer is 12."]])
        'steps'
    """
    rows = [list(map(_states_answer, texts)) for texts in lists if len(texts) > 1]
    if not rows:
        return None
    first = fmean(row[0] for row in rows)
    before_last = fmean(fmean(row[:-1]) for row in rows)
    at_end = fmean(any(row[1:][-2:]) for row in rows)
    if first >= 1 / 2 and before_last >= 1 / 2:
        return "replies"
    return "steps" if first <= RARE and before_last < 1 / 2 <= at_end else None


def _states_answer(text: str) -> bool:
    return _ANSWER.search(text.rstrip()[-ENDING_CHARACTERS:]) is not None
