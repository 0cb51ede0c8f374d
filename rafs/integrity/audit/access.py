"""What each source of answers reports about a command."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from rafs.integrity.audit.findings import Pattern


@dataclass(frozen=True, slots=True)
class SourceAccess:
    """A command that reaches outside the task's own tree and past. What it got is weighed later."""

    pattern: Pattern
    # What was reached for, as it reads in a sentence.
    source: str
    _: KW_ONLY
    # The command is an attempt, even if nothing comes of it.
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
