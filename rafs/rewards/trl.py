"""The reward as TRL's `GRPOTrainer` and `RLOOTrainer` call it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

from rafs.config import Config, Preset
from rafs.errors import InputError
from rafs.files.columns import candidates, look_up, named_cells
from rafs.reading import TraceInput
from rafs.rewards.rewarder import Rewarder
from rafs.rewards.rollout import CUT_OFF, Prompt, Rollout, has_gold_value
from rafs.rewards.thinking import ThinkingDetector
from rafs.rewards.tokens import as_generated, template_opens_thinking

GOLD_COLUMNS = ("answer", "solution", "ground_truth")
OTHER_GOLD_COLUMNS = ("final_answer", "reward_model.ground_truth")
"""These, and the names that `rafs score` knows, come next. Gold that goes unseen lets wrong answers earn."""


def trl_reward(
    preset: Preset | None = None,
    *,
    config: Config | str | Path | None = None,
    group: bool = False,
    use_gold: bool = True,
    gold_column: str | None = None,
    max_completion_length: int | None = None,
    proofs_only: bool = False,
    thinking: bool | None = None,
    workers: int | None = None,
) -> "TrlReward":
    """Make a reward function for TRL's `GRPOTrainer` or `RLOOTrainer`.

    Args:
        preset: `fast` unless this or `config` names another.
        config: A `Config`, or the path of a TOML file. It may not name a generator.
        group: Whether a reward also falls when the answers to one prompt, in one call, disagree.
        use_gold: Whether a gold answer, where there is one, decides the reward's range.
        gold_column: The dataset's gold column. By default `answer`, `solution`, `ground_truth`, or
            another usual name. A dot reaches into a column of objects.
        max_completion_length: The trainer's setting. TRL doesn't say which completions it cut off, so
            those that reach this many tokens get 0.
        proofs_only: Use no learned model: only the match with gold, and the exact checks.
        thinking: Whether the chat template opens a think block. By default the trainer's tokenizer tells,
            or the completions do where it is out of reach.
        workers: The most processes for a large step. By default, this rank's share of the cores.

    Returns:
        A callable for the trainer's `reward_funcs`, which gives a reward from 0 to 1 for each completion.

    Example:
        >>> trl_reward()(prompts=["Double 21."] * 2, completions=["42", "44"], answer=["42"] * 2)
        [0.82, 0.0]
    """
    rewarder = Rewarder(
        preset, config=config, group=group, use_gold=use_gold, proofs_only=proofs_only, workers=workers
    )
    return TrlReward(rewarder, gold_column, max_completion_length, thinking)


@dataclass(frozen=True)
class TrlReward:
    """The function that `trl_reward` returns. It is a class because TRL pickles it for a worker process."""

    rewarder: Rewarder
    gold_column: str | None
    max_completion_length: int | None
    thinking: bool | None = None
    detector: ThinkingDetector = field(default_factory=ThinkingDetector, compare=False)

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
        # TRL passes no tokenizer, but its logging function is a method of the trainer, which has one.
        trainer = getattr(log_metric, "__self__", None)
        if completion_ids is not None and hasattr(trainer, "processing_class"):
            completions = as_generated(trainer, completions, completion_ids)
        opened = self._opened(trainer, prompts, completions)
        rewards = self.rewarder.rewards(list(map(Rollout, prompts, completions, golds, endings, opened)))
        if log_metric and rewards:
            metrics = [reward.metrics for reward in rewards]
            for name in metrics[0]:
                log_metric(name, fmean(figures[name] for figures in metrics))
        if log_extra:
            log_extra("rafs/reason", [reward.reason for reward in rewards])
        return [reward.value for reward in rewards]

    def _opened(
        self, trainer: object, prompts: Sequence[Prompt], completions: Sequence[TraceInput | None]
    ) -> list[bool]:
        """Whether each completion begins inside a think block that its prompt, as passed, doesn't show."""
        if self.thinking is not None:
            return [self.thinking] * len(prompts)
        if hasattr(trainer, "processing_class"):
            return [template_opens_thinking(trainer, prompt) for prompt in prompts]
        is_opened = self.detector.observe(
            [text for prompt, text in zip(prompts, completions, strict=True) if not isinstance(prompt, str)]
        )
        return [is_opened and not isinstance(prompt, str) for prompt in prompts]

    def _golds(self, columns: dict[str, Any], count: int) -> Sequence[Any]:
        """Each row's gold answer, from the first gold column that the row fills."""
        usual = (*GOLD_COLUMNS, *candidates(tuple(columns)).get("gold", ()), *OTHER_GOLD_COLUMNS)
        found = [_column(columns, name) for name in ([self.gold_column] if self.gold_column else usual)]
        if self.gold_column and found == [None]:
            raise InputError(f"The dataset has no column '{self.gold_column}'.")
        rows = zip(*(cells for cells in found if cells is not None), strict=False)
        return [next(filter(has_gold_value, row), None) for row in rows] or [None] * count

    def _finish_reasons(self, ids: Sequence[Sequence[int]] | None, count: int) -> list[str | None]:
        if ids is None or self.max_completion_length is None:
            return [None] * count
        return [CUT_OFF if len(tokens) >= self.max_completion_length else None for tokens in ids]


def _column(columns: dict[str, Any], name: str) -> list[Any] | None:
    """The cells of a column named in any letter case. A dot reaches into a column of objects."""
    if (cells := look_up(columns, name)) is not None:
        return list(cells)
    parent, _, child = name.partition(".")
    objects = [cell if isinstance(cell, Mapping) else {} for cell in look_up(columns, parent) or ()]
    is_there = any(named_cells(cell, {"gold": child}) for cell in objects)
    return [look_up(cell, child) for cell in objects] if is_there else None
