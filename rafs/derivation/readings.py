"""Finds the formulas of a text in another language, where a number or a colon may have two readings.

Models mix conventions, so `1.250` may be over a thousand or under two. A claim that is true under either
reading is read that way, and one that can't be tested is never refuted.
"""

import operator
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from rafs.maths import Chain, Node, close, find_chains, size, tokenize
from rafs.reading.language import separators
from rafs.reading.localised import Mark, find_marks, rewritten, with_plain_signs
from rafs.reading.vocabulary import translated

MAX_MARKS = 4
"""In a chain with more marks of two readings, the combinations are not tried."""
APPROXIMATE = 0.01
"""The relative error that `≈` allows."""
_ORDERS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}


def find_localised_chains(text: str, language: str, own_language: str) -> list[Chain]:
    """The chains of a text that may follow the conventions of `language`, though its words are in its own."""
    text = with_plain_signs(text)
    marks = find_marks(text, language, decimal=separators(own_language).decimal)
    chains = _chains(text, marks, language)
    turned = {mark for chain in chains for mark in _to_turn(text, chain, _marks_in(chain, marks), language)}
    if turned:
        spellings = {text[mark.start : mark.end] for mark in turned if mark.kind == "numeral"}
        marks = _turned(
            marks, turned.union(mark for mark in marks if text[mark.start : mark.end] in spellings)
        )
        chains = _chains(text, marks, language)
    for chain in chains:
        if chain.relations and (own := _marks_in(chain, marks)):
            _spare(text, chain, own, language)
    return chains


def _chains(text: str, marks: Sequence[Mark], language: str, offset: int = 0) -> list[Chain]:
    return find_chains(translated(tokenize(rewritten(text, marks, offset)), language))


def _marks_in(chain: Chain, marks: Sequence[Mark]) -> Sequence[Mark]:
    return marks[bisect_left(marks, (chain.start,)) : bisect_left(marks, (chain.end,))]


def _turned(marks: Sequence[Mark], chosen: set[Mark]) -> list[Mark]:
    return [mark._replace(likely=mark.other, other=mark.likely) if mark in chosen else mark for mark in marks]


def _to_turn(text: str, chain: Chain, marks: Sequence[Mark], language: str) -> Sequence[Mark]:
    """The marks that take their other reading: those that make a false chain true, or doubtful colons."""
    if not marks or (chain.relations and _holds(chain)):
        return []
    colons = [mark for mark in marks if mark.kind in ("division", "colon")]
    if not chain.relations:
        return colons
    is_division = len(colons) == 1 and colons[0].kind == "division"
    return next(_true_readings(text, chain, marks, language), [] if is_division else colons)


def _true_readings(text: str, chain: Chain, marks: Sequence[Mark], language: str) -> Iterator[Sequence[Mark]]:
    """The sets of numerals whose other reading makes every link true, the smallest first."""
    either = [mark for mark in marks if mark.other and mark.kind == "numeral"]
    for count in range(1, len(either) + 1) if len(either) <= MAX_MARKS and not _is_open(chain) else ():
        for chosen in combinations(either, count):
            found = _chains(text[chain.start : chain.end], _turned(marks, set(chosen)), language, chain.start)
            if found and found[0].relations == chain.relations and _holds(found[0]):
                yield chosen


def _spare(text: str, chain: Chain, marks: Sequence[Mark], language: str) -> None:
    """Mark the sides that may be meant in another way, so that nothing is refuted with them."""
    for at in range(len(chain.sides) - len(_claimed(chain)), len(chain.relations)):
        link = Chain(chain.sides[at : at + 2], [chain.relations[at]], modulus=chain.modulus)
        if _holds(link):
            continue
        own, (left, right) = _marks_in(link, marks), link.sides
        either = sum(bool(mark.other) and mark.kind == "numeral" for mark in own)
        if either and (
            _is_open(link) or either > MAX_MARKS or any(_true_readings(text, link, own, language))
        ):
            left.ambiguous = right.ambiguous = True
        # `x = 1,2` may list two roots, and `1 + 1 = 2,2 + 1 = 3` two sums.
        may_list = bool(left.variables) if right.literal else at + 1 < len(chain.relations)
        right.ambiguous |= may_list and any(
            mark.kind == "decimal" and mark.start >= right.start for mark in own
        )


def _is_open(chain: Chain) -> bool:
    """Whether its truth depends on more than its own numbers."""
    return chain.modulus is not None or any(side.value is None for side in _claimed(chain))


def _claimed(chain: Chain) -> list[Node]:
    """Its sides, less the name that `T = 3 + 4 = 7` opens with."""
    return chain.sides[1:] if chain.sides[0].op == "variable" and chain.sides[2:] else chain.sides


def _holds(chain: Chain) -> bool:
    """Whether each link is true to the places written. Rival readings are far apart, so this is enough."""
    sides = _claimed(chain)
    relations = chain.relations[len(chain.sides) - len(sides) :]
    return all(
        _is_true(left, relation, right)
        for (left, right), relation in zip(pairwise(sides), relations, strict=True)
    )


def _is_true(left: Node, relation: str, right: Node) -> bool:
    if left.value is None or right.value is None:
        return False
    if relation in _ORDERS:
        return bool(_ORDERS[relation](left.value.real, right.value.real))
    units = [10.0**-side.places / (1 if side.places else 2) for side in (left, right) if side.literal]
    allowed = max([*units, APPROXIMATE * size(left.value) * (relation == "≈")])
    is_conversion = left.literal and right.literal
    return is_conversion or (close(left.value, right.value) or size(left.value - right.value) <= allowed) != (
        relation == "≠"
    )
