"""Evens out the ways of writing one answer, before its structure is read."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from unicodedata import normalize

from msgspec.structs import replace

from rafs.maths.tokens import MAX_PRODUCT_LETTERS, Token, tokenize
from rafs.maths.words import UNITS, singular, word_set

_STYLE = r"\\(?:text(?:bf|it|rm|normal)?|mbox|math(?:rm|it|bf)|boxed|fbox)\s?"
_DECORATION = re.compile(rf"{_STYLE}|\\(?:left|right)\b|\\[()\[\],;:! ]|[${{}}*~`]")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\xa0\u2009\u202f\u3000", "    "
)
_FOREIGN_WORD = r"[A-Za-z]*+[À-ÖØ-öø-ÿ\u0400-\u04ff\u3040-\u9fff\uac00-\ud7a3][^\W\d]*+"
_WIDE = re.compile("[\uff01-\uff5e、\xa0\u2009\u202f\u3000]")
_LIST_COMMA = re.compile(r"、|，(?!\d{3}(?!\d))")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\\mathbb\s?\{?R\}?|ℝ|\ball real numbers\b", r"(-\\infty, \\infty)"),
        (rf"{_STYLE}\{{([^{{}}\d(,]*+[\d(,][^{{}}]*+)\}}", r" \1 "),  # Maths that was set as text.
        (r"(?<![\w.])(\d++(?:\.\d++)?)[eE]([+-]?\d++)(?![\w.])(?<!\de[+-]\d)", r"{\1*10^{\2}}"),
        (r"(?<![\d.])\d{1,3}(?: \d{3})++(?![\d/])", lambda digits: digits[0].replace(" ", "")),
        ("[¼-¾⅐-⅞]", lambda sign: r"\frac{{{}}}{{{}}}".format(*normalize("NFKC", sign[0]).split("⁄"))),
        (r"\bR\\?\$(?= ?\d)", ""),
        (r"\b(?:mill[oó]n(?:es)?|milh(?:ão|ões)|Millionen)\b", "million"),
        (r"(?<=\d) ?(?:\\text\{ ?)?([万亿])\}?", lambda scale: "*10^{4}" if scale[1] == "万" else "*10^{8}"),
        (r"(?<=[\d)}元个只])(?:和|或者?)", ", "),
        # A unit in other letters than English ones. Greek letters are variables.
        (rf"(?<=[\d}}] )({_FOREIGN_WORD})|(?<=\d)([\u3040-\u9fff]++)", r"\\text{ \1\2}"),
        (r"(?<=\d)\^\{?(?:\\(?:text|mathrm)\{(?:st|nd|rd|th)\}|(?<=\{)(?:st|nd|rd|th))\}?", ""),
        (r"\b[Ii]nf(?:inity)?\b", r"\\infty"),
        (r"\\emptyset|\\varnothing|∅", r"\\{\\}"),
        (r"\\langle|⟨", "("),
        (r"\\rangle|⟩", ")"),
        (r"\\begin\{[pb]?matrix\}|\\begin\{array\}\{[clr]*+\}", "⟦"),
        (r"(?:\\\\\s*+)?\\end\{(?:[pb]?matrix|array)\}", "⟧"),
        (r"&(?!\s*+=)", " , "),
        (r"\\cup\b|(?<=[)\]])\s*+U(?=\s*+[(\[])", "∪"),
        (r"\\in\b", "∈"),
        (r"\\q?quad|\\(?:mathbf|boldsymbol|boxed|fbox|underline|phantom)\b|~(?!=)", " "),
    ]
]
_CONNECTORS = word_set("and or")
_SHORT_WORDS = word_set("odd all any egg of in on at is")
_ORDINAL_ENDINGS = word_set("st nd rd th")
_WORD = re.compile(r"\S+")


def half_width(text: str) -> str:
    """The text with ASCII for full-width digits, letters and signs. Every offset stays as it was."""
    if text.isascii() or not _WIDE.search(text):
        return text
    return _LIST_COMMA.sub(";", text).translate(_FULL_WIDTH)


def plain_text(text: str) -> str:
    """The answer with no LaTeX styling, for the notations that are not expressions."""
    return " ".join(_DECORATION.sub(" ", text).split()).rstrip(".,;。 ")


def answer_tokens(text: str) -> list[Token]:
    """The tokens of an answer, all in maths mode, with one word a token and a comma for "and" and "or"."""
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)  # type: ignore[call-overload]
    tokens: list[Token] = []
    for token in tokenize(text):
        if token.kind == "words":
            tokens += _words(token, text, tokens[-1] if tokens else None)
        elif token.kind not in ("delimiter", "currency") and token.text != "\n":
            token.maths = True
            tokens.append(token)
    while tokens and tokens[-1].text in (".", ",", ";"):
        tokens.pop()
    if [token.kind for token in tokens] == ["number", "letter"] and _is_spaced_unit(*tokens):
        tokens[1].kind = "words"
    return list(_split_numbers(tokens))


def _is_spaced_unit(number: Token, letter: Token) -> bool:
    """`5 m` is a length, and `5m` is a product."""
    return letter.start > number.end and letter.text.lower() in UNITS


def _words(token: Token, text: str, before: Token | None) -> Iterator[Token]:
    """Each word of a run. Short ones such as `xy` are products, unless they were set as text."""
    set_as_text = text[token.start] == "\\"
    for match in _WORD.finditer(token.text):
        word, start = match[0].lower().rstrip("."), token.start + match.start()
        end = start + len(match[0])
        if word in _CONNECTORS:
            yield Token("break", ",", start, end + 1, True)
        elif (set_as_text and (before or len(word) > 1)) or _is_word(match[0], text, start, before):
            yield Token("words", word, start, end, True)
        else:
            for letter in tokenize(match[0], maths=True):
                yield replace(letter, start=start + letter.start, end=start + letter.end)


def _is_word(word: str, text: str, start: int, before: Token | None) -> bool:
    if len(word) > MAX_PRODUCT_LETTERS:
        return True
    lower = word.lower()
    if before and len(word) > 1 and (singular(lower) in UNITS or lower in _ORDINAL_ENDINGS | {"sq"}):
        return before.kind in ("number", "words", "close") or before.text == "/"
    alone = text[max(start - 1, 0) : start] in " ,{" and text[start + len(word) :][:1] in " ,.}"
    return alone and (lower in _SHORT_WORDS or word.istitle() or not set(lower[1:]).isdisjoint("aeiou"))


def _split_numbers(tokens: Sequence[Token]) -> Iterator[Token]:
    """In `(1,250)` and `1,2,100`, the commas separate items and not thousands."""
    listed = any(comma.text == "," and comma.end == following.start for comma, following in pairwise(tokens))
    bracketed = bool(tokens) and tokens[0].text in ("(", "[", r"\{") and tokens[-1].kind == "close"
    for token in tokens:
        first, *others = token.text.split(",") if token.kind == "number" else [token.text]
        if (listed or bracketed) and others and all(item[:1] in tuple("123456789") for item in others):
            yield replace(token, text=first)
            for item in others:
                yield replace(token, kind="break", text=",")
                yield replace(token, text=item)
        else:
            yield token
