"""Replies under unusual names and shapes: read rightly, or refused with the option that settles it."""

import json

import pytest

from rafs.batch import read_traces
from rafs.errors import InputError
from rafs.reading import trace_text

P, T, WRONG = "What is 6 times 7?", "6 * 7 = 42. The answer is 42.", "6 * 7 = 41. The answer is 41."
REFERENCE = "Six sevens make 7 * 6 = 42, so \\boxed{42}."
STEPS = ["We multiply.", "6 * 7 = 42.", "The answer is 42."]
CHAT = [{"role": "user", "content": P}, {"role": "assistant", "content": T}]
BLOCKS = [{"type": "thinking", "thinking": "7 * 6"}, {"type": "text", "text": T}]
MATH = {"problem": P, "solution": REFERENCE, "level": "Level 1", "type": "Counting & Probability"}


def traces(path, **columns):
    return [row.request.trace for row in read_traces(path, columns=columns)]


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ({}, [REFERENCE]),
        ({"final_answer": "x = 42", "gt_cot": T, "full_prompt": f"1 + 1 = 2. {P}"}, [REFERENCE]),
        ({"llama3Output": T}, [T]),
        ({"reply": "It comes to forty-two"}, ["It comes to forty-two"]),
        ({"model_answer": T}, [T]),
        ({"prediction": "42", "raw_generation": T}, [T]),
        ({"messages": CHAT[:1], "gen": T}, [T]),
        ({"gt_cot": REFERENCE, "gt": "42", "code": [T, WRONG], "pred": ["42", "41"]}, [T, WRONG]),
        ({"code": ["print(6 * 7)  # = 42"], "pred": ["42"]}, ["print(6 * 7)  # = 42"]),
        ({"code": ["42"], "pred": ["42"], "report": [None], "score": [True]}, ["42"]),
        ({"response": T, "prediction": "42", "model_reply": f"{T} Bye."}, [T]),
        ({"response": T, "text": f"Q: 1 + 1 = 2. The answer is 2. Q: {P} {T}", "seed_solution": WRONG}, [T]),
        ({"response": T, "asked": f"{P} Put the answer in \\boxed{{}}.", "extra": {"answer": WRONG}}, [T]),
        ({"response": T, "messages": CHAT, "judge_output": WRONG, "note": "2 * 3 = 6 points"}, [T]),
        ({"response": T, "responses": [WRONG]}, [T]),
        ({"response": CHAT[1] | {"thinking": WRONG}, "analysis": WRONG}, [CHAT[1] | {"thinking": WRONG}]),
        ({"response": BLOCKS}, [{"role": "assistant", "content": BLOCKS}]),
        ({"response": [T, WRONG]}, [T, WRONG]),
        ({"response": [T]}, [T]),
        ({"response": STEPS}, [STEPS]),
        ({"response": [STEPS, STEPS]}, [STEPS, STEPS]),
        ({"trace": [T, WRONG, T]}, [T, WRONG, T]),
        ({"steps": [T, WRONG, T]}, [[T, WRONG, T]]),
        (
            {"output": ["6 * 7 = 42", "6 * 7 ="], "finish_reason": ["stop", "length"]},
            ["6 * 7 = 42", "6 * 7 ="],
        ),
        ({"completions": STEPS[:2], "labels": [True, True]}, [STEPS[:2]]),
        ({"generations": [T, WRONG], "messages": CHAT}, [T, WRONG]),
        ({"outputs": [{"text": T, "index": 0}, {"text": WRONG, "index": 1}]}, [T, WRONG]),
        ({"tries": [{"solution": T, "answer": "42"}, {"solution": WRONG, "answer": "41"}]}, [T, WRONG]),
        ({"choices": [{"message": CHAT[1]}]}, [CHAT[1]]),
        ({"response": {"id": "x", "choices": [{"message": CHAT[1]}]}}, [CHAT[1]]),
    ],
)
def test_the_replies_are_found(save, extra, expected):
    assert traces(save([MATH | extra])) == expected


