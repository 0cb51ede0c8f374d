"""The words with which a model breaks off a line of thought, to doubt it or to try another."""

import re

RESTART = re.compile(
    r"(?:(?:but|so|oh|okay|ok|no),? )?(?:wait|hold on|hmm+|alternatively|actually|on second thought"
    r"|let(?: me|['’]s) (?:try|start) (?:again|over|an?(?:other| different)))\b"
)
"""Matches at the start of a sentence in lower case."""
MIN_RESTARTS = 3
"""A text with this many restarts is thinking aloud, though no tag says so. A solution seldom has two."""
