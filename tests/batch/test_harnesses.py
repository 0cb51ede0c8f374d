"""Files as harnesses and libraries write them."""

import json
import logging

import pandas as pd
import pytest
from datasets import Dataset

from rafs import score_traces
from rafs.batch import BadRow, read_traces
from rafs.errors import InputError
from rafs.reading import trace_text

P, T, WRONG = "What is 6 times 7?", "6 * 7 = 42. The answer is 42.", "6 * 7 = 41. The answer is 41."
THOUGHT = f"<think>\n7 * 6 = 42\n</think>\n\n{T}"
ROWS = [{"question": P, "response": reply, "answer": "42"} for reply in (T, WRONG)]
READ = [(P, T, "42"), (P, WRONG, "42")]
DATE = "2026-01-02T03-04-05.678"


def read(path, **options):
    return [
        row.error
        if isinstance(row, BadRow)
        else (row.request.problem, trace_text(row.request.trace), row.request.gold)
        for row in read_traces(path, **options)
    ]


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records"])
def test_every_json_of_pandas(save, orient):
    assert read(save(pd.DataFrame(ROWS).to_json(orient=orient), "in.json")) == READ


@pytest.mark.parametrize(
    "document",
    [
        {"per_item": ROWS, "mean": 0.5},
        {"run": {"eval": {"items": ROWS}}},
        {"prompt": "Solve: {question}", "output": "out.json", "samples": ROWS},
        {"few_shot": [{"question": "1 + 1?", "solution": "1 + 1 = 2"}], "graded": ROWS},
        {"results": [{"task": "a", "accuracy": 0.5}], "details": ROWS},
        {"q1": ROWS[0], "q2": ROWS[1]},
        pd.DataFrame(ROWS).to_dict("list"),
        pd.DataFrame(ROWS).to_dict() | {"note": {1: "slip"}, "run": 7},
        {
            "question": P,
            "answer": "42",
            "responses": [T, WRONG],
            "shots": [{"question": "1?", "response": "1"}],
        },
    ],
)
def test_rows_are_found_under_any_key(save, document):
    assert read(save(json.dumps(document, indent=1), "in.json")) == READ


def test_rows_take_the_model_of_their_wrapper(save):
    a1, a2, b1, _ = read_traces(save([{"model": name, "graded": ROWS} for name in "ab"]))
    assert (a1.model, b1.model) == ("a", "b")
    assert a1.group == a2.group != b1.group


def test_sharegpt(save):
    turns = [("system", "Be brief."), ("human", P), ("gpt", T)]
    assert read(save([{"conversations": [{"from": who, "value": text} for who, text in turns]}])) == [
        (P, T, None)
    ]


def test_reasoning_gym(save):
    completions = [
        {"model_answer": text[-3:-1], "full_model_response": text, "score": 0} for text in (T, WRONG)
    ]
    entry = {
        "question": P,
        "expected_answer": "42",
        "best_full_model_response": T,
        "completions": completions,
    }
    path = save(json.dumps({"name": "products", "system_prompt": "Think.", "results": [entry]}), "in.json")
    assert read(path) == READ
    assert [row.request.reported_answer for row in read_traces(path)] == ["42", "41"]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (
            {
                "doc": {
                    "id": "3",
                    "query": P,
                    "choices": ["41", "42"],
                    "gold_index": [1],
                    "instruction": "Go.",
                },
                "model_response": {"text": [T, WRONG], "reasonings": ["7 * 6 = 42", None]},
            },
            [(P, THOUGHT, "42"), (P, WRONG, "42")],
        ),
        (
            {
                "example": P,
                "full_prompt": P,
                "instruction": "Go.",
                "predictions": [[T, WRONG]],
                "gold": ["42"],
            },
            READ,
        ),
        (
            {
                "example": P,
                "full_prompt": P,
                "predictions": str([T]),
                "choices": "['42']",
                "gold_index": "[0]",
            },
            READ[:1],
        ),
    ],
)
def test_lighteval_details(tmp_path, row, expected):
    Dataset.from_list([row]).to_parquet(path := tmp_path / "details.parquet")
    assert read(path) == expected
    assert score_traces(pd.read_parquet(path), preset="fast")[0].answer_correct


