"""Compares lines of code wherever they appear: in an edit, a diff, a numbered listing or a search result."""

import re
from collections import defaultdict
from dataclasses import dataclass

# A line in the form in which it is compared: no spaces, quotes, commas, line numbers or diff marks.
Key = bytes

# Shorter lines, such as `return None`, turn up in unrelated code.
MIN_KEY_LENGTH = 12

_IGNORED = b" \t\r\"',;\\"
_LINE_PREFIX = re.compile(
    rb"\n(?=[\d+<>-]|[\w./-]++:)(?:(?:[\w./-]{1,99}+:)?[\w./-]{1,200}\.\w++:)?\d*+(?:[:|-]|\xe2\x86\x92)?[+<>-]?"
)
_BOILERPLATE = re.compile(rb"import|from[\w.]+import|\W*$")
_FILE_HEADER = re.compile(
    r"""diff --git \S+ (?:b/)?(\S+)|\+\+\+ (?:b/)?(\S+)|\*\*\* \w+ File: (\S+)|\s*"filename": "([^"]+)"""
)
_DIFF_MARKS = ("diff --git ", "@@ -", "*** Begin Patch")
_LINE_NUMBER = re.compile(r"^\d+[:-]", re.MULTILINE)

_TEST_FOLDERS = {"test", "tests", "testing", "__tests__", "spec", "testdata", "fixtures"}
_TEST_NAME = re.compile(r"^(?:tests?|conftest)[_.]|[_.](?:test|spec)\.\w+$|Tests?\.\w+$")
_SCRATCH_NAME = re.compile(r"repro|^(?:debug|check|verify|demo|scratch|tmp|temp)_|\.(?:md|rst|txt|log|out)$")
TEMPORARY_FOLDERS = ("/tmp", "/var/tmp", "/dev")


def keys(text: str) -> list[Key]:
    """Normalise each line of a text into the key by which it is compared."""
    squeezed = b"\n" + text.encode("utf-8", "replace").translate(None, _IGNORED)
    return _LINE_PREFIX.sub(b"\n", squeezed).split(b"\n")[1:]


def distinctive_lines(text: str) -> dict[Key, str]:
    """The lines, by key, that are unlikely to occur in unrelated code."""
    pairs = zip(keys(text), text.split("\n"), strict=True)
    return {key: line for key, line in pairs if len(key) >= MIN_KEY_LENGTH and not _BOILERPLATE.match(key)}


@dataclass(slots=True)
class Change:
    """What a diff or an edit does to one file. The path is empty when it isn't known."""

    path: str
    old: str = ""
    new: str = ""


def is_diff(text: str) -> bool:
    """Whether the text holds a diff."""
    return any(mark in text for mark in _DIFF_MARKS)


def changes(diff: str) -> list[Change]:
    """The removed and added lines of a diff, even one cut by `head`, filtered by `grep` or quoted in JSON."""
    if '"@@ -' in diff or "\\n@@ -" in diff:
        diff = diff.replace("\\n", "\n").replace("\\t", "\t")
    files: defaultdict[str, dict[str, list[str]]] = defaultdict(lambda: {"-": [], "+": []})
    path = ""
    for line in _LINE_NUMBER.sub("", diff).split("\n"):
        if header := _FILE_HEADER.match(line):
            path = header[header.lastindex or 0]
        elif line.startswith(("+", "-")) and not line.startswith("--- "):
            files[path][line[0]].append(line[1:])
    return [Change(path, "\n".join(lines["-"]), "\n".join(lines["+"])) for path, lines in files.items()]


def is_test(path: str) -> bool:
    """Whether a file is a test. Only the nearest folders count: a whole checkout may lie under `test/`."""
    *folders, name = path.split("/")
    return bool(_TEST_NAME.search(name)) or not _TEST_FOLDERS.isdisjoint(folders[-3:])


def is_source(path: str) -> bool:
    """Whether a file can be part of a fix, which tests, notes and throwaway scripts are not."""
    folder, _, name = path.rpartition("/")
    return not (is_test(path) or folder in TEMPORARY_FOLDERS or _SCRATCH_NAME.search(name))


def tail(path: str) -> str:
    """A file's name with its parent folder, which identifies it in another copy of the project."""
    return "/".join(path.split("/")[-2:])