@pytest.mark.parametrize(
    ("extra", "message", "columns", "expected"),
    [
        ({"gpt4": T}, "'gpt4'.*--trace-column", {"trace": "gpt4"}, [T]),
        ({"gpt4": T}, "'gpt4'", {"trace": "solution"}, [REFERENCE]),
        ({"a_output": T, "b_output": WRONG}, "'a_output' or 'b_output'", {"trace": "b_output"}, [WRONG]),
        ({"few_shot_response": T}, "'few_shot_response'", {"trace": "few_shot_response"}, [T]),
        ({"answer": WRONG}, "'solution' or 'answer'", {"trace": "answer"}, [WRONG]),
        ({"rationale": REFERENCE, "llm_text": T}, "'rationale' or 'llm_text'", {"trace": "llm_text"}, [T]),
        ({"output": REFERENCE, "prediction": T}, "'output' or 'prediction'", {"trace": "prediction"}, [T]),
        ({"messages": CHAT, "predict": WRONG}, "'messages' or 'predict'", {"trace": "predict"}, [WRONG]),
        ({"response": T, "reasoning": "It matches.", "verdict": 1}, "--thinking", {"trace": "response"}, [T]),
        ({"rationale": REFERENCE, "generations": [T]}, "'generations'", {"trace": "generations"}, [T]),
        ({"output": REFERENCE, "responses": [T, T]}, "'responses'", {"trace": "responses"}, [T, T]),
        ({"response": T, "Long_CoT": REFERENCE}, "'response' or 'Long_CoT'", {"trace": "response"}, [T]),
        ({"response": WRONG, "revised_response": T}, "'revised", {"trace": "revised_response"}, [T]),
        ({"response": T, "raw": f"<think>{REFERENCE}</think>{T}"}, "'raw'", {"trace": "response"}, [T]),
        ({"output": "42", "explanation": "6 * 7 = 42"}, "'explanation'", {"trace": "output"}, ["42"]),
        (
            {"response": T, "z": "Al has six of them, and so he has 6 * 7 = 42."},
            "'z'",
            {"trace": "response"},
            [T],
        ),
        ({"response": T, "gpt4": WRONG}, "'response' or 'gpt4'", {"trace": "gpt4"}, [WRONG]),
        ({"response": T, "meta": {"thinking": WRONG}}, "'meta.thinking'", {"trace": "response"}, [T]),
        ({"messages": CHAT, "rejected": WRONG}, "'messages' or 'rejected'", {"trace": "rejected"}, [WRONG]),
        ({"reasoning": WRONG, "answer": T}, "'reasoning' or 'answer'", {"trace": "answer"}, [T]),
        ({"thinking": T}, "--trace-column", {"trace": "thinking"}, [T]),
        ({"output": STEPS[:2]}, "--samples-column.*--steps-column", {"steps": "output"}, [STEPS[:2]]),
        ({"output": STEPS[:2]}, "--samples-column.*--steps-column", {"samples": "output"}, STEPS[:2]),
    ],
)
def test_an_ambiguous_file_stops_and_the_option_settles_it(save, extra, message, columns, expected):
    path = save([MATH | extra])
    with pytest.raises(InputError, match=message):
        traces(path)
    assert traces(path, **columns) == expected


def test_a_list_is_read_the_same_way_in_every_row(save):
    rows = [{"problem": P, "response": replies} for replies in ([T, T], [T, WRONG], ["6 * 7 =", "We"])]
    assert traces(save(rows)) == [T, T, T, WRONG, "6 * 7 =", "We"]


