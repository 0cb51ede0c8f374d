"""Which API key goes to which server. A key that no setting names goes to one server at most."""

import os
from collections.abc import Iterable
from itertools import permutations
from urllib.parse import urlsplit

from rafs.config import ModelSpec
from rafs.errors import ConfigError
from rafs.models.cache import digest

DEFAULT_VARIABLE = "RAFS_API_KEY"
_DEFAULT_PORTS = {"http": 80, "https": 443}

# For each key that a server has accepted in this process, by the key's hash: the model that it was sent for.
_accepted: dict[str, ModelSpec] = {}


def is_openai(spec: ModelSpec) -> bool:
    """Whether the model is served by OpenAI's own host."""
    return _host(spec) == "api.openai.com"


def key_variable(spec: ModelSpec) -> str:
    """The environment variable that holds the key of a model's server."""
    return spec.api_key_env or ("OPENAI_API_KEY" if is_openai(spec) else DEFAULT_VARIABLE)


def read_key(spec: ModelSpec) -> str:
    """The key of a model's server, which is empty if it has none."""
    key = _value(spec)
    if spec.api_key_env and not key:
        raise ConfigError(f"the environment variable that api_key_env names for '{spec.name}' is not set")
    if not (key.isascii() and key.isprintable()):
        raise ConfigError(f"the key in {key_variable(spec)} holds characters that can't be sent")
    return key


def check_keys(specs: Iterable[ModelSpec | None]) -> None:
    """Refuse the models of one run if the default key would reach two of their servers."""
    for spec, other in permutations([spec for spec in specs if spec and spec.base_url], 2):
        if _has_default_key(spec) and _value(spec) == _value(other) and _origin(spec) != _origin(other):
            raise _two_servers(spec, other)


def check_unclaimed(spec: ModelSpec) -> None:
    """Refuse to send the default key if another server has accepted it, as for models built apart."""
    owner = _accepted.get(digest(_value(spec)), spec)
    if _has_default_key(spec) and _origin(owner) != _origin(spec):
        raise _two_servers(spec, owner)


def claim(spec: ModelSpec) -> None:
    """Record that the model's server has accepted its key."""
    _accepted.setdefault(digest(_value(spec)), spec)


def _value(spec: ModelSpec) -> str:
    return os.environ.get(key_variable(spec), "").strip()


def _has_default_key(spec: ModelSpec) -> bool:
    return not spec.api_key_env and not is_openai(spec) and bool(_value(spec))


def _host(spec: ModelSpec) -> str | None:
    return urlsplit(spec.base_url or "").hostname


def _origin(spec: ModelSpec) -> tuple[str, str | None, int]:
    url = urlsplit(spec.base_url or "")
    return url.scheme, url.hostname, url.port or _DEFAULT_PORTS[url.scheme]


def _two_servers(spec: ModelSpec, other: ModelSpec) -> ConfigError:
    return ConfigError(
        f"the key in {DEFAULT_VARIABLE} would go to two servers, {spec.base_url} and {other.base_url}. "
        "Unset it, put each server's key in a variable of its own, and name that in the model's api_key_env "
        "setting. A server that needs no key names none"
    )
