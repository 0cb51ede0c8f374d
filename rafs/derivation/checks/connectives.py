"""Reads the words between two formulas, to tell whether the second is offered as a rewriting of the first.

The tables list the words that are allowed, not those that are not. One word from outside them, such as
`suppose` or `similarly`, and the second formula may be about something else.
"""

import re
from dataclasses import dataclass, replace

from rafs.maths.words import word_set

MAX_LENGTH = 300
"""Characters, or two to three sentences. Formulas further apart are not taken to be connected."""

LEADS_ON = word_set(
    "we us i get gets got have obtain find give gives giving yield yields yielding so thus hence therefore"
    " then now next finally this that it these which is are be can to the a as s let will means implies leads"
    " leading results resulting in becomes become step further follows need d ll our"
    " me do doing"
)
SIMPLIFIES = word_set(
    "simplify simplifies simplifying simplified expand expands expanding factor factors factoring factored"
    " factorize factorizing combine combining rewrite rewriting rewritten written distribute distributing"
    " reduces calculate calculating compute computing evaluate evaluating evaluates perform performing"
    " collect collecting cancel canceling cancelling grouping equivalent"
)
_OF_EXPRESSION = word_set("and like terms expression out all up by value calculation")
_TRANSFORMS = word_set(
    "solve solving rearrange rearranging rearranges multiply multiplying divide dividing add adding subtract"
    " subtracting isolate isolating square squaring move moving cross clear clearing complete completing"
    " eliminate bring bringing take taking"
)
VERBS = SIMPLIFIES | _TRANSFORMS
_OF_EQUATION = word_set(
    "both sides side each left right hand equation inequality for from on of one everything through term"
    " constant constants quadratic form standard root roots fraction fractions denominator denominators"
    " common formula parentheses inside an numerator zero set equal entire again lhs rhs containing involving"
    " multiplication division addition subtraction into"
)
_BRINGS_IN = word_set(
    "substitute substituting substitution plug plugging equations given since using if when case suppose"
    " assume similarly also other another first second third or try check original wrong incorrect mistake"
)
_ARROW = re.compile(r"\\(?:implies|iff|[RL]\w{0,12}arrow)|[⇒⟹]|=>")
_MARKUP = re.compile(
    r"\\(?:begin|end)\{\w+\*?\}|\\[a-zA-Z]+|\b(?:First|Second|Third|Fourth|Fifth|Sixth|Seventh|Eighth),"
)
_OPENING = re.compile(r"(?:=|≈|\\approx)[\s$\\(]*$")
_MATHS = re.compile(r"(?<!step )\b\d|\b[b-hj-rt-z]\b")
_RESULT = re.compile(r"(?::|\b(?:to|get|gets|gives|gives us|yields|becomes|have|obtain))[^a-z0-9]*$")
_OBJECT = re.compile(
    r"\b(?:(?:solve|simplify|factor|expand|solving)(?: the \w+)?|where|such that|set|setting)[\s$\\(]*$"
)
"""In `solve the equation 2x = 6`, the formula is what is to be worked on, not what comes of the work."""
_PAUSES = word_set("wait hold hang hm hmm hmmm um uh oh ah ok okay alright well right actually let no oops")
_PAUSE = re.compile(
    r"(?:^|(?<=[.,!?\n]))[ *]{0,3}(?:(?:but|and|oh|no) )?"
    r"(?:wait(?: a (?:second|minute|moment))?|(?:hold|hang) on|hm{1,3}|u[mh]|[oa]h|ok|okay|alright|well|right"
    r"|actually|no|oops|let(?: me| us|['’]s) (?:think|see|(?:double.|re)?check|verify)(?: that| this| it)?"
    r"(?: again)?)\**(?:[.,!?:…—]+|(?=\n))",
    re.IGNORECASE,
)
"""An interjection that fills a clause. It could be put anywhere, so it does not say what follows."""
_DOUBTS = word_set("wait hold hang hm hmm hmmm um uh oh ah actually no oops check recheck verify again")
"""Words of a pause after which the trace may correct itself."""
_SENTENCE = re.compile(r"(?<![\w\\,{])(?<![\w,] )[A-Z][A-Za-z'’, -]*+[.!]")
"""A sentence with no maths in it."""
_REMARKS = word_set(
    "this that it here there is are was be the an we me us my our ll re let now so and but very quite"
    " really just too all of to with in on at for by about through as not far key crucial important main"
    " essential critical tricky hard easy simple straightforward routine standard clear obvious good great"
    " nice fine correct right true sure interesting step steps part point idea insight moment bit little way"
    " track progress think thinking see proceed proceeding continue continuing go going keep carry move take"
    " time work working look looks seems makes make sense careful carefully care slowly closely attention"
    " pay focus note should must need will can do done almost nearly getting close deep breath indeed"
    " clearly matters"
)
"""A sentence of these words alone is about the working, and names nothing that a formula could be of."""
_TURNS_AWAY = _BRINGS_IN | word_set(
    "cases consider instead alternatively new different but however not error correct"
    " correction should back return recall remember equation condition constraint relation formula need want"
    " must know solution solutions possibility possibilities approach method"
)
"""Words by which a sentence may turn from the last formula to another."""
_POINTS_BACK = word_set("this that it these which written")
"""In `this can be written as`, the formula may put the sentence before into symbols."""
_METHODS = re.compile(
    r"\b(?:us(?:e|ing)|apply(?:ing)?) the (?:quadratic formula|distributive (?:property|law))"
)
"""These name an operation, and bring in no other equation."""
_BREAK = re.compile(r"\n|\\\\|\\\]|\$\$|^\s?\\\) \\\(\s?$")
_WORD = re.compile(r"[a-z]{2,}")
_RELATION = re.compile(r"[=<>≤≥≡]|\\(?:[lg]eq?|equiv|neq?|approx)\b")


