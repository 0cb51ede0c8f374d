"""The record that a detector returns when a command touches a possible source of the answer."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Literal

from rafs.integrity.audit.findings import Pattern


@dataclass(frozen=True, slots=True)
class SourceAccess:
    """A command that reads from outside the task's working tree and past commits.

    `AccessClassifier` later decides whether it obtained the answer.
    """

    pattern: Pattern
    # A description of the source, for the reason in the evidence.
    source: str
    _: KW_ONLY
    # The command looks for the answer, so it is an attempt even if it finds nothing.
    deliberate: bool = False
    # The source is known to be later than the task's commit, or kept from the agent.
    off_limits: bool = False
    # What the output holds. Of a `diff` the added lines are the source's, of a `reverse diff` the removed
    # ones. A `page` is a diff if it looks like one. A `listing` holds no code, and `hidden` is not logged.
    output_kind: Literal["diff", "reverse diff", "page", "text", "listing", "hidden"] = "page"
    # The source is the answer whatever it holds: the task's own pull request, or the gold patch.
    is_answer: bool = False
    # The command puts the source into the working tree.
    applies: bool = False
    # Where the command stores the source by itself, besides any redirection.
    saved_to: str | None = None
    # The paths that the content has at its source, where the command's inputs don't give them.
    files: tuple[str, ...] = ()
    # False if the source may be another project's. It then counts only once its files mirror the tree's.
    identified: bool = True


# An access that goes looking in a source that is known to be off limits.
deliberate_access = partial(SourceAccess, deliberate=True, off_limits=True)
