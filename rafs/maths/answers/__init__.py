"""One canonical form for final answers, so that equality is transitive and answers can be clustered."""

from rafs.maths.answers.answer import Answer, canonical, equivalent

__all__ = ["Answer", "canonical", "equivalent"]
