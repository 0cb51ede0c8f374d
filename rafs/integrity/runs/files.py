"""Opens a file of runs, and tells its format by its content."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from rafs.errors import InputError
from rafs.integrity.runs import atif, chat, codex_exec, fields, inspect_eval, openhands, swe_agent
from rafs.integrity.runs.fields import Record
from rafs.integrity.runs.run import Run

# A log is read into memory whole, so a larger one is refused.
MAX_FILE_BYTES = 2**31

_ZIP_SIGNATURE = b"PK"
_NOT_SPACE = re.compile(r"\S")
_SWE_BENCH_ID = re.compile(r"[A-Za-z0-9-]+__[\w.-]+?-\d+")

# Each module has `matches(record)`, for a top-level object, and `read(records)`, which yields the runs.
# The first match wins, so the formats with the commonest field names come last.
FORMATS: dict[str, ModuleType] = {
    "Inspect": inspect_eval,
    "ATIF": atif,
    "SWE-agent": swe_agent,
    "codex exec": codex_exec,
    "chat messages (Claude Code, Codex rollouts, Gemini CLI, mini-swe-agent)": chat,
    "OpenHands": openhands,
}


def read_runs(path: str | Path) -> list[Run]:
    """Read the runs in an agent's log. The format is detected from the content.

    Args:
        path: A log in one of `FORMATS`.

    Returns:
        The runs, in order. A lone run with no task id takes a SWE-bench id from its file's or folder's name.

    Raises:
        InputError: If the file can't be read, is in no known format or holds no events.

    Example:
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     log = Path(folder, "run.json")
        ...     _ = log.write_text('{"messages": [{"role": "user", "content": "Fix the bug."}]}')
        ...     [run] = read_runs(log)
        >>> run.problem
        'Fix the bug.'
    """
    path = Path(path)
    try:
        runs = _runs(_load(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text") from None
    except RecursionError:
        raise InputError(f"{path}: the JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    if len(runs) == 1 and runs[0].task is None:
        named = _SWE_BENCH_ID.match(path.name) or _SWE_BENCH_ID.match(path.parent.name)
        return [replace(runs[0], task=named[0] if named else None)]
    return runs


def _load(path: Path) -> list[Record]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"larger than the limit of {MAX_FILE_BYTES:,} bytes")
    data = path.read_bytes()
    if data.startswith(_ZIP_SIGNATURE):
        return inspect_eval.unpack(path)
    return list(_objects(data.decode(json.detect_encoding(data))))


def _objects(text: str) -> Iterator[Record]:
    """The top-level objects of JSON and of JSON Lines alike."""
    decoder = json.JSONDecoder(strict=False)
    end = 0
    while start := _NOT_SPACE.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise InputError(f"not JSON at line {error.lineno}, column {error.colno}: {error.msg}") from None
        yield from fields.records(value if isinstance(value, list) else [value])


def _runs(records: list[Record]) -> list[Run]:
    for format in FORMATS.values():
        if any(map(format.matches, records)):
            runs = list(format.read(records))
            if not any(run.events for run in runs):
                raise InputError("holds no events of a run")
            return runs
    raise InputError(f"not an agent's run in a known format: {', '.join(FORMATS)}" if records else "is empty")
