"""Whether the thresholds in use were calibrated for the settings and models in use."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from rafs.config import Config
from rafs.verifiers.builtin import BuiltinVerifier

_CONNECTION = {"base_url", "api_key_env", "concurrency", "retries", "timeout"}
_NO_EFFECT_ON_SCORES: dict[str, Any] = {
    **dict.fromkeys(("prm", "judge", "validator", "generator"), _CONNECTION),
    "verifiers": {"__all__": _CONNECTION},
    "allow_shared_family": True,
    "cache": True,
    "builtin": True,
}


def is_calibrated(config: Config, plugged_in: Sequence[str], builtin: BuiltinVerifier) -> bool:
    """Whether these are what `rafs calibrate` recorded or, with no record, what the weights were set for."""
    defaults = builtin.completed(Config(preset=config.preset))
    expected = config.calibration_digest or calibration_digest(defaults, (), builtin.digest)
    return calibration_digest(config, plugged_in, builtin.digest) == expected


def calibration_digest(config: Config, plugged_in: Sequence[str], builtin: str) -> str:
    """A hash of the thresholds and all that they depend on. `builtin` is the built-in verifier's digest."""
    settings = config.model_dump(mode="json", include={"preset", "weights", "thresholds", "fusion"})
    models = config.models.model_dump(mode="json", exclude=_NO_EFFECT_ON_SCORES) if plugged_in else None
    settings["cascade"] = config.cascade and bool(plugged_in)
    # A default of 0 is read back from a file as 0.0.
    record = json.loads(json.dumps([settings, models, sorted(plugged_in), builtin]), parse_int=float)
    return hashlib.blake2b(json.dumps(record, sort_keys=True).encode(), digest_size=16).hexdigest()
