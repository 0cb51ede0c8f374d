"""Cuts a passage into sentences, by rules that look at the words and hardly at the white space."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rafs.reading.spans import Span
from rafs.reading.words import ABBREVIATIONS, DANGLING, OPENING, SHORTENED

# Each formula pattern stops at the next opener, so an unclosed one costs no second pass.
DISPLAY = r"\\\[(?:[^\\]++|\\[^\[\]])*+\\\]|\$\$(?:[^$]++|\$(?!\$))++\$\$"
INLINE = r"\\\((?:[^\\]++|\\[^()])*+\\\)"
_DISPLAYED = r"(?:align|alignat|aligned|equation|eqnarray|gather|multline)\*?"
_ENVIRONMENT = (
    rf"\\begin\{{(?P<name>{_DISPLAYED})\}}"
    r"(?:[^\\]++|\\(?!(?:begin|end)\{(?P=name)\}))*+\\end\{(?P=name)\}"
)
_ARRAY = rf"\\begin\{{(?!{_DISPLAYED})(?:[^\\]++|\\(?!begin\{{|end\{{))*+\\end\{{\w+\}}"
_CLOSERS = r"""(?:[$*"'”’)]|\\\))*+"""
_EVENT = re.compile(
    # One match passes over all that can't end a sentence, which keeps the Python loop short.
    rf"""(?:[^\n.:?!。？！\\$A-Z]++ | [A-Z](?<![\d)$!][ ][A-Z]) | {INLINE}(?<!(?<!\.)(?<!right)\.\\\))
          | {_ARRAY} | \.(?!{_CLOSERS}\s) | \\(?![(\[b]) | \$(?!\$))*+
    (?: (?P<stop>\.{_CLOSERS}) | (?P<line>\n) | (?P<colon>:\**+(?=\s)) | (?P<word>[A-Z][a-z]++)
      | (?P<formula>{INLINE}|{DISPLAY}|{_ENVIRONMENT})
      | (?P<mark>(?:\?|!(?<=[a-z]{{2}}!)){_CLOSERS}(?=\s)|[。？！]) | . | $)""",
    re.VERBOSE,
)
MARKER = r"""(?:
      (?:\#{1,3}|\#{5,6}|\#{4}(?=[ \t]+(?:\*|[A-Za-z]{2})))[ \t]+
    | (?:[-*+•>]|\\item)[ \t]+
    | (?:\*\*)?(?i:step|line|part|stage|phase|pass?o|[eé]tap[ae]|schritt|步骤)
      [ ]?(?:\d{1,3}|(?i:one|two|three|four|five|six|seven|eight|nine|ten))(?:\*\*)?
      (?:[:.)：]|[ ]:(?=[ *])|[ ][-–—](?=[ ])|(?=[ \t]*\n))(?!\d)(?:\*\*)?\s*+
    | (?:\*\*)?第[ ]?[\d一二三四五六七八九十]{1,2}[ ]?步(?:\*\*)?[：:，、](?:\*\*)?\s*+
    | (?:\[\d{1,2}\]|\#\d{1,2}[:.)]?)[ \t]++(?![=+*/×÷^\r\n]|$)
    | (?:\*\*)?\(?\d{1,2}[.)](?:\*\*)?[ \t]++(?![=+/×÷^\r\n]|\*(?!\*?[A-Za-z])|$)
)"""
_OPENING = re.compile(rf"(?:\s++|[-*_=]{{3,}}+(?=\s|$)|```\w*+)*+(?P<markers>{MARKER}*+)\s*+", re.VERBOSE)
_NEXT = re.compile(
    rf"""\s*+(?:
      (?P<marker>{MARKER})
    | (?P<display>\\\[|\$\$|\\begin\{{{_DISPLAYED})
    | (?P<relation>=(?![=>])|≈)
    | (?P<capital>(?:\*\*)?[A-Z](?:[a-z]|[ ][a-z]{{2}}))
    | (?P<lower>[a-z]{{2}})
    | )""",
    re.VERBOSE,
)
_PUNCTUATION = re.compile(r"[ \t]*+[.,;]")
_CLOSED_FORMULA = re.compile(r"\.\s*+(?:\\end\{\w+\*?\}\s*+)?(?:\\\]|\$\$|\\\)|)$")
_FIRST_WORD = re.compile(r"[A-Za-z']+")
_LAST_WORD = re.compile(r"(?<![\w.'])[A-Za-z][A-Za-z.']*+$")


class Sentence(NamedTuple):
    """A sentence at `start:end`, whose list marker or label begins at `marker`."""

    marker: int
    start: int
    end: int


def split_sentences(text: str, start: int, end: int, labels: Sequence[Span]) -> Iterator[Sentence]:
    """The sentences of `text[start:end]`, in order. `labels` are the whole text's `counted_labels`."""
    label, inside = Span(start, start), labels[bisect_left(labels, (start,)) : bisect_left(labels, (end,))]
    for following in (*inside, Span(end, end)):
        sentences = _split(text, label.end, following.start)
        if label.start < label.end and (first := next(sentences, None)):
            yield first._replace(marker=label.start)
        yield from sentences
        label = following


def _split(text: str, start: int, end: int) -> Iterator[Sentence]:
    while start < end:
        opening = _OPENING.match(text, start, end)
        assert opening is not None
        first = opening.end()
        if first == end:
            return
        start = _sentence_end(text, first, end)
        yield Sentence(opening.start("markers"), first, first + len(text[first:start].rstrip()))


def with_plain_spaces(text: str) -> str:
    """The text with a plain space for each thin or no-break one, which gpt-oss writes in `Step 1`."""
    return text.replace("\xa0", " ").replace("\u202f", " ").replace("\u2009", " ")


def first_word(text: str, sentence: Span) -> str:
    """The word that opens a sentence, in lower case."""
    word = _FIRST_WORD.search(text, sentence.start, min(sentence.end, sentence.start + 16))
    return word[0].lower() if word else ""


def last_word(text: str, start: int, end: int) -> str:
    """The word that ends at `end`, in lower case; empty if something else does."""
    word = _LAST_WORD.search(text, max(start, end - 12), end)
    return word[0].lower() if word else ""


def _sentence_end(text: str, start: int, limit: int) -> int:
    position = start
    while position < limit and (event := _EVENT.match(text, position, limit)):
        kind, position = event.lastgroup, event.end()
        if kind is None:
            continue
        at = event.start(kind)
        if kind == "stop":
            if _full_stop_ends(text, start, at, position, limit):
                return position
        elif kind == "word":
            if at > start and event[kind].lower() in OPENING:
                return at
        else:
            if kind == "formula" and (punctuation := _PUNCTUATION.match(text, position, limit)):
                position = punctuation.end()
            follows, resume = _following(text, position, limit)
            if kind == "line":
                ends = _line_ends(text, start, at, follows)
            elif kind == "colon":
                ends = _colon_ends(text, at, resume, follows)
            elif kind == "formula":
                ends = follows != "lower" or bool(_CLOSED_FORMULA.search(text, position - 30, position))
            else:
                ends = follows != "relation"
            if ends:
                return position
            position = resume
    return limit


def _following(text: str, position: int, limit: int) -> tuple[str | None, int]:
    """What kind of thing comes after the white space at `position`, and where it starts."""
    found = _NEXT.match(text, position, limit)
    assert found is not None
    return found.lastgroup, found.start(found.lastgroup) if found.lastgroup else found.end()


def _full_stop_ends(text: str, start: int, at: int, end: int, limit: int) -> bool:
    before = text[at - 1]
    if before.isalpha() and text.endswith(("\\right", "\\left"), start, at):
        return False
    if before != "." and (not before.isalpha() or text[at + 1] in "\r\n"):
        return True
    word = last_word(text, start, at)
    if before == "." or word in SHORTENED:
        return _following(text, end, limit)[0] in ("capital", "marker")
    return word not in ABBREVIATIONS


def _colon_ends(text: str, at: int, resume: int, follows: str | None) -> bool:
    """Whether a colon ends its sentence: it does before a list or a new sentence, but not before maths.

    A label such as `Case 2:` or `For $n = 1$:` keeps its sentence too, as it says when that holds.
    """
    if follows == "marker":
        return "\n" in text[at:resume] or (text[resume] in "-•" and text[resume + 2 : resume + 3].isupper())
    return follows == "capital" and text[at - 1] not in "0123456789)$"


def _line_ends(text: str, start: int, at: int, follows: str | None) -> bool:
    if follows in ("display", "relation"):
        return False
    if follows in ("marker", "capital"):
        return True
    while text[at - 1].isspace():
        at -= 1
    return text[at - 1] not in "=+×" and last_word(text, start, at) not in DANGLING
