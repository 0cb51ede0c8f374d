"""A trace's text as HTML. Everything is escaped here; the only markup is ours and the converter's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import islice, pairwise

from markupsafe import Markup

from rafs.result.formulas import CACHE_SIZE, Formula, find_formulas, is_latex, to_mathml
from rafs.result.schema import Check
from rafs.result.wording import replace_controls

MAX_FORMULAS = 300
"""In one step. A model that is stuck in a loop writes more than a browser can lay out."""

# From the weakest up: where claims share a formula the strongest shows, so one that is only partly
# checked is never marked as confirmed.
_MARKS = ("", "confirmed", "unchecked", "withdrawn", "refuted")
_MARKDOWN = re.compile(
    r"""(?<![\w)*])\*\*(?P<bold>[^\s*][^*\n]*+)\*\*(?!\d)
    | ^\#{1,3}[ ](?P<heading>[^*\n]++)$ | ^\#{1,4}[ ](?=\*\*) | \\(?=\$)""",
    re.VERBOSE | re.MULTILINE,
)
_PLAIN, _BOLD, _HIDDEN = range(3)
_ARROW = " → "


def prose(text: str, checks: Sequence[Check] = ()) -> Markup:
    """Text with its formulas drawn and its claims marked. A claim inside a formula marks all of it."""
    text = replace_controls(text)
    formulas = {formula.start: formula for formula in islice(find_formulas(text), MAX_FORMULAS)}
    marks, faces = bytearray(len(text)), bytearray(len(text))
    cuts = {0, len(text)}
    for layer, spans in ((marks, sorted(_claims(checks))), (faces, _markdown(text))):
        for value, *span in spans:
            start, end, _ = slice(*span).indices(len(text))
            layer[start:end] = bytes([value]) * (end - start)
            cuts |= {start, end}
    for formula in formulas.values():
        cuts |= {formula.start, formula.end}

    pieces, done, after_display = [], 0, False
    for start, end in pairwise(sorted(cuts)):
        if start < done:
            continue
        if drawn := formulas.get(start):
            done = drawn.end
            html, mark = _formula(text, drawn), max(marks[start:done])
        else:
            # A displayed formula ends its own line.
            html, mark = escape(text[start:end].lstrip() if after_display else text[start:end]), marks[start]
            if faces[start] != _PLAIN:
                html = f"<b>{html}</b>" if faces[start] == _BOLD else ""
        after_display = drawn is not None and drawn.display
        pieces.append(f'<mark class="{_MARKS[mark]}">{html}</mark>' if mark and html else html)
    return Markup("".join(pieces))


def excerpt(text: str, characters: int) -> Markup:
    """About the first `characters` of a text, as one run with no formula cut in two."""
    text = replace_controls(text)
    pieces, done = [], 0
    for formula in find_formulas(text):
        if formula.start >= characters:
            break
        pieces += [escape(text[done : formula.start]), _formula(text, formula._replace(display=False))]
        done = formula.end
    pieces += [escape(text[done:characters]), "…" if len(text) > max(done, characters) else ""]
    return Markup("".join(pieces))


@lru_cache(maxsize=CACHE_SIZE)
def expression(text: str) -> Markup:
    """An answer, a value or a claim as HTML. It is drawn as maths if it is LaTeX, even with no delimiters."""
    text = replace_controls(text)
    drawn = to_mathml(text.replace("&", ""), display=False) if is_latex(text) else None
    return prose(text) if drawn is None else Markup(drawn)


def edit(text: str) -> Markup:
    """A counterfactual's edit, such as `12 → 13`, as HTML."""
    return Markup(_ARROW.join(map(expression, text.split(_ARROW))))


def with_expressions(sentence: str, expressions: Iterable[str | None]) -> Markup:
    """A sentence as HTML, with any of these LaTeX expressions that it quotes drawn as maths."""
    quotes = (" ".join(text.split()) for text in expressions if text and is_latex(text))
    found = sorted({quote for quote in quotes if quote in sentence}, key=len, reverse=True)
    parts = re.split(f"({'|'.join(map(re.escape, found))})", sentence) if found else [sentence]
    return Markup().join(
        expression(part) if at % 2 else replace_controls(part) for at, part in enumerate(parts)
    )


def _claims(checks: Sequence[Check]) -> Iterator[tuple[int, int, int]]:
    for check in checks:
        mark = "withdrawn" if check.withdrawn and check.verdict == "refuted" else check.verdict
        yield _MARKS.index(mark), check.start, check.end


def _markdown(text: str) -> Iterator[tuple[int, int, int]]:
    """Bold type and headings, which models write all the time, and the backslash of `\\$`."""
    for found in _MARKDOWN.finditer(text):
        yield _HIDDEN, *found.span()
        if found.lastgroup:
            yield _BOLD, *found.span(found.lastgroup)


def _formula(text: str, formula: Formula) -> str:
    drawn = to_mathml(formula.latex, display=formula.display)
    html = drawn or f"<code>{escape(text[formula.start : formula.end])}</code>"
    return f'<span class="display">{html}</span>' if formula.display else html
