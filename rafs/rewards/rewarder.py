"""Turns completions into rewards, whichever trainer they come from."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rafs.components.consensus import consensus
from rafs.config import Config, Preset
from rafs.errors import ConfigError, InputError
from rafs.reading import Gold, TraceInput
from rafs.result import Result
from rafs.rewards.faults import Faults
from rafs.rewards.grading import Graded, Job, score, score_one
from rafs.rewards.reward import Reward
from rafs.rewards.rollout import Prompt, Rollout
from rafs.rewards.workers import grade_on_cores
from rafs.scorer import Request
from rafs.scorer.cases import read_group


class Rewarder:
    """Gives completions a reward from 0 to 1. It can be pickled, and shared between threads.

    Unless `group` is set, a reward depends on its completion alone, not on how a trainer splits its batches.

    Args:
        preset: `fast` unless this or `config` names another.
        config: A `Config`, or the path of a TOML file. It may not name a generator.
        group: Whether a reward also falls when the answers to one prompt, in one call, disagree.
        use_gold: Whether a gold answer, where there is one, decides the reward's range.
        proofs_only: Use no learned model: only the match with gold, which every row then needs, and the
            exact checks.
        thinking: Whether every completion begins inside a think block, and so must close one. Set it if
            the chat template opens the block and the prompt, as passed, doesn't show that.
        workers: The most processes for a large call, or `None` for this process's share of the cores.

    Example:
        >>> rewarder = Rewarder()
        >>> rewarder.reward("Pens cost 4 each. What do 13 cost?", "52", gold=52).value
        0.82
    """

    def __init__(
        self,
        preset: Preset | None = None,
        *,
        config: Config | str | Path | None = None,
        group: bool = False,
        use_gold: bool = True,
        proofs_only: bool = False,
        thinking: bool = False,
        workers: int | None = 1,
    ) -> None:
        settings = Config.from_toml(config) if isinstance(config, str | Path) else config or Config()
        if not isinstance(settings, Config):
            raise ConfigError(f"config must be a rafs.Config or a TOML file, not {type(config).__name__}.")
        if settings.models.generator:
            raise ConfigError("A reward takes no generator: its samples would pay for writing like it.")
        if proofs_only and (group or not use_gold):
            raise ConfigError(
                "proofs_only matches answers with gold, so it needs use_gold and takes no group."
            )
        if workers is not None and not (isinstance(workers, int) and workers > 0):
            raise ConfigError(f"workers must be a positive whole number or None, not {workers!r}.")
        named = settings.preset if "preset" in settings.model_fields_set else "fast"
        self.config = settings.replace(preset=preset or named)
        self.group, self.use_gold = group, use_gold
        self.proofs_only, self.thinking, self.workers = proofs_only, thinking, workers
        self._faults = Faults()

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
        """Reward several completions.

        One that meets an internal error gets its answer-match reward, and the error is logged.

        Args:
            rollouts: Each holds the arguments of `reward`.

        Returns:
            A `Reward` for each rollout, in order.

        Raises:
            InputError: An argument has the wrong type, or `proofs_only` has no gold.
            RafsError: Many of the latest completions met internal errors.

        Example:
            >>> rollouts = [Rollout("Double 21.", answer, gold=42) for answer in ("42", "44")]
            >>> [reward.value for reward in Rewarder().rewards(rollouts)]
            [0.82, 0.0]
        """
        jobs = [rollout.job(use_gold=self.use_gold, thinking=self.thinking) for rollout in rollouts]
        if self.proofs_only and any(job.request.gold is None for job in jobs):
            raise InputError("proofs_only needs a gold answer for every completion, and one has none.")
        graded = grade_on_cores(jobs, self.config, self.proofs_only, self.workers)
        self._faults.record(graded)
        agreements = self._agreements(jobs, graded) if self.group else [1.0] * len(jobs)
        return [
            Reward(
                one.evidence,
                agreement,
                score_later=partial(score_one, job.request, self.config),
                is_excerpt=one.is_excerpt,
            )
            for job, one, agreement in zip(jobs, graded, agreements, strict=True)
        ]

    def score(self, requests: Sequence[Request]) -> list[Result]:
        """Each request's result, with none of them taken as a sample of another."""
        return score(requests, self.config)

    def _agreements(self, jobs: Sequence[Job], graded: Sequence[Graded]) -> list[float]:
        """For each completion, its consensus raised to the weight that consensus has in the score.

        Only the answers are compared: comparing the reasoning would reward a policy for writing the same
        thing every time. The factor is at most 1, so it never raises a flawed completion's reward.
        """
        weights = self.config.weights
        exponent = weights.consensus / (weights.validity + weights.support + weights.consensus)
        groups: defaultdict[str, list[int]] = defaultdict(list)
        for at, job in enumerate(jobs):
            groups[job.request.problem].append(at)
        agreements = [1.0] * len(jobs)
        for problem, members in groups.items():
            answers = [Request(problem, "", reported_answer=graded[at].answer) for at in members]
            try:
                shares = [consensus(case.derivation, case.pool) or 1.0 for case in read_group(answers)]
            except InputError:
                raise
            except Exception:
                logging.getLogger("rafs").exception(
                    "A group's answers could not be compared, so none is docked."
                )
                continue
            for at, share in zip(members, shares, strict=True):
                agreements[at] = share**exponent
        return agreements
