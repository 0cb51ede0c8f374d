"""Scores completions one by one, and turns the results into rewards."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from rafs.components.consensus import consensus
from rafs.config import Config, Preset
from rafs.errors import ConfigError
from rafs.gc_tuning import infrequent_gc
from rafs.reading import TraceInput
from rafs.result import Result
from rafs.rewards.reward import Reward
from rafs.rewards.rollout import Prompt, Rollout
from rafs.scorer import Request, scorer_for
from rafs.scorer.cases import read_group

BATCH = 32
"""Traces scored at once, so that the memory for their derivations doesn't grow with the trainer's batch."""


class Rewarder:
    """The reward function. It holds only settings, so it can be pickled, and shared between threads.

    A completion's reward depends on that completion alone, and so not on how a trainer splits its batches.
    With `group`, it also falls as the answers to one prompt disagree. `config` is a `Config` or a TOML
    file; the preset is `fast` unless one of the two arguments names another.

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
        gold: str | int | float | None = None,
        *,
        finish_reason: str | None = None,
    ) -> Reward:
        """The reward of one completion."""
        return self.rewards([Rollout(prompt, completion, gold, finish_reason)])[0]

    def rewards(self, rollouts: Sequence[Rollout]) -> list[Reward]:
        """The rewards of many, in order. A fault of ours is raised: it never passes for a low reward."""
        results = self.score([rollout.request(use_gold=self.use_gold) for rollout in rollouts])
        if not self.group:
            return [Reward(result) for result in results]
        return list(map(Reward, results, self._agreements(results)))

    @infrequent_gc()
    def score(self, requests: Sequence[Request]) -> list[Result]:
        """Each request's result, with none of them taken as a sample of another."""
        scorer, alone = scorer_for(self.config), [[request] for request in requests]
        batches = (alone[at : at + BATCH] for at in range(0, len(alone), BATCH))
        return [result for batch in batches for (result,) in scorer.score_groups(batch)]

    def _agreements(self, results: Sequence[Result]) -> list[float]:
        """Consensus, raised to its weight in the score.

        It is measured on the answers alone, so that no likeness of reasoning comes in, which would pay a
        policy to write the same thing every time. As a factor, it can't lift a flawed completion.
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