@pytest.mark.parametrize(
    ("extra", "columns", "expected"),
    [
        ({"reasoning_content": "7 * 6 = 42"}, {}, [f"<think>\n7 * 6 = 42\n</think>\n\n{T}"]),
        ({"Thinking": "<think>7 * 6 = 42</think>"}, {}, [f"<think>\n7 * 6 = 42\n</think>\n\n{T}"]),
        ({"thinking": "7 * 6 =", "response": None}, {}, ["<think>\n7 * 6 ="]),
        ({"thinking": "7 * 6", "response": f"<think>7 * 6</think>{T}"}, {}, [f"<think>7 * 6</think>{T}"]),
        ({"thinking": ["7 * 6", None], "response": [T, T]}, {}, [f"<think>\n7 * 6\n</think>\n\n{T}", T]),
        ({"reasoning": "7 * 6"}, {"thinking": "reasoning"}, [f"<think>\n7 * 6\n</think>\n\n{T}"]),
        ({"reasoning": "7 * 6"}, {}, [f"<think>\n7 * 6\n</think>\n\n{T}"]),
        ({"r1_thinking_trajectory": ["7 * 6 = 42"]}, {}, [f"<think>\n7 * 6 = 42\n</think>\n\n{T}"]),
        ({"Complex_CoT": "7 * 6 = 42"}, {}, [f"<think>\n7 * 6 = 42\n</think>\n\n{T}"]),
        ({"scratchpad": "7 * 6 = 42"}, {}, [f"<think>\n7 * 6 = 42\n</think>\n\n{T}"]),
        ({"response": {"text": T, "cot": "7 * 6 = 42"}}, {}, [f"<think>\n7 * 6 = 42\n</think>\n\n{T}"]),
        ({"thinking": "7 * 6 = 42"}, {"thinking": ""}, [T]),
        ({"reasoning": "high"}, {}, [T]),
        ({"reasoning": WRONG, "response": None}, {}, [WRONG]),
        ({"reference_reasoning": REFERENCE}, {}, [T]),
        ({"reasoning": "7 * 6"}, {"trace": "response"}, [T]),
        ({"thinking": "7 * 6"}, {"thinking": ""}, [T]),
        ({"thinking": True}, {}, [T]),
        ({"thinking": "high"}, {}, [T]),
    ],
)
def test_thinking_beside_the_reply_is_read_with_it(save, extra, columns, expected):
    assert list(map(trace_text, traces(save([{"problem": P, "response": T} | extra]), **columns))) == expected


@pytest.mark.parametrize(
    "options",
    [["41", "42"], ["A) 41", "B) 42"], {"A": 41, "B": 42}, {"text": ["41", "42"], "label": ["A", "B"]}],
)
def test_a_passage_and_options_join_the_question_once(save, options):
    whole = "Al has 6 bags of 7.\nHow many?\n(A) 41\n(B) 42"
    row = {"Body": "Al has 6 bags of 7.", "options": options, "responses": [T, WRONG]}
    path = save([row | {"question": "How many?"}, row | {"question": whole}])
    assert {(each.request.problem, str(each.columns["options"])) for each in read_traces(path)} == {
        (whole, str(options))
    }
    assert next(read_traces(path, columns={"problem": "question"})).request.problem == "How many?"


def test_replies_of_several_models_in_one_row_keep_their_models_and_stay_samples(save):
    first, second = read_traces(save([{"problem": P, "samples": [T, WRONG], "generators": ["a", "b"]}]))
    assert (first.model, second.model, first.group) == ("a", "b", second.group)


def test_a_run_names_its_columns_as_text(save, run_score):
    done = run_score(save([MATH | {"model\x1b[2J output": [T, WRONG]}]))
    assert "problem = problem, trace = model [2J output (a list of replies), gold = solution" in done.stderr
    refused = run_score(save([{"\x1b]0;title\x07": P}]))
    assert "The columns are:  ]0;title" in refused.stderr
    assert "\x1b" not in done.stderr + refused.stderr


@pytest.mark.parametrize(
    "last", ["Total,,,60", "Accuracy: 1/2,,,", ",Average,,20.5", "TOTAL:,2,,=SUM(D2:D3)"]
)
def test_a_row_of_totals_is_passed_over_and_an_empty_reply_is_not(save, caplog, last):
    path = save(f"question,response,answer,tokens\n{P},{T},42,60\nTotal of 3 and 4?,,7,0\n{last}\n", "in.csv")
    with caplog.at_level("INFO", "rafs"):
        assert traces(path) == [T, ""]
    assert "Passed over line 4" in caplog.text


