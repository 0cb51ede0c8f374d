"""Matches claims that are made in words, such as `24 is divisible by 9`, against a table of phrases.

A phrase is a regular expression over the sentence with each formula shrunk to one character. In it,
`#` stands for a formula with a value, `#+` for a list of them, and `&` for a point such as `(3, 4)`.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from rafs.derivation.checks.finding import Finding
from rafs.derivation.passage import Sentence
from rafs.maths import Chain, Number
from rafs.maths.words import word_set

MAX_FORMULAS = 200
"""Formulas read in one sentence. Each needs one of the 256 placeholder characters of `_MARK`."""
MAX_CLAUSE = 60
"""Characters before a claim that are searched for a word such as `if`: about a dozen words."""
_FIRST_MARK = 0xE000
_MARK = "[\ue000-\ue0ff]"
_POINT_MARK = "[\ue100-\ue1ff]"
_FIRST_POINT_MARK = 0xE100
_MARKS = re.compile("[\ue000-\ue1ff]")
_NOISE = re.compile(
    rf"\\(?:[()\[\]{{}},;! ]|text(?:bf)?|boxed|q?quad|left|right)|[${{}}]|\*\*|{_MARKS.pattern}"
)
_NEEDED = re.compile(r"\((?:#\+?|&)\)")
_OPTIONAL = re.compile(r"\([#&]\)\)\?")
"""In a pattern, a group that takes formulas, and one that ends an optional part."""
_SPACE = re.compile(r" (?=[,.:;])")

START = (
    r"(?:^|(?<=[:;(] )|(?<=\()|(?<=[a-z], )|(?<=\bsince )|(?<=\bbecause )|(?<=\bso )|(?<=\bbut )"
    r"|(?<=\bas )|(?<=\bthus )|(?<=\bknow that )|(?<=\bsee that )|(?<=\bnote that )|(?<=\bnotice that ))"
)
"""Where a clause starts, so that its subject is the number itself: not `the digit sum of 24 is ...`."""
END = r"(?=[,;:)!?]|\.(?!\.)|$| \(| (?:and|so|but|because|since|as) (?!#))"
"""Where a clause ends, so that nothing more is done to its last number."""
_SUPPOSES = word_set("if whether unless suppose assume assuming would must should until were check")
_BINDS = re.compile(
    r"(?:\b(?:of|or|nor|not|between|by|than|among|with|from|to|in|for|except|after|before|without"
    r"|besides|half|twice|double|times|plus|minus) |\bnon-)"
    r"(?:(?:the|all|any|first|few|positive|consecutive) )*$"
)
"""In `the squares of the primes are 4, 9`, the primes are not what the sentence is about."""
_COUNTS = re.compile(r"(?:^|[,:;] )(?:of|out of|among) (?:the|these|those|them)\b[^,]*, $")
"""In `of the five cards, 1 is even`, the number counts."""
_OTHER_SYSTEM = word_set("gaussian eisenstein ring z modulo mod base binary octal")
_CLAUSE = re.compile(r"[a-z' ]*$")


class PhraseResult(NamedTuple):
    """Whether a claim holds, and if not, what is right."""

    holds: bool
    right: Number | str | None = None
    proved: bool = True


@dataclass(frozen=True, slots=True)
class Phrase:
    """One way of making a claim. `rule` gets the groups: a chain for `(#)`, a list for `(#+)`, or text."""

    kind: str
    cues: tuple[str, ...]
    """It is looked for only in sentences that hold one of these, which saves most of the time."""
    pattern: re.Pattern[str]
    rule: Callable[..., PhraseResult | None]
    formulas: int
    """The fewest formulas that a sentence needs in order to match."""


def phrase(kind: str, cues: str, pattern: str, rule: Callable[..., PhraseResult | None]) -> Phrase:
    """A phrase, with its `cues` separated by `|`."""
    listed = pattern.replace("#+", "#(?:(?:, and|,| and) #)++").replace("#", _MARK)
    needed = _NEEDED.findall(_OPTIONAL.sub("", pattern))
    formulas = len(needed) + needed.count("(#+)")
    return Phrase(kind, tuple(cues.split("|")), re.compile(listed.replace("&", _POINT_MARK)), rule, formulas)


def integer_value(chain: Chain) -> int | None:
    """The whole number that the formula comes to."""
    last = chain.sides[-1]
    return last.value if isinstance(last.value, int) else None


class PhraseMatcher:
    """The phrases, filed under the longest word of each cue."""

    def __init__(self, *phrases: Phrase) -> None:
        self.phrases = phrases
        self.cues: dict[str, list[tuple[str, int]]] = {}
        for index, one in enumerate(phrases):
            for cue in one.cues:
                word = max(re.findall("[a-z]+", cue), key=lambda word: (word != "the", len(word)))
                self.cues.setdefault(word, []).append((cue, index))
        self.words = frozenset(self.cues)

    def find(self, sentence: Sentence) -> Iterator[Finding]:
        """A finding for each claim in the sentence that a phrase can decide."""
        lower = sentence.lower
        cued = {
            index for word in self.words & sentence.words for cue, index in self.cues[word] if cue in lower
        }
        cued = {index for index in cued if self.phrases[index].formulas <= len(sentence.chains)}
        if not cued:
            return
        chains = [chain for chain in sentence.chains[:MAX_FORMULAS] if chain.start >= sentence.start]
        text = _with_placeholders(sentence, chains)
        for one in (self.phrases[index] for index in sorted(cued)):
            for match in one.pattern.finditer(text):
                result = one.rule(*(_argument(group, chains) for group in match.groups("")))
                if not result or (not result.holds and _opens_working(match, chains)):
                    continue
                if result.holds or _is_asserted(match, one, sentence):
                    finding = Finding(one.kind, "confirmed", sentence, *_place(match, chains, sentence))
                    yield finding if result.holds else finding.fail(result.right, proved=result.proved)


def _is_asserted(match: re.Match[str], one: Phrase, sentence: Sentence) -> bool:
    """Whether the sentence makes the claim as it was matched, and about the ordinary numbers."""
    text, start = match.string, match.start()
    is_elsewhere = one.kind in ("property", "divisors") and not _OTHER_SYSTEM.isdisjoint(sentence.words)
    if is_elsewhere or _is_supposed(match):
        return False
    cue = _COUNTS if _MARKS.match(match[0]) else _BINDS
    return not cue.search(text, max(start - MAX_CLAUSE, 0), start)


def _opens_working(match: re.Match[str], chains: list[Chain]) -> bool:
    """Whether an operand is worked on where the result should be: `The LCM of 8 and 10 is: 8 = 2^3`."""
    if ":" not in match[0] or not (formulas := _formulas(match[0], chains)):
        return False
    *operands, last = formulas
    is_worked = bool(last.relations) and last.sides[0].literal
    return is_worked and any(one.sides[0].value == last.sides[0].value for one in operands)


def _is_supposed(match: re.Match[str]) -> bool:
    """Whether the clause only supposes the claim: `if 9 is prime`, `check whether the gcd of ... is`."""
    clause = _CLAUSE.search(match.string, max(match.start() - MAX_CLAUSE, 0), match.start())
    return bool(clause and not _SUPPOSES.isdisjoint(clause[0].split()))


def _place(match: re.Match[str], chains: list[Chain], sentence: Sentence) -> tuple[int, int]:
    """From the first formula to the last, or to the sentence's edge where words are part of the claim."""
    named = _formulas(match[0], chains)
    start = named[0].start if _MARKS.match(match[0]) else sentence.start
    return start, named[-1].end if len(named) > 1 else sentence.end


