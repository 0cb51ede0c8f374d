"""Scores on a Ray cluster, with Ray Data. Only the driver needs the files."""

import logging
import os
import pickle
import secrets
import site
import tempfile
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rafs.batch.engines.sizing import BYTES_PER_NEURAL_WORKER, has_own_models, thread_limits
from rafs.batch.engines.work import OutputRows, score_batch
from rafs.batch.plan import Batches
from rafs.config import Config
from rafs.errors import ConfigError, RafsError
from rafs.scorer import scorer_for

# For a cluster that we start. Ray reads its token once a process, so every such cluster gets the same.
_TOKEN = secrets.token_hex()


class ScoreBatches:
    """One Ray actor. It lives for the whole run, so its models are loaded once."""

    def __init__(self, config: Config) -> None:
        self._config = config

    def __call__(self, block: Any) -> Any:
        try:
            reply: OutputRows | RafsError = score_batch(scorer_for(self._config), _unwrap(block))
        except RafsError as error:  # Sent as a value, since Ray would bury the message in a traceback.
            reply = error
        return _wrap(reply)


def run(batches: Batches, config: Config, workers: int | None) -> Generator[OutputRows, None, None]:
    """Ray starts a worker again if it dies, and gives its batches to be done again."""
    if find_spec("ray") is None:
        raise ConfigError("--engine ray needs Ray: install rafs with its 'ray' extra")
    if not batches.total:
        return
    with _cluster() as environment:
        import ray

        resources, room = _resources(config, ray.cluster_resources())
        threads = thread_limits(int(resources["num_cpus"]))
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        blocks: list[Any] = [ray.put(_wrap(batch)) for batch in batches.items]
        replies = ray.data.from_arrow_refs(blocks).map_batches(
            ScoreBatches,
            fn_constructor_args=(config,),
            batch_size=1,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(min_size=1, max_size=min(workers or room, batches.total)),
            runtime_env={"env_vars": threads | environment},
            **resources,
        )
        try:
            for block in replies.iter_batches(batch_size=1, batch_format="pyarrow", prefetch_batches=0):
                if isinstance(reply := _unwrap(block), RafsError):
                    raise reply
                yield reply
        except ray.exceptions.RayError as error:
            raise RafsError(f"Ray could not finish the run: {error}") from None


def _resources(config: Config, cluster: dict[str, float]) -> tuple[dict[str, Any], int]:
    """What each worker asks Ray for, and how many the cluster has room for."""
    cores, gpus = max(1, int(cluster.get("CPU", 1))), int(cluster.get("GPU", 0))
    if config.preset == "fast" and not has_own_models(config):
        return {"num_cpus": 1}, cores
    if gpus:
        return {"num_cpus": 1, "num_gpus": 1}, gpus
    affordable = int(cluster.get("memory", 0)) // BYTES_PER_NEURAL_WORKER
    return {"num_cpus": 1}, 1 if has_own_models(config) else max(1, min(cores, affordable))


def _wrap(value: object) -> Any:
    import pyarrow as pa

    return pa.table({"pickled": [pickle.dumps(value)]})


def _unwrap(block: Any) -> Any:
    return pickle.loads(block["pickled"][0].as_py())


@contextmanager
def _cluster() -> Iterator[dict[str, str]]:
    """Join the cluster at `RAY_ADDRESS`, or else start one here. Yields the environment for its workers."""
    address = os.environ.get("RAY_ADDRESS")
    with ExitStack() as stack:
        environment = {} if address else stack.enter_context(_loopback_settings())
        import ray

        if not ray.is_initialized():
            options = {"address": address} if address else {"address": "local", "include_dashboard": False}
            try:
                ray.init(logging_level=logging.ERROR, log_to_driver=False, **options)
            except (ConnectionError, ValueError) as error:
                raise ConfigError(f"can't use the Ray cluster at {options['address']}: {error}") from None
            stack.callback(ray.shutdown)
        yield environment


@contextmanager
def _loopback_settings() -> Iterator[dict[str, str]]:
    """Settings for a cluster that listens on loopback only and calls no other host.

    Even with usage statistics off, Ray asks three clouds' metadata services where it is, unless it finds a
    cluster file in the home folder. So the cluster gets a home of its own, and the workers get the real one.
    """
    real_home = str(Path.home())
    with tempfile.TemporaryDirectory() as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        changes = {
            "HOME": home,
            "PYTHONUSERBASE": site.getuserbase(),
            "RAY_AUTH_TOKEN": _TOKEN,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Despite its name, this means loopback on Linux too.
        }
        before = {name: os.environ[name] for name in changes if name in os.environ}
        os.environ.update(changes)
        try:
            yield {"HOME": real_home}
        finally:
            for name in changes:
                del os.environ[name]
            os.environ.update(before)
