"""Ties the reported answer to a value of the graph."""

from rafs.derivation.builder import Builder, real
from rafs.derivation.passage import Passage, Sentence
from rafs.derivation.values import Value, key, size
from rafs.maths import Node, Real, at_point, close, find_chains, tokenize
from rafs.maths.answers import Answer
from rafs.maths.words import word_set
from rafs.reading import Trace

LOOK_BACK = 12
"""How many of the latest values an answer that is not a number is compared with."""
_ROUNDS = word_set(
    "round rounded rounding nearest approximately approx about roughly whole integer many least most full"
)
_DROPS_THE_SIGN = word_set(
    "loss lost loses decrease decreased drop fewer less difference absolute owes below"
)


def closing_sentence(passage: Passage, trace: Trace) -> Sentence | None:
    """The sentence that states the answer; the last one, if the answer is reported apart from the text."""
    if trace.answer is None or not passage.sentences:
        return None
    return (trace.answer_span and passage.sentence_at(trace.answer_span.start)) or passage.sentences[-1]


def find_conclusion(builder: Builder, passage: Passage, trace: Trace, answer: Answer) -> Value | None:
    """The value that the answer reports; a new one from `nowhere`, if the working never reaches it."""
    sentence = closing_sentence(passage, trace)
    if sentence is None or trace.answer is None:
        return None
    place = Node("number", sentence.end, sentence.end, value=answer.number, literal=True)
    if answer.number is not None:
        return _number(builder, passage, place, answer.number, sentence)

    sides = [side for chain in find_chains(tokenize(trace.answer, maths=True)) for side in chain.sides]
    earlier = [value for value in builder.values[-LOOK_BACK:] if value.origin != "given"]
    if len(sides) == 1 and (sought := at_point(sides[0])) is not None:
        for value in reversed(earlier):
            if (found := at_point(value.node)) is not None and close(found, sought):
                return value
    # A pair or an interval: it rests on its parts, and on the working just before it.
    strays = _has_stray_part(builder, sides)
    uses = [use for side in sides for use in builder.trace_back(side, sentence)]
    is_worked = earlier and not strays and (uses or any(side.args for side in sides))
    conclusion = builder.add("symbolic" if is_worked else "nowhere", sentence, place, None)
    conclusion.uses, conclusion.follows = uses, earlier[-1:]
    return conclusion


def _number(builder: Builder, passage: Passage, place: Node, number: Real, sentence: Sentence) -> Value:
    same = builder.origins.exact.get(key(number), [])
    if worked := [value for value in same if value.origin in ("computed", "solved")]:
        return worked[-1]
    if same or not (number < 0 and builder.origins.find(-number)):
        use = builder.resolve(place, sentence)
        if use.via is None or _is_fair_form(number, use.source, builder.problem.words | passage.words):
            return use.source
    return builder.add("nowhere", sentence, place, number)


def _is_fair_form(number: Real, source: Value, words: frozenset[str]) -> bool:
    """A result may be reported as a percent or to fewer places; as a whole number or unsigned, with cause."""
    assert source.number is not None
    if close(number, source.number * 100):
        return True
    if close(number, -source.number):
        return not _DROPS_THE_SIGN.isdisjoint(words)
    gap = size(number - source.number)
    return gap < 1 and not _ROUNDS.isdisjoint(words) if number == int(number) else gap < 0.06


def _has_stray_part(builder: Builder, sides: list[Node]) -> bool:
    """Whether a list of solutions, such as `(7, 4)`, holds one that was found and one that never was."""
    parts = [part for side in sides for part in (side.args if side.op == "tuple" else (side,))]
    numbers = {key(number) for part in parts if part.literal and (number := real(part)) is not None}
    own = [value for value in builder.values if value.origin not in ("given", "known")]
    stated = {value.claim for value in own} | {mention.source.claim for mention in builder.mentions}
    is_solution = any(value.origin == "solved" and value.claim in numbers for value in own)
    return is_solution and not numbers <= stated
