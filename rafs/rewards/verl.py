"""The reward as verl calls it: one completion at a time, from a pool of threads."""

import warnings
from collections.abc import Mapping
from functools import cache
from typing import Any

from rafs.config import Preset
from rafs.rewards.rewarder import Rewarder

PROBLEM_KEYS = ("question", "problem", "prompt")
"""verl passes no prompt. Its scripts also keep the reference solution in `extra_info`, which isn't read."""


def compute_score(
    data_source: object,
    solution_str: str,
    ground_truth: str | int | float | None,
    extra_info: Mapping[str, Any] | None = None,
    *,
    preset: Preset | None = None,
    config: str | None = None,
    use_gold: bool = True,
    **_: object,
) -> dict[str, float]:
    """The reward as `score`, with figures to log. The options come from verl's `reward_kwargs`.

    >>> compute_score("gsm8k", "#### 42", "42", {"question": "Double 21."})["score"]
    0.2
    """
    info = extra_info or {}
    problem = next((info[key] for key in PROBLEM_KEYS if info.get(key) is not None), None)
    if problem is None:
        warnings.warn(
            "extra_info has no 'question', so rafs can't check the working against the problem.", stacklevel=1
        )
    reward = _rewarder(preset, config, use_gold).reward(problem or "", solution_str, ground_truth)
    metrics = reward.metrics
    return {"score": reward.value, "acc": metrics["rafs/correct"], **metrics}


@cache
def _rewarder(preset: Preset | None, config: str | None, use_gold: bool) -> Rewarder:
    """The settings are read once, so that editing their file can't change a run under way."""
    return Rewarder(preset, config=config, use_gold=use_gold)
