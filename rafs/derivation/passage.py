"""A problem or a trace as sentences, each with the formulas and the words that it holds."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import Struct, field
from propcache.api import cached_property

from rafs.derivation.readings import find_localised_chains
from rafs.maths import Chain, Node, find_chains, tokenize
from rafs.maths.words import lower_words, word_set
from rafs.reading import Span, Trace, trace_text
from rafs.reading.blocks import Block, Kind, blanked, block_at
from rafs.reading.framing import without_framing
from rafs.reading.language import ENGLISH, detect_language
from rafs.reading.restarts import MIN_RESTARTS, RESTART
from rafs.reading.trace import split_text

_ASSIGNED = re.compile(r"(?<!\w)\w++(?= ?=[^=])")
_CHECKING = word_set(
    "check checking checks recheck verify verifying verification confirm confirming confirmation"
    " indeed sanity"
)
QUOTED, MIN_QUOTED_WORDS = 60, 4
"""The characters that a quotation shares with its source, and the words that tell it from a formula."""
MAX_RANGES = 4
_RANGE = re.compile(r"\b(?:from|between) \$?(\d{1,6})\$? (?:to|and|through) \$?(\d{1,6})\b")
_SERIES = re.compile(
    r"\b(\d{1,6}) ?\+ ?(\d{1,6})(?: ?\+ ?\d{1,6}){0,8} ?\+ ?(?:\.\.\.|…|\\[lc]?dots) ?\+ ?(\d{1,6})\b"
)
_BETWEEN_SENTENCES = re.compile(r"[^-*+•>\s].*")
_EMPHASISED = re.compile(
    r"= (?P<mark>\*|__?|<(?P<tag>b|strong|em)>)(?P<result>\$?\d[\d.,]*+)(?(tag)</(?P=tag)>|(?P=mark))"
)
_TABLE_ROW = re.compile(r"^[ \t]*+\|(?: [^\n|]*+(?<= )\|){2,}+[ \t\r]*+$", re.MULTILINE)
"""The bars of a Markdown table are no absolute values."""
_INSTRUCTION = re.compile(
    r"\W*+(?:(?:problem|question|exercise|task)\W*+\d*+\W*+$"
    r"|(?:please|express|give|put|round|write|provide|enter|let|think|show|reason|solve|explain)\b"
    r"[^?=]{0,120}\b(?:answers?|steps?|work|reasoning|problem|nearest)\b[^?=]{0,120}$)"
)
_DRAWING = re.compile(r"\[asy\].*?(?:\[/asy\]|\Z)", re.DOTALL)


class Sentence(Struct, eq=False):
    """The unit that is judged. Unlike steps, sentences don't depend on where the blank lines are."""

    index: int
    step: int
    start: int
    end: int
    lower: str
    words: frozenset[str]
    repeats: bool
    """An earlier sentence says the same, word for word. A reply does not repeat its thinking."""
    chains: list[Chain] = field(default_factory=list)
    """The chains that end in it. Code and output have none."""
    kind: Kind = "prose"
    """A block of `code` or `output` is one sentence. Its `words` are only the names that it assigns to."""
    source: str = ""
    """Code or output as it is written."""
    language: str = ENGLISH
    """That of its passage."""

    @property
    def announces_check(self) -> bool:
        """Whether it says that what comes next checks a result."""
        return not _CHECKING.isdisjoint(self.words) and self.kind == "prose"

    @property
    def restarts(self) -> bool:
        """Whether it breaks off a line of thought, to doubt it or to try another."""
        return bool(RESTART.match(self.lower)) and self.kind == "prose"


class Link(Struct, eq=False):
    """Two neighbouring sides of a chain, and the relation claimed between them."""

    chain: Chain
    position: int
    sentence: Sentence
    left: Node
    relation: str
    right: Node

    @property
    def whole(self) -> bool:
        """Whether it was read in full and in only one way. Only then may it be refuted."""
        return self.chain.is_whole(self.position)

    @property
    def variables(self) -> frozenset[str]:
        return self.left.variables | self.right.variables


