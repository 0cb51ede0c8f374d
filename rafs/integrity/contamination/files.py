"""Gathers each problem's solutions from any number of files, and joins them with the benchmark's gold."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rafs.errors import InputError
from rafs.files import Row, read_rows, write_rows
from rafs.files.formats import format_named
from rafs.files.layouts import HarnessLog
from rafs.files.reader import describe
from rafs.files.rows import Fields
from rafs.integrity.contamination.columns import KNOWN_NAMES, RowView, check_roles
from rafs.integrity.contamination.problems import Problem
from rafs.integrity.contamination.records import Attempt, Record, read_record

Paths = str | Path | Iterable[str | Path]


def read_solutions(
    files: Paths,
    *,
    gold: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    pool_models: bool = False,
    encoding: str | None = None,
) -> list[Problem]:
    """Read stored solutions, and group them by problem and model.

    Args:
        files: One or more files of solutions, such as SWE-bench predictions.
        gold: The benchmark's own file, for the statements and reference solutions.
        columns: Column names by role, where they are not the usual ones.
        pool_models: Group solutions by problem alone. Different models differ whether or not they recall, so
            this is for runs of one model under several names.
        encoding: The files' text encoding, if it can't be detected.

    Returns:
        One `Problem` for each problem and model.

    Raises:
        InputError: If any row can't be read, since leaving it out could change a verdict.

    Example:
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = Path(folder, "solutions.jsonl")
        ...     _ = path.write_text('{"task_id": "add", "solutions": ["a + b", "b + a"]}')
        ...     [problem] = read_solutions(path)
        >>> problem.id, len(problem.solutions)
        ('add', 2)
    """
    solved, benchmark = _read(files, gold or (), columns or {}, encoding)
    gathered = _gather(solved)
    if gold:
        gathered = _joined(gathered, _gather(benchmark), describe(gold))

    problems = []
    for number, records in enumerate(gathered, 1):
        by_model: defaultdict[str | None, list[Attempt]] = defaultdict(list)
        for attempt in (attempt for record in records for attempt in record.attempts):
            by_model[None if pool_models else attempt.model].append(attempt)
        problem = _problem(records, number)
        problems += [_solved(problem, model, attempts) for model, attempts in by_model.items()] or [problem]
    return problems


def read_problems(
    files: Paths, *, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> list[Problem]:
    """Read a benchmark's statements and gold. Here the columns `patch` and `solution` are gold.

    Args:
        files: One or more of the benchmark's own files.
        columns: Column names by role, where they are not the usual ones.
        encoding: The files' text encoding, if it can't be detected.

    Returns:
        The problems, with no solutions.

    Raises:
        InputError: If any row can't be read.

    Example:
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = Path(folder, "problems.jsonl")
        ...     _ = path.write_text('{"task_id": "add", "problem": "Add a and b.", "solution": "a + b"}')
        ...     [problem] = read_problems(path)
        >>> problem.statement, problem.gold
        ('Add a and b.', 'a + b')
    """
    _, records = _read((), files, columns or {}, encoding)
    return [_problem(each, number) for number, each in enumerate(_gather(records), 1)]


def write_solutions(
    path: str | Path, problems: Iterable[Problem], *, inputs: Iterable[str | Path] = ()
) -> None:
    """Write one row for each solution, in a form that `read_solutions` reads back.

    Args:
        path: The output file. Its extension gives the format.
        problems: The problems with their solutions.
        inputs: Files that must not be overwritten.

    Example:
        >>> import tempfile
        >>> from rafs.integrity.contamination import Solution
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = Path(folder, "solutions.jsonl")
        ...     write_solutions(path, [Problem("add", (Solution("a + b"),))])
        ...     read_solutions(path)[0].solutions[0].reply
        'a + b'
    """
    rows = (
        {
            "problem_id": problem.id,
            "problem": problem.statement,
            "gold": problem.gold,
            "group": problem.group,
            "model": problem.model,
            "deterministic": problem.deterministic,
            "temperature": 0 if problem.greedy else None,
            "reply": solution.reply,
            "model_patch": solution.patch,
            "latency": solution.latency,
            "thought": solution.thought,
            "finish_reason": "length" if solution.cut_off else "stop",
        }
        for problem in problems
        for solution in problem.solutions
    )
    write_rows(path, rows, inputs=inputs)


def _read(
    solutions: Paths, benchmark: Paths, named: Mapping[str, str], encoding: str | None
) -> tuple[list[Record], list[Record]]:
    """The records of both kinds of file. A column that the user names need only be in one of the files."""
    check_roles(named)
    missing = set(named.values())

    def records(path: str | Path, *, solved: bool) -> Iterator[Record]:
        harness, row = HarnessLog(), None
        for row in read_rows(path, names=[*KNOWN_NAMES, *named.values()], encoding=encoding):
            try:
                for fields in _plain_rows(row, path, harness):
                    view = RowView(fields, named)
                    present = {role: name for role, name in named.items() if view.holds_anywhere(name)}
                    missing.difference_update(present.values())
                    yield read_record(fields, present, solved=solved)
            except InputError as error:
                raise InputError(f"{describe(path)}, line {row.line}: {error}") from None
        if row is None:
            raise InputError(f"{describe(path)} has no rows")

    attempts = [record for path in _paths(solutions) for record in records(path, solved=True)]
    references = [record for path in _paths(benchmark) for record in records(path, solved=False)]
    if missing:
        raise InputError(f"there is no column '{min(missing)}'")
    return attempts, references


def _paths(files: Paths) -> list[str | Path]:
    paths = [files] if isinstance(files, str | Path) else list(files)
    for path, count in Counter(Path(path).resolve() for path in paths).items():
        if count > 1:
            raise InputError(f"{path} is named twice, which would make its solutions look repeated")
    return paths


def _plain_rows(row: Row, path: str | Path, harness: HarnessLog) -> Iterable[Fields]:
    if row.error:
        raise InputError(row.error)
    if harness.recognises(row.fields):
        return harness.plain_rows(row.fields)
    # SWE-bench also takes predictions as one object, keyed by instance.
    if all(isinstance(cell, Mapping) and "model_patch" in cell for cell in row.fields.values()):
        return [{"instance_id": name, **cell} for name, cell in row.fields.items()]
    # A table keeps a spreadsheet from running a cell such as `--- a/file`, and that has to be undone.
    restore = format_.unescape_cell if (format_ := format_named(Path(path))) else str
    return [{name: restore(cell) if isinstance(cell, str) else cell for name, cell in row.fields.items()}]


def _gather(records: Iterable[Record]) -> list[list[Record]]:
    """The rows of each problem."""
    gathered: defaultdict[str | None, list[Record]] = defaultdict(list)
    for record in records:
        gathered[record.id if record.names_problem else record.statement or record.id].append(record)
    return list(gathered.values())


def _joined(solved: list[list[Record]], references: list[list[Record]], source: str) -> list[list[Record]]:
    """Each problem's rows, after those of the benchmark that have its id or its statement."""
    index = {key: records for records in references for record in records for key in _keys(record)}
    matches = [next((index[key] for key in _keys(records[0]) if key in index), []) for records in solved]
    if not any(matches):
        raise InputError(f"{source} has none of these problems, by id or by statement")
    return [match + records for match, records in zip(matches, solved, strict=True)]


