"""Trains a small model with TRL's GRPO on easy word problems, rewarded by rafs or by answer match alone.

Run it once for each reward, with the same folder. Each run keeps its checkpoints, its log and its completions
from before and after in a folder of its own, and carries on from its last checkpoint if it is started again.
The table has a row for each set of completions that the folder holds.
"""

import argparse
import json
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.evidence import by_problem
from benchmarks.tables import publish
from rafs.rewards import Rewarder, Rollout, trl_reward
from verifiers.data import Row

NAMES = ("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana")
THINGS = ("apples", "pens", "books", "shells", "cards", "eggs", "coins", "stamps")
STORIES = (
    "{name} has {n} {things} and buys {a} more. How many {things} does {name} have now?",
    "{name} has {n} {things} and gives away {a}. How many {things} are left?",
    "{name} has {a} boxes with {b} {things} in each. How many {things} is that?",
    "{name} has {n} {things}, buys {a} more and then loses {b}. How many {things} are left?",
    "{name} has {a} bags of {b} {things} and finds {n} more. How many {things} is that in all?",
)
OPENING = (
    {"role": "system", "content": "Solve it."},
    {"role": "user", "content": "Tom has 6 hats and gets 2 more. How many hats?"},
    {"role": "assistant", "content": "6 + 2 = 8. The answer is 8."},
)
"""With no example, the untrained model mostly runs out of tokens, and training would only teach brevity."""
MAX_TOKENS = 48
TEMPERATURE = 0.8
GROUP = 8
"""Completions of one prompt. A step is one group, since an hour on a core allows only about 200 steps."""
TRAINED_LAYERS = 10
"""Only the last layers are trained, which saves most of the backward pass."""
SAMPLES = 4
"""Completions of each held-out problem, drawn as in training."""
REWARDS = {"rafs": "rafs", "match": "Answer match"}


def word_problems(count: int, seed: int) -> list[Row]:
    """Distinct problems of one or two steps, each with its `prompt` and `answer`.

    >>> word_problems(1, 0)[0]["answer"].isdigit()
    True
    """
    rng, rows = Random(seed), {}
    while len(rows) < count:
        n, (a, b) = rng.randint(10, 30), rng.sample(range(2, 10), 2)
        answers = (n + a, n - a, a * b, n + a - b, a * b + n)
        story, answer = rng.choice(list(zip(STORIES, answers, strict=True)))
        problem = story.format(name=rng.choice(NAMES), things=rng.choice(THINGS), n=n, a=a, b=b)
        prompt = [*OPENING, {"role": "user", "content": problem}]
        rows[problem] = {"prompt": prompt, "answer": str(answer)}
    return list(rows.values())


def answer_match(
    prompts: Sequence[Any],
    completions: Sequence[Any],
    completion_ids: Sequence[Sequence[int]],
    answer: Sequence[str],
    **_: object,
) -> list[float]:
    """1 for a finished completion with the right answer, as rafs reads it, and otherwise 0."""
    endings = ["length" if len(ids) >= MAX_TOKENS else None for ids in completion_ids]
    rewards = Rewarder(proofs_only=True).rewards(list(map(Rollout, prompts, completions, answer, endings)))
    return [reward.metrics["rafs/correct"] for reward in rewards]


def sample(model: Any, tokenizer: Any, problems: Sequence[Row], path: Path) -> None:
    """Save seeded completions of each problem, with what rafs makes of them."""
    import torch

    torch.manual_seed(0)
    model.eval()
    rewarder, lines = Rewarder(), []
    for at in range(0, len(problems), GROUP):
        rows = [row for row in problems[at : at + GROUP] for _ in range(SAMPLES)]
        inputs = tokenizer.apply_chat_template(
            [row["prompt"] for row in rows], add_generation_prompt=True, padding=True, return_tensors="pt"
        )
        options = {"do_sample": True, "temperature": TEMPERATURE, "top_k": 0, "use_cache": True}
        generated = model.generate(**inputs, **options, max_new_tokens=MAX_TOKENS)
        for row, ids in zip(rows, generated[:, inputs["input_ids"].shape[1] :].tolist(), strict=True):
            tokens = ids.index(tokenizer.eos_token_id) + 1 if tokenizer.eos_token_id in ids else len(ids)
            text = tokenizer.decode(ids[:tokens], skip_special_tokens=True)
            ending = "length" if tokens >= MAX_TOKENS else None
            reward = rewarder.reward(row["prompt"], text, row["answer"], finish_reason=ending)
            record = {"problem": reward.result.problem, "gold": row["answer"], "completion": text}
            figures = {"tokens": tokens, "rank": reward.rank, "refuted": reward.result.basis == "proof"}
            lines.append(json.dumps(record | figures | {"reward": reward.value}) + "\n")
    path.write_text("".join(lines), encoding="utf-8")


