"""The reward as verl calls it: one completion at a time, from a pool of threads."""

import warnings
from collections.abc import Mapping
from functools import cache
from typing import Any

from rafs.config import Preset
from rafs.reading import Gold
from rafs.rewards.rewarder import Rewarder

PROBLEM_KEYS = ("question", "problem", "prompt")
"""verl passes no prompt. Its scripts also keep the reference solution in `extra_info`, which isn't read."""


def compute_score(
    data_source: object,
    solution_str: str,
    ground_truth: Gold | None,
    extra_info: Mapping[str, Any] | None = None,
    *,
    preset: Preset | None = None,
    config: str | None = None,
    use_gold: bool = True,
    **_: object,
) -> dict[str, float]:
    """Reward one completion, as verl's custom reward function. Options come from its `reward_kwargs`.

    Args:
        data_source: Not used.
        solution_str: The completion.
        ground_truth: The right answer or a reference solution.
        extra_info: Holds the problem, under `question`, `problem` or `prompt`.
        preset: `fast` unless this or `config` names another.
        config: The path of a TOML file.
        use_gold: Whether `ground_truth` decides the reward's range.

    Returns:
        The reward under `score`, correctness under `acc`, and `Reward.metrics` for the log.

    Example:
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
