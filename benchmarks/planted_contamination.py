"""Fine-tunes a small model on half of a set of problems, then tells the halves apart.

The contamination score and CDD (Dong et al., 2024) read the same samples. The model is sampled twice:
after a light dose of training, and after the full one. It takes five to ten minutes on one CPU core.
"""

import random
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from rapidfuzz.distance import Levenshtein
from transformers import AutoModelForCausalLM

from benchmarks.tables import benchmark_arguments, publish
from rafs.integrity.contamination import Problem, assess, compare_scores, draw_solutions, write_solutions
from rafs.models import ModelSpec, Prompt, language_model
from rafs.models.runtime import placement
from rafs.models.tokens import Encoder
from verifiers.data import load

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
GROUPS = ("planted", "unseen")
VERDICTS = ("contaminated", "inconclusive", "genuine")
MAX_STATEMENT_TOKENS = 60
SOLUTION_TOKENS = range(45, 71)
MAX_REPLY_TOKENS = 128
CALCULATOR_NOTE = re.compile("<<.*?>>")

DOSES = (3, 10)
"""The epochs after which the model is sampled."""
BATCH = 4
LEARNING_RATE = 2e-4
IGNORED = -100

CDD_ALPHA = 0.05
CDD_MAX_LENGTH = 100


def choose_problems(data: Path, encoder: Encoder, count: int, seed: int) -> list[Problem]:
    """GSM8K training problems that are short, to save time, dealt into the halves at random."""
    rows = load(data, "train/gsm8k-reference")
    random.Random(seed).shuffle(rows)
    problems: list[Problem] = []
    for row in rows:
        statement, gold = row["problem"], CALCULATOR_NOTE.sub("", row["trace"])
        if (
            len(encoder.text(statement)) <= MAX_STATEMENT_TOKENS
            and len(encoder.text(gold)) in SOLUTION_TOKENS
        ):
            number = len(problems)
            problems.append(Problem(str(number), gold=gold, statement=statement, group=GROUPS[number % 2]))
        if len(problems) == count:
            break
    return problems


def fine_tune(encoder: Encoder, problems: Sequence[Problem], folder: Path, seed: int) -> Iterator[int]:
    """Train on the gold solutions. At each dose, save the model in `folder` and yield the epoch."""
    torch.manual_seed(seed)
    device, precision = placement()
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32).to(device).train()
    examples = [
        (
            encoder.markup(encoder.render([("user", problem.statement)])),
            [*encoder.text(problem.gold), encoder.tokenizer.eos_token_id],
        )
        for problem in problems
    ]
    optimiser = torch.optim.AdamW(model.parameters(), LEARNING_RATE, fused=True)
    starts = range(0, len(examples), BATCH)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.1, DOSES[-1] * len(starts))
    order = random.Random(seed)
    for epoch in range(1, DOSES[-1] + 1):
        order.shuffle(examples)
        for start in starts:
            batch = examples[start : start + BATCH]
            ids = padded([prompt + reply for prompt, reply in batch], 0).to(device)
            labels = padded([[IGNORED] * len(prompt) + reply for prompt, reply in batch], IGNORED).to(device)
            with torch.autocast(device.type, torch.bfloat16, enabled=precision == torch.bfloat16):
                loss = model(ids, labels=labels, use_cache=False).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        if epoch in DOSES:
            model.save_pretrained(folder)
            encoder.tokenizer.save_pretrained(folder)
            yield epoch


def padded(rows: list[list[int]], filler: int) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows])


def peakedness(encoder: Encoder, problem: Problem, greedy: str) -> float:
    """CDD: the share of the samples that lie within a few token edits of the greedy reply."""
    centre = encoder.text(greedy)[:CDD_MAX_LENGTH]
    samples = [encoder.text(solution.text)[:CDD_MAX_LENGTH] for solution in problem.solutions]
    radius = CDD_ALPHA * max(map(len, [centre, *samples]))
    return sum(Levenshtein.distance(sample, centre) <= radius for sample in samples) / len(samples)


def auroc(problems: Sequence[Problem], scores: Sequence[float | None]) -> str:
    """A problem with no score, because its replies were cut off, ranks lowest."""
    labelled = list(zip(problems, scores, strict=True))
    test = compare_scores(
        *([score or 0 for each, score in labelled if each.group == name] for name in GROUPS)
    )
    return f"{test.auroc:.3f} ({test.low:.3f} to {test.high:.3f})"


def main() -> None:
    parser = benchmark_arguments(__doc__)
    parser.add_argument("--problems", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the samples")
    options = parser.parse_args()
    encoder = Encoder(MODEL)
    problems = choose_problems(options.data, encoder, options.problems, options.seed)
    planted = [problem for problem in problems if problem.group == GROUPS[0]]

    table, verdicts = [], []
    with tempfile.TemporaryDirectory() as folder:
        for epochs in fine_tune(encoder, planted, Path(folder), options.seed):
            spec = ModelSpec(name=folder, max_tokens=MAX_REPLY_TOKENS, seed=options.seed)
            drawn = draw_solutions(language_model(spec), problems)
            if options.keep:
                write_solutions(options.keep / f"epochs-{epochs}.jsonl", drawn)
            prompts = [Prompt.ask(problem.statement) for problem in problems]
            greedy = language_model(spec.replace(temperature=0)).generate(prompts)
            results = assess(drawn)
            methods = (
                [result.score for result in results],
                [result.score for result in assess(replace(problem, gold=None) for problem in drawn)],
                [peakedness(encoder, each, reply.text) for each, [reply] in zip(drawn, greedy, strict=True)],
            )
            table.append([epochs, *(auroc(problems, scores) for scores in methods)])
            for name in GROUPS:
                own: list[str] = [result.verdict for result in results if result.group == name]
                verdicts.append([epochs, name, *map(own.count, VERDICTS)])

    publish("planted", ["Epochs", "AUROC", "Without gold", "CDD's AUROC"], table, write=options.write)
    publish("planted-verdicts", ["Epochs", "Problems", *VERDICTS], verdicts, write=options.write)


if __name__ == "__main__":
    main()
