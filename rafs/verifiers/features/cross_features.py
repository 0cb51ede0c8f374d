"""Each operation paired with the problem's words around its operands, such as `+` with `fewer`.

A linear model weighs these pairings, and so learns which operations the words call for.
"""

import re

from rafs.derivation import Value
from rafs.maths import Node
from rafs.maths.words import singular, word_set
from rafs.verifiers.features.view import View, noun, stem

WINDOW = 48
"""Characters on each side of a given in which its neighbouring words are sought."""
REACH = 400
"""Characters of a sentence in which names are sought."""
MAX_OPERATIONS = 8
_WORD = re.compile(r"[a-z]+|[$%,.]|[0-9][0-9.]*")
_NAME = re.compile(r"\b[A-Z][a-z]+")
_KEY_WORDS = word_set(
    "each every per more less fewer than times twice half left remaining rest total all altogether together"
    " combined both average difference already additional another increase decrease off discount profit save"
    " after before ago will now first last other equally back round trip only not longer older younger as"
    " cost spend change original originally if percent percentage week day hour minute year month"
)


def pairings(view: View) -> list[list[str]]:
    """For each sentence, its words and the names of its pairings."""
    problem = view.derivation.problem.sentences
    asked = sorted(problem[-1].words & _KEY_WORDS) if problem else []
    around = {given: _neighbours(given) for given in view.givens[:32]}
    rows = [[*sorted(sentence.words)] for sentence in view.sentences]
    for value in view.own:
        if value.formula is None or value not in view.answer_ancestors:
            continue
        row = rows[value.sentence.index]
        sources = {use.node: use for use in value.uses}
        parts = [
            part
            for part in value.formula.walk()
            if len(part.args) == 2 and part not in sources and not part.literal
        ]
        for part in parts[:MAX_OPERATIONS]:
            operands = [sources[arg].source if arg in sources else None for arg in part.args]
            kinds = [_kind(arg, source) for arg, source in zip(part.args, operands, strict=True)]
            ordered = part.op not in "+*"
            row.append(f"{part.op} {' '.join(kinds if ordered else sorted(kinds))}")
            for side, source in enumerate(operands):
                role = f"{part.op}{side if ordered else ''}"
                other = operands[1 - side]
                if source in around:
                    row += [f"{role} {word}" for word in around[source]]
                    relation, subject = _relation(source, other), _subject(view, source, value)
                    row += [
                        f"{role} {subject} {word}" for word in around[source] if word[0] in "<>" and subject
                    ]
                    row += [f"{role} {relation} {word}" for word in around[source][:3]]
                elif source and source.formula:
                    row += _inherited(role, source, other, around)
                if source and other and (ordered or side == 0):
                    row.append(f"{role} units {noun(source.node.unit)} {noun(other.node.unit)}")
        row += [f"says {value.formula.op} {word}" for word in sorted(value.sentence.words & _KEY_WORDS)]
        if value is view.derivation.conclusion:
            row += [f"ends {value.formula.op} {word}" for word in asked]
            row += [f"ends {'with' if word in value.sentence.words else 'without'} {word}" for word in asked]
    return rows


def omissions(view: View) -> list[str]:
    """Pairings of the whole trace: the words of each unused given, and key words with the operations used."""
    if not view.finished:
        return []
    names = [f"unused {word}" for given in view.unused for word in _neighbours(given)]
    operations = {part.op for value in view.work if value.formula for part in value.formula.walk()}
    constants = [
        value.number for value in view.own if value.origin == "known" and value in view.answer_ancestors
    ]
    words = view.derivation.problem.words
    for word in sorted(_KEY_WORDS.intersection(map(singular, words)) | (words & _KEY_WORDS)):
        names += [f"lacks {op} {word}" for op in "+-*/" if op not in operations]
        names += [f"knows {number} {word}" for number in constants[:4]] or [f"knows nothing {word}"]
        names.append(f"{'echoes' if word in view.derivation.passage.words else 'ignores'} {word}")
    return names


def _neighbours(given: Value) -> list[str]:
    """The words next to a given, nearest first, then the key words of its clause."""
    sentence, node = given.sentence, given.node
    start, end = node.start - sentence.start, node.end - sentence.start
    before = ["^", "^", *_WORD.findall(sentence.lower[max(start - WINDOW, 0) : max(start, 0)])]
    after = [*_WORD.findall(sentence.lower[end : end + WINDOW]), "$", "$"]
    before, after = (["0" if word[0].isdigit() else word for word in words] for words in (before, after))
    itself = sentence.lower[start:end] if node.op == "spelled" else node.op
    return [
        f"is {itself}",
        f"+1 {after[0]}",
        f"+2 {after[1]}",
        f"-1 {before[-1]}",
        f"-2 {before[-2]}",
        *(f"> {word}" for word in after[:6] if word in _KEY_WORDS),
        *(f"< {word}" for word in before[-6:] if word in _KEY_WORDS),
    ]


def _kind(node: Node, source: Value | None) -> str:
    if source is None:
        return node.op
    if source.origin == "known":
        return str(source.number)
    return f"{source.origin}{source.formula.op if source.formula else ''}"


def _subject(view: View, given: Value, value: Value) -> str:
    """Whether the result is about the first name of the given's sentence. `5 more than` turns on that."""
    sentence = given.sentence
    text = view.derivation.problem.text[sentence.start : min(sentence.end, sentence.start + REACH)]
    names = [name for name in map(str.lower, _NAME.findall(text)) if stem(name)]
    places = [value.sentence.lower.find(name, 0, REACH) for name in list(dict.fromkeys(names))[:2]]
    if len(places) < 2 or max(places) < 0:
        return ""
    return "first" if places[0] >= 0 and not 0 <= places[1] < places[0] else "second"


def _relation(given: Value, other: Value | None) -> str:
    """How the other operand stands to a given: where it comes from, and whether the given's words name it."""
    if other is None:
        return "compound"
    if other.origin != "given":
        return other.origin
    gap = other.sentence.index - given.sentence.index
    same = noun(other.node.unit) == noun(given.node.unit)
    return f"{max(-2, min(gap, 2))}{'<' if other.index < given.index else '>'}{'=' if same else ''}"


def _inherited(role: str, source: Value, other: Value | None, around: dict[Value, list[str]]) -> list[str]:
    """An earlier result stands for the givens that went into it."""
    assert source.formula is not None
    givens = [use.source for use in source.uses[:3] if use.source in around]
    twice = " twice" if other in givens else ""
    return [
        f"{role} after {source.formula.op}{twice} {word}" for given in givens for word in around[given][:3]
    ]
