"""What the problem says about how its answer is to be read."""

import re
from itertools import pairwise
from string import ascii_uppercase

from rafs.maths.answers.spelling import half_width

MAX_QUESTION = 4_000
"""Characters at the end of a problem that are searched, since the question comes last."""
MIN_OPTIONS = 3
"""With fewer, `(A)` and `(B)` may only label the parts of a problem."""

_PERCENT = re.compile(r"percent|per cent|porcent|por ci?ento|pourcent|prozent|百分", re.IGNORECASE)
_RATE = re.compile(r"%|\brate\b")
_SHARE = re.compile(r"probability|fraction|decimal", re.IGNORECASE)
_RATIO = re.compile(r"\b(?:ratios?|odds|proportion|scale)\b", re.IGNORECASE)
_TIME = re.compile(r"\b(?:what time|time of day|clock)\b", re.IGNORECASE)
_HALF_DAY = re.compile(r"(?<![a-z])([ap])\.?m\b", re.IGNORECASE)
_METERS = re.compile(
    r"\bmet(?:er|re)s?\b|\d m\b|\\(?:text|mathrm)\{[ ~]?m\}|\dm (?:by|x|long|wide|high|tall)\b"
)
_VARIABLE_M = re.compile(r"(?<![\w.'\\/{~])(?<![\d{] )m\b|\d ?m ?[-+*=<>$(\\]")
_BASE = re.compile(r"\b(?:base|binary|ternary|octal|hexadecimal)\b|\d_", re.IGNORECASE)
_ORDER = re.compile(r"(?<!any )(?<!some )\border(?:ed)?\b(?! to\b)|respectively", re.IGNORECASE)
_OPTION = re.compile(r"(?:Choice_|(?<![\w^_])\(|(?<!\S)(?=[A-J](?:[).:]\s|[.;][^\sA-Z])))([A-Ja-j])[).:;]")
_OPTION_LAYOUT = re.compile(r"\\(?:text|math)\w*\s?\{\s*$|^\s*\}|\\q?quad|\\ ")
_BLANK = re.compile(r"\[ANS\]|_{3,}+")
_PART = re.compile(r"(?<![^\s*:;.。])\(?([a-h]|[1-8]|i{1,3}|iv)\)")
_LABELS = (list("abcdefgh"), list("12345678"), ["i", "ii", "iii", "iv"])
_ASKS = re.compile(
    rf"[?求]|{_BLANK.pattern}|\b(?:find|what|how|which|calcul|comput|determin"
    r"|solve|evaluate|simplify|berechne)",
    re.IGNORECASE,
)
_ASKS_SEVERAL = re.compile(
    r"""\b(?:and|y|e|et|und)[ ](?:how[ ]m|what[ ]|cuánt|quant[oa]s|combien|wie[ ]?viel)
    | \b(?:many|much|number)[ ]of[ ]each\b | 分别(?:是|为|有)?(?:多少|几) | 各.{0,4}(?:多少|几)
    | \b(?:find|determine|calculate|compute|what[ ]are)[ ](?:the[ ](?:values[ ]of[ ])?|its[ ])?
      [\w$]++(?:[ ]\w++)?(?:,[ ]\w++,?)?[ ]and[ ]
      (?!round|express|give|write|simplify|then|add|sub|mul|div)""",
    re.IGNORECASE | re.VERBOSE,
)


class Question:
    """A problem's text, searched only when an answer has more than one reading."""

    def __init__(self, problem: str) -> None:
        self.text = half_width(problem[-MAX_QUESTION:])

    def wants_percent(self) -> bool:
        """Whether `12%` is to be the number 12, and not 0.12."""
        return bool(_PERCENT.search(self.text) or (_RATE.search(self.text) and not _SHARE.search(self.text)))

    def wants_ratio(self) -> bool:
        """Whether `4:30` is 4 to 30, and not half past four."""
        return bool(_RATIO.search(self.text)) and not _TIME.search(self.text)

    def is_afternoon(self) -> bool:
        """Whether all the times in the problem are p.m."""
        return {half.lower() for half in _HALF_DAY.findall(self.text)} == {"p"}

    def measures_in_meters(self) -> bool:
        """Whether `27 m²` is an area, and not a multiple of an unknown's square."""
        return bool(_METERS.search(self.text)) and not _VARIABLE_M.search(self.text)

    def wants_digits(self) -> bool:
        """Whether the problem is about bases, so that `52_8` may be written `52`."""
        return bool(_BASE.search(self.text))

    def wants_order(self) -> bool:
        """Whether `1, 2` and `2, 1` differ."""
        return bool(_ORDER.search(self.text) or self.parts()) or len(_BLANK.findall(self.text)) > 1

    def parts(self) -> list[str]:
        """The labels, such as `a` and `b`, of a problem's parts. Options and conditions ask for nothing."""
        found = list(_PART.finditer(self.text))
        for labels in _LABELS if len(found) > 1 else ():
            starts: list[int] = []
            for label in found:
                if [label[1]] == labels[len(starts) : len(starts) + 1]:
                    starts.append(label.start())
            pieces = pairwise([*starts, len(self.text)])
            if len(starts) > 1 and all(_ASKS.search(self.text, *piece) for piece in pieces):
                return labels[: len(starts)]
        return []

    def asks_for_several(self) -> bool:
        """Whether the answer has several parts, as that to "how many hens and how many goats" does."""
        blanks = max(len(_BLANK.findall(self.text)), self.text.count("?"))
        return blanks > 1 or bool(_ASKS_SEVERAL.search(self.text) or self.parts())

    def counts_in(self, scale: str) -> bool:
        """Whether the answer is a count of dozens or millions, so that `3 dozen` is 3."""
        text = self.text.lower()
        return f"many {scale}" in text or f"in {scale}" in text

    def asks_for(self, expression: str) -> bool:
        """Whether the problem wants the value of this expression, so that `m + n = 9` is 9."""
        text = "".join(self.text.split())
        return expression in text and f"{expression}=" not in text

    def options(self) -> dict[str, str]:
        """The options of a multiple-choice problem, by capital letter."""
        labels: list[re.Match[str]] = []
        for label in _OPTION.finditer(self.text):
            if label[1].upper() == ascii_uppercase[len(labels)]:
                labels.append(label)
            elif label[1].upper() == "A":
                labels = [label]
        if len(labels) < MIN_OPTIONS:
            return {}
        ends = [*(label.start() for label in labels[1:]), len(self.text)]
        return {
            label[1].upper(): _OPTION_LAYOUT.sub(" ", self.text[label.end() : end]).strip().partition("\n")[0]
            for label, end in zip(labels, ends, strict=True)
        }
