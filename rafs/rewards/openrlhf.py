"""The reward as OpenRLHF calls it, from a file or over HTTP. This file can be its `--reward.remote_url`."""

import logging
from collections.abc import Sequence
from typing import Any

from rafs.errors import InputError
from rafs.rewards.reward import Reward
from rafs.rewards.rewarder import Rewarder
from rafs.rewards.rollout import Rollout
from rafs.rewards.templates import response_in

_DEFAULT_REWARDER = Rewarder()


def reward_func(
    queries: Sequence[str],
    prompts: Sequence[str],
    labels: Sequence[Any] | None = None,
    *,
    rewarder: Rewarder = _DEFAULT_REWARDER,
) -> dict[str, Any]:
    """Reward completions, as OpenRLHF's reward function.

    Args:
        queries: Each is a prompt followed by its response.
        prompts: The prompts alone.
        labels: The gold answers, if there are any.
        rewarder: Your own `Rewarder`, for other settings.

    Returns:
        `rewards`, `scores` (the same values) and `extra_logs`: numbers for one query, lists for several.

    Example:
        >>> reward_func(["Double 21. It is 42"], ["Double 21."], ["42"])["rewards"]
        0.82
    """
    try:
        return to_reply(rewarder.rewards(to_rollouts(queries, prompts, labels)))
    except Exception:
        # OpenRLHF swallows the exception, and mentions it only among its routine messages.
        logging.getLogger("rafs").exception("rafs gave no reward")
        raise


def to_rollouts(
    queries: Sequence[str], prompts: Sequence[str], labels: Sequence[Any] | None
) -> list[Rollout]:
    """Split each query into its prompt and its response, and pair them with the label."""
    labels = [None] * len(queries) if labels is None else labels
    if isinstance(queries, str) or not all(isinstance(text, str) for text in (*queries, *prompts)):
        raise InputError("The queries and the prompts must be lists of text.")
    if not len(queries) == len(prompts) == len(labels):
        raise InputError(
            f"There are {len(queries)} queries, {len(prompts)} prompts and {len(labels)} labels."
        )
    return list(map(Rollout, prompts, map(response_in, queries, prompts), labels))


def to_reply(rewards: Sequence[Reward]) -> dict[str, Any]:
    """Plain numbers for one query, which is what OpenRLHF sends, and lists for several.

    It puts each figure into a tensor of one element, where a list would add a dimension.
    """

    def column(figures: list[float]) -> float | list[float]:
        return figures[0] if len(figures) == 1 else figures

    values, metrics = column([reward.value for reward in rewards]), [reward.metrics for reward in rewards]
    logs = {name: column([figures[name] for figures in metrics]) for name in (metrics[0] if metrics else ())}
    return {"rewards": values, "scores": values, "extra_logs": logs}
