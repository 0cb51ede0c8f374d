"""The syntax trees of Python lines that need not form a program. Nothing here runs them."""

import ast
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from itertools import accumulate

# The end of a statement is searched for from every line, so the limit keeps the work linear.
MAX_STATEMENT_LINES = 20

# A patch adds pieces of statements. Each frame completes one kind: a block's head, a later clause, a
# decorator, arguments, and entries of a dictionary.
_FRAGMENT_TEMPLATES = (
    "{}",
    "{}\n pass",
    "if _: pass\n{}\n pass",
    "try: pass\n{}\n pass",
    "{}\n pass\nfinally: pass",
    "{}\ndef _(): pass",
    "_({}\n)",
    "{{{}\n}}",
)
_UNINFORMATIVE = (ast.Module, ast.Pass, ast.expr_context)


def is_python(text: str) -> bool:
    """Whether a whole text is Python. A bare `42` or `Answer: 42` parses too, but is not a program."""
    tree = _parse(textwrap.dedent(text))
    return tree is not None and not all(isinstance(node, ast.Expr | ast.AnnAssign) for node in tree.body)


def node_types(lines: Sequence[str]) -> tuple[str, ...]:
    """The kinds of node, in reading order, with no names, values or comments.

    The lines have no indentation. Those that are part of no statement are passed over.
    """
    types: list[str] = []
    start = 0
    while start < len(lines):
        tree, length = _first_statement(lines[start : start + MAX_STATEMENT_LINES])
        types += _walk(tree) if tree else ()
        start += length
    return tuple(types)


def _first_statement(lines: Sequence[str]) -> tuple[ast.Module | None, int]:
    """The first line alone, or else the lines up to where its brackets and quotes close."""
    if tree := _parse_fragment(lines[0]):
        return tree, 1
    sources = enumerate(accumulate(lines, "{}\n{}".format), 1)
    length, source = next(((length, source) for length, source in sources if not _is_open(source)), (1, ""))
    return (tree, length) if length > 1 and (tree := _parse_fragment(source)) else (None, 1)


def _parse_fragment(source: str) -> ast.Module | None:
    return next(filter(None, (_parse(template.format(source)) for template in _FRAGMENT_TEMPLATES)), None)


def _is_open(source: str) -> bool:
    brackets = sum(map(source.count, "([{")) - sum(map(source.count, ")]}"))
    return brackets > 0 or source.endswith("\\") or any(source.count(quote * 3) % 2 for quote in "'\"")


def _parse(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _walk(tree: ast.AST) -> Iterator[str]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if not isinstance(node, _UNINFORMATIVE):
            yield type(node).__name__
        waiting += reversed(list(ast.iter_child_nodes(node)))
