"""Neural models, in this process or behind a server. Importing this package imports none of them."""

from rafs.config import ModelSpec
from rafs.models.cache import Cache
from rafs.models.chat import LanguageModel, Message, Prompt, Reply, Token
from rafs.models.embedding import Embedder
from rafs.models.encoder import Encoder
from rafs.models.entailment import Entailment, Relation
from rafs.models.local import LocalModel
from rafs.models.served import ServedModel

__all__ = [
    "Cache",
    "Embedder",
    "Encoder",
    "Entailment",
    "LanguageModel",
    "Message",
    "ModelSpec",
    "Prompt",
    "Relation",
    "Reply",
    "Token",
    "language_model",
]


def language_model(spec: ModelSpec | str, *, cache: Cache | None = None) -> LanguageModel:
    """Create a chat model. It loads or connects on first use, and only a URL sends text anywhere.

    Args:
        spec: A hub name, a folder, `NAME@URL` for an OpenAI-compatible server, or a `ModelSpec`.
        cache: Where to keep replies on disk. By default they are not kept.

    Returns:
        A model behind the server if there is a URL, and otherwise one in this process.

    Example:
        >>> model = language_model("HuggingFaceTB/SmolLM2-135M-Instruct")
        >>> [replies] = model.generate([Prompt.ask("What is 6 times 7?")], n=3, max_tokens=20)
        >>> len(replies)
        3
    """
    spec = ModelSpec.parse(spec) if isinstance(spec, str) else spec
    return ServedModel(spec, cache) if spec.base_url else LocalModel(spec, cache)
