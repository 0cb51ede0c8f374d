"""The unit of the server's work: one trace to score, or one rollout to reward."""

from collections.abc import Sequence
from copy import copy

from rafs.result import Result
from rafs.rewards import Reward, Rewarder, Rollout
from rafs.scorer import Request

Task = Request | Rollout
Outcome = Result | Reward

CHARACTERS_PER_SAMPLE = 200
"""Even an empty sample takes about as long as this much text."""


def task_size(task: Task) -> int:
    """The characters in all of a task's fields. The time to score it is roughly proportional."""
    samples = task.samples if isinstance(task, Request) else ()
    return len(repr(task)) + CHARACTERS_PER_SAMPLE * len(samples)


def run_tasks(rewarder: Rewarder, tasks: Sequence[Task]) -> list[Outcome]:
    """A `Result` for each request and a `Reward` for each rollout, in order."""
    if rewarder.group:  # A batch mixes clients, whose answers must not be compared.
        rewarder = copy(rewarder)
        rewarder.group = False
    requests = [task for task in tasks if isinstance(task, Request)]
    rollouts = [task for task in tasks if isinstance(task, Rollout)]
    results = iter(rewarder.score(requests) if requests else ())
    rewards = iter(rewarder.rewards(rollouts) if rollouts else ())
    return [next(results) if isinstance(task, Request) else next(rewards) for task in tasks]
