"""Cuts text that mixes prose, plain maths and LaTeX into tokens, in one pass."""

import re
from dataclasses import dataclass

from rafs.maths.symbols import DISPLAYS, IGNORED, RESERVED, SYMBOLS, Kind

MAX_INLINE = 600
"""A `$` whose partner is further away than this is a currency sign."""
MAX_PRODUCT_LETTERS = 3
"""In maths mode, `abc` is a product and `area` is a word."""


@dataclass(slots=True)
class Token:
    """`text` is the symbol's one name, or the source text of a number or of words."""

    kind: Kind
    text: str
    start: int
    end: int
    maths: bool
    """Whether it stands between maths delimiters."""


_RESERVED = f"(?:{'|'.join(RESERVED)})(?![A-Za-z])"
_WORD = (
    rf"(?!{_RESERVED})(?:[A-Za-z]{{2,}}+(?:['’][a-z]++|-[a-z]{{3,}}+)*+|[aAI](?= [a-z]{{3}})|I['’][a-z]++)"
)
_TOKEN = re.compile(
    r"[^\S\n]*+(?:"
    r"(?P<number>(?:[1-9][0-9]{0,2}(?:(?:,|\{,\}|,\\! ?|\\,)[0-9]{3}(?![0-9]))++|[0-9]++|(?<![A-Za-z.)])(?=\.[0-9]))"
    r"(?:\.[0-9]*+\\(?:overline|bar)\{[0-9]++\}|\.[0-9]++)?)"
    rf"|(?P<words>{_WORD}(?: {_WORD})*+)"
    r"|(?P<name>[A-Za-z]++)"
    r"|\\(?:text(?:bf|it|rm|normal)?|mbox|math(?:rm|it)|operatorname) ?\{(?P<text>[^{}]*+)\}"
    r"|\\(?P<environment>(?:begin|end)\{[A-Za-z]++)\*?\}"
    r"|(?P<symbol>\\not=|\\[A-Za-z]++|\\.|\.\.\.|<<|>>|[<>=~]=|(?<= )!=|[=-]>|\$\$|\*\*|\S|\n))"
)


def tokenize(text: str, *, maths: bool = False) -> list[Token]:
    """The tokens of `text`. With `maths`, read it as if it stood between maths delimiters."""
    tokens: list[Token] = []
    add = tokens.append
    always = maths
    closer = ""
    for match in _TOKEN.finditer(text.rstrip()):
        group = match.lastgroup or ""
        piece = match[group]
        start, end = match.span(group)
        if group == "symbol":
            if piece in IGNORED:
                if piece == "**" and _is_power(text, start):
                    add(Token("operator", "^", start, end, maths))
                continue
            kind, name = SYMBOLS.get(piece) or ("unknown", piece)
            if kind == "delimiter":
                if name == closer:
                    maths, closer = always, ""
                elif name == "$" and (closer or not _opens_maths(text, start)):
                    kind = "currency"
                elif name != r"\)":
                    maths, closer = True, r"\)" if name == r"\(" else name
            elif name == "\n" and maths:
                if not text.startswith("\n", end):
                    continue
                maths, closer = always, ""  # An unclosed formula ends with its paragraph.
            add(Token(kind, name, start, end, maths))
        elif group == "number":
            add(Token("number", piece, start, end, maths))
        elif group == "words" and not maths:
            add(Token("words", piece, start, end, False))
        elif group == "text":
            if words := piece.strip():
                kind, name = RESERVED.get(words) or ("words", words)
                add(Token(kind, name, _skip_space(match), match.end(), maths))
        elif group == "environment":
            edge, _, name = piece.partition("{")
            if name not in DISPLAYS:
                add(Token("unknown", f"\\{piece}}}", start - 1, match.end(), maths))
                continue
            if closer in ("", name):
                maths, closer = (True, name) if edge == "begin" else (always, "")
            add(Token("delimiter", "$$", start - 1, match.end(), maths))
        else:
            tokens += _names(piece, start, maths)
    return tokens


def _skip_space(match: re.Match[str]) -> int:
    return match.end() - len(match[0].lstrip())


def _names(piece: str, start: int, maths: bool) -> list[Token]:
    """Letters side by side: a function's name, a word, a segment such as `AB`, or a product."""
    if piece in RESERVED:
        return [Token(*RESERVED[piece], start, start + len(piece), maths)]
    if piece.isupper() and piece.isalpha():
        return [Token("letter", piece, start, start + len(piece), maths)]
    if any(len(word) > MAX_PRODUCT_LETTERS for word in piece.split()):
        return [Token("words", piece, start, start + len(piece), maths)]
    return [
        Token(
            "letter" if letter.isalpha() else "operator" if letter == "-" else "unknown",
            letter,
            at,
            at + 1,
            maths,
        )
        for at, letter in enumerate(piece, start)
        if letter != " "
    ]


def _is_power(text: str, at: int) -> bool:
    """Python's `2**3`, as against Markdown's bold."""
    before, after = text[max(at - 1, 0) : at], text[at + 2 : at + 3]
    return (before.isalnum() or before == ")") and (after.isdigit() or after == "(") or before == after == " "


def _opens_maths(text: str, at: int) -> bool:
    """Tell the `$` of `$5x$` from those of `$5 and $6`, or of `5$ and 6$`."""
    partner = text.find("$", at + 1, at + MAX_INLINE)
    while partner > 0 and text[partner - 1] == "\\":
        partner = text.find("$", partner + 1, at + MAX_INLINE)
    if partner < 0 or text[max(at - 1, 0) : at].isdigit() or text.startswith("<<", at + 1):
        return False
    inside = text[at + 1 : partner]
    if "\n\n" in inside:
        return False
    if not inside.lstrip(" -.")[:1].isdigit():
        return "\\" in inside or not text[partner + 1 : partner + 2].isdigit()
    after = text[partner + 1 : partner + 2]
    return not (after.isdigit() or after == "<") and (
        inside[-1] != " " or (inside[0] == " " and "\\" in inside)
    )