def _with_placeholders(sentence: Sentence, chains: list[Chain]) -> str:
    pieces, at = [], 0
    for index, chain in enumerate(chains):
        start = chain.start - sentence.start
        if start < at:
            continue
        pieces += [_NOISE.sub(" ", sentence.lower[at:start]), _placeholder(chain, index)]
        at = chain.end - sentence.start
    pieces.append(_NOISE.sub(" ", sentence.lower[at:]))
    return _SPACE.sub("", " ".join("".join(pieces).split()))


def _placeholder(chain: Chain, index: int) -> str:
    last = chain.sides[-1]
    if last.ambiguous or chain.modulus or not set(chain.relations) <= {"=", "is"}:
        return "@"
    if last.op == "tuple" and all(arg.value is not None for arg in last.args):
        return chr(_FIRST_POINT_MARK + index)
    return "@" if last.value is None else chr(_FIRST_MARK + index)


def _formulas(text: str, chains: list[Chain]) -> list[Chain]:
    return [
        chains[(ord(mark) - _FIRST_MARK) % (_FIRST_POINT_MARK - _FIRST_MARK)] for mark in _MARKS.findall(text)
    ]


def _argument(group: str, chains: list[Chain]) -> Any:
    formulas = _formulas(group, chains)
    return formulas[0] if len(formulas) == 1 else formulas or group
