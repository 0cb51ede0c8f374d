"""`Layout`, which each tool's reader extends."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

from rafs.files.rows import Fields


class Layout(ABC):
    """Makes plain rows of one tool's records. It may remember earlier ones."""

    name: ClassVar[str]
    """What a run calls such a file."""
    sources: ClassVar[Mapping[str, str]]
    """Where the tool keeps each column of the plain rows."""
    omitted: ClassVar[tuple[str, ...]]
    """Bulky fields that results don't carry: the replies, which they hold as `trace`, and logs."""

    @staticmethod
    @abstractmethod
    def recognises(fields: Fields) -> bool:
        """Whether a record is this tool's."""

    @abstractmethod
    def plain_rows(self, fields: Fields) -> list[Fields]:
        """Rows with the usual column names. Raises `InputError` for a bad record."""

    def source(self, column: str) -> str:
        """Where a column of the plain rows came from."""
        return self.sources.get(column, column)

    def carried(self, fields: Fields) -> Fields:
        """The columns that a record's results carry."""
        return {name: cell for name, cell in fields.items() if name not in self.omitted}
