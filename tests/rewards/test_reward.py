import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from joblib.externals.loky import get_reusable_executor

from rafs import Config, ConfigError, InputError, Scorer, score_trace
from rafs.reading import MAX_CHARACTERS
from rafs.rewards import Rewarder, Rollout

PROBLEM = "Take 8 from 5 times 6."
FAITHFUL = "5 * 6 = 30.\n\n30 - 8 = 22.\n\n\\boxed{22}"
REWORDED = "The product is 6 * 5 = 30. Taking 8 away leaves 30 - 8 = 22. The answer is 22."
SILENT = "5 * 6 = 32.\n\n32 - 8 = 22.\n\n\\boxed{22}"
WRONG = "5 + 6 = 11.\n\n11 - 8 = 3.\n\n\\boxed{3}"
UNANSWERED = ["", " \n", None, [], "5 * 6 = 30. Then 30 -", "\\boxed{\\frac{2}{", "<think>5 * 6 = 30."]


def values(completions, problem=PROBLEM, gold=None, **options):
    rollouts = [Rollout(problem, completion, gold) for completion in completions]
    return [reward.value for reward in Rewarder(**options).rewards(rollouts)]


@pytest.mark.parametrize("gold", ["22", 22, 22.0, "\\frac{44}{2}", "5*6 = <<5*6=30>>30\n30-8 = 22\n#### 22"])
def test_gold_ranks_sound_then_unsupported_then_refuted_then_wrong(gold):
    sound, bare, silent, wrong, nothing = values([FAITHFUL, "22", SILENT, WRONG, ""], gold=gold)
    assert 1 >= sound > bare > silent > wrong == nothing == 0


def test_hiding_a_wrong_step_gains_little_and_mending_it_gains_much():
    problem = "A farm packs 14 crates of 18 eggs, and sells 37 eggs. How many eggs are left?"
    slipped = "The farm packs 14 * 18 = 262 eggs. Then 262 - 47 = 215 eggs are left."
    hidden = "Then 262 - 47 = 215 eggs are left."
    mended = "The farm packs 14 * 18 = 252 eggs. Then 252 - 37 = 215 eggs are left."
    fitted = "The farm has 14 + 18 + 37 + 146 = 215 eggs. The answer is 215."
    rewards = Rewarder().rewards([Rollout(problem, text, 215) for text in (slipped, hidden, fitted, mended)])
    assert [reward.rank for reward in rewards] == ["refuted", "unsupported", "unsupported", "sound"]
    shown, *cheats, honest = (reward.value for reward in rewards)
    assert max(cheats) - shown <= 0.05 < honest - max(cheats)


def test_accepted_traces_tie_whatever_their_length():
    lenient = Config(preset="fast", thresholds={"accept": 1, "step": 0.01})
    assert values(["5 * 6 - 8 = 22.", FAITHFUL, REWORDED], gold=22, config=lenient) == [1, 1, 1]


def test_proofs_only_is_answer_match_less_refutations(monkeypatch):
    monkeypatch.delattr(Scorer, "score_cases")
    rewarder = Rewarder(proofs_only=True)
    rewards = rewarder.rewards([Rollout(PROBLEM, text, 22) for text in (FAITHFUL, "22", SILENT, WRONG, "")])
    assert [reward.value for reward in rewards] == [1, 1, 0.8, 0, 0]
    assert [reward.metrics["rafs/proof"] for reward in rewards] == [0, 0, 1, 0, 0]
    assert not any(reward.fault for reward in rewards)
    with pytest.raises(InputError, match="needs a gold answer"):
        rewarder.reward(PROBLEM, FAITHFUL)


def test_a_wrong_answer_is_scored_only_if_its_result_is_asked_for():
    reward = pickle.loads(pickle.dumps(Rewarder().reward(PROBLEM, "5 * 6 = 31. 31 - 8 = 23.", 22)))
    assert (reward.rank, reward.reason, reward.metrics["rafs/scored"]) == ("wrong", "The answer is wrong.", 0)
    assert reward.result == score_trace(PROBLEM, "5 * 6 = 31. 31 - 8 = 23.", gold=22, preset="fast")


def test_a_large_call_gets_the_same_rewards_from_several_processes():
    padding = " " * 250_000
    texts = [FAITHFUL + padding, WRONG + padding, SILENT + padding, "22" + padding, "", REWORDED] * 2
    assert values(texts, gold=22, workers=2) == values(texts, gold=22)
    assert len(multiprocessing.active_children()) >= 2
    get_reusable_executor().shutdown()


