"""Draws solutions from a model, each in a context of its own."""

from collections.abc import Iterable
from dataclasses import replace

from rafs.errors import ConfigError, InputError
from rafs.integrity.contamination.problems import MAX_SOLUTIONS, Problem, Solution
from rafs.integrity.contamination.replies import parse_reply
from rafs.models import LanguageModel, Prompt, Reply

# Five solutions give ten pairs to compare. Two give a verdict, but a weak one.
SAMPLES = 5
PATCH_REQUEST = "\n\nResolve this issue. Give your change as a unified diff."

# A prompt with no answer to recall. If its replies are identical, the server ignores the temperature. A few
# short replies are enough to see that.
CONTROL = Prompt.ask("Invent a name for a new colour, and describe the colour in one unusual sentence.")
CONTROL_SAMPLES = 4
CONTROL_TOKENS = 48


def draw_solutions(
    model: LanguageModel, problems: Iterable[Problem], *, samples: int = SAMPLES
) -> list[Problem]:
    """Sample new solutions from a model. A prompt holds the statement, never gold or another reply.

    Args:
        model: The model under test.
        problems: Problems with a `statement`.
        samples: Solutions for each problem, from 2 to 200.

    Returns:
        The problems, with their `solutions`, `model`, `deterministic` and `greedy` replaced.

    Raises:
        ConfigError: If `samples` is out of range.
        InputError: If a problem has no statement.

    Example:
        With a model server::

            model = language_model("qwen3@http://localhost:8000/v1")
            assessments = assess(draw_solutions(model, read_problems("problems.jsonl")))
    """
    problems = list(problems)
    if not 2 <= samples <= MAX_SOLUTIONS:
        raise ConfigError(f"the number of samples must be from 2 to {MAX_SOLUTIONS}, not {samples}")
    drawn = model.generate([_prompt(problem) for problem in problems], n=samples)
    greedy = model.temperature == 0
    deterministic = None if greedy else not (any(map(_vary, drawn)) or _can_vary(model))
    solutions = (tuple(_solution(reply, model) for reply in replies) for replies in drawn)
    return [
        replace(problem, solutions=own, model=model.spec.name, deterministic=deterministic, greedy=greedy)
        for problem, own in zip(problems, solutions, strict=True)
    ]


def _prompt(problem: Problem) -> Prompt:
    if not problem.statement:
        raise InputError(f"{problem.id} has no statement to put to the model")
    wants_patch = parse_reply(problem.gold or "").kind == "patch"
    return Prompt.ask(problem.statement + PATCH_REQUEST * wants_patch)


def _vary(replies: list[Reply]) -> bool:
    return len({(reply.reasoning, reply.text) for reply in replies if not reply.empty}) > 1


def _can_vary(model: LanguageModel) -> bool:
    return _vary(model.generate([CONTROL], n=CONTROL_SAMPLES, max_tokens=CONTROL_TOKENS)[0])


def _solution(reply: Reply, model: LanguageModel) -> Solution:
    # A local model decodes many rows at once, so the time of one says nothing about it.
    latency = reply.latency if model.spec.base_url else None
    thought, cut_off = bool(reply.reasoning.strip()), reply.finish_reason == "length"
    return Solution(reply.text, latency=latency, thought=thought, cut_off=cut_off)
