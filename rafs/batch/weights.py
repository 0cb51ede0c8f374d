"""Identifies the weights that a run uses, so that a resumed run never mixes the results of two models."""

from pathlib import Path

from rafs.config import Config, Models
from rafs.models.cache import file_stamps
from rafs.models.runtime import fingerprint
from rafs.scorer import scorer_for
from rafs.verifiers.checkpoint import BUNDLED

_last_seen: dict[Config, list[object]] = {}


def weights_in_use(config: Config) -> list[object]:
    """The identity of the built-in weights, and of each model that the user named to run in this process.

    If it has changed since the last call, the models that this process has loaded are dropped.
    A served model is known only by its name, which the settings hold.
    """
    models, stock = config.models, Models()
    specs = (*models.verifiers, models.judge, models.validator, models.generator)
    prm = models.prm if config.preset == "accurate" and models.prm != stock.prm else None
    names = [spec.name for spec in (*specs, prm) if spec and not spec.base_url]
    names += [name for role, name in config.preset_models.items() if name != getattr(stock, role)]
    identity: list[object] = [
        file_stamps(Path(models.builtin or BUNDLED).expanduser()),
        *map(fingerprint, names),
    ]
    if _last_seen.get(config, identity) != identity:
        scorer_for.cache_clear()
    _last_seen[config] = identity
    return identity
