"""One number or expression, with the unit after it."""

from collections.abc import Sequence

from rafs.maths.answers.keys import Key, expression_key
from rafs.maths.answers.question import Question
from rafs.maths.grammar import parse_tokens
from rafs.maths.tokens import Token
from rafs.maths.tree import Node, combine
from rafs.maths.words import OPERATOR_WORDS, SCALES, singular, word_set

_APPROXIMATELY = word_set("about approximately approx around roughly exactly")
_COUNTED = word_set("times quarter quarters ones tens percent percentage")
_NOT_UNITS = (OPERATOR_WORDS - _COUNTED - {*SCALES}) | word_set(
    "not least most maybe if when unless such halves sixths sevenths eighths ninths hundredths thousandths"
)
_POWERS_OF_METERS = word_set("m^2 m^3 m^{2} m^{3}")
_UNIT_SIGNS = word_set("/ ^ { } ( ) ^2 ^3 ^-1 ^-2 ° . -")


def quantity_key(tokens: Sequence[Token], question: Question) -> Key:
    """The key of the quantity, or of the tokens as text if they are none.

    Units are dropped, because `5 cm` must equal `5`, and equality is transitive.
    """
    node = quantity(tokens, question)
    return text_key(tokens) if node is None else expression_key(node)


def text_key(tokens: Sequence[Token]) -> Key:
    """A key that ignores only spacing, the spelling of symbols, braces around words and their case."""
    texts = [token.text for token in tokens]
    if all(token.kind in ("words", "letter") for token in tokens):
        return ("text", "".join(texts).lower())
    return ("text", *texts)


def quantity(tokens: Sequence[Token], question: Question) -> Node | None:
    """The tree of the quantity, with a percent or a scale word such as `million` applied."""
    if tokens and tokens[0].text in _APPROXIMATELY:
        tokens = tokens[1:]
    first_word = next((at for at, token in enumerate(tokens) if token.kind == "words"), len(tokens))
    if (meters := _power_of_meters(tokens[:first_word])) and question.measures_in_meters():
        first_word = meters
    value, unit = list(tokens[:first_word]), tokens[first_word:]
    if unit and value and value[-1].text in ("(", "/"):
        value.pop()
    if not value or not all(_is_unit(unit, at) for at in range(len(unit))):
        return None
    word = singular(unit[0].text) if unit else ""
    percent = word == "percent" or value[-1].text == "%"
    if value[-1].text == "%":
        value.pop()
    if len(value) > 1 and value[-1].text in ("C", "F") and "°" in [token.text for token in value[-3:]]:
        value.pop()
    node = parse_tokens(value)
    if node and percent and not question.wants_percent():
        return combine("%", (node,), node.start, node.end)
    if node and word in SCALES and not question.counts_in(word):
        return combine(
            "*", (node, Node("number", node.end, node.end, value=SCALES[word])), node.start, node.end
        )
    return node


def _power_of_meters(tokens: Sequence[Token]) -> int | None:
    """The place of the `m`, if these tokens end in `m^2` or `m^3`."""
    at = next((at for at, token in enumerate(tokens) if token.text == "m"), len(tokens))
    return at if "".join(token.text for token in tokens[at:]) in _POWERS_OF_METERS else None


def _is_unit(tokens: Sequence[Token], at: int) -> bool:
    token = tokens[at]
    if token.kind == "number":
        return tokens[at - 1].text in ("^", "{")
    if token.text in ("squared", "cubed"):
        return at > 0
    return token.text not in _NOT_UNITS and (token.kind in ("words", "letter") or token.text in _UNIT_SIGNS)
