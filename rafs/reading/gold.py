"""Reads a reference answer, and compares a trace's answer with it."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import product
from numbers import Integral, Real

from rafs.errors import InputError
from rafs.maths.answers import canonical, equivalent
from rafs.maths.answers.units import units_differ
from rafs.reading.inputs import checked
from rafs.reading.numerals import with_english_numerals
from rafs.reading.trace import Trace, bare_answer
from rafs.reading.values import with_unit

Gold = str | int | float | Sequence[str | int | float]

_QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_PRINTED_LIST = re.compile(rf"\s*+\[\s*+(?:(?:{_QUOTED}),?\s*+)++\]\s*+")
_ESCAPE = re.compile(r"""\\([\\'"])""")
_AMBIGUOUS = re.compile(r"-?\d{1,3}[.,]\d\d[1-9]|-?\d++,\d\d?")
"""Models mix conventions, so in Spanish `1.125` may be a decimal after all, and `2,5` a list."""
_BARE_LIST = re.compile(r"(?!.*(?:\bor\b|=|\\\{|\\pm|±)).*,")


def gold_answer(gold: Gold) -> str:
    """Turn a reference answer into text.

    Args:
        gold: An answer, a number, or a full reference solution. A list of them, or a list that was saved
            as text, holds the parts of one answer.

    Returns:
        The answer alone.

    Raises:
        InputError: It is none of these, is not finite, or is too long.

    Example:
        >>> gold_answer("13 * 4 = 52 pens. #### 52"), gold_answer([9, 5]), gold_answer("['52']")
        ('52', '9, 5', '52')
    """
    if isinstance(gold, str) and _PRINTED_LIST.fullmatch(checked(gold, "gold answer")):
        gold = [_ESCAPE.sub(r"\1", item[1:-1]) for item in re.findall(_QUOTED, gold)]
    elif getattr(gold, "ndim", 0) == 1:  # pandas gives a list cell as a NumPy array.
        gold = list(gold)  # type: ignore[arg-type]
    if isinstance(gold, list | tuple):
        return checked(", ".join(filter(None, map(_one_answer, gold))), "gold answer")
    return _one_answer(gold)


def has_answer(trace: Trace, gold: str, problem: str = "") -> bool:
    """Whether a trace's final answer is the reference answer.

    Args:
        trace: A trace from `read_trace`.
        gold: An answer from `gold_answer`.
        problem: The problem.

    Returns:
        Whether they are equivalent, counting a unit that stands just after the answer. A bare list such as
        `2, 5` also matches the tuple `(2, 5)`, and gold may have the separators of the problem's language.

    Example:
        >>> from rafs.reading import read_trace
        >>> trace = read_trace("It is 2 + 3 = 5 meters long.")
        >>> has_answer(trace, "5"), has_answer(trace, "5 km")
        (True, False)
    """
    if trace.answer is None:
        return False
    span = trace.answer_span
    if span and units_differ(with_unit(trace.text, span), gold):
        return False
    if equivalent(trace.answer, gold, problem):
        return True
    answers = {trace.answer}
    if span and _AMBIGUOUS.fullmatch(written := trace.text[span.start : span.end]):
        answers.add(written)
    golds = {gold, with_english_numerals(gold, problem)}
    return any(_matches(answer, one, problem) for answer, one in product(answers, golds))


def _matches(answer: str, gold: str, problem: str) -> bool:
    return equivalent(answer, gold, problem) or any(
        _BARE_LIST.match(listed) and canonical(f"({listed})", problem) == canonical(other, problem)
        for listed, other in ((answer, gold), (gold, answer))
    )


def _one_answer(gold: object) -> str:
    if isinstance(gold, str):
        return bare_answer(checked(gold, "gold answer"))
    if isinstance(gold, bool) or not isinstance(gold, Real):
        raise InputError(
            f"The gold answer must be text, a number or a list of them, not {type(gold).__name__}."
        )
    if isinstance(gold, Integral):
        return str(Decimal(int(gold)))
    if not math.isfinite(gold):
        raise InputError(f"The gold answer must be a finite number, not {gold}.")
    return format(Decimal(str(float(gold))), "f")
