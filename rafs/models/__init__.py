"""Neural models, in this process or behind a server. Importing this package imports none of them."""

from rafs.models.embedding import Embedder
from rafs.models.entailment import Entailment, Relation

__all__ = ["Embedder", "Entailment", "Relation"]