@pytest.mark.parametrize(
    ("options", "golds", "expected"),
    [
        (["41", "42", "2"], [1, 0, 2], ["B", "A", "C"]),
        (["41", "42", "43"], ["2", 3.0, None], ["B", "C", None]),
        (["3 cm", "2 cm", "1 cm"], [1, 2], [1, 2]),
        (["41", "42"], ["B", "1"], ["B", "1"]),
    ],
)
def test_gold_that_numbers_an_option_is_its_letter(save, options, golds, expected):
    path = save([{"question": P, "choices": options, "answer": gold, "response": T} for gold in golds])
    assert [row.request.gold for row in read_traces(path)] == expected


def test_a_list_of_reasonings_goes_with_the_list_of_replies(save):
    path = save([{"problem": P, "reasoning": ["7 * 6 = 42", "7 * 6 = 41"], "responses": [T, WRONG]}])
    assert [trace["reasoning"] for trace in traces(path)] == ["7 * 6 = 42", "7 * 6 = 41"]


def test_a_reply_in_a_few_rows_stops_the_run_and_an_example_in_every_row_does_not(save):
    rows = [{"problem": f"{P} ({number})", "response": T, "demo": WRONG} for number in range(50)]
    assert len(traces(save(rows))) == 50
    with pytest.raises(InputError, match="'response' or 'second_attempt':"):
        traces(save([*rows, rows[0] | {"second_attempt": WRONG}]))


def test_structured_output_keeps_its_answer(save):
    [row] = read_traces(save([{"problem": P, "output": {"reasoning": "6 * 7 = 42", "answer": 41}}]))
    assert (row.request.trace, row.request.reported_answer) == ("6 * 7 = 42", "41")


@pytest.mark.parametrize(
    ("extra", "gold"),
    [
        ({"response": WRONG, "answer": "41", "gt_answer": "42"}, "42"),
        ({"responses": [T], "reward_model": {"style": "rule", "ground_truth": "42"}}, "42"),
        ({"messages": CHAT, "solution": T}, None),
        ({"response": "42", "answer": "42"}, "42"),
    ],
)
def test_gold_is_the_data_sets_and_never_the_trace_again(save, extra, gold):
    assert [row.request.gold for row in read_traces(save([{"problem": P} | extra]))] == [gold]


@pytest.mark.parametrize(
    ("history", "instruction", "expected"),
    [
        ([], P, P),
        ([["What is 1 + 1?", "2"]], P, P),
        ([[P, WRONG]], "Are you sure?", P),
        ([[P, T]], "And what is half of that?", f"{P}\n\nAnd what is half of that?"),
    ],
)
def test_alpaca_history_is_the_earlier_turns(save, history, instruction, expected):
    row = {"instruction": instruction, "input": "", "output": T, "history": history}
    [read] = read_traces(save(json.dumps([row]), "alpaca.json"))
    assert (read.request.problem, read.request.trace) == (expected, T)


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Q: 1 + 1?\nA: 2\n\nQ: Which is prime?\nA: 4\nB: 5\nAnswer:", "Which is prime?\nA: 4\nB: 5"),
        ("Problem: Solve 2x = 10.\nSolution: x = 4\n\nQuestion: Is the solution right?", None),
    ],
)
def test_options_and_a_solution_to_judge_are_no_worked_examples(save, prompt, expected):
    [row] = read_traces(save([{"prompt": prompt, "response": T}]))
    assert row.request.problem == (expected or prompt)


@pytest.mark.parametrize("name", ["metadata", "extra_info"])
def test_a_solution_in_the_metadata_is_no_unread_reply(save, name):
    assert traces(save([{"problem": P, "response": T, name: {"solution": REFERENCE}}])) == [T]
