"""Reads a reference answer, and compares a trace's answer with it."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from numbers import Integral, Real

from rafs.errors import InputError
from rafs.maths.answers import canonical, equivalent
from rafs.maths.answers.units import units_differ
from rafs.reading.inputs import checked
from rafs.reading.trace import Trace, bare_answer
from rafs.reading.values import with_unit

Gold = str | int | float | Sequence[str | int | float]

_QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_PRINTED_LIST = re.compile(rf"\s*+\[\s*+(?:(?:{_QUOTED}),?\s*+)++\]\s*+")
_ESCAPE = re.compile(r"""\\([\\'"])""")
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
        `2, 5` also matches the tuple `(2, 5)`.

    Example:
        >>> from rafs.reading import read_trace
        >>> trace = read_trace("It is 2 + 3 = 5 meters long.")
        >>> has_answer(trace, "5"), has_answer(trace, "5 km")
        (True, False)
    """
    if trace.answer is None:
        return False
    if equivalent(trace.answer, gold, problem):
        return not (trace.answer_span and units_differ(with_unit(trace.text, trace.answer_span), gold))
    return any(
        _BARE_LIST.match(listed) and canonical(f"({listed})", problem) == canonical(other, problem)
        for listed, other in ((trace.answer, gold), (gold, trace.answer))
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
