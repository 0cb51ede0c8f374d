"""Notices a server that cuts a long prompt and answers all the same, as Ollama does.

The server's count of prompt tokens gives it away: that of a cut prompt stays the same when words are added.
"""

from typing import Any

# Ollama's contexts are multiples of this unless set otherwise, and a prompt of fewer characters fits.
CONTEXT_STEP = 1024
# A cut prompt's count lies this close to the context or its half, by the few opening tokens that are kept.
SLACK = 8
# A smaller count is no context's size: it is a placeholder, or leaves out the tokens that were cached.
SMALLEST_CONTEXT = 256
_PADDING = " and so on" * 4


def may_be_cut(body: dict[str, Any], answer: dict[str, Any], prompt_tokens: int | None) -> bool:
    """Whether an answer is suspect enough to spend a second request, of one token, on finding out."""
    text = " ".join(turn["content"] for turn in body["messages"]) if "messages" in body else body["prompt"]
    if not prompt_tokens or len(text) < CONTEXT_STEP:
        return False
    if answer.get("system_fingerprint") == "fp_ollama":
        return True
    at_a_limit = (prompt_tokens + SLACK) % CONTEXT_STEP <= 2 * SLACK
    return prompt_tokens >= SMALLEST_CONTEXT and (at_a_limit or prompt_tokens < len(text.split()))


def lengthened(body: dict[str, Any]) -> dict[str, Any]:
    """The request for one token, with a few words added to the first user turn, which is the first to go."""
    if "messages" not in body:
        return body | {"prompt": body["prompt"] + _PADDING, "max_tokens": 1}
    turns = [dict(turn) for turn in body["messages"]]
    next((turn for turn in turns if turn["role"] == "user"), turns[0])["content"] += _PADDING
    return body | {"messages": turns, "max_tokens": 1}