def _keys(record: Record) -> Iterator[str]:
    """The keys to join a record on. A plain `id` beside a statement may be a row number, so it is not one."""
    if record.id and (record.names_problem or not record.statement):
        yield record.id
    if record.statement:
        yield record.statement


def _problem(records: Sequence[Record], number: int) -> Problem:
    name = next(filter(None, (record.id for record in records)), str(number))
    groups = sorted({record.group for record in records if record.group})
    if len(groups) > 1:
        raise InputError(f"{name} is in two groups, '{groups[0]}' and '{groups[1]}'")
    gold = next((record.gold for record in records if record.gold), None)
    statement = next((record.statement for record in records if record.statement), None)
    return Problem(name, gold=gold, statement=statement, group=groups[0] if groups else None)


def _solved(problem: Problem, model: str | None, attempts: Sequence[Attempt]) -> Problem:
    """Attach the attempts. Two that are deterministic or greedy mark them all, since those two will agree."""
    solutions, _, flags, temperatures = zip(*attempts, strict=True)
    greedy = temperatures.count(0) > 1
    is_known = set(flags) != {None} or (any(temperatures) and not greedy)
    deterministic = flags.count(True) > 1 if is_known else None
    return replace(problem, solutions=solutions, model=model, deterministic=deterministic, greedy=greedy)
