"""Which models to use."""

from rafs.config.base import Settings


class Models(Settings):
    """Models by hub name or local folder."""

    nli: str = "cross-encoder/nli-deberta-v3-small"
    embedding: str = "sentence-transformers/all-MiniLM-L6-v2"
