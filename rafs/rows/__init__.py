"""What summaries, samples and data sets all read from a result row: its fields, its text and its groups."""

from rafs.rows.breakdown import MODEL, Breakdown, By
from rafs.rows.contents import fields_of, set_aside, text_of

__all__ = ["MODEL", "Breakdown", "By", "fields_of", "set_aside", "text_of"]
