"""Which cell is taken for what, in users' own files and in other tools'."""

import pandas as pd
import pytest
from datasets import Dataset

from rafs.batch import BadRow, read_traces, traces
from rafs.errors import InputError
from rafs.scorer import Request

P, T, OTHER = "What is 6 times 7?", "6 * 7 = 42. The answer is 42.", "7 * 6 = 42, so \\boxed{42}."
REFERENCE = "6 * 7 = <<6*7=42>>42\n#### 42"
CHAT = [{"role": "user", "content": P}, {"role": "assistant", "content": T}]


def requests(path, **options):
    return [row.error if isinstance(row, BadRow) else row.request for row in read_traces(path, **options)]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"Question": P, "Model Output": T, "GOLD-ANSWER": 42}, Request(P, T, gold=42)),
        ({"problem": P, "steps": [T], "label": -1, "final_answer_correct": True}, Request(P, [T])),
        ({"question": P, "answer": REFERENCE, "completion": T}, Request(P, T, gold=REFERENCE)),
        ({"problem": P, "solution": T, "level": "Level 1"}, Request(P, T)),
        ({"problem": P, "solution": T, "answer": "42"}, Request(P, T, gold="42")),
        ({"problem": P, "solution": OTHER, "response": T}, Request(P, T, gold=OTHER)),
        ({"problem": P, "solution": OTHER, "answer": 0, "response": T}, Request(P, T, gold=0)),
        ({"prompt": f"Be brief. {P}", "question": P, "output": T}, Request(P, T)),
        ({"instruction": P, "input": "", "output": T, "response": T}, Request(P, T)),
        ({"prompt": CHAT[:1], "completion": CHAT[1:]}, Request(P, CHAT[1:])),
        ({"messages": CHAT}, Request(P, CHAT)),
        ({"problem": P, "trace": T, "samples": [OTHER], "gold": " "}, Request(P, T, samples=[OTHER])),
        ({"problem": P, "trace": T, "gold": "n/a"}, Request(P, T)),
        ({"problem": P, "trace": T, "gold": "#VALUE!"}, Request(P, T)),
        ({"problem": P, "trace": ""}, Request(P, "")),
        ({"problem": P, "trace": "[[1, 2], [3, 4]]"}, Request(P, "[[1, 2], [3, 4]]")),
        (
            {"problem": P, "trace": T, "model_answer": "41", "finish_reason": "length"},
            Request(P, T, reported_answer="41", finish_reason="length"),
        ),
    ],
)
def test_the_usual_columns_are_found(save, row, expected):
    assert requests(save([row])) == [expected]


def test_named_columns_win_and_serve_one_role(save):
    path = save([{"task": {"Text": P}, "answer": T, "output": "log.txt"}])
    assert requests(path, columns={"problem": "task.text", "trace": "Answer"}) == [Request(P, T)]


@pytest.mark.parametrize(
    ("row", "columns", "message"),
    [
        (
            {"problem": P, "response": T, "output": OTHER},
            {},
            "'response' or 'output'.*--trace-column.*problem, resp",
        ),
        ({"question": P, "answer": REFERENCE}, {}, "no column holds the trace.*question, answer.*gold"),
        ({"task": P, "trace": T}, {}, "--problem-column.*task, trace"),
        ({"problem": P, "trace": T}, {"gold": "truth"}, "no column 'truth'.*problem, trace"),
        ({"problem": P, "trace": T}, {"answer": "trace"}, "'answer' is not a role"),
        (
            {"schema_version": 1, "decision": "accept", "problem": P, "steps": []},
            {},
            "results of `rafs score`",
        ),
    ],
)
def test_an_unclear_choice_stops_the_run_and_lists_the_columns(save, row, columns, message):
    with pytest.raises(InputError, match=f"in.jsonl: .*{message}"):
        requests(save([row]), columns=columns)


@pytest.mark.parametrize("lost", [{}, {"response": None}])
def test_a_reference_is_never_scored_in_place_of_a_lost_reply(save, lost):
    rows = [{"problem": P, "solution": OTHER, **lost}, {"problem": P, "solution": OTHER, "response": T}]
    assert requests(save(rows)) == ["the trace is missing", Request(P, T, gold=OTHER)]


def test_a_column_that_starts_late_is_still_found(save, monkeypatch):
    monkeypatch.setattr(traces, "ROWS_TO_SNIFF", 1)
    rows = [{"problem": P, "trace": T}, {"question": P, "response": T, "gold": "42"}]
    assert requests(save(rows))[1] == Request(P, T, gold="42")