def logged(doc, prompt=""):
    return {"doc_id": 0, "doc": doc, "target": "42", "arguments": [[prompt, {}]], "resps": [[T]]}


@pytest.mark.parametrize(
    ("doc", "prompt", "problem"),
    [
        ({"body": "Al has 6 bags of 7.", "question": "How many?"}, "", "Al has 6 bags of 7.\nHow many?"),
        ({"question": P, "options": ["41", "42"], "category": "math"}, "", f"{P}\n(A) 41\n(B) 42"),
        ({"question": P, "B": "42", "A": "41"}, "", f"{P}\n(A) 41\n(B) 42"),
        (
            {
                "story": "Al has 6 bags of 7.",
                "question": "How many?",
                "picks": ["41", "42"],
                "tags": ["x", "y"],
            },
            "Bo has 2.\nQ: How many?\nA: 2\n\nAl has 6 bags of 7.\nQ: How many?\nA. 41\nB. 42\nA:",
            "Al has 6 bags of 7.\nHow many?\n(A) 41\n(B) 42",
        ),
        (
            {"question": P, "subject": "a b c d"},
            f"Questions on a b c d.\n\n{'Q: 1 + 1? A: 2. ' * 5}Q: {P}",
            P,
        ),
    ],
)
def test_a_harness_problem_has_its_passage_and_options(save, doc, prompt, problem):
    assert read(save([logged(doc, prompt)])) == [(problem, T, "42")]


def test_harness_results_lead_to_their_samples_model_and_settings(save, tmp_path, caplog):
    results = {
        "results": {},
        "configs": {
            "sums": {"fewshot_config": {"samples": [{"question": "1 + 1?", "solution": "1 + 1 = 2"}]}}
        },
        "config": {"model": "hf", "model_args": "pretrained=org/tiny,think_end_token=</think>"},
    }
    path = save(json.dumps(results, indent=1), f"results_{DATE}.json")
    with pytest.raises(InputError, match="--log_samples"):
        read(path)
    log = save([logged({"question": P})], f"samples_word_sums_{DATE}.jsonl")
    whole = save(json.dumps(results | {"samples": {"sums": [logged({"question": P})]}}), "whole.txt")
    for source in (path, log, [path, log], tmp_path, whole):
        caplog.clear()
        with caplog.at_level(logging.INFO, "rafs"):
            assert [(row.request.trace, row.model) for row in read_traces(source)] == [(T, "org/tiny")]
        assert "lacks the thinking" in caplog.text


@pytest.mark.parametrize("log_format", ["eval", "json"])
def test_a_log_that_inspect_wrote(tmp_path, log_format):
    from inspect_ai.log import EvalConfig, EvalDataset, EvalLog, EvalSample, EvalSpec, write_eval_log
    from inspect_ai.model import ChatMessageUser, ContentReasoning, ContentText, ModelOutput

    def sample(epoch, content):
        output = ModelOutput.from_content("org/tiny", content) if content else ModelOutput()
        messages = [
            ChatMessageUser(content=f"Think hard. {P}"),
            *(choice.message for choice in output.choices),
        ]
        return EvalSample(id="q", epoch=epoch, input=P, target="42", messages=messages, output=output)

    contents = [[ContentReasoning(reasoning="7 * 6 = 42"), ContentText(text=T)], WRONG, None]
    spec = EvalSpec(
        created="2026-01-02T03:04:05", task="t", model="org/tiny", dataset=EvalDataset(), config=EvalConfig()
    )
    log = EvalLog(eval=spec, samples=[sample(*each) for each in enumerate(contents, 1)])
    write_eval_log(log, str(path := tmp_path / f"log.{log_format}"))
    assert read(path) == [(P, THOUGHT, "42"), READ[1], "the sample failed: the model gave no reply"]
    first, second, _ = read_traces(path)
    assert (first.id, first.model, first.group, second.columns["epoch"]) == ("q", "org/tiny", second.group, 2)


