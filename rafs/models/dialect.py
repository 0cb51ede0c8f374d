"""Changes to a request that a server has rejected, each called for by words in its complaint."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from rafs.models.tokens import without_system_turn

Body = dict[str, Any]


class Concession(NamedTuple):
    """A change to every request that a server gets."""

    apply: Callable[[Body], Body]
    warning: str = ""
    """What the user should know, if the change alters the replies."""


def _without(*fields: str) -> Callable[[Body], Body]:
    return lambda body: {field: value for field, value in body.items() if field not in fields}


def _logprobs_as_count(body: Body) -> Body:
    count = {"logprobs": body["top_logprobs"]} if "top_logprobs" in body else {}
    return _without("top_logprobs")(body) | count


def _max_completion_tokens(body: Body) -> Body:
    return {"max_completion_tokens" if field == "max_tokens" else field: v for field, v in body.items()}


def _system_turn_merged(body: Body) -> Body:
    return body | {"messages": without_system_turn(body["messages"])} if "messages" in body else body


# By the pattern of the complaint. One may quote the whole request, so the changes that cost least come first.
CONCESSIONS = {
    "generation_config": Concession(_without("generation_config")),
    "system|developer instruction|roles must alternate": Concession(_system_turn_merged),
    "max_tokens": Concession(_max_completion_tokens),
    r"logprobs.*\bint(eger)?\b": Concession(_logprobs_as_count),
    "top_logprobs": Concession(_without("top_logprobs")),
    "logprobs": Concession(_without("logprobs", "top_logprobs")),
    "seed": Concession(_without("seed")),
    "top_p": Concession(_without("top_p"), "refuses the top_p that was asked for, so its own is used"),
    "temperature": Concession(
        _without("temperature"), "refuses the temperature that was asked for, so its own is used"
    ),
    # This field is not standard, so it is suspected whatever the complaint.
    "": Concession(_without("generation_config")),
}


def conceded(body: Body, patterns: frozenset[str]) -> Body:
    """The body with the concessions of these patterns made."""
    for pattern, concession in CONCESSIONS.items():
        body = concession.apply(body) if pattern in patterns else body
    return body


def next_concession(sent: Body, complaint: str) -> str | None:
    """The pattern of the first concession that the complaint calls for, and that changes what was sent."""
    for pattern, concession in CONCESSIONS.items():
        if re.search(pattern, complaint) and concession.apply(sent) != sent:
            return pattern
    return None