def train(options: argparse.Namespace) -> None:
    """Sample, train until the steps or the minutes are used up, and sample again."""
    from datasets import Dataset
    from transformers import AutoModelForCausalLM, AutoTokenizer, TrainerCallback
    from transformers.trainer_utils import get_last_checkpoint
    from trl import GRPOConfig, GRPOTrainer

    folder = options.folder / options.reward
    folder.mkdir(parents=True, exist_ok=True)
    problems = word_problems(options.problems + options.steps, seed=0)
    held_out, training = problems[: options.problems], problems[options.problems :]
    tokenizer = AutoTokenizer.from_pretrained(options.model, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(options.model, dtype="float32")
    if not (before := options.folder / "before.jsonl").exists():
        sample(model, tokenizer, held_out, before)
    model.requires_grad_(False).model.layers[-TRAINED_LAYERS:].requires_grad_(True)
    started = time.process_time()

    class Budget(TrainerCallback):
        def on_step_end(self, args: Any, state: Any, control: Any, **_: object) -> None:
            if options.minutes and time.process_time() - started > 60 * options.minutes:
                control.should_training_stop = control.should_save = True

    arguments = GRPOConfig(
        output_dir=str(folder),
        max_steps=options.steps,
        learning_rate=options.learning_rate,
        lr_scheduler_type="constant",
        per_device_train_batch_size=GROUP,
        num_generations=GROUP,
        max_completion_length=MAX_TOKENS,
        temperature=TEMPERATURE,
        activation_checkpointing=False,
        logging_steps=10,
        save_steps=20,
        save_total_limit=1,
        report_to="none",
        disable_tqdm=True,
        use_cpu=True,
        bf16=False,
    )
    trainer = GRPOTrainer(
        model,
        reward_funcs=trl_reward(max_completion_length=MAX_TOKENS)
        if options.reward == "rafs"
        else answer_match,
        args=arguments,
        train_dataset=Dataset.from_list(training),
        processing_class=tokenizer,
        callbacks=[Budget()],
    )
    trainer.train(resume_from_checkpoint=get_last_checkpoint(folder))
    trainer.save_state()
    print(
        f"{trainer.state.global_step} steps; {(time.process_time() - started) / 60:.1f} CPU minutes this time"
    )
    sample(model, tokenizer, held_out, folder / "after.jsonl")


def cells(path: Path) -> list[str]:
    """The figures of one file of completions. Intervals resample problems."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    columns = [
        [100 * (row["rank"] not in ("wrong", "no_answer")) for row in rows],
        [100 * (row["rank"] == "sound") for row in rows],
        [100 * row["refuted"] for row in rows],
        [row["tokens"] for row in rows],
    ]
    return [by_problem(lambda own: own.mean(), rows, column, digits=1) for column in columns]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for checkpoints and completions")
    parser.add_argument("--reward", choices=list(REWARDS), help="leave it out to print the table alone")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--minutes", type=float, help="stop after this much CPU time in training")
    parser.add_argument("--learning-rate", type=float, default=2e-5)
    parser.add_argument("--problems", type=int, default=80, help="held out, to measure on")
    parser.add_argument("--write", action="store_true", help="also put the table in the manual")
    options = parser.parse_args()
    if options.reward:
        train(options)
    table = [["Untrained", 0, *cells(options.folder / "before.jsonl")]]
    for name, title in REWARDS.items():
        if (after := options.folder / name / "after.jsonl").exists():
            state = json.loads(after.with_name("trainer_state.json").read_bytes())
            table.append([title, state["global_step"], *cells(after)])
    header = ["Reward", "Steps", "Right, %", "Right and sound, %", "Refuted, %", "Tokens"]
    publish("grpo", header, table, write=options.write)


if __name__ == "__main__":
    main()
