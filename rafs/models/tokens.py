"""Tokenises users' text safely: nothing in it is read as a control token that ends a turn or marks a step."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Any

from rafs.models.runtime import encodable

# The shapes of the tokens with which chat templates open and close a turn.
_CONTROL_TOKENS = re.compile(
    r"<[|｜][\w▁]{2,40}[|｜]>|<\|turn>|<turn\|>|</?(?:s|system|user|assistant)>|<(?:seed:)?[be]os>"
    r"|<(?:start|end)_of_(?:turn|utterance)>|\[/?(?:INST|SYSTEM_PROMPT)\]"
)
THINK_TAGS = re.compile("</?think>")


def escape_control_tokens(text: str, tokens: re.Pattern[str] = _CONTROL_TOKENS) -> str:
    """Put a space inside each control token. The default pattern covers common chat templates."""
    return tokens.sub(lambda token: f"{token[0][0]} {token[0][1:]}", encodable(text))


def without_system_turn(turns: list[dict[str, str]]) -> list[dict[str, str]]:
    """The conversation with its system turn joined to the next, for templates that refuse one, as Gemma's."""
    if len(turns) < 2 or turns[0]["role"] != "system":
        return turns
    system, first, *rest = turns
    return [first | {"content": f"{system['content']}\n\n{first['content']}"}, *rest]


def with_prefix(opening: str, prefix: str) -> str:
    """A rendered chat template and the start of the reply. A think block is opened only once."""
    if opening.rstrip().endswith("<think>"):
        prefix = prefix.lstrip().removeprefix("<think>").lstrip("\n")
    return opening + prefix


class Encoder:
    """A checkpoint's tokenizer. Its special tokens, and those in `reserved`, are never read out of text."""

    def __init__(self, name: str, *, reserved: Iterable[str] = (), download: bool = True) -> None:
        from transformers import AutoTokenizer

        self.tokenizer: Any = AutoTokenizer.from_pretrained(
            name, trust_remote_code=False, local_files_only=not download
        )
        special = [token.content for token in self.tokenizer.added_tokens_decoder.values() if token.special]
        self._control = re.compile("|".join(map(re.escape, [*special, *reserved])) or "(?!)")

    def text(self, text: str) -> list[int]:
        """The tokens of a piece of users' text."""
        return self.markup(escape_control_tokens(text, self._control))

    def markup(self, text: str) -> list[int]:
        """The tokens of our own text, in which a special token is meant as one."""
        return list(self.tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def render(self, messages: Iterable[tuple[str, str]], prefix: str = "") -> str:
        """Apply the chat template, ending with `prefix`. A base model gets plain paragraphs."""
        turns = [
            {"role": role, "content": escape_control_tokens(content, self._control)}
            for role, content in messages
        ]
        if turns and self.tokenizer.chat_template:
            opening = self._apply_template(turns)
        else:
            start = self.tokenizer.decode(self.tokenizer.encode(""))
            opening = start + "".join(f"{turn['content']}\n\n" for turn in turns)
        return with_prefix(opening, escape_control_tokens(prefix, self._control))

    def _apply_template(self, turns: list[dict[str, str]]) -> str:
        from jinja2 import TemplateError

        apply = partial(self.tokenizer.apply_chat_template, tokenize=False, add_generation_prompt=True)
        try:
            return str(apply(turns))
        except TemplateError:
            return str(apply(without_system_turn(turns)))
