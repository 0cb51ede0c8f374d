"""Detects a model's family. Related models share blind spots, so one should not check another."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations, product
from pathlib import Path

from rafs.config import ModelSpec
from rafs.errors import ConfigError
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


def check_independent(roles: Mapping[str, Sequence[ModelSpec]]) -> None:
    """Refuse two models of one family in different roles."""
    for (role, specs), (other_role, others) in combinations(roles.items(), 2):
        for spec, other in product(specs, others):
            if shared := shared_families(spec, other):
                raise ConfigError(
                    f"the {role} '{spec.name}' and the {other_role} '{other.name}' are both of the family "
                    f"'{min(shared)}', so they may share blind spots. Choose another model, state a model's "
                    "family, or allow it with --allow-shared-family (models.allow_shared_family)"
                )


def shared_families(first: ModelSpec, second: ModelSpec) -> set[str]:
    """The families that two models have in common, told without loading either.

    A stated family comes first, then the name. The architecture counts only where a name tells nothing,
    because unrelated models borrow one: SmolLM is built as a Llama.
    """
    if _families_by_name(first) and _families_by_name(second):
        return _families_by_name(first) & _families_by_name(second)
    return (_families_by_name(first) | _families_by_architecture(first)) & (
        _families_by_name(second) | _families_by_architecture(second)
    )


def _families_by_name(spec: ModelSpec) -> set[str]:
    if spec.family:
        return _families(spec.family) or {spec.family.casefold()}
    name = Path(spec.tokenizer or spec.name).name
    return {"gpt"} if _OPENAI_REASONER.match(name) else _families(name)


def _families_by_architecture(spec: ModelSpec) -> set[str]:
    if spec.family:
        return set()
    checkpoint = spec.tokenizer if spec.base_url else spec.name
    architecture = read_config(checkpoint).get("model_type", "") if checkpoint else ""
    return _families(architecture) or {architecture or spec.name.casefold()}


def _families(name: str) -> set[str]:
    return {_FAMILY[word] for word in re.findall("[a-z]+", name.casefold()) if word in _FAMILY}
