"""Whether a sentence's results make sense as quantities: their size, their wholeness and their units."""

import math
import re
from collections.abc import Sequence

from rafs.derivation import Value
from rafs.derivation.values import size
from rafs.maths import Node, Real
from rafs.maths.words import UNITS
from rafs.verifiers.features.view import Features, View, noun

_PER = re.compile(r"(?:/|\b(?:per|each|every|an?) ) ?([a-z]+)")
_OPERATIONS = {"+": "adds", "-": "subtracts", "*": "multiplies", "/": "divides"}


def untidiness(number: Real) -> int:
    """0 for a whole number, 1 for one that ends within two places, as money does, and 2 for the rest."""
    return 0 if number == int(number) else 1 if size(number * 100 - round(number * 100)) < 1e-9 else 2


def observe(view: View, rows: Sequence[Features]) -> None:
    """A fraction of a person, a negative count, apples added to hours, or a part larger than its whole."""
    numbers = [size(given.number) for given in view.givens if given.number]
    largest = float(max(numbers, default=1))
    given = {value.claim for value in view.givens}
    untidy = 0
    for value in view.own:
        if value.number is None or value.origin == "known":
            continue
        row = rows[value.sentence.index]
        exact = value.formula.value if value.formula else None
        mess = untidiness(value.number if exact is None or isinstance(exact, complex) else exact)
        counted = noun(value.node.unit)
        row["untidy"] = max(row.get("untidy", 0), mess)
        row["first_untidy"] = max(row.get("first_untidy", 0), mess - untidy)
        untidy = max(untidy, mess) if value in view.answer_ancestors else untidy
        row["fraction_of_a_thing"] = row.get("fraction_of_a_thing") or bool(
            mess and counted and counted not in UNITS
        )
        row["negative"] = row.get("negative") or value.number < 0
        row["zero"] = value.number == 0
        row["size"] = math.log10(size(value.number) + 1)
        row["size_against_givens"] = math.log10(size(value.number) + 1) - math.log10(largest + 1)
        row["equals_a_given"] = value.claim in given
        if value.formula:
            _formula(value, value.formula, row)


def _rates(op: str, units: list[str], row: Features) -> None:
    """`pages per minute` is multiplied by minutes, and pages are divided by it."""
    for side, unit in enumerate(units):
        rate, other = _PER.search(unit), noun(units[1 - side])
        if rate and other:
            top, bottom = noun(unit), noun(rate[1])
            fitting, misfit = (bottom, top) if op == "*" else (top, bottom)
            row[
                "rate_fits" if other == fitting else "rate_reversed" if other == misfit else "rate_unrelated"
            ] = 1


def _formula(value: Value, formula: Node, row: Features) -> None:
    sources = {use.node: use.source for use in value.uses}

    def words(node: Node) -> str:
        return node.unit or (sources[node].node.unit if node in sources else "")

    def unit(node: Node) -> str:
        return noun(words(node))

    row["rounded"] = formula.value != value.number
    row["no_result"] = value.node is formula
    row["changes_nothing"] = any(source.number == value.number for source in sources.values())
    for part in formula.walk():
        if not part.args or part.literal or part in sources:
            continue
        name = _OPERATIONS.get(part.op, "other_operations")
        row[name] = row.get(name, 0) + 1
        if part.op not in _OPERATIONS:
            continue
        left, right = map(unit, part.args)
        if left and right:
            family = "sum" if part.op in "+-" else name
            same_measure = left in UNITS and right in UNITS and UNITS[left][0] == UNITS[right][0]
            measures = (left in UNITS) + (right in UNITS)
            row[f"{family}_{'same' if left == right else 'unconverted' if same_measure else 'unlike'}"] = (
                1 + measures
            )
        if part.op in "*/":
            _rates(part.op, [words(arg) for arg in part.args], row)
        if part.op in "+-" and (part.args[0].op == "%") != (part.args[1].op == "%"):
            row["adds_a_percent"] = 1
    if result := noun(value.node.unit):
        units = {unit(node) for node in sources} - {""}
        row["new_unit"] = bool(units) and result not in units
