"""Which lineage a model belongs to. Relatives share blind spots, so one should not check another."""

import re
from dataclasses import dataclass
from pathlib import Path

from rafs.config import ModelSpec
from rafs.models.runtime import read_config

# Each family, and the words of a name that point to it. A distilled model belongs to two.
_WORDS = {
    "claude": ("claude", "anthropic"),
    "command": ("cohere", "coherelabs", "aya"),
    "deepseek": ("deepseek",),
    "falcon": ("falcon",),
    "gemma": ("gemma", "codegemma", "gemini"),
    "glm": ("glm", "chatglm"),
    "gpt": ("gpt", "chatgpt", "distilgpt"),
    "granite": ("granite",),
    "grok": ("grok",),
    "internlm": ("internlm",),
    "kimi": ("kimi",),
    "llama": ("llama", "codellama", "tinyllama", "llemma"),
    "mistral": ("mistral", "mixtral", "mathstral", "ministral", "magistral", "codestral", "devstral"),
    "olmo": ("olmo", "olmoe"),
    "phi": ("phi",),
    "qwen": ("qwen", "qwq", "qvq"),
    "smollm": ("smollm",),
}
_FAMILY = {word: family for family, words in _WORDS.items() for word in words}
_OPENAI_REASONER = re.compile(r"o\d(?:-|$)")


@dataclass(frozen=True)
class Lineage:
    """What can be told of a model's descent without loading it."""

    spec: ModelSpec

    def shared_with(self, other: "Lineage") -> set[str]:
        """The families that two models have in common.

        A stated family comes first, then the name. The architecture counts only where a name tells nothing,
        because unrelated models borrow one: SmolLM is built as a Llama.
        """
        mine, theirs = self._named(), other._named()
        if not (mine and theirs):
            mine, theirs = mine | self._built(), theirs | other._built()
        return mine & theirs

    def _named(self) -> set[str]:
        if self.spec.family:
            return _families(self.spec.family) or {self.spec.family.casefold()}
        name = Path(self.spec.tokenizer or self.spec.name).name
        return {"gpt"} if _OPENAI_REASONER.match(name) else _families(name)

    def _built(self) -> set[str]:
        if self.spec.family:
            return set()
        checkpoint = self.spec.tokenizer if self.spec.base_url else self.spec.name
        architecture = read_config(checkpoint).get("model_type", "") if checkpoint else ""
        return _families(architecture) or {architecture or self.spec.name.casefold()}


def _families(name: str) -> set[str]:
    return {_FAMILY[word] for word in re.findall("[a-z]+", name.casefold()) if word in _FAMILY}
