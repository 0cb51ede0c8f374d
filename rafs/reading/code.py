"""Cuts code into statements, and tells which of them its output depends on. Nothing is ever run.

The rules look only at names, brackets and indentation. So they hold for broken code and for most languages,
and take linear time, neither of which is true of `ast.parse`.
"""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from rafs.maths.words import word_set

MAX_SLICE = 200
"""Statements that one output may rest on, so that many cells which share names still take linear time."""
MAX_ESCAPES = 2
"""A call's arguments may be JSON inside a string of JSON."""

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_JSON = re.compile(
    rf"(?P<key>{_STRING}\s*+:\s*+)?+(?:(?P<string>{_STRING})|(?P<number>-?\d[\d.e+-]*+)|.?)", re.DOTALL
)
_BOOKKEEPING = re.compile(
    r'"(?:name|type|tool|language|status|(?:\w*_)?(?:id|time|ms)|(?:exit|return|status)_?code)"'
)
_OPENS_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_ESCAPE = re.compile(r'(?:\\")++|\\.')
_WRAPPER = re.compile(r"</?[a-z_]{4,}+(?:[ =][^<>\n]{0,80}+)?>|```\w*+|^>>> ", re.MULTILINE)
_LEXEME = re.compile(
    r"""\#.*+ | (?:^|(?<=;))[ \t]*+//.*+ | \\\n
    | (?P<string>[rRfFbB]{0,2}(?:\"{3}(?s:.*?)(?:\"{3}|\Z) | '{3}(?s:.*?)(?:'{3}|\Z)
        | "(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]++|\\.)*+'?))
    | (?P<number>(?:\d[\d_]*+(?:\.\d*+)?|\.\d++)(?:[eE][+-]?\d++)?)
    | (?P<name>[^\W\d]\w*+)
    | (?P<sign>\n | (?:\*\*|//|[-+*/%=!<>:|&])=? | <- | \S)""",
    re.VERBOSE | re.MULTILINE,
)
_FIELD = re.compile(r"\{([^{}:!=]++)[^{}]*+\}")
_CONTROL = word_set("for while if elif else try except finally with def function class")
_ASSIGNS = word_set("= += -= *= /= //= %= **= |= &= :=")
_DECLARES = word_set("let const var int long double float auto")


class Lexeme(NamedTuple):
    """A `name`, `number`, `string` or `sign`, and its offset in the trace."""

    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(slots=True, eq=False)
class Statement:
    """A statement, the head of a loop, branch or function, or one argument of `print`."""

    lexemes: list[Lexeme]
    """What it reads: all of it, less the name that it plainly assigns to."""
    writes: list[str] = field(default_factory=list)
    head: "Statement | None" = None
    """The loop, branch or function that it stands in."""
    is_straight: bool = True
    """No loop or branch decides how often it runs."""
    is_plain: bool = False
    """It only gives the value of `lexemes` to one name, or prints or returns it."""
    is_printed: bool = False


def unwrapped(source: str) -> str:
    """The code or the values inside a tool's JSON or XML, with every character still in its place."""
    source = _WRAPPER.sub(lambda found: "\n".rjust(len(found[0])), source)
    for _ in range(MAX_ESCAPES):
        if _OPENS_JSON.match(source):
            source = _JSON.sub(_json_value, source)
    return source


def _json_value(found: re.Match[str]) -> str:
    """A string's contents, or a number, on a line of its own. Keys and brackets become white space."""
    string, length = found["string"], len(found[0])
    if not (string or found["number"]) or _BOOKKEEPING.match(found["key"] or ""):
        return "\n" * length
    if not string:
        return found["number"].rjust(length, "\n")
    return (_ESCAPE.sub(_unescaped, string[1:-1]) + "\n").rjust(length, "\n")


def _unescaped(escape: re.Match[str]) -> str:
    """Padded so that a quote stays beside its prefix, as in `f"`, and a line break adds no indentation."""
    if escape[0].endswith('"'):
        return escape[0].replace("\\", "").ljust(len(escape[0]))
    return " " + {"n": "\n", "t": " "}.get(escape[0][1], escape[0][1])


def lex(source: str, offset: int) -> Iterator[Lexeme]:
    """The lexemes of code that starts at `offset`, without its comments."""
    for found in _LEXEME.finditer(source):
        if found.lastgroup:
            yield Lexeme(found.lastgroup, found[0], offset + found.start())


def read_statements(source: str, offset: int) -> list[Statement]:
    """Cut code into statements.

    Args:
        source: The code, or a tool call in JSON or XML.
        offset: Where it starts in the trace.

    Returns:
        Its statements in order, without imports, comments and the labels that it prints.

    Example:
        >>> [one.writes for one in read_statements("s = 0\\nfor k in range(9):\\n    s += k", 0)]
        [['s'], ['k'], ['s']]
    """
    statements: list[Statement] = []
    heads: list[tuple[int, Statement, list[str]]] = []
    for indent, line in _lines(unwrapped(source), offset):
        while heads and heads[-1][0] >= indent:
            heads.pop()
        _, head, function = heads[-1] if heads else (0, None, [])
        word = line[0].text
        if word in ("import", "from", "global") or (len(line) == 1 and line[0].kind == "string"):
            continue
        if word in _CONTROL or line[-1].text == "{":
            found = [_head(line)]
            is_function = word in ("def", "function")
            heads.append((indent, found[0], [one.text for one in line[1:2]] if is_function else function))
        elif word in ("return", "yield"):
            found = [Statement(line[1:], function, is_plain=True)]
        elif word == "print" and len(line) > 1 and line[1].text == "(":
            found = [Statement(part, is_plain=True, is_printed=True) for part in _printed(line[2:-1])]
        else:
            found = [_simple(line)]
        for statement in found:
            statement.head = head
            statement.is_straight &= head is None or head.is_straight
        statements += found
    return statements


