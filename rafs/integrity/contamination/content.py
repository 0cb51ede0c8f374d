"""The part of a solution that the model had to come up with.

Text that was in front of the model comes back the same from anyone: a diff's context, the lines that it
removes or moves, and lines of the problem's statement. Comparing it would make honest work look recalled.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

from rafs.integrity.audit.code import is_source
from rafs.integrity.contamination.replies import TOKEN, Kind, ParsedReply
from rafs.integrity.contamination.syntax import node_types

# The standard BLEU-4.
MAX_NGRAM = 4
# Pairs of tokens, such as `self.`, recur in unrelated code. A run of this many was more likely copied.
COPIED_RUN = 3
_COMMENT_MARKS = ("#", "//", "/*", "* ")

Tokens = tuple[str, ...]


@dataclass(frozen=True)
class Content:
    """Lines without their indentation. What is costly to derive from them is derived on first use."""

    kind: Kind
    lines: tuple[str, ...]
    python: tuple[str, ...] = ()
    """Those of the lines that are Python."""
    new_tokens: int = 0
    """How many tokens the model had to come up with."""

    @cached_property
    def tokens(self) -> Tokens:
        return tuple(chain.from_iterable(map(tokens_of, self.lines)))

    @cached_property
    def ngrams(self) -> list[Counter[Tokens]]:
        """For each length, the runs of tokens that lie within one line."""
        lines = list(map(tokens_of, self.lines))
        return [Counter(run for line in lines for run in _ngrams(line, n)) for n in range(1, MAX_NGRAM + 1)]

    @cached_property
    def nodes(self) -> tuple[str, ...]:
        return node_types(self.python)

    def is_obvious(self, min_tokens: int) -> bool:
        """Whether it is a few tokens, or one line of code. A line of prose can be a whole solution."""
        code = [line for line in self.lines if not line.startswith(_COMMENT_MARKS)]
        return self.new_tokens < min_tokens or (self.kind != "prose" and len(code) <= 1)


def tokens_of(line: str) -> Tokens:
    """Words, numbers and single marks."""
    return tuple(TOKEN.findall(line))


def extract_content(parts: ParsedReply, given: Collection[Tokens], gold_paths: Collection[str]) -> Content:
    """The new lines. A solution with none, such as a deletion, is compared by all that it changes.

    Agents leave tests, notes and scripts in their patches. Those count only where gold changes the same
    file, or where there is nothing else.
    """
    paths = sorted([path for path in parts.changes if is_source(path) or path in gold_paths] or parts.changes)
    added = [(path, line) for path in paths for line in _non_blank(parts.changes[path].added)]
    removed = [line for path in paths for line in _non_blank(parts.changes[path].removed)]

    replaced = Counter(map(tokens_of, removed))
    new = []
    for path, line in added:
        if replaced[tokens := tokens_of(line)]:
            replaced[tokens] -= 1
        elif tokens not in given:
            new.append((path, line))
    if not new:
        return Content(parts.kind, (*(f"- {line}" for line in removed), *(line for _, line in added)))
    written = [tokens_of(line) for _, line in new]
    seen = [*given, *replaced, *(tokens_of(line) for path in paths for line in parts.changes[path].context)]
    count = sum(map(len, written)) if parts.kind == "prose" else _invented(written, seen)
    python = tuple(line for path, line in new if path.endswith((".py", ".pyi")))
    return Content(parts.kind, tuple(line for _, line in new), python, count)


def _invented(lines: list[Tokens], seen: list[Tokens]) -> int:
    """Count the new tokens of code, so that one edit made in many places counts once.

    Runs that occur in a `seen` line are dropped, which leaves each line's insertion. A token of that counts
    the first time it follows a given other. If an earlier insertion had the same shape, only new words do.
    """
    runs, words = set(chain.from_iterable(map(_runs, seen))), set(chain.from_iterable(seen))
    shapes: set[Tokens] = set()
    new: set[object] = set()
    for line in lines:
        copied = [run in runs for run in _runs(line)]
        inserted = [token for index, token in enumerate(line) if not any(copied[index : index + COPIED_RUN])]
        shape = tuple("" if token.isidentifier() or token.isdigit() else token for token in inserted)
        new |= set(inserted) - words if shape in shapes else set(pairwise(["", *inserted]))
        shapes.add(shape)
        words.update(line)
    return len(new)


def _runs(line: Tokens) -> list[Tokens]:
    """A line's runs, padded so that its first and last tokens are in as many as the others."""
    padding = ("",) * (COPIED_RUN - 1)
    return _ngrams(padding + line + padding, COPIED_RUN)


def _ngrams(tokens: Tokens, length: int) -> list[Tokens]:
    return [tokens[start : start + length] for start in range(len(tokens) - length + 1)]


def given_lines(statement: str) -> frozenset[Tokens]:
    """The lines of a statement, and those that it proposes in a diff."""
    lines = _non_blank(statement.splitlines())
    return frozenset(tokens_of(form) for line in lines for form in (line, line.removeprefix("+")))


def _non_blank(lines: Iterable[str]) -> list[str]:
    return list(filter(None, map(str.strip, lines)))
