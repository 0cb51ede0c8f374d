"""What the problem says about how its answer is to be read."""

import re
from string import ascii_uppercase

MIN_OPTIONS = 3
"""With fewer, `(A)` and `(B)` may only label the parts of a problem."""

_PERCENT = re.compile(r"percent|per cent", re.IGNORECASE)
_RATE = re.compile(r"%|\brate\b")
_SHARE = re.compile(r"probability|fraction|decimal", re.IGNORECASE)
_RATIO = re.compile(r"\b(?:ratios?|odds|proportion|scale)\b", re.IGNORECASE)
_TIME = re.compile(r"\b(?:what time|time of day|clock)\b", re.IGNORECASE)
_HALF_DAY = re.compile(r"(?<![a-z])([ap])\.?m\b", re.IGNORECASE)
_BASE = re.compile(r"\b(?:base|binary|ternary|octal|hexadecimal)\b|\d_", re.IGNORECASE)
_ORDER = re.compile(r"(?<!any )(?<!some )\border(?:ed)?\b(?! to\b)|respectively", re.IGNORECASE)
_OPTION = re.compile(r"(?:Choice_|(?<![\w^_])\(|(?<!\S)(?=[A-J][).:]\s))([A-Ja-j])[).:]")
_OPTION_LAYOUT = re.compile(r"\\(?:text|math)\w*\s?\{\s*$|^\s*\}|\\q?quad|\\ ")


class Question:
    """A problem's text, searched only when an answer has more than one reading."""

    def __init__(self, problem: str) -> None:
        self.text = problem

    def wants_percent(self) -> bool:
        """Whether `12%` is to be the number 12, and not 0.12."""
        return bool(_PERCENT.search(self.text) or (_RATE.search(self.text) and not _SHARE.search(self.text)))

    def wants_ratio(self) -> bool:
        """Whether `4:30` is 4 to 30, and not half past four."""
        return bool(_RATIO.search(self.text)) and not _TIME.search(self.text)

    def is_afternoon(self) -> bool:
        """Whether all the times in the problem are p.m."""
        return {half.lower() for half in _HALF_DAY.findall(self.text)} == {"p"}

    def wants_digits(self) -> bool:
        """Whether the problem is about bases, so that `52_8` may be written `52`."""
        return bool(_BASE.search(self.text))

    def wants_order(self) -> bool:
        """Whether `1, 2` and `2, 1` differ."""
        return bool(_ORDER.search(self.text))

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