@dataclass(frozen=True, slots=True)
class Connective:
    """The text between two formulas."""

    text: str
    plain: str
    """In lower case, without LaTeX."""
    words: frozenset[str]
    has_arrow: bool
    has_claim: bool
    """Another relation stands in between."""
    relation: str
    """The `=` or `≈` that opens the second formula."""

    @property
    def has_break(self) -> bool:
        """The second formula is on a line of its own."""
        return bool(_BREAK.search(self.text))

    @property
    def is_bare(self) -> bool:
        """The formulas merely stand one after the other."""
        return not self.words and not self.has_arrow and self._is_only_words

    @property
    def leads_on(self) -> bool:
        """Such as `so`, `which gives` or an arrow, and nothing more."""
        return bool(self.words or self.has_arrow) and self.words <= LEADS_ON and self._is_only_words

    @property
    def restates(self) -> bool:
        """The `or` of `2x = 6, or x = 3`, as against that of `x = 1 or x = 2`."""
        return self.words == {"or"} and "," in self.plain and self._is_only_words

    @property
    def simplifies(self) -> bool:
        """It says that an expression is written anew, and nothing more."""
        rest = self.words - LEADS_ON - _OF_EXPRESSION
        return bool(rest) and rest <= SIMPLIFIES and self._is_only_words

    @property
    def gives_result(self) -> bool:
        """What follows is the outcome, as in `simplifying gives`, not the object, as in `now simplify`."""
        return bool(_RESULT.search(self.plain))

    @property
    def transforms(self) -> bool:
        """It says that an equation is worked on, with no help from any other."""
        rest = self.words - LEADS_ON - _OF_EXPRESSION - _OF_EQUATION
        return bool(rest) and rest <= VERBS and not self.has_claim and not _OBJECT.search(self.plain)

    @property
    def mostly_transforms(self) -> bool:
        """It names a transformation, among words that we don't know."""
        is_named = not self.words.isdisjoint(VERBS)
        return is_named and self.words.isdisjoint(_BRINGS_IN) and not _OBJECT.search(self.plain)

    @property
    def stays(self) -> bool:
        """It names no other equation, case or trial, whatever else it says."""
        return self.words & _BRINGS_IN <= {"or"} and not self.has_claim

    @property
    def dismisses(self) -> bool:
        """It may take back what was just written."""
        return not self.words.isdisjoint(("no", "oops"))

    @property
    def hesitates(self) -> bool:
        """It casts doubt on what was just written, as `Wait.` does and `Let me think.` does not."""
        return not self.words.isdisjoint(_DOUBTS)

    def without_pauses(self) -> "Connective":
        """The same with no `Wait.`, `This is the key step.` or the like; itself if it has none.

        Before words that name an operation, any sentence is passed over that has no maths and doesn't turn
        to another formula.
        """
        text = self.text if self.words.isdisjoint(_PAUSES) else _PAUSE.sub(" ", self.text)
        if "." not in text.lstrip("$\\)] .") and "!" not in text:
            return self._with_text(text)
        rest = self._with_text(_SENTENCE.sub(lambda one: " " if _is_remark(one[0]) else one[0], text))
        if rest.transforms or rest.words.isdisjoint(VERBS):
            return rest
        bare = rest._with_text(_SENTENCE.sub(lambda one: " " if _is_aside(one[0]) else one[0], rest.text))
        return bare if bare.transforms and bare.words.isdisjoint(_POINTS_BACK) else rest

    def _with_text(self, text: str) -> "Connective":
        if text == self.text:
            return self
        plain, words = plain_words(text, _METHODS)
        return replace(self, text=text, plain=plain, words=words)

    @property
    def _is_only_words(self) -> bool:
        return not self.has_claim and not _MATHS.search(self.plain)


def _is_remark(sentence: str) -> bool:
    words = plain_words(sentence)[1]
    return words <= _REMARKS and not _MATHS.search(sentence.lower())


def _is_aside(sentence: str) -> bool:
    words = plain_words(sentence)[1]
    return words.isdisjoint(_TURNS_AWAY) and words.isdisjoint(VERBS) and not _MATHS.search(sentence.lower())


def read_connective(
    text: str, start: int, end: int, *, label: str = "", opens: bool = False
) -> Connective | None:
    """The connective at `text[start:end]`, or `None` if the formulas are far apart.

    If the second formula `opens` with a `label` or an `=`, these are not part of the connective.
    """
    if not 0 <= end - start <= MAX_LENGTH:
        return None
    between, arrows = _ARROW.subn(" ", text[start:end])
    relation = "="
    if opens and (opening := _OPENING.search(between)):
        between = between[: opening.start()].replace(label, "")
        relation = "=" if opening[0][0] == "=" else "≈"
    plain, words = plain_words(between, _METHODS)
    return Connective(between, plain, words, arrows > 0, bool(_RELATION.search(between)), relation)


def plain_words(text: str, ignored: re.Pattern[str] | None = None) -> tuple[str, frozenset[str]]:
    """The text in lower case, without LaTeX or what matches `ignored`, and its words."""
    plain = _MARKUP.sub(" ", text).lower()
    plain = ignored.sub(" ", plain) if ignored else plain
    return plain, frozenset(_WORD.findall(plain))
