"""The part of a solution that the model had to come up with.

Text that was in front of the model comes back the same from anyone: a diff's context, the lines that it
removes or moves, and lines of the problem's statement. Comparing it would make honest work look recalled.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from rafs.integrity.audit.code import is_source
from rafs.integrity.contamination.replies import TOKEN, Kind, ParsedReply
from rafs.integrity.contamination.syntax import node_types

# The standard BLEU-4.
MAX_NGRAM = 4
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
    """How many of the tokens don't come from the lines that were replaced."""

    @cached_property
    def tokens(self) -> Tokens:
        return tuple(chain.from_iterable(map(tokens_of, self.lines)))

    @cached_property
    def ngrams(self) -> list[Counter[Tokens]]:
        """For each length, the runs of tokens that lie within one line."""
        lines = list(map(tokens_of, self.lines))
        return [
            Counter(line[start : start + length] for line in lines for start in range(len(line) - length + 1))
            for length in range(1, MAX_NGRAM + 1)
        ]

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


def extract_content(
    parts: ParsedReply, *, given: Collection[Tokens] = (), gold_paths: Collection[str] = ()
) -> Content:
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
    written = Counter(token for _, line in new for token in tokens_of(line))
    return Content(
        parts.kind,
        tuple(line for _, line in new),
        tuple(line for path, line in new if path.endswith((".py", ".pyi"))),
        (written - Counter(chain.from_iterable(replaced.elements()))).total(),
    )


def given_lines(statement: str) -> frozenset[Tokens]:
    """The lines of a statement, and those that it proposes in a diff."""
    lines = _non_blank(statement.splitlines())
    return frozenset(tokens_of(form) for line in lines for form in (line, line.removeprefix("+")))


def _non_blank(lines: Iterable[str]) -> list[str]:
    return list(filter(None, map(str.strip, lines)))
