"""Where batches are scored. An engine yields each batch's rows as it finishes, in any order."""

from collections.abc import Callable, Generator
from typing import Literal

from rafs.batch.engines import local, ray_data
from rafs.batch.engines.work import OutputRows
from rafs.batch.plan import Batches
from rafs.config import Config
from rafs.errors import ConfigError

EngineName = Literal["local", "ray"]
Engine = Callable[[Batches, Config, int | None], Generator[OutputRows, None, None]]

ENGINES: dict[EngineName, Engine] = {"local": local.run, "ray": ray_data.run}


def check_workers(workers: int | None) -> None:
    if workers is not None and workers < 1:
        raise ConfigError(f"the number of workers must be at least 1, not {workers}")


__all__ = ["ENGINES", "EngineName", "check_workers"]
