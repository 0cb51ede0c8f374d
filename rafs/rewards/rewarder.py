"""Scores completions one by one, and turns the results into rewards."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from rafs.components.consensus import consensus
from rafs.config import Config, Preset
from rafs.errors import ConfigError
from rafs.gc_tuning import infrequent_gc
from rafs.reading import Gold, TraceInput
from rafs.result import Result
from rafs.rewards.reward import Reward
from rafs.rewards.rollout import Prompt, Rollout
from rafs.scorer import Request, scorer_for
from rafs.scorer.cases import read_group

BATCH_SIZE = 32
"""Traces scored at once, so that the memory for their derivations doesn't grow with the trainer's batch."""


class Rewarder:
    """Gives completions a reward from 0 to 1. It can be pickled, and shared between threads.

    Unless `group` is set, a reward depends on its completion alone, not on how a trainer splits its batches.

    Args:
        preset: `fast` unless this or `config` names another.
        config: A `Config`, or the path of a TOML file. It may not name a generator.
        group: Whether a reward also falls when the answers to one prompt, in one call, disagree.
        use_gold: Whether a gold answer, where there is one, decides the reward's range.

    Example:
        >>> rewarder = Rewarder()
        >>> rewarder.reward("Pens cost 4 each. What do 13 cost?", "52", gold=52).value
        0.2
    """

    def __init__(
        self,
        preset: Preset | None = None,
        *,
        config: Config | str | Path | None = None,
        group: bool = False,
        use_gold: bool = True,
    ) -> None:
        settings = Config.from_toml(config) if isinstance(config, str | Path) else config or Config()
        if not isinstance(settings, Config):
            raise ConfigError(f"config must be a rafs.Config or a TOML file, not {type(config).__name__}.")
        if settings.models.generator:
            raise ConfigError("A reward takes no generator: its samples would pay for writing like it.")
        named = settings.preset if "preset" in settings.model_fields_set else "fast"
        self.config = settings.replace(preset=preset or named)
        self.group, self.use_gold = group, use_gold

    def reward(
        self,
        prompt: Prompt,
        completion: TraceInput | None,
        gold: Gold | None = None,
        *,
        finish_reason: str | None = None,
    ) -> Reward:
        """Reward one completion.

        Args:
            prompt: The problem, as text or chat messages.
            completion: Text, a list of steps or chat messages. `None` counts as empty.
            gold: The right answer or a reference solution.
            finish_reason: `length` marks the completion as cut off.

        Returns:
            A `Reward`, with its `value`, a reward for each of its `steps`, and the scorer's `result`.

        Example:
            >>> Rewarder().reward("Double 21.", "21 * 2 = 44. The answer is 44.", gold=42).value
            0.0
        """
        return self.rewards([Rollout(prompt, completion, gold, finish_reason)])[0]

    def rewards(self, rollouts: Sequence[Rollout]) -> list[Reward]:
        """Reward several completions. An internal error is raised, never returned as a low reward.

        Args:
            rollouts: Each holds the arguments of `reward`.

        Returns:
            A `Reward` for each rollout, in order.

        Example:
            >>> rollouts = [Rollout("Double 21.", answer, gold=42) for answer in ("42", "44")]
            >>> [reward.value for reward in Rewarder().rewards(rollouts)]
            [0.2, 0.0]
        """
        results = self.score([rollout.request(use_gold=self.use_gold) for rollout in rollouts])
        if not self.group:
            return [Reward(result) for result in results]
        return list(map(Reward, results, self._agreements(results)))

    @infrequent_gc()
    def score(self, requests: Sequence[Request]) -> list[Result]:
        """Each request's result, with none of them taken as a sample of another."""
        scorer, alone = scorer_for(self.config), [[request] for request in requests]
        batches = (alone[at : at + BATCH_SIZE] for at in range(0, len(alone), BATCH_SIZE))
        return [result for batch in batches for (result,) in scorer.score_groups(batch)]

    def _agreements(self, results: Sequence[Result]) -> list[float]:
        """For each result, its consensus raised to the weight that consensus has in the score.

        Only the answers are compared: comparing the reasoning would reward a policy for writing the same
        thing every time. The factor is at most 1, so it never raises a flawed completion's reward.
        """
        weights = self.config.weights
        exponent = weights.consensus / (weights.validity + weights.support + weights.consensus)
        groups: defaultdict[str, list[int]] = defaultdict(list)
        for at, result in enumerate(results):
            groups[result.problem].append(at)
        agreements = [1.0] * len(results)
        for problem, members in groups.items():
            cases = read_group([Request(problem, "", reported_answer=results[at].answer) for at in members])
            for at, case in zip(members, cases, strict=True):
                agreements[at] = (consensus(case.derivation, case.pool) or 1.0) ** exponent
        return agreements