def _lines(source: str, offset: int) -> Iterator[tuple[int, list[Lexeme]]]:
    """Each logical line with its column. What follows the colon of `if x: y` is a line further in."""
    line: list[Lexeme] = []
    depth, line_start, column, opener = 0, offset, None, ""
    for lexeme in (*lex(source, offset), Lexeme("end", "\n", offset + len(source))):
        text = lexeme.text
        if text == "\n" and line and line[-1].text == "{" and line[-2:-1] and line[-2].text in (")", "else"):
            depth = 0  # The brace opens a body, and no set.
        ends_head = text == ":" and opener in _CONTROL
        if lexeme.kind == "end" or (not depth and (text in "\n;" or ends_head)):
            if line:
                yield column or 0, line
            line, opener = [], ""
            if text == "\n":
                line_start, column = lexeme.end, None
            elif ends_head:
                column = (column or 0) + 1
        elif text != "\n" and (line or text != "}"):
            column = lexeme.start - line_start if column is None else column
            opener = opener or text
            depth = max(depth + (text in "([{") - (text in ")]}"), 0)
            line.append(lexeme)


def _head(line: list[Lexeme]) -> Statement:
    words = [lexeme.text for lexeme in line]
    if words[0] in ("def", "function"):
        parameters = [
            one.text for before, one in pairwise(line) if before.text in "(," and one.kind == "name"
        ]
        return Statement([one for one in line if one.kind == "number"], parameters)
    targets = line[1 : words.index("in")] if words[0] == "for" and "in" in words else []
    writes = [one.text for one in targets if one.kind == "name"]
    return Statement(line[1 + len(targets) :], writes, is_straight="__name__" in words)


def _simple(line: list[Lexeme]) -> Statement:
    """An assignment; a call that may change its receiver, as `xs.append(3)` does; or an expression."""
    if line[0].text in _DECLARES and line[1:] and line[1].kind == "name":
        line = line[1:]
    depth, names = 0, []
    for at, lexeme in enumerate(line):
        depth += (lexeme.text in "([{") - (lexeme.text in ")]}")
        if lexeme.kind == "name" and (not depth or at == 1):
            names.append(lexeme.text)
        if not depth and lexeme.text in _ASSIGNS:
            is_plain = at == 1 and lexeme.text == "="
            return Statement(line[2:] if is_plain else line, names, is_plain=is_plain)
    if line[1:] and line[1].text == "." and line[0].text not in ("console", "System"):
        return Statement(line, [line[0].text])
    # A lone number is a tool's argument, and what the tool does with it is not written.
    return Statement(line, is_plain=len(line) > 1 or line[0].kind == "name", is_printed=True)


def _printed(arguments: list[Lexeme]) -> list[list[Lexeme]]:
    """The expressions that a `print` shows: its arguments, and the fields of its f-strings."""
    parts: list[list[Lexeme]] = [[]]
    depth = 0
    for lexeme in arguments:
        depth += (lexeme.text in "([{") - (lexeme.text in ")]}")
        if not depth and lexeme.kind == "string":
            fields = _FIELD.finditer(lexeme.text) if "f" in lexeme.text[:2].lower().rstrip("'\"") else ()
            parts += [*(list(lex(found[1], lexeme.start + found.start(1))) for found in fields), []]
        elif not depth and lexeme.text == ",":
            parts.append([])
        else:
            parts[-1].append(lexeme)
    return [part for part in parts if part] or [[]]


def definitions(statements: Sequence[Statement]) -> dict[str, list[Statement]]:
    """For each name, the statements that write to it."""
    found: dict[str, list[Statement]] = {}
    for statement in statements:
        for name in dict.fromkeys(statement.writes):
            found.setdefault(name, []).append(statement)
    return found


def output_slice(statements: Sequence[Statement], earlier: dict[str, list[Statement]]) -> list[Statement]:
    """The statements that can affect the output, given the `definitions` of the earlier blocks."""
    writers: Mapping[str, list[Statement]] = ChainMap(definitions(statements), earlier)
    printed = [statement for statement in statements if statement.is_printed]
    found = list(dict.fromkeys([*printed, *statements[-1:]]))[-MAX_SLICE:]
    seen, names = set(found), set()
    for statement in found:  # The list grows as it is walked.
        needed = [statement.head] if statement.head else []
        for lexeme in statement.lexemes[:MAX_SLICE]:
            if lexeme.kind == "name" and lexeme.text not in names:
                names.add(lexeme.text)
                needed += writers.get(lexeme.text, [])[:MAX_SLICE]
        fresh = [one for one in dict.fromkeys(needed) if one not in seen][: MAX_SLICE - len(found)]
        seen.update(fresh)
        found += fresh
    return found
