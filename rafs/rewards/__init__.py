"""The score as a reward for reinforcement learning. `Reward` defines it; adapters fit it to each trainer."""

from rafs.rewards.openrlhf import reward_func
from rafs.rewards.reward import RANGES, Reward, StepReward
from rafs.rewards.rewarder import Rewarder
from rafs.rewards.rollout import Rollout
from rafs.rewards.trl import trl_reward
from rafs.rewards.verl import compute_score

__all__ = [
    "RANGES",
    "Reward",
    "Rewarder",
    "Rollout",
    "StepReward",
    "compute_score",
    "reward_func",
    "trl_reward",
]