def test_a_responses_batch_in_shards_with_requests_that_got_no_reply(save, tmp_path):
    def replied(name, **body):
        return {"custom_id": name, "response": {"body": {"model": "m", "error": None, **body}}, "error": None}

    asked = [{"role": "user", "content": [{"type": "input_text", "text": P}]}]
    sent = [
        {"custom_id": name, "body": {"input": P if name == "a" else asked}, "answer": "42"}
        for name in "abcde"
    ]
    thought = {"type": "reasoning", "summary": [{"type": "summary_text", "text": "7 * 6 = 42"}]}
    message = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": T}]}
    cut = {"reason": "max_output_tokens"}
    save(
        [replied("a", output=[thought, message]), replied("b", output=[message], incomplete_details=cut)],
        "1.jsonl",
    )
    refusal = {"message": {"role": "assistant", "content": None, "refusal": "No."}}
    save(
        [replied("c", output=[{"type": "reasoning", "summary": []}]), replied("d", choices=[refusal])],
        "2.jsonl",
    )
    options = {"batch_input": save(sent, "sent.jsonl")}
    missing = f"{tmp_path / '2.jsonl'}: the trace is missing"
    unanswered = "the request on line 5 of the batch input has no reply"
    assert read(tmp_path, **options) == [(P, THOUGHT, "42"), READ[0], missing, missing, unanswered]
    rows = list(read_traces(tmp_path, **options))
    assert ([row.id for row in rows], rows[1].request.finish_reason) == (list("abcde"), "length")


SHOT = "Question: What is 1 + 1?\nAnswer: 1 + 1 = 2. The answer is 2\n\n"


def test_opencompass_predictions_and_details(save):
    turns = [
        {"role": role, "prompt": text} for role, text in (("HUMAN", "1 + 1?"), ("BOT", "2"), ("HUMAN", P))
    ]
    asked = {"0": (turns, T), "1": (f"{SHOT}Question: {P}\nLet's think step by step\nAnswer:", WRONG)}
    predictions = {
        key: {"origin_prompt": prompt, "prediction": reply, "gold": "42"}
        for key, (prompt, reply) in asked.items()
    }
    details = {
        key: {"prompt": prompt, "origin_prediction": reply, "predictions": "4", "references": "42"}
        for key, (prompt, reply) in asked.items()
    }
    for document in (predictions, {"accuracy": 50, "details": {"type": "GEN", **details}}):
        assert read(save(json.dumps(document, indent=1), "gsm8k.json")) == READ


@pytest.mark.parametrize(
    "prompt",
    [
        f"system\nYou are Qwen2.\nuser\n{P}\nassistant\n",
        f"<|im_start|>user\n{P}<|im_end|>\n<|im_start|>assistant\n41<|im_end|>\n"
        "<|im_start|>user\nAre you sure?<|im_end|>\n<|im_start|>assistant\n",
        f"Solve these.\n\n{SHOT}{SHOT}Question: {P}\nAnswer:",
    ],
)
def test_a_saved_prompt_gives_its_problem_even_if_the_reply_repeats_it(save, prompt):
    rows = [{"input": prompt, "output": reply, "gts": "42"} for reply in (T, prompt + WRONG)]
    assert read(save(rows)) == READ


def test_a_prompt_with_passages_is_left_whole(save):
    prompt = f"{SHOT}Passage: Al has 6 bags of 7.\n\nQuestion: How many?\nAnswer:"
    assert read(save([{"prompt": prompt, "output": T}])) == [(prompt, T, None)]


def test_rows_exported_from_a_harness_log_hold_the_problem_and_the_reply(save, tmp_path):
    log = logged({"question": P}) | {"resps": [[T, WRONG]], "filtered_resps": ["42"]}
    score_traces([log], preset="fast").export(path := tmp_path / "rows.jsonl", "input", keep="all")
    assert read(path) == READ
