"""The reward as a scorer for Inspect AI, which the `inspect` extra installs."""

from typing import Any

from anyio import to_thread
from inspect_ai.model import ChatMessage, ContentReasoning
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState

from rafs.config import Preset
from rafs.errors import InputError
from rafs.rewards.rewarder import Rewarder
from rafs.rewards.rollout import Rollout


@scorer(metrics=[mean(), stderr()], name="rafs")
def rafs_scorer(preset: Preset | None = None, *, config: str | None = None, use_gold: bool = True) -> Scorer:
    """Make an Inspect scorer of the model's last reply, reasoning included.

    Of several targets, the best match counts. A sample that can't be read, or that meets an internal error,
    is left unscored and out of the mean.

    Args:
        preset: `fast` unless this or `config` names another.
        config: The path of a TOML file.
        use_gold: Whether the sample's target decides the reward's range.

    Returns:
        A scorer whose value is the reward, from 0 to 1, and whose explanation is the result's reasons.

    Example:
        >>> from inspect_ai import Task
        >>> from inspect_ai.dataset import Sample
        >>> task = Task(dataset=[Sample(input="Double 21.", target="42")], scorer=rafs_scorer())
    """
    rewarder = Rewarder(preset, config=config, use_gold=use_gold)

    async def score(state: TaskState, target: Target) -> Score:
        prompt = state.input if isinstance(state.input, str) else list(map(_as_chat_message, state.input))
        choice = state.output.choices[0] if state.output.choices else None
        reply, ending = (_as_chat_message(choice.message), choice.stop_reason) if choice else (None, None)
        rollouts = [Rollout(prompt, reply, gold, ending) for gold in list(target) or [""]]
        try:
            rewards = await to_thread.run_sync(rewarder.rewards, rollouts)
        except InputError as error:
            return Score.unscored(explanation=str(error))
        best = max(rewards, key=lambda reward: reward.value)
        if best.fault:
            return Score.unscored(explanation=best.reason)
        result = await to_thread.run_sync(lambda: best.result)
        fields = result.model_dump(include={"decision", "basis", "failure", "suspect_step", "quadrant"})
        return Score(
            value=best.value,
            answer=result.answer,
            explanation=" ".join(dict.fromkeys([best.reason, " ".join(result.reasons)])),
            metadata=fields | best.metrics,
        )

    return score


def _as_chat_message(message: ChatMessage) -> dict[str, Any]:
    """An Inspect message as a plain mapping. Redacted reasoning is encrypted, so its summary is used."""
    blocks = [block for block in message.content if isinstance(block, ContentReasoning)]
    reasoning = [(block.summary or "") if block.redacted else block.reasoning for block in blocks]
    return {"role": message.role, "content": message.text, "reasoning": "\n\n".join(reasoning)}
