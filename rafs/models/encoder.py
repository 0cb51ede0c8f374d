"""A vector for each token of a text in its context, by a local text encoder."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from rafs.models.embedding import MAX_CHARACTERS
from rafs.models.runtime import Lazy, batches, encodable, load_pretrained

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_TOKENS = 256


class TokenVectors(NamedTuple):
    """The tokens of a text, without the special ones."""

    ends: list[int]
    """The offset at which each token ends."""
    vectors: "NDArray[np.float16]"
    """One row a token, scaled to a root mean square of 1."""


class Encoder:
    """The encoder of a checkpoint, by hub name or folder. It is loaded on first use and is thread-safe."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._model = Lazy(name, partial(_load, name))

    def encode(self, texts: Sequence[str]) -> list[TokenVectors]:
        """The vectors of each text. Only texts with equally many tokens share a batch, so none is padded."""
        import torch

        found = {}
        with self._model.use() as (tokenizer, model):
            tokens = tokenizer(
                [encodable(text[:MAX_CHARACTERS]) for text in texts],
                truncation=True,
                max_length=MAX_TOKENS,
                split_special_tokens=True,
                return_offsets_mapping=True,
            )
            for indices, _ in batches([*map(len, tokens.input_ids)], MAX_TOKENS, step=1):
                ids = torch.tensor([tokens.input_ids[index] for index in indices], device=model.device)
                states = model(ids).last_hidden_state.float()
                scaled = torch.nn.functional.rms_norm(states, states.shape[-1:]).half().cpu().numpy()
                for index, vectors in zip(indices, scaled, strict=True):
                    ends = [end for _, end in tokens.offset_mapping[index]]
                    found[index] = TokenVectors([*filter(None, ends)], vectors[[*map(bool, ends)]])
        return [found[index] for index in range(len(texts))]


def _load(name: str) -> tuple[Any, Any]:
    from transformers import AutoModelForTextEncoding, AutoTokenizer

    model = load_pretrained(AutoModelForTextEncoding, name)
    return AutoTokenizer.from_pretrained(name, trust_remote_code=False), model
