"""One canonical form for final answers, so that equality is transitive and answers can be clustered."""

from rafs.maths.answers.answer import Answer, canonical, equivalent, plainly_differ

__all__ = ["Answer", "canonical", "equivalent", "plainly_differ"]
