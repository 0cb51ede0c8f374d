"""Other tools' files, whose rows are nested in their own way. Each layout makes plain rows of them."""

from typing import Protocol

from rafs.files.layouts.lm_eval import HarnessLog
from rafs.files.layouts.openai_batch import BatchOutput
from rafs.files.rows import Fields


class Layout(Protocol):
    """Made afresh for each file, so it may remember earlier rows."""

    def recognises(self, fields: Fields) -> bool: ...

    def plain_rows(self, fields: Fields) -> list[Fields]:
        """Rows with the usual column names. Raises `InputError` for a bad row."""


__all__ = ["BatchOutput", "HarnessLog", "Layout"]
