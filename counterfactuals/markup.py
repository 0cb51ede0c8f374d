"""Finds the formulas, sums, lines and answer of a trace, and rewrites them. Restylings are built from this.

Formulas and sums are found by patterns of their own, so that what gets restyled does not depend on what
the scorer can read.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from random import Random

from rafs.maths.words import OPERATOR_WORDS, word_set
from rafs.reading import read_trace

Restyling = Callable[[str, str, Random], str | None]
"""From a problem and a trace to the same trace in another style, or `None` if the style doesn't apply."""

FORMULA = re.compile(
    r"\\\[(?P<display>.+?)\\\]|\$\$(?P<dollars>.+?)\$\$|\\\((?P<inline>.+?)\\\)"
    r"|(?P<environment>\\begin\{(?P<name>[a-z*]+)\}.+?\\end\{(?P=name)\}|\[asy\].+?\[/asy\])"
    # As in Pandoc, a `$` that follows a space or precedes a digit closes nothing: it is money.
    r"|(?<![\\\d])\$(?P<dollar>(?=[^\s<])(?:\\.|[^$\\\n])+?)(?<!\s)\$(?![\d<])",
    re.DOTALL,
)
NUMERAL = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+"
_OPERAND = rf"\(*\$?(?:{NUMERAL})%?\)*"
_SUM = re.compile(
    rf"(?<![\w.,:$\\<>{{)])(?P<left>{_OPERAND}(?: ?[-+*/x×÷−] ?{_OPERAND})+) ?= ?"
    rf"(?P<money>\$?)(?P<annotation><<[^<>]*>>)?(?P<result>{NUMERAL})"
    r"(?![\w%(!:°]|[.,]\d| ?[-+*/×÷−^=]| x | \d)"
)
_CONTINUED = re.compile(
    rf"(?:\S ?[-+*/×÷−·^]|[\d)%\0]|\b(?:x|of|{'|'.join(sorted(OPERATOR_WORDS))})|[-−]$)(?<!\*\*) ?$"
)
MARKER = re.compile(r"^[ \t]*(?:#{1,3} |[-*•] (?!\d)|\d{1,2}[.)] |(?:\*\*)?Step \d+[:.](?:\*\*)? ?)+", re.M)
_BOX = re.compile(r"\\boxed\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")
_ANSWER_WORDS = word_set("so thus therefore hence the our final answer result is a boxed text")


def masked(text: str) -> str:
    """The text with each character of a LaTeX formula replaced by a null, so that patterns pass over it."""
    return FORMULA.sub(lambda formula: "\0" * len(formula[0]), text)


def in_prose(pattern: str | re.Pattern[str], new: str, text: str) -> str:
    """Replace the matches that lie outside LaTeX formulas."""
    for match in reversed(list(re.finditer(pattern, masked(text)))):
        text = text[: match.start()] + match.expand(new) + text[match.end() :]
    return text


def plain_sums(text: str) -> Iterator[re.Match[str]]:
    """Each whole sum of numbers alone that is written without LaTeX, such as `4 * $3 = $12`."""
    prose = masked(text)
    for match in _SUM.finditer(prose):
        before = prose[: match.start()].rpartition("\n")[2]
        if not _CONTINUED.search(before[-20:]) and match["left"].count("(") == match["left"].count(")"):
            yield match


def with_sums(text: str, write: Callable[[re.Match[str]], str]) -> str:
    """The text with each plain sum rewritten."""
    for match in reversed(list(plain_sums(text))):
        text = text[: match.start()] + write(match) + text[match.end() :]
    return text


def with_signs(expression: str, signs: Mapping[str, str], space: str = " ") -> str:
    """An expression of numbers with other signs for any of `+`, `-`, `*` and `/`. `3/4` stays a fraction."""
    ascii_signs = expression.translate(str.maketrans("x×÷−", "**:-")).replace(" / ", ":")

    def sign(match: re.Match[str]) -> str:
        op = match[1].replace(":", "/")
        return space + signs.get(op, op) + space

    # Without its brackets, `6 ÷ 3/4` would read as `6 / 3 / 4`.
    return re.sub(r" ?([-+*:]) ?", sign, re.sub(r"(?<=:) ?([\d.]+/[\d.]+)", r"(\1)", ascii_signs))


def latex_sum(match: re.Match[str], signs: Mapping[str, str], equals: str = "=") -> str:
    """A plain sum in LaTeX, without delimiters."""
    text = f"{with_signs(match['left'], signs)} {equals} {match['money']}{match['result']}"
    return re.sub(r"[$%]", r"\\\g<0>", text)


