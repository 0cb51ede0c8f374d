import json

import pytest

from rafs import score_trace
from rafs.derivation import Passage, derive
from rafs.reading import read_trace

MULTIPLES = "Add up the multiples of 9 that are less than 80."
LOOP = "s = 0\nfor i in range(80):\n\n    if i % 9 == 0:  # 2 + 2 = 5\n        s = s + i // 1 ** 2\nprint(s)"
CALL = json.dumps({"name": "python", "arguments": {"code": LOOP}})
CHANGE = "Mia buys 4 pens at $3 each and pays with $20. How much change does she get?"


def fenced(code, output, answer):
    printed = "" if output is None else f"```output\n{output}\n```\n"
    return f"```python\n{code}\n```\n{printed}The answer is {answer}."


def derived(problem, trace):
    return derive(Passage.of_problem(problem), read_trace(trace))


def givens(derivation):
    return {value.number for value in derivation.answer_ancestors if value.origin == "given"}


@pytest.mark.parametrize(
    "work",
    [
        f"```python\n{LOOP}\n```\n```output\n324\n```",
        f"```\n{LOOP}\n```\nRunning it prints:\n```\n324\n```",
        f"<code>{LOOP}</code><result>324</result>",
        f"<tool_call>\n{CALL}\n</tool_call>\n"
        '<tool_response>{"stdout": "324\\n", "exit_code": 0}</tool_response>',
        f"<tool_call><function=run><parameter=code>\n{LOOP}\n</parameter></function></tool_call>"
        "<tool_response>324</tool_response>",
        f"<|channel|>analysis to=python code<|message|>{LOOP}<|call|>"
        "<|start|>python to=assistant<|channel|>analysis<|message|>324<|end|><|channel|>final<|message|>",
        f"[TOOL_CALLS][{CALL}][TOOL_RESULTS]324[/TOOL_RESULTS]",
        f"<think>\n```python\n{LOOP}\n```\n```output\n324\n```\n</think>",
        "```js\nlet s = 0;\nfor (let i = 0; i < 80; i += 9) {\n  s += i;\n}\nconsole.log(s);\n```\n"
        "```output\n324\n```",
    ],
)
def test_an_output_rests_on_the_givens_in_its_code_and_code_claims_nothing(work):
    found = derived(MULTIPLES, f"{work}\nThe answer is 324.")
    assert (found.conclusion.origin, givens(found), found.findings) == ("executed", {9, 80}, [])
    assert [one.kind for one in found.passage.sentences if one.kind != "prose"] == ["code", "output"]


@pytest.mark.parametrize(
    "messages",
    [
        [
            {"role": "assistant", "tool_calls": [{"function": {"arguments": json.dumps({"code": LOOP})}}]},
            {"role": "tool", "content": "324"},
        ],
        [
            {"role": "assistant", "content": [{"type": "tool_use", "input": {"step": 9, "stop": 80}}]},
            {
                "role": "user",
                "content": [{"type": "tool_result", "content": [{"type": "text", "text": "324"}]}],
            },
        ],
        [
            {"type": "function_call", "name": "total", "arguments": '{"step": 9, "stop": 80}'},
            {"type": "function_call_output", "output": '{"value": 324}'},
        ],
        [{"type": "code_interpreter_call", "code": LOOP, "outputs": [{"type": "logs", "logs": "324"}]}],
        [
            {
                "role": "model",
                "parts": [{"executableCode": {"code": LOOP}}, {"codeExecutionResult": {"output": "324"}}],
            }
        ],
        [
            {
                "role": "model",
                "parts": [{"function_call": {"name": "total", "args": {"step": 9, "stop": 80}}}],
            },
            {
                "role": "user",
                "parts": [{"function_response": {"name": "total", "response": {"result": 324}}}],
            },
        ],
    ],
)
def test_tool_messages_are_an_origin_of_values(messages):
    found = derived(MULTIPLES, [*messages, {"role": "assistant", "content": "The answer is 324."}])
    assert (found.conclusion.origin, givens(found)) == ("executed", {9, 80})


