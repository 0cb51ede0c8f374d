"""Sentence embeddings, by a local sentence-transformers model."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from rafs.models.runtime import Lazy, encodable, encode_batches, placement

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_CHARACTERS = 4096
"""The models read a few hundred tokens, so no more of a text than this is tokenised."""


class Embedder:
    """An embedding checkpoint, by hub name or folder. It is loaded on first use and is thread-safe."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._model = Lazy(name, partial(_load, name))

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """One row of unit length for each text, so that a dot product is a cosine. No texts, no columns."""
        import numpy as np

        if not texts:
            return np.zeros((0, 0), dtype=np.float32)
        distinct = list(dict.fromkeys(texts))
        clipped = [encodable(text[:MAX_CHARACTERS]) for text in distinct]
        found = {}
        with self._model.use() as model:
            limit = model.max_seq_length
            for indices, inputs in encode_batches(model.tokenizer, clipped, limit=limit, device=model.device):
                vectors = model(inputs)["sentence_embedding"].float().cpu().numpy()
                for index, vector in zip(indices, vectors, strict=True):
                    found[distinct[index]] = vector / np.linalg.norm(vector)
        return np.stack([found[text] for text in texts])


def _load(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

    device, dtype = placement()
    options = {"dtype": dtype}
    return SentenceTransformer(name, device=str(device), trust_remote_code=False, model_kwargs=options).eval()
