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