def test_a_block_that_the_callers_steps_cut_is_still_one_program():
    steps = fenced(LOOP, 324, 324).split("\n\n")
    found = derived(MULTIPLES, steps)
    assert (len(found.trace.steps), givens(found), found.findings) == (len(steps), {9, 80}, [])


def test_names_carry_over_to_the_next_block():
    trace = "```python\nxs = range(0, 80, 9)\n```\nNow add them.\n" + fenced("print(sum(xs))", 324, 324)
    assert givens(derived(MULTIPLES, trace)) == {9, 80}


@pytest.mark.parametrize(
    "code",
    [
        "print(324)",
        "print('324')",
        "step = 9\nlimit = 80\nidle = f(step, limit)\nprint(324)",
        "print(max(324, 9, 80))",
        "# multiples of 9 under 80\nprint(sum(range(5, 41)))",
        "print('Multiples of 9 under 80:', f(17))",
        "print(80 + 9)",
    ],
)
def test_code_that_does_not_reach_its_output_from_the_problem_earns_nothing(code):
    found = derived(MULTIPLES, fenced(code, 324, 324))
    assert (found.conclusion.origin, givens(found)) == ("nowhere", set())


@pytest.mark.parametrize(
    "trace", ["```output\n324\n```\nThe answer is 324.", fenced(LOOP, "Traceback: line 324\nNameError", 324)]
)
def test_an_output_with_no_code_or_a_failed_run_is_no_result(trace):
    assert derived(MULTIPLES, trace).conclusion.origin == "nowhere"


def test_plain_arithmetic_in_code_is_replayed_exactly():
    trace = fenced("pens = 4\ncost = pens * 3\ncost = 20 - cost\nprint(f'Left: {cost}')", "Left: 8", 8)
    edits = score_trace(CHANGE, trace, preset="fast").counterfactuals
    assert {edit.edit: edit.expected_answer for edit in edits}["4 → 6"] == "2"


def test_an_answer_from_a_loop_has_structural_sensitivity():
    edits = score_trace(MULTIPLES, fenced(LOOP, 324, 324), preset="fast").counterfactuals
    assert [edit.sensitivity for edit in edits] == [0.75, 0.75]


def test_with_no_output_the_answer_is_only_inferred_from_the_code():
    found = derived(MULTIPLES, fenced(LOOP, None, 324))
    assert (found.conclusion.origin, givens(found)) == ("inferred", {9, 80})


@pytest.mark.parametrize(
    ("output", "ending", "is_error"),
    [
        ("324", "The answer is 342.", True),
        ("324", "So the multiples add up to \\boxed{500}.", True),
        ("Total: 324", "The answer is 80.", True),
        ("324", "The answer is 324.", False),
        ("324.04", "The answer is 324.0.", False),
        ("324", "324 - 80 = 244. The answer is 244.", False),
        ("[9, 18, 27, 36, 45, 54, 63, 72]", "The answer is 324.", False),
    ],
)
def test_an_answer_that_differs_from_the_output_is_an_extraction_error(output, ending, is_error):
    trace = f"```python\n{LOOP}\n```\n```output\n{output}\n```\n{ending}"
    assert (score_trace(MULTIPLES, trace, preset="fast").failure == "extraction_error") is is_error


@pytest.mark.parametrize("label", ["", "text", "latex"])
def test_maths_in_a_fence_is_still_checked(label):
    assert derived(CHANGE, f"```{label}\n4 * 3 = 13\n```\nThe answer is 7.").refuted_claims


def test_a_tag_that_is_only_spoken_of_hides_nothing():
    assert derived(CHANGE, "No need for a <tool_call> here. 4 * 3 = 13. The answer is 7.").refuted_claims


def test_the_answer_is_never_taken_from_code():
    assert read_trace("```python\nanswer = 5\nprint(answer * 3)\n```").answer is None
