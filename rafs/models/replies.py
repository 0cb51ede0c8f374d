"""Reads a completion, in each of the shapes that OpenAI-compatible servers give it."""

from typing import Any

from rafs.models.chat import Reply, Token

REASONING_FIELDS = ("reasoning", "reasoning_content", "thinking")


def read_reply(answer: dict[str, Any], prefix: str = "", latency: float = 0.0) -> Reply:
    """The first choice of a server's answer to a prompt that ended with `prefix`."""
    choice, usage = answer["choices"][0], answer.get("usage") or {}
    message = choice.get("message") or {"content": choice["text"]}
    content, finish_reason = message.get("content"), choice.get("finish_reason")
    parts = content if isinstance(content, list) else []
    thoughts = [*map(message.get, REASONING_FIELDS), [{"text": _text(p.get("thinking"))} for p in parts]]
    text, reasoning = _text(content), next(filter(None, map(_text, thoughts)), "")
    if not text and (prefix or finish_reason == "stop"):
        # vLLM's reasoning parsers take any text that has no `</think>` for thinking.
        text, reasoning = reasoning, ""
    return Reply(
        # Some servers send the prefix back.
        text.removeprefix(prefix),
        finish_reason,
        latency,
        reasoning=reasoning,
        logprobs=_tokens(choice.get("logprobs") or {}) or None,
        prompt_tokens=usage.get("prompt_tokens"),
        completion_tokens=usage.get("completion_tokens"),
    )


def _text(content: Any) -> str:
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or ())


def _tokens(logprobs: dict[str, Any]) -> tuple[Token, ...]:
    if texts := logprobs.get("tokens"):
        # Together gives chat replies these columns too, with no list of alternatives.
        listed = logprobs.get("top_logprobs")
        alternatives = listed if listed and isinstance(listed, list) else [None] * len(texts)
        columns = zip(texts, logprobs["token_logprobs"], alternatives, strict=True)
        return tuple(Token(text, logprob, others or {}) for text, logprob, others in columns)
    return tuple(
        Token(token["token"], token["logprob"], _alternatives(token.get("top_logprobs") or []))
        for token in logprobs.get("content") or ()
    )


def _alternatives(listed: list[dict[str, Any]]) -> dict[str, float]:
    return {
        other["token"]: float(other["logprob"]) for other in reversed(listed) if other["logprob"] is not None
    }