class Passage:
    """Text that has been cut into sentences, and whose maths has been parsed.

    Attributes:
        thinking: The sentences of the think block, if there is one.
        reply: The rest.
        language: The language of its prose, from `detect_language`. Its numbers may follow the problem's.
    """

    def __init__(
        self,
        text: str,
        steps: Sequence[Span],
        sentences: Sequence[Span],
        thinking_end: int = 0,
        blocks: Sequence[Block] = (),
        problem_language: str = ENGLISH,
    ) -> None:
        self.text = text
        self.sentences: list[Sentence] = []
        step_starts = [step.start for step in steps]
        for index, (start, end) in enumerate(sentences):
            lower = text[start:end].replace("İ", "I").lower()  # The one letter whose lower case is longer.
            step = bisect_right(step_starts, start) - 1
            words = frozenset(lower_words(lower))
            self.sentences.append(Sentence(index, step, start, end, lower, words, False))
        self._starts = [span.start for span in sentences]
        for one in self.sentences if blocks else ():
            if block := block_at(blocks, one.start):
                names = " ".join(_ASSIGNED.findall(one.lower))
                one.kind, one.source = block.kind, text[one.start : one.end]
                one.words = frozenset(lower_words(names))
        first = bisect_left(self._starts, thinking_end or _untagged_thinking_end(self.sentences, steps))
        self.thinking, self.reply = self.sentences[:first], self.sentences[first:]
        for part in (self.thinking, self.reply):
            said: set[str] = set()
            for sentence in part:
                sentence.repeats = sentence.lower in said
                said.add(sentence.lower)
        prose = blanked(text, blocks)
        if "|" in prose:
            prose = _TABLE_ROW.sub(lambda row: row[0].replace("|", ";"), prose)
        prose = _EMPHASISED.sub(_without_emphasis, _without_labels(prose, sentences))
        self.language = detect_language(prose)
        followed = problem_language if self.language == ENGLISH else self.language
        if followed == ENGLISH:
            chains = find_chains(tokenize(prose))
        else:
            chains = find_localised_chains(prose, followed, self.language)
            for one in self.sentences:
                one.language = self.language
        for chain in chains:
            if home := self.sentence_at(chain.sides[-1].start):
                home.chains.append(chain)

    @classmethod
    def of_trace(cls, trace: Trace, problem_language: str = ENGLISH) -> "Passage":
        """The passage of a trace from `read_trace`, whose problem is in this language."""
        return cls(
            trace.text, trace.steps, trace.sentences, trace.thinking_end, trace.blocks, problem_language
        )

    @classmethod
    def of_problem(cls, problem: str) -> "Passage":
        """Read a problem, without its framing, or its Asymptote drawings, whose coordinates are not givens.

        Args:
            problem: The problem's text.

        Returns:
            Its sentences, each with its parsed formulas.

        Example:
            >>> [len(sentence.chains) for sentence in Passage.of_problem("Let $2x = 6$. Why?").sentences]
            [1, 0]
        """
        text = trace_text(without_framing(_DRAWING.sub(" [drawing] ", problem)))
        return cls(text, *split_text(text))  # The numbers in a problem's code are givens.

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word of the passage, in lower case."""
        return words_of(self.sentences)

    @cached_property
    def statement(self) -> list[Sentence]:
        """A problem's sentences, less its label and instructions such as `Round your answer to 2 places.`"""
        return [one for one in self.sentences if not _INSTRUCTION.match(one.lower)] or self.sentences

    @cached_property
    def statement_words(self) -> frozenset[str]:
        """Every word of the statement."""
        return words_of(self.statement)

    @cached_property
    def question(self) -> Sentence | None:
        """A problem's last question, or else the last sentence of its statement."""
        asking = [one for one in self.statement if "?" in one.lower]
        return next(reversed(asking or self.statement), None)

    @cached_property
    def ranges(self) -> list[range]:
        """The first few runs of whole numbers that it names, as in `from 1 to 20` or `1 + 3 + ... + 19`."""
        named = [map(int, match.groups()) for match in islice(_RANGE.finditer(self.text), MAX_RANGES)]
        series = [map(int, match.groups()) for match in islice(_SERIES.finditer(self.text), MAX_RANGES)]
        return [
            *(range(first, last + 1) for first, last in named),
            *(range(first, last + 1, second - first) for first, second, last in series if second > first),
        ]

    @cached_property
    def _endings(self) -> frozenset[str]:
        return frozenset(one.lower[-QUOTED:] for one in self.sentences if len(one.words) >= MIN_QUOTED_WORDS)

    def is_quoted_by(self, sentence: Sentence) -> bool:
        """Whether another text's sentence ends as one of these does, word for word."""
        return sentence.lower[-QUOTED:] in self._endings

    def sentence_at(self, offset: int) -> Sentence | None:
        """The sentence that holds this character. List markers and labels are in none."""
        index = bisect_right(self._starts, offset) - 1
        return self.sentences[index] if index >= 0 and offset < self.sentences[index].end else None

    def links(self, sentence: Sentence) -> Iterator[Link]:
        """The links of the sentence's chains. Each belongs to the sentence in which its right side starts."""
        for chain in sentence.chains:
            for position, relation in enumerate(chain.relations):
                left, right = chain.sides[position], chain.sides[position + 1]
                home = (
                    sentence if right.start >= sentence.start else self.sentence_at(right.start) or sentence
                )
                yield Link(chain, position, home, left, relation, right)

    def source(self, node: Node) -> str:
        """The text that a tree was read from."""
        return self.text[node.start : node.end]


def words_of(sentences: Iterable[Sentence]) -> frozenset[str]:
    """Every word of these sentences."""
    return frozenset().union(*(sentence.words for sentence in sentences))


def _without_labels(text: str, sentences: Sequence[Span]) -> str:
    """Put a `;`, which ends a formula, for each label or tag, so that `[4] x = 2` is no product.

    Bullets stay, since the checks ask whether a dash may be a minus sign.
    """
    pieces, done, gap = list[str](), 0, 0
    for start, end in (*sentences, (len(text), len(text))):
        for label in _BETWEEN_SENTENCES.finditer(text, gap, start):
            pieces += text[done : label.start()], ";".ljust(len(label[0]))
            done = label.end()
        gap = end
    return "".join(pieces) + text[done:]


def _without_emphasis(found: re.Match[str]) -> str:
    """The marks of `= *12*` and `= <b>12</b>` would pass for operators."""
    return ("= " + " " * len(found["mark"]) + found["result"]).ljust(len(found[0]))


def _untagged_thinking_end(sentences: Sequence[Sentence], steps: Sequence[Span]) -> int:
    """Where a text with no tags stops thinking aloud: after the step of its last restart, or else at 0."""
    restarts = [sentence for sentence in sentences if sentence.restarts]
    return steps[restarts[-1].step].end if len(restarts) >= MIN_RESTARTS else 0
