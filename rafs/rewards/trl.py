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
from rafs.rewards.rollout import CUT_OFF, Prompt, Rollout, has_gold_value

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
    """Make a reward function for TRL's `GRPOTrainer` or `RLOOTrainer`.

    Args:
        preset: `fast` unless this or `config` names another.
        config: A `Config`, or the path of a TOML file. It may not name a generator.
        group: Whether a reward also falls when the answers to one prompt, in one call, disagree.
        use_gold: Whether a gold answer, where there is one, decides the reward's range.
        gold_column: The dataset's gold column. By default `answer`, `solution` or `ground_truth`.
        max_completion_length: The trainer's setting. TRL doesn't say which completions it cut off, so
            those that reach this many tokens get 0.

    Returns:
        A callable for the trainer's `reward_funcs`, which gives a reward from 0 to 1 for each completion.

    Example:
        >>> trl_reward()(prompts=["Double 21."] * 2, completions=["42", "44"], answer=["42"] * 2)
        [0.2, 0.0]
    """
    rewarder = Rewarder(preset, config=config, group=group, use_gold=use_gold)
    return TrlReward(rewarder, gold_column, max_completion_length)


@dataclass(frozen=True)
class TrlReward:
    """The function that `trl_reward` returns. It is a class because TRL pickles it for a worker process."""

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
        """Each row's gold answer, from the first gold column that the row fills."""
        if self.gold_column and self.gold_column not in columns:
            raise InputError(f"The dataset has no column '{self.gold_column}'.")
        names = [self.gold_column] if self.gold_column else GOLD_COLUMNS
        rows = zip(*(columns[name] for name in names if name in columns), strict=False)
        return [next(filter(has_gold_value, row), None) for row in rows] or [None] * count

    def _finish_reasons(self, ids: Sequence[Sequence[int]] | None, count: int) -> list[str | None]:
        if ids is None or self.max_completion_length is None:
            return [None] * count
        return [CUT_OFF if len(tokens) >= self.max_completion_length else None for tokens in ids]