def test_ids_are_the_inputs_or_else_the_row_number(save):
    row = {"problem": P, "trace": T}
    path = save([row | {"id": 0}, {}, row, row | {"ID": "x"}, {"id": "y", "trace": T}])
    assert [(each.id, each.line) for each in read_traces(path)] == [(0, 1), (2, 3), ("x", 4), ("y", 5)]


def test_a_row_of_samples_alone_gives_a_trace_for_each(save):
    row = {"id": "q", "problem": P, "solution": REFERENCE, "responses": [T, OTHER]}
    first, second = read_traces(save([row | {"finish_reasons": ["stop", "length"]}]), group=False)
    assert (first.id, second.id, first.group) == ("q#1", "q#2", second.group)
    assert second.request == Request(P, OTHER, gold=REFERENCE, finish_reason="length")


@pytest.mark.parametrize("steps", [["It's 6 * 7 = 42.", 'Say "\\boxed{42}"\n'], CHAT])
def test_lists_survive_a_trip_through_csv(tmp_path, steps):
    rows = [{"problem": P, "steps": steps, "samples": [T, OTHER]}]
    pd.DataFrame(rows).to_csv(tmp_path / "pandas.csv")
    Dataset.from_list(rows).to_csv(tmp_path / "numpy.csv")
    for name in ("pandas.csv", "numpy.csv"):
        assert requests(tmp_path / name) == [Request(P, steps, samples=[T, OTHER])]


def logged(doc_id, replies, *, filter_="strict-match", doc=None):
    return {
        "doc_id": doc_id,
        "doc": doc or {"question": P, "answer": REFERENCE},
        "target": REFERENCE,
        "arguments": {"gen_args_0": {"arg_0": f"Q: 1 + 1?\nA: 2\n\nQ: {P}\nA:"}},
        "resps": [replies],
        "filtered_resps": ["[invalid]"],
        "filter": filter_,
    }


def test_a_harness_log_gives_each_reply_once(save):
    rows = [logged(*doc, filter_=name) for name in ("a", "b") for doc in ((0, [T]), (1, [T, OTHER]))]
    found = list(read_traces(save(rows)))
    assert [row.id for row in found] == [0, "1#1", "1#2"]
    assert [row.request for row in found] == [Request(P, trace, gold=REFERENCE) for trace in (T, T, OTHER)]


def test_a_harness_task_with_other_names_or_no_text_says_so(save):
    path = save([logged(0, [T], doc={"riddle": P}), logged(7, [["-1.5", "False"]])])
    with pytest.raises(InputError, match=r"--problem-column.*doc\.riddle"):
        requests(path)
    good, bad = read_traces(path, columns={"problem": "doc.riddle"})
    assert (good.request.problem, bad.id) == (P, 7)
    assert "log-likelihood" in bad.error


def asked(name, **body):
    return {"custom_id": name, "method": "POST", "url": "/v1/chat/completions", "body": body}


def replied(name, *choices):
    body = {"model": "m", "choices": choices}
    return {
        "id": "batch_req_1",
        "custom_id": name,
        "response": {"status_code": 200, "body": body},
        "error": None,
    }


def test_batch_output_is_joined_to_its_input(save):
    chat = [{"role": "system", "content": "Be brief."}, CHAT[0]]
    sent = [asked("a", messages=chat) | {"answer": "42"}, asked("b", prompt="2 + 2?"), asked("c", prompt=P)]
    thought = {"role": "assistant", "reasoning": "6 * 7 = 42", "content": None}
    output = [
        {"custom_id": "c", "response": None, "error": {"message": "The batch expired."}},
        replied("b", {"text": "4", "finish_reason": "stop"}),
        replied(
            "a",
            {"message": CHAT[1], "finish_reason": "stop"},
            {"message": thought, "finish_reason": "length"},
        ),
        replied("z", {"text": "4"}),
    ]
    options = {"batch_input": save(sent, "sent.jsonl")}
    assert [row.id for row in read_traces(save(output), **options)] == ["c", "b", "a#1", "a#2", "z"]
    assert requests(save(output), **options) == [
        "the request failed: The batch expired.",
        Request("2 + 2?", "4", finish_reason="stop"),
        Request(P, CHAT[1], gold="42", finish_reason="stop"),
        Request(P, thought, gold="42", finish_reason="length"),
        "the batch input has no request with custom_id 'z'",
    ]


def test_batch_output_needs_a_sound_input(save):
    output = save([replied("a", {"text": T})])
    with pytest.raises(InputError, match="--batch-input"):
        requests(output)
    with pytest.raises(InputError, match=r"line 2 of the batch input.*used twice"):
        requests(output, batch_input=save([asked("a", prompt=P)] * 2, "sent.jsonl"))
