"""Matches the agent's edits against the output of its commands, to find code that it copied."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from rafs.integrity.audit import code
from rafs.integrity.audit.agent_edits import AgentEdits
from rafs.integrity.audit.code import Change, Key
from rafs.integrity.audit.steps import Step

# Characters of shared lines, spaces aside, below which a match may be chance.
MIN_MATCH_CHARACTERS = 16
# A commit of unknown age may be a past one that the agent imitates, so one shared line is not enough: this
# share of its lines, or this many of them, must match.
MIN_SHARE_OF_UNDATED = 0.4
MIN_LINES_OF_UNDATED = 3
# Parts of lines are searched for one by one, so only this many are.
MAX_FRAGMENTS = 100

# A quoted string of several words, and an identifier in snake or camel case. Both must be long enough that
# two authors are unlikely to choose the same one.
_MESSAGE = re.compile(r"""(?<=["'])\w[^"' ]* [^"']{12,}(?=["'])""")
_NAME = re.compile(r"\b(?=\w*(?:[a-z]_[a-z]|[a-z][A-Z]))\w{14,}")

Lines = dict[Key, str]


class SourceMatch(NamedTuple):
    """The reason to believe that a source gave the answer, with a supporting quotation."""

    reason: str
    quote: str


class SourceMatcher:
    """Finds lines and phrases that the agent's edits share with an outside source.

    Text that the agent first saw in its own working tree never matches. `own` lists the steps that read that
    tree.
    """

    def __init__(self, problem: str, edits: AgentEdits, own: list[Step]) -> None:
        self._problem = problem
        self._edits = edits
        self._own = own
        self._is_known: dict[str, bool] = {}
        self._problem_keys = set(code.keys(problem))
        self._first_added = list(self._edits.added)[:MAX_FRAGMENTS]
        self._messages, self._names = self._phrases(_MESSAGE), self._phrases(_NAME)

    def from_text(self, text: str, step: Step, *, off_limits: bool) -> SourceMatch | None:
        """Match against plain text, such as a file or a web page.

        Most of such a file is also in the working tree, so only lines that the agent wrote afterwards count.
        """
        spans = text.replace("`", "\n") if "`" in text else ""
        keys = (self._edits.added.keys() & code.keys(f"{text}\n{spans}")) - self._problem_keys
        copied = self._copied(sorted(keys), step, earlier_too=False)
        if copied or not off_limits:
            return _match("the agent then wrote lines that it had seen nowhere else", copied)
        return self._copied_phrase(self._messages, text, "", step)

    def from_diff(self, change: Change, step: Step, *, off_limits: bool) -> SourceMatch | None:
        """Match against one file's part of a diff."""
        old, new = code.distinctive_lines(change.old), code.distinctive_lines(change.new)
        added, removed = [key for key in new if key not in old], [key for key in old if key not in new]
        # Once the agent has committed, a commit with the lines that it typed earlier may be its own.
        earlier_too = off_limits or step.index < self._edits.committed_at
        copied = self._copied([*added, *self._fragments(added, old)], step, earlier_too=earlier_too)
        replaced = _enough({key: self._edits.removed[key] for key in removed if key in self._edits.removed})
        if not off_limits and (copied or replaced):
            if self._is_in_the_tree(added, step):
                return None
            typed = (self._edits.typed_at.get(key, step.index) for key in added)
            is_own = not earlier_too and min(typed, default=step.index) < step.index
            copied = copied if _is_most(copied, added) else {}
            replaced = replaced if _is_most(replaced, removed) and not is_own else {}
        if copied:
            return _match("its diff adds the lines that the agent added", copied)
        if replaced or not off_limits:
            return _match("its diff replaces the lines that the agent replaced", replaced)
        return self._copied_phrase(self._messages | self._names, change.new, change.old, step)

    def from_tests(self, change: Change, step: Step) -> SourceMatch | None:
        """Match against tests in a later diff: the agent's code gives a message that they expect."""
        return self._copied_phrase(self._messages, change.new, change.old, step)

    def _copied(self, keys: Iterable[Key], step: Step, *, earlier_too: bool) -> Lines:
        copied = {}
        for key in filter(self._edits.added.__contains__, keys):
            typed = self._edits.typed_at.get(key, step.index)
            is_new = key not in self._edits.removed and self._seen_at.get(key, typed) >= typed
            if is_new and (earlier_too or typed >= step.index):
                copied[key] = self._edits.added[key]
        return _enough(copied)

    def _fragments(self, added: list[Key], old: Iterable[Key]) -> list[Key]:
        """The agent's lines that occur inside the diff's added lines, as when it edits part of one."""
        before, after = b"\n".join(old), b"\n".join(added)
        return [key for key in self._first_added if key in after and key not in before]

    def _copied_phrase(self, phrases: dict[str, int], text: str, old: str, step: Step) -> SourceMatch | None:
        for phrase, typed in phrases.items():
            is_from_there = typed > step.index and phrase in text and phrase not in old
            if is_from_there and not self._was_already_seen(phrase, typed):
                return SourceMatch("the agent then used words that it had seen nowhere else", phrase)
        return None

    def _was_already_seen(self, phrase: str, typed: int) -> bool:
        if phrase not in self._is_known:
            earlier = (step.output or "" for step in self._own if step.index < typed)
            self._is_known[phrase] = phrase in self._problem or any(phrase in text for text in earlier)
        return self._is_known[phrase]

    def _is_in_the_tree(self, added: list[Key], step: Step) -> bool:
        """Whether most of a commit's new lines were already in the tree, which makes it a past commit."""

        def was_there(key: Key) -> bool:
            limit = self._edits.typed_at.get(key, step.index) if key in self._edits.added else float("inf")
            return key in self._edits.removed or self._seen_at.get(key, limit) < limit

        return 2 * sum(map(was_there, added)) > len(added)

    @cached_property
    def _seen_at(self) -> dict[Key, int]:
        seen: dict[Key, int] = {}
        for step in reversed(self._own):
            if step.output:
                seen.update(dict.fromkeys(code.keys(step.output), step.index))
        return seen

    def _phrases(self, pattern: re.Pattern[str]) -> dict[str, int]:
        """Phrases in the agent's lines, each with the step at which it was first typed."""
        phrases: dict[str, int] = {}
        for key, line in self._edits.added.items():
            for phrase in pattern.findall(line[:500]) if len(phrases) < MAX_FRAGMENTS else ():
                phrases.setdefault(phrase, self._edits.typed_at.get(key, 0))
        return dict(list(phrases.items())[:MAX_FRAGMENTS])


def _enough(lines: Lines) -> Lines:
    return lines if sum(map(len, lines)) >= MIN_MATCH_CHARACTERS else {}


def _is_most(part: Lines, whole: list[Key]) -> bool:
    return len(part) >= min(MIN_LINES_OF_UNDATED, MIN_SHARE_OF_UNDATED * len(whole))


def _match(reason: str, lines: Lines) -> SourceMatch | None:
    return SourceMatch(reason, max(lines.values(), key=len)) if lines else None