def formula_body(formula: re.Match[str]) -> str | None:
    """What stands between a formula's delimiters, or `None` for an environment."""
    return next((body for body in formula.group("display", "dollars", "inline", "dollar") if body), None)


def pieces(text: str, separator: str = r"\n+") -> list[str]:
    """The text cut at each separator that is outside formulas. A formula stays with its lead-in."""
    cuts = [
        cut.span()
        for cut in re.finditer(separator, masked(text))
        if not text[cut.end() :].lstrip().startswith(("\\[", "$$", "\\begin", "="))
        and not re.match(r":\s+[\d$(\\]", text[cut.start() - 1 :])
    ]
    edges = pairwise([(0, 0), *cuts, (len(text), 0)])
    return [piece for (_, start), (end, _) in edges if (piece := text[start:end].strip())]


def sentences(text: str) -> list[str]:
    """The lines of the text, cut again at full stops, and without list markers."""
    stop = r"\n+|(?<=[\w)\0%][.?!])(?<!\bM[rs]\.)(?<!Mrs\.)(?<!Dr\.) +(?=[A-Z])"
    return pieces(in_prose(MARKER, "", text), stop)


def labelled(text: str, label: Callable[[int], str], gap: str = "\n") -> str:
    """Each line of the text after its label. A text of one paragraph gets a line for each sentence."""
    lines = pieces(in_prose(MARKER, "", text))
    lines = lines if len(lines) > 2 else sentences(text)
    return gap.join(line if line.startswith("####") else label(n) + line for n, line in enumerate(lines, 1))


def split_answer(problem: str, trace: str) -> tuple[str, str | None]:
    """The working and the answer. A closing sentence that says more than the answer stays, without a box."""
    read = read_trace(trace, problem=problem)
    if read.answer is None or read.answer_span is None:
        return trace, None
    start, end = read.answer_span
    closing = next((s for s in read.sentences if s.start <= start < s.end), None)
    if closing and not trace[closing.end :].strip():
        around = trace[closing.start : start] + " " + trace[end : closing.end]
        if set(re.findall(r"[a-z]+|[\d=]", around.lower())) <= _ANSWER_WORDS:
            head, newline, line = trace[: closing.start].rpartition("\n")
            trace = head + newline + MARKER.sub("", line).strip("#* ")
    return _BOX.sub(r"\1", trace).strip(), read.answer


def answer_line(answer: str, forms: Sequence[str], rng: Random) -> str:
    """One of the forms, filled in. `{maths}` stands inside a formula, and `{answer}` outside any."""
    maths = FORMULA.sub(lambda formula: formula_body(formula) or formula[0], answer).strip()
    text = f"\\({maths}\\)" if re.search(r"[\\^_]", maths) else maths
    return rng.choice(forms).format(answer=text, maths=re.sub(r"(?<!\\)[$%]", r"\\\g<0>", maths))


def with_answer_line(problem: str, trace: str, forms: Sequence[str], rng: Random) -> str | None:
    """The trace with its answer stated in one of these forms."""
    working, answer = split_answer(problem, trace)
    return answer and (working + rng.choice(["\n", "\n\n"]) + answer_line(answer, forms, rng)).strip()


def table_of(*restylings: Restyling) -> dict[str, Restyling]:
    """The restylings by name, each made to return `None` where it changes nothing."""

    def changing(restyle: Restyling) -> Restyling:
        return lambda problem, trace, rng: new if (new := restyle(problem, trace, rng)) != trace else None

    return {restyle.__name__: changing(restyle) for restyle in restylings}


def restyled(problem: str, trace: str, rng: Random, restylings: Mapping[str, Restyling], count: int) -> str:
    """Pass a trace through some restylings, drawn at random and applied in the order of their table.

    Args:
        problem: The problem that the trace answers.
        trace: The text to restyle.
        rng: Draws the restylings and their wordings.
        restylings: The table to draw from.
        count: How many to draw. One that doesn't apply is passed over.

    Returns:
        The restyled text.

    >>> restyled("Double 4.", "so 4 * 2 = 8", Random(0), {"loud": lambda problem, text, rng: text.upper()}, 1)
    'SO 4 * 2 = 8'
    """
    drawn = rng.sample(list(restylings), count)
    for name, restyle in restylings.items():
        if name in drawn:
            trace = restyle(problem, trace, rng) or trace
    return trace
