"""The reward as TRL's `GRPOTrainer` and `RLOOTrainer` call it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from rafs.config import Config, Preset
from rafs.errors import InputError
from rafs.reading import TraceInput
from rafs.rewards.rewarder import Rewarder
from rafs.rewards.rollout import CUT_OFF, Prompt, Rollout, is_given

GOLD_COLUMNS = ("answer", "solution", "ground_truth")


def trl_reward(
    preset: Preset | None = None,
    *,
    config: Config | str | Path | None = None,
    group: bool = False,
    use_gold: bool = True,
    gold_column: str | None = None,
    max_completion_length: int | None = None,
) -> "TrlReward":
    """A function for a trainer's `reward_funcs`. The first four arguments are those of `Rewarder`.

    Gold comes from `gold_column`, or else from `answer`, `solution` or `ground_truth`. TRL doesn't say
    which completions it cut off: give its `max_completion_length`, and those that reach it get 0.

    >>> trl_reward()(prompts=["Double 21."] * 2, completions=["42", "44"], answer=["42"] * 2)
    [0.2, 0.0]
    """
    rewarder = Rewarder(preset, config=config, group=group, use_gold=use_gold)
    return TrlReward(rewarder, gold_column, max_completion_length)


@dataclass(frozen=True)
class TrlReward:
    """An object and not a closure, because TRL pickles it into a worker process."""

    rewarder: Rewarder
    gold_column: str | None
    max_completion_length: int | None

    __name__ = "rafs"

    def __call__(
        self,
        prompts: Sequence[Prompt],
        completions: Sequence[TraceInput | None],
        completion_ids: Sequence[Sequence[int]] | None = None,
        log_metric: Callable[[str, float], None] | None = None,
        log_extra: Callable[[str, list[str]], None] | None = None,
        **columns: Any,
    ) -> list[float]:
        count = len(completions)
        golds, endings = self._golds(columns, count), self._finish_reasons(completion_ids, count)
        if not len(prompts) == len(golds) == len(endings) == count:
            raise InputError("Each completion needs one prompt, and one value in each column.")
        rewards = self.rewarder.rewards(list(map(Rollout, prompts, completions, golds, endings)))
        if log_metric and rewards:
            metrics = [reward.metrics for reward in rewards]
            for name in metrics[0]:
                log_metric(name, fmean(figures[name] for figures in metrics))
        if log_extra:
            log_extra("rafs/reason", [" ".join(reward.result.reasons) for reward in rewards])
        return [reward.value for reward in rewards]

    def _golds(self, columns: dict[str, Any], count: int) -> Sequence[Any]:
        """A mixed dataset may fill one column in some rows, and another in the rest."""
        if self.gold_column and self.gold_column not in columns:
            raise InputError(f"The dataset has no column '{self.gold_column}'.")
        names = [self.gold_column] if self.gold_column else GOLD_COLUMNS
        rows = zip(*(columns[name] for name in names if name in columns), strict=False)
        return [next(filter(is_given, row), None) for row in rows] or [None] * count

    def _finish_reasons(self, ids: Sequence[Sequence[int]] | None, count: int) -> list[str | None]:
        if ids is None or self.max_completion_length is None:
            return [None] * count
        return [CUT_OFF if len(tokens) >= self.max_completion_length else None for tokens in ids]
