"""Ties the reported answer to a value of the graph."""

from typing import NamedTuple

from rafs.derivation.builder import Graph
from rafs.derivation.passage import Passage, Sentence
from rafs.derivation.resolver import real
from rafs.derivation.values import CALCULATED, Value, ancestry, key, size
from rafs.maths import Node, Real, at_point, close, find_chains, parse, tokenize
from rafs.maths.answers import Answer
from rafs.maths.words import word_set
from rafs.reading import Trace

LOOK_BACK = 12
"""How many of the latest values an answer that is not a number is compared with."""
MAX_ROUNDING = 0.06
"""How far an answer with decimals may be from its result: rounding to one place, 0.05, with a margin."""
_ROUNDS = word_set(
    "round rounded rounding nearest approximately approx about roughly whole integer many least most full"
)
_DROPS_THE_SIGN = word_set(
    "loss lost loses decrease decreased drop fewer less difference absolute owes below"
)


class Conclusion(NamedTuple):
    """The value that the answer reports, if there is an answer."""

    value: Value | None
    added: tuple[Value, ...] = ()
    """Values that first appear in the answer. Their indices carry on from the graph's."""


def closing_sentence(passage: Passage, trace: Trace) -> Sentence | None:
    """The sentence that states the answer; the last one, if the answer is reported apart from the text."""
    if trace.answer is None or not passage.sentences:
        return None
    return (trace.answer_span and passage.sentence_at(trace.answer_span.start)) or passage.sentences[-1]


def find_conclusion(graph: Graph, passage: Passage, trace: Trace, answer: Answer | None) -> Conclusion:
    """The value that the answer reports; a new one from `nowhere`, if the working never reaches it."""
    sentence = closing_sentence(passage, trace)
    if sentence is None or answer is None:
        return Conclusion(None)
    place = Node("number", sentence.end, sentence.end, value=answer.number, literal=True)
    if answer.number is not None:
        numeral = parse(trace.answer or "") if "_" in (trace.answer or "") else None
        in_base_ten = real(numeral) if numeral else None  # `52_8` reports a result of 42.
        is_converted = in_base_ten in graph.origins.exact and answer.number not in graph.origins.exact
        return _number(
            graph, passage, place, in_base_ten if in_base_ten and is_converted else answer.number, sentence
        )

    sides = [side for chain in find_chains(tokenize(answer.text, maths=True)) for side in chain.sides]
    earlier = [value for value in graph.values[-LOOK_BACK:] if value.origin != "given"]
    if len(sides) == 1 and (sought := at_point(sides[0])) is not None:
        for value in reversed(earlier):
            if (found := at_point(value.node)) is not None and close(found, sought):
                return Conclusion(value)
    # A pair or an interval: it rests on its parts, and on the working just before it.
    has_unsupported = _has_unsupported_part(graph, sides)
    resolver = graph.resolver()
    uses = [use for side in sides for use in resolver.resolve_all(side, sentence)]
    is_worked = earlier and not has_unsupported and (uses or any(side.args for side in sides))
    conclusion = resolver.add("symbolic" if is_worked else "nowhere", sentence, place, None)
    conclusion.uses, conclusion.follows = uses, earlier[-1:]
    return Conclusion(conclusion, tuple(resolver.values[len(graph.values) :]))


def _number(graph: Graph, passage: Passage, place: Node, number: Real, sentence: Sentence) -> Conclusion:
    same = graph.origins.exact.get(key(number), [])
    if worked := [value for value in same if value.origin in (*CALCULATED, "solved")]:
        return Conclusion(_best_derived(worked, passage))
    shares = graph.origins.exact.get(key(number / 100), []) if number else []
    if worked := [value for value in shares if value.origin == "computed" and value.node.op == "%"]:
        return Conclusion(_best_derived(worked, passage))
    resolver, value = graph.resolver(), None
    if same or not (number < 0 and key(-number) in graph.origins.exact):
        use = resolver.resolve(place, sentence)
        if use.source.origin in ("given", "known") and (last := _loose_end(graph)):
            use = resolver.infer(place, sentence, least_unused=1, operand=last) or use
        if use.via is None or _is_acceptable_form(number, use.source, graph.problem.words | passage.words):
            value = use.source
    value = value or resolver.add("nowhere", sentence, place, number)
    return Conclusion(value, tuple(resolver.values[len(graph.values) :]))


def _loose_end(graph: Graph) -> Value | None:
    """The last result, if nothing uses it. Then an answer that equals a given may be one step on from it."""
    last = next((value for value in reversed(graph.origins.recent) if value.origin != "known"), None)
    if last and last.origin in ("computed", "inferred") and not graph.origins.is_taken(last):
        return last
    return None


def _best_derived(worked: list[Value], passage: Passage) -> Value:
    """Of several results that equal the answer, the first that rests on the most. The rest only check it."""
    later = passage.sentences[worked[0].sentence.index + 1 : worked[-1].sentence.index + 1]
    check = next((sentence.index for sentence in later if sentence.announces_check), len(passage.sentences))
    candidates = [value for value in worked if value.sentence.index < check][-LOOK_BACK:]
    return max(candidates, key=lambda value: len(ancestry([value]))) if candidates[1:] else candidates[0]


def _is_acceptable_form(number: Real, source: Value, words: frozenset[str]) -> bool:
    """Whether the answer may report the source in this form.

    A percent and fewer decimal places always may. A whole number or a dropped sign needs a word for it.
    """
    assert source.number is not None
    if close(number, source.number * 100):
        return True
    if close(number, -source.number):
        return not _DROPS_THE_SIGN.isdisjoint(words)
    gap = size(number - source.number)
    return gap < 1 and not _ROUNDS.isdisjoint(words) if number == int(number) else gap < MAX_ROUNDING


def _has_unsupported_part(graph: Graph, sides: list[Node]) -> bool:
    """Whether a list of solutions, such as `(7, 4)`, holds one that was found and one that never was."""
    parts = [part for side in sides for part in (side.args if side.op == "tuple" else (side,))]
    numbers = {key(number) for part in parts if part.literal and (number := real(part)) is not None}
    own = [value for value in graph.values if value.origin not in ("given", "known")]
    stated = {value.claim for value in own} | {mention.source.claim for mention in graph.mentions}
    is_solution = any(value.origin == "solved" and value.claim in numbers for value in own)
    return is_solution and not numbers <= stated
