"""What every group of settings shares: no unknown keys, no mutation, errors that name the key."""

import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from rafs.errors import ConfigError

if TYPE_CHECKING:
    from pydantic._internal._model_construction import ModelMetaclass
else:
    ModelMetaclass = type(BaseModel)


class _NamesTheKey(ModelMetaclass):
    """Translates only the outermost call, so that a nested key keeps its whole path."""

    def __call__(cls, /, **settings: Any) -> Any:
        try:
            return super().__call__(**settings)
        except ValidationError as error:
            raise ConfigError("; ".join(map(_describe, error.errors()))) from None


def _describe(fault: Any) -> str:
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        return f"unknown setting '{key}'"
    message = fault["msg"].removeprefix("Value error, ")
    return f"bad value for '{key}': {message}" if key else str(message)


class Settings(BaseModel, metaclass=_NamesTheKey):
    """A frozen, hashable group of settings."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    def __hash__(self) -> int:
        return hash(self.model_dump_json())

    @classmethod
    def from_toml(cls, path: str | Path) -> Self:
        """Read the settings from a TOML file. Keys that it leaves out keep their defaults."""
        try:
            return cls(**tomllib.loads(Path(path).read_text(encoding="utf-8-sig")))
        except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError, ConfigError) as error:
            raise ConfigError(f"{path}: {error}") from None

    def replace(self, **changes: Any) -> Self:
        """A copy with some settings changed, and checked again."""
        return type(self)(**self.model_dump(exclude_unset=True) | changes)