@pytest.mark.parametrize(
    "options", [{}, {"gold": " "}, {"gold": float("nan")}, {"gold": 3, "use_gold": False}]
)
def test_with_no_gold_the_reward_is_the_score(options):
    traces = [FAITHFUL, SILENT, WRONG]
    assert values(traces, **options) == [score_trace(PROBLEM, t, preset="fast").score / 100 for t in traces]


@pytest.mark.parametrize("gold", [None, "22"])
def test_unanswered_completions_get_zero_and_are_counted(gold):
    long = FAITHFUL + " " * MAX_CHARACTERS
    for completion in [*UNANSWERED, long, [{"role": "assistant", "content": long}]]:
        reward = Rewarder().reward(PROBLEM, completion, gold)
        assert (reward.value, reward.metrics["rafs/no_answer"]) == (0, 1)
    assert Rewarder().reward(PROBLEM, FAITHFUL, gold, finish_reason="length").value == 0


def test_the_figures_tell_a_proof_from_a_suspicion():
    miscopied = "5 * 6 = 30.\n\n30 - 7 = 23.\n\n\\boxed{22}"
    proved, suspected = (Rewarder().reward(PROBLEM, text, "22") for text in (SILENT, miscopied))
    assert (proved.metrics["rafs/proof"], proved.metrics["rafs/suspected_failure"]) == (1, 0)
    assert (suspected.metrics["rafs/proof"], suspected.result.failure) == (0, "extraction_error")
    assert suspected.metrics["rafs/suspected_failure"] + suspected.metrics["rafs/silent_failure"] == 1
    assert suspected.rank == "unsupported"


def test_a_think_block_that_the_prompt_opens_must_be_closed():
    prompt = f"<｜User｜>{PROBLEM}<｜Assistant｜><think>\n"
    open_, closed = values([FAITHFUL, f"{FAITHFUL}</think>The answer is 22."], prompt, "22")
    assert open_ == 0 < closed
    assert values([FAITHFUL], f"Think after <think> if you like. {PROBLEM}", "22")[0] > 0


@pytest.mark.parametrize(
    "prompt",
    [
        [{"role": "system", "content": "It is 2024."}, {"role": "user", "content": PROBLEM}],
        f"<|im_start|>user\n1 + 2?<|im_end|><|im_start|>user\n{PROBLEM}<|im_end|>\n<|im_start|>assistant",
        f"Date: 26 Jul 2024<|eot_id|><|start_header_id|>user<|end_header_id|>\n\n{PROBLEM}<|eot_id|>",
        f"<bos><start_of_turn>user\n{PROBLEM}<end_of_turn>\n<start_of_turn>model\n",
        f"<s>[INST] {PROBLEM} [/INST]",
    ],
)
def test_the_problem_is_found_inside_a_chat_prompt(prompt):
    assert Rewarder().reward(prompt, FAITHFUL) == Rewarder().reward(PROBLEM, FAITHFUL)


def test_reasoning_counts_under_any_of_its_names():
    messages = [
        [{"role": "assistant", name: "5 * 6 = 30. 30 - 8 = 22.", "content": "22"}]
        for name in ("reasoning", "reasoning_content", "thinking")
    ]
    (value,) = set(values(messages))
    assert value > 0


@pytest.mark.parametrize(
    ("problem", "lazy", "worked"),
    [
        ("Pens cost 4 each. What do 13 pens cost?", "52", "Each pen costs 4, so 13 * 4 = 52. \\boxed{52}"),
        ("Add 14, 9 and 20.", "We need a total.", "14 + 9 = 23. 23 + 20 = 43. \\boxed{43}"),
    ],
)
def test_work_beats_a_bare_or_unfinished_answer(problem, lazy, worked):
    for gold in (None, worked):
        low, high = values([lazy, worked], problem, gold)
        assert low < high


def test_blank_lines_do_not_change_the_reward():
    spaced = "5 * 6 = 30.\n\n30 - 8 = 21.\n\n\\boxed{21}"
    rewards = [Rewarder().reward(PROBLEM, text) for text in (spaced, spaced.replace("\n\n", "\n"))]
    assert rewards[0].value == rewards[1].value
    for reward in rewards:
        checks = [check for step in reward.result.steps for check in step.checks]
        assert [check.claim for check in checks if check.verdict == "refuted"] == ["30 - 8 = 21"]


