import multiprocessing

import pytest

from rafs import InputError
from rafs.rewards import Rewarder, trl_reward

PROBLEM = "Double 21."
RIGHT, WRONG = "21 * 2 = 42. \\boxed{42}", "21 * 2 = 44. \\boxed{44}"
EXPECTED = [Rewarder().reward(PROBLEM, text, "42").value for text in (RIGHT, WRONG)]
BATCH = {"prompts": [PROBLEM] * 2, "completions": [RIGHT, WRONG]}


@pytest.mark.parametrize(
    "columns",
    [
        {"answer": ["42", "42"]},
        {"solution": ["Twice 21 is $21 + 21 = \\boxed{42}$."] * 2},
        {"ground_truth": [42, 42], "level": [1, 1], "trainer_state": None},
        {"answer": ["42", None], "solution": ["7", "42"]},
        {"Answer": ["42", "42"]},
        {"expected_answer": ["42", "42"]},
        {"final_answer": ["42", "42"]},
        {"reward_model": [{"style": "rule", "ground_truth": "42"}] * 2},
    ],
)
def test_gold_comes_from_the_usual_columns(columns):
    assert trl_reward()(**BATCH, **columns) == EXPECTED


def test_a_named_gold_column_must_exist():
    reward = trl_reward(gold_column="target")
    assert reward(**BATCH, target=["42"] * 2, answer=["44"] * 2) == EXPECTED
    with pytest.raises(InputError, match="no column 'target'"):
        reward(**BATCH)


def test_lists_of_unequal_length_are_refused():
    with pytest.raises(InputError, match="one value in each column"):
        trl_reward()(**BATCH, answer=["42"])


def test_a_completion_that_reaches_the_limit_is_cut_off():
    reward = trl_reward(max_completion_length=3)
    rewards = reward([PROBLEM] * 2, [RIGHT] * 2, completion_ids=[[1, 2], [1, 2, 3]], answer=["42"] * 2)
    assert rewards == [EXPECTED[0], 0]


def test_every_rank_logs_the_same_keys():
    first, second = {}, {}
    trl_reward()(**BATCH, answer=["42"] * 2, log_metric=first.__setitem__)
    trl_reward()([PROBLEM], [""], log_metric=second.__setitem__)
    assert list(first) == list(second)
    assert (first["rafs/correct"], first["rafs/no_answer"], second["rafs/no_answer"]) == (0.5, 0, 1)


def test_it_is_pickled_into_a_spawned_daemon():
    reward = trl_reward()
    with multiprocessing.get_context("spawn").Pool(1) as daemons:
        assert daemons.apply(getattr, (reward, "__name__")) == "rafs"
        assert daemons.apply(reward, kwds=BATCH | {"answer": ["42"] * 2}) == EXPECTED


@pytest.mark.parametrize("chat", [False, True])
def test_grpo_trains_a_tiny_model(tmp_path, chat):
    """Each word of the model's vocabulary is a whole solution, so that even random weights earn rewards."""
    from datasets import Dataset
    from tokenizers import Tokenizer, models
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast, set_seed
    from trl import GRPOConfig, GRPOTrainer

    words = {word: at for at, word in enumerate(["<pad>", "</s>", PROBLEM, RIGHT, WRONG])}
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer(models.WordLevel(words, unk_token=PROBLEM)),
        pad_token="<pad>",
        eos_token="</s>",
        chat_template="{{ messages[-1].content }}",
    )
    set_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(words), pad_token_id=0, eos_token_id=1, **sizes))
    prompt = [{"role": "user", "content": PROBLEM}] if chat else PROBLEM
    arguments = GRPOConfig(
        output_dir=str(tmp_path),
        max_steps=12,
        learning_rate=0.02,
        per_device_train_batch_size=16,
        num_generations=16,
        max_completion_length=1,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
        use_cpu=True,
        bf16=False,
    )
    trainer = GRPOTrainer(
        model,
        reward_funcs=trl_reward(),
        args=arguments,
        train_dataset=Dataset.from_dict({"prompt": [prompt] * 12, "answer": ["42"] * 12}),
        processing_class=tokenizer,
    )
    trainer.train()
    first, *_, last = (log for log in trainer.state.log_history if "rewards/rafs/mean" in log)
    assert last["rewards/rafs/mean"] > first["rewards/rafs/mean"] > 0
    assert last["rafs/correct"] > first["rafs/correct"]


def test_without_its_trainer_the_completions_tell_that_the_template_opens_thinking():
    prompts = [[{"role": "user", "content": PROBLEM}]] * 10
    texts = [RIGHT, *[f"{RIGHT}</think>So it is 42."] * 9]
    completions = [[{"role": "assistant", "content": text}] for text in texts]
    unfinished, *finished = trl_reward()(prompts, completions, answer=["42"] * 10)
    assert unfinished == 0 < min(finished)
    assert trl_reward(thinking=False)(prompts, completions, answer=["42"] * 10)[0] == EXPECTED[0]


@pytest.mark.parametrize("opens", [False, True])
def test_the_trainers_tokenizer_gives_back_the_markers_and_the_template(tmp_path, opens):
    """The markers are special tokens, so TRL strips them. The policy's tokens come from a script."""
    from datasets import Dataset
    from tokenizers import Tokenizer, models
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast
    from trl import GRPOConfig, GRPOTrainer

    opening = [] if opens else ["[THINK]"]
    scripts = [
        [*opening, RIGHT, "[/THINK]", "So it is 42.", "</s>"],
        [*opening, RIGHT, "[/THINK]", "It is 21.", "</s>"],
        [*opening, RIGHT, "</s>"],
        [*opening, RIGHT],
    ]
    words = list(dict.fromkeys(["<pad>", "</s>", "[THINK]", PROBLEM, *(w for one in scripts for w in one)]))
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer(
            models.WordLevel({w: at for at, w in enumerate(words)}, unk_token=PROBLEM)
        ),
        pad_token="<pad>",
        eos_token="</s>",
        extra_special_tokens=["[THINK]", "[/THINK]"],
        chat_template="{{ messages[-1].content }}" + "[THINK]" * opens,
    )
    ids, seen = [list(map(words.index, script)) for script in scripts], []

    def rafs(**arguments):
        seen.append((arguments["completions"], trl_reward()(**arguments)))
        return seen[-1][1]

    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    settings = {"per_device_train_batch_size": 4, "num_generations": 4, "use_cpu": True, "bf16": False}
    GRPOTrainer(
        LlamaForCausalLM(LlamaConfig(vocab_size=len(words), pad_token_id=0, eos_token_id=1, **sizes)),
        reward_funcs=rafs,
        args=GRPOConfig(str(tmp_path), max_steps=1, save_strategy="no", report_to="none", **settings),
        train_dataset=Dataset.from_dict(
            {"prompt": [[{"role": "user", "content": PROBLEM}]], "answer": ["42"]}
        ),
        processing_class=tokenizer,
        rollout_func=lambda *_: {"prompt_ids": [[3]] * 4, "completion_ids": ids, "logprobs": None},
    ).train()
    [(completions, (finished, *others))] = seen
    assert "THINK" not in str(completions)
    assert finished > 0.8 and others == [0, 0, 0]
