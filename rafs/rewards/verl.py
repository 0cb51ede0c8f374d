"""The reward as verl calls it: one completion at a time, from a pool of threads."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from rafs.config import Preset
from rafs.errors import ConfigError
from rafs.reading import Gold, read_problem
from rafs.rewards.rewarder import Rewarder
from rafs.rewards.rollout import Rollout
from rafs.rewards.thinking import ThinkingDetector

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
    proofs_only: bool = False,
    thinking: bool | None = None,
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
        proofs_only: Use only the match with `ground_truth` and the exact checks.
        thinking: Whether the chat template opens a think block. By default, the completions tell.

    Returns:
        The reward under `score`, correctness under `acc`, and `Reward.metrics` for the log.

    Raises:
        ConfigError: `extra_info` has no problem, and `proofs_only` is not set.

    Example:
        >>> compute_score("gsm8k", "#### 42", "42", {"question": "Double 21."})["score"]
        0.82
    """
    info = extra_info or {}
    given = (info[key] for key in PROBLEM_KEYS if info.get(key) is not None)
    # Parquet gives a list of messages back as a NumPy array.
    prompts = (value.tolist() if hasattr(value, "tolist") else value for value in given)
    problem = next((prompt for prompt in prompts if read_problem(prompt).strip()), None)
    if problem is None and not proofs_only:
        raise ConfigError(
            "verl passes no prompt, and rafs can't judge working without its problem. Store the problem in"
            " each row's extra_info['question'], or reward answer match and proofs alone with"
            " +reward.custom_reward_function.reward_kwargs.proofs_only=True"
        )
    rewarder, detector = _for_run(preset, config, use_gold, proofs_only)
    is_opened = detector.observe([solution_str]) if thinking is None else thinking
    (reward,) = rewarder.rewards([Rollout(problem or "", solution_str, ground_truth, thinking=is_opened)])
    metrics = reward.metrics
    return {"score": reward.value, "acc": metrics["rafs/correct"], **metrics}


@cache
def _for_run(
    preset: Preset | None, config: str | None, use_gold: bool, proofs_only: bool
) -> tuple[Rewarder, ThinkingDetector]:
    """The settings are read once, so that editing their file can't change a run under way."""
    return Rewarder(preset, config=config, use_gold=use_gold, proofs_only=proofs_only), ThinkingDetector()
