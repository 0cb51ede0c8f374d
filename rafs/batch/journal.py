"""Checkpoints finished rows in SQLite, so that the same command resumes a run that was stopped."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from rafs.errors import OutputError

# Setting the version is a write. So it takes the lock for the whole run, and tidies up after a kill.
_SET_UP = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA user_version = 1;
    CREATE TABLE IF NOT EXISTS rows (run TEXT, position INTEGER, row TEXT, PRIMARY KEY (run, position));
"""
_ADVICE = {
    "SQLITE_BUSY": "Another run is writing the same output",
    "SQLITE_NOTADB": "Move or delete that file, and run the command again",
    "SQLITE_CORRUPT": "Delete that file to start again",
}
_DISK_ADVICE = "If the disk is full, free some space: the same command will carry on from here"


class Journal:
    """The rows of one run. SQLite stores a batch whole or not at all, whenever the process or disk fails.

    Rows are stored under a hash of the input and the settings. A run with another hash doesn't read them,
    and keeps them unless it finishes, so a mistyped command doesn't lose an interrupted run's progress.
    """

    def __init__(self, database: sqlite3.Connection, run: str) -> None:
        self._database = database
        self._run = run

    def positions(self) -> set[int]:
        found = self._database.execute("SELECT position FROM rows WHERE run = ?", (self._run,))
        return {position for (position,) in found}

    def save(self, rows: Iterable[tuple[int, str]]) -> None:
        with self._database:
            records = ((self._run, position, row) for position, row in rows)
            self._database.executemany("INSERT OR REPLACE INTO rows VALUES (?, ?, ?)", records)

    def rows(self) -> Iterator[tuple[int, str]]:
        """Every row with its position, in order."""
        query = "SELECT position, row FROM rows WHERE run = ? ORDER BY position"
        # Not the cursor itself, which complains if it is closed after its database.
        return (row for row in self._database.execute(query, (self._run,)))


def journal_path(output: Path) -> Path:
    target = output.resolve()
    return target.with_name(f"{target.name}.partial")


@contextmanager
def open_journal(path: Path | None, run: str) -> Iterator[Journal]:
    """Hold the journal, which is deleted if the block ends well. With no path, nothing outlives the run."""
    try:
        with closing(sqlite3.connect(path or "", timeout=0)) as database:
            database.executescript(_SET_UP)
            try:
                yield Journal(database, run)
            except BaseException as error:
                # A run that never scored a row, as with a misspelt model, leaves nothing behind.
                with suppress(sqlite3.Error):
                    if path and not database.execute("SELECT 1 FROM rows LIMIT 1").fetchone():
                        database.close()
                        path.unlink()
                if path and isinstance(error, OutputError):
                    raise OutputError(f"{error}. {_DISK_ADVICE}") from None
                raise
    except sqlite3.Error as error:
        advice = _ADVICE.get(getattr(error, "sqlite_errorname", ""), _DISK_ADVICE)
        raise OutputError(f"can't keep progress in {path or 'a temporary file'}: {error}. {advice}") from None
    if path:
        path.unlink(missing_ok=True)
