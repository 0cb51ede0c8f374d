"""Ties the reported answer to a value of the graph."""

from rafs.derivation.builder import Builder
from rafs.derivation.passage import Passage, Sentence
from rafs.derivation.values import Value, key
from rafs.maths import Node, at_point, close, find_chains, tokenize
from rafs.maths.answers import Answer
from rafs.reading import Trace

LOOK_BACK = 12
"""How many of the latest values an answer that is not a number is compared with."""


def closing_sentence(passage: Passage, trace: Trace) -> Sentence | None:
    """The sentence that states the answer; the last one, if the answer is reported apart from the text."""
    if trace.answer is None or not passage.sentences:
        return None
    return (trace.answer_span and passage.sentence_at(trace.answer_span.start)) or passage.sentences[-1]


def find_conclusion(builder: Builder, passage: Passage, trace: Trace, answer: Answer) -> Value | None:
    """The value that the answer reports; a new one, if the working never reaches it."""
    sentence = closing_sentence(passage, trace)
    if sentence is None or trace.answer is None:
        return None
    place = Node("number", sentence.end, sentence.end, value=answer.number, literal=True)
    if answer.number is not None:
        same = builder.origins.exact.get(key(answer.number), [])
        worked = [value for value in same if value.origin in ("computed", "solved")]
        if not same and answer.number < 0 and builder.origins.find(-answer.number):  # An unexplained sign.
            return builder.add("nowhere", sentence, place, answer.number)
        return worked[-1] if worked else builder.resolve(place, sentence).source

    sides = [side for chain in find_chains(tokenize(trace.answer, maths=True)) for side in chain.sides]
    earlier = [value for value in builder.values[-LOOK_BACK:] if value.origin != "given"]
    if len(sides) == 1 and (sought := at_point(sides[0])) is not None:
        for value in reversed(earlier):
            if (found := at_point(value.node)) is not None and close(found, sought):
                return value
    # A pair or an interval: it rests on its parts, and on the working just before it.
    uses = [use for side in sides for use in builder.trace_back(side, sentence)]
    is_worked = earlier and (uses or any(side.args for side in sides))
    conclusion = builder.add("symbolic" if is_worked else "nowhere", sentence, place, None)
    conclusion.uses, conclusion.follows = uses, earlier[-1:]
    return conclusion