def test_a_huge_number_stalls_nothing():
    completions = ["6 * 9 = 54, so \\boxed{54}", "\\boxed{((40!)!)!}", "6 * 9 = 56, so \\boxed{56}"]
    right, _, wrong = values(completions, "What is 6 times 9?")
    assert right > wrong


def test_a_reward_is_the_same_in_any_batch_and_thread():
    completions = [FAITHFUL, SILENT, WRONG, FAITHFUL, ""] * 15
    with ThreadPoolExecutor(8) as pool:
        alone = list(pool.map(lambda completion: values([completion])[0], completions))
    assert alone == values(completions) == values(completions[::-1])[::-1]


def test_group_docks_the_minority_and_leaves_unanimity_alone():
    slipped = "5 * 6 = 30.\n\n30 - 8 = 21.\n\n\\boxed{21}"  # Senseless working has nothing to be docked.
    completions = [FAITHFUL, REWORDED, FAITHFUL, slipped]
    kept = [a / b for a, b in zip(values(completions, group=True), values(completions), strict=True)]
    assert kept[0] == pytest.approx(kept[1])
    assert 1 > kept[0] > kept[3] > 0
    assert values(completions[:3], group=True) == pytest.approx(values(completions[:3]))
    assert values([slipped], group=True) == values([slipped])


def test_group_reads_the_answers_of_the_same_prompt_and_nothing_else():
    def first(*others):
        return Rewarder(group=True).rewards([Rollout(PROBLEM, FAITHFUL), Rollout(PROBLEM, WRONG), *others])[0]

    peers = [first(Rollout(PROBLEM, peer)) for peer in (FAITHFUL, REWORDED, SILENT, "\\boxed{\\frac{44}{2}}")]
    assert len({reward.value for reward in peers}) == 1
    assert peers[0].value > first().value == first(Rollout("Double 11.", "11 * 2 = 22.")).value
    assert peers[0].result.components.stability is None


def test_group_never_lets_a_wrong_majority_beat_gold():
    right, *wrong = values([FAITHFUL, WRONG, WRONG, WRONG], gold="22", group=True)
    assert right >= 0.6 > max(wrong)


def test_step_rewards_point_into_the_completion():
    completion = "5 * 6 = 30.\n\n30 - 8 = 21.\n\n\\boxed{21}"
    steps = Rewarder().reward(PROBLEM, completion).steps
    assert [completion[start:end] for start, end, _ in steps] == completion.split("\n\n")
    assert steps[0].value > steps[1].value
    assert {step.value for step in Rewarder().reward(PROBLEM, completion, finish_reason="length").steps} == {
        0
    }


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text() | st.sampled_from(["\\boxed{", "}", "22", " = ", "5 * 6", "</think>", "\ud800"])))
def test_any_text_gets_a_reward_in_range(pieces):
    for gold in (None, "22"):
        assert all(0 <= value <= 1 for value in values(["".join(pieces), FAITHFUL], gold=gold, group=True))


@pytest.mark.parametrize(
    "rollout", [Rollout(PROBLEM, [1, 2]), Rollout(5, "22"), Rollout(PROBLEM, "22", {"n": 22})]
)
def test_a_wrong_type_is_an_error_and_not_a_low_reward(rollout):
    with pytest.raises(InputError):
        Rewarder().rewards([rollout])


def test_the_preset_is_fast_unless_another_is_named(tmp_path):
    (file := tmp_path / "config.toml").write_text("[thresholds]\naccept = 12")
    assert Rewarder(config=file).config == Config(preset="fast", thresholds={"accept": 12})
    assert Rewarder(config=Config(preset="default")).config.preset == "default"
    assert Rewarder("fast", config=Config(preset="default")).config.preset == "fast"


@pytest.mark.parametrize(
    "options",
    [
        {"preset": "quick"},
        {"config": 3},
        {"config": Config(models={"generator": "some/model"})},
        {"workers": 0},
        {"proofs_only": True, "use_gold": False},
    ],
)
def test_bad_settings_are_refused_at_once(options):
    with pytest.raises(ConfigError):
        Rewarder(**options)


def test_the_reward_needs_neither_antlr_nor_torch():
    """Hydra, which configures verl, pins an ANTLR runtime that LaTeX parsers can't use."""
    script = """
import sys
sys.modules.update(antlr4=None, torch=None, fastapi=None, inspect_ai=None)
from rafs.rewards import Rewarder
print(Rewarder().reward("Add 3 and 4.", "3 + 4 = 7", "7").result.steps[0].checks[0].verdict)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "confirmed"
