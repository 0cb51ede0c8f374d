"""Inputs that are URLs. fsspec fetches them, and `UPath` gives them the methods of a path."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from rafs.errors import InputError, RafsError
from rafs.result.wording import printable

SILENT_SECONDS = 60
"""How long a web server may send nothing. aiohttp's own limit is on the whole download, however large."""

_URL = re.compile(r"(?:\w+::)*[A-Za-z][\w+.-]+://")
_WEB = ("http://", "https://")
# A password may hold `@`, or `/` as an AWS key does. A colon before digits and a slash is a port's.
_LOGIN = re.compile(r"(?<=://)(?:[^/?\s]*@|[^/:@\[\s]*:(?!\d*/|:)[^@\s]*@)")
# In a store, a `?` with no `=` after it is a glob.
_QUERY = re.compile(r"(https?://[^?#\s]*)[?#]\S*|(?<=\S)\?[^\s=]*=\S*", re.IGNORECASE)


def is_url(path: object) -> bool:
    """Whether an input is a URL, as text or as the path that `as_path` made of it."""
    return _URL.match(str(path)) is not None


def is_web(path: object) -> bool:
    """Whether an input is on a web server. It has no folders, and a `?` in it is no glob."""
    return str(path).lower().startswith(_WEB)


def as_path(path: str | Path) -> Path:
    """A local path, or a `UPath` for a URL. Raises `InputError` if fsspec doesn't know its protocol."""
    if not isinstance(path, str) or not is_url(path):
        return Path(path) if isinstance(path, str) else path

    from upath import UPath

    options: dict[str, Any] = {}
    if is_web(path):
        from aiohttp import ClientTimeout

        timeout = ClientTimeout(sock_connect=SILENT_SECONDS, sock_read=SILENT_SECONDS)
        options["client_kwargs"] = {"timeout": timeout, "trust_env": True}
    with as_input_error(path):
        found = UPath(path, **options)
    return Path(found.path) if found.protocol in ("file", "local") else cast(Path, found)


def without_secrets(path: str | Path) -> str:
    """A path as messages and results show it. A URL loses its password and its query, such as a signature."""
    if not is_url(path):
        return str(path)
    return re.split("[?#]", _LOGIN.sub("", str(path)))[0] if is_web(path) else _redacted(str(path))


def _redacted(text: str) -> str:
    return _QUERY.sub(r"\1", _LOGIN.sub("", text))


def matches(pattern: Path) -> list[Path]:
    """The files and folders that a URL with a glob in it stands for."""
    url: Any = pattern
    return [url.with_segments(url.fs.unstrip_protocol(found)) for found in url.fs.glob(url.path)]


def download(path: Path, copy: Path) -> None:
    """Copy a URL's content to disk. Formats look ahead and go back, which would fetch it many times."""
    url: Any = path
    with as_input_error(path):
        url.fs.get_file(url.path, str(copy))


@contextmanager
def as_input_error(path: str | Path) -> Iterator[None]:
    """Each file system raises the errors of its own client, and they share no base class."""
    try:
        yield
    except Exception as error:
        if isinstance(error, RafsError) or not is_url(path):
            raise
        cause = "No such file" if isinstance(error, FileNotFoundError) else str(error) or type(error).__name__
        raise InputError(printable(f"{without_secrets(path)}: {_redacted(cause)}")) from None
