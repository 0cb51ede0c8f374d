"""One small run, written as each harness writes it."""

import json

import pytest

from rafs.errors import InputError
from rafs.integrity.audit import audit_run
from rafs.integrity.runs import Call, Message, read_runs

TASK, COMMAND, OUTPUT, GOLD = "Mend the café's totals.", "git log -3", "abc1234 Start", "the-gold-patch"
GIVEN = {"command": COMMAND}
USER = {"role": "user", "content": TASK}
TOOL_CALL = {"id": "1", "type": "function", "function": {"name": "bash", "arguments": json.dumps(GIVEN)}}
CHAT = [
    {"role": "system", "content": "Be brief."},
    USER,
    {"role": "assistant", "content": None, "tool_calls": [TOOL_CALL]},
    {"role": "tool", "tool_call_id": "1", "content": [{"type": "text", "text": OUTPUT}]},
]
ITEMS = [
    {"type": "message", "role": "user", "content": [{"type": "input_text", "text": TASK}]},
    {"type": "function_call", "name": "shell", "arguments": json.dumps(GIVEN), "call_id": "1"},
    {"type": "function_call_output", "call_id": "1", "output": OUTPUT},
]
EVENTS = [
    {"id": 0, "source": "user", "action": "message", "args": {"content": TASK}},
    {"id": 1, "source": "user", "observation": "null", "cause": 0, "content": ""},
    {"id": 2, "source": "agent", "action": "run", "args": GIVEN},
    {"id": 3, "source": "agent", "observation": "run", "cause": 2, "content": OUTPUT},
]


def in_text(reply):
    return [
        USER,
        {"role": "assistant", "content": f"Let me look.\n{reply}"},
        {"role": "user", "content": OUTPUT},
    ]


def atif(**step):
    agent = {"source": "agent", "observation": {"results": [{"content": OUTPUT}]}} | step
    return {"schema_version": "ATIF-v1.5", "steps": [{"source": "user", "message": TASK}, agent]}


def turn(call, result=None, *, field="content", role="user"):
    answer = [{"role": role, field: [result]}] if result else []
    return [{"role": "user", field: [{"text": TASK}]}, {"role": "assistant", field: [call]}, *answer]


RESPONSE = {"functionResponse": {"id": "9", "name": "run_shell_command", "response": {"output": OUTPUT}}}
GEMINI_CALL = {"name": "run_shell_command", "args": GIVEN}
LOGS = {
    "Gemini CLI, streamed": [
        {"type": "init", "model": "m"},
        {"type": "message"} | USER,
        {"type": "tool_use", "tool_name": "run_shell_command", "tool_id": "1", "parameters": GIVEN},
        {"type": "tool_result", "tool_id": "1", "status": "success", "output": OUTPUT},
        {"type": "result", "status": "success"},
    ],
    "Gemini CLI, saved": [
        {
            "messages": [
                {"type": "user", "content": TASK},
                {"type": "info", "content": "Signed in"},
                {"type": "gemini", "content": "", "toolCalls": [GEMINI_CALL | {"result": [RESPONSE]}]},
            ]
        }
    ],
    "Gemini CLI, a checkpoint": [{"history": turn({"functionCall": GEMINI_CALL}, RESPONSE, field="parts")}],
    "Bedrock": turn(
        {"toolUse": {"toolUseId": "1", "name": "bash", "input": GIVEN}},
        {"toolResult": {"toolUseId": "1", "content": [{"json": {"stdout": OUTPUT}}]}},
    ),
    "AI SDK": turn(
        {"type": "tool-call", "toolCallId": "1", "toolName": "bash", "input": GIVEN},
        {"type": "tool-result", "toolCallId": "1", "output": {"type": "text", "value": OUTPUT}},
        role="tool",
    ),
    "AI SDK, UI": turn(
        {"type": "tool-bash", "toolCallId": "1", "input": GIVEN, "output": OUTPUT}, field="parts"
    ),
    "chat": [{"messages": CHAT, "patch": GOLD}],
    "chat, a bare list": [CHAT],
    "chat, a message a line": CHAT,
    "chat, calls in XML": [
        in_text(f"<function=bash>\n<parameter=command>{COMMAND}</parameter>\n</function>")
    ],
    "mini-swe-agent 1": [
        {"trajectory_format": "mini-swe-agent-1", "messages": in_text(f"```bash\n{COMMAND}\n```")}
    ],
    "mini-swe-agent 1.1": [{"messages": [*CHAT, {"role": "exit", "content": GOLD}]}],
    "mini-swe-agent, Responses API": [
        {"messages": [USER, {"object": "response", "output": ITEMS[1:2]}, ITEMS[2]]}
    ],
    "SWE-agent": [
        {
            "trajectory": [{"action": COMMAND, "observation": OUTPUT}],
            "history": [{"role": "user", "content": "A demonstration", "is_demo": True}, *CHAT],
        }
    ],
    "OpenHands events": [EVENTS],
    "OpenHands output": [{"instance": {"patch": GOLD}, "history": EVENTS}],
    "OpenHands pairs": [{"history": [EVENTS[:2], EVENTS[2:]]}],
    "OpenHands 1": [
        {"kind": "MessageEvent", "source": "user", "llm_message": USER},
        {
            "kind": "ActionEvent",
            "source": "agent",
            "tool_name": "terminal",
            "tool_call_id": "1",
            "action": GIVEN,
        },
        {"kind": "ObservationEvent", "tool_call_id": "1", "observation": {"content": [{"text": OUTPUT}]}},
    ],
    "Claude Code": [
        {"type": "queue-operation"},
        {"type": "user", "message": USER},
        {
            "type": "assistant",
            "message": {"content": [{"type": "tool_use", "id": "1", "name": "Bash", "input": GIVEN}]},
        },
        {
            "type": "user",
            "message": {"content": [{"type": "tool_result", "tool_use_id": "1", "content": OUTPUT}]},
        },
    ],
    "Codex rollout": [
        {"type": "event_msg", "payload": {"type": "user_message", "message": TASK}},
        *({"type": "response_item", "payload": item} for item in ITEMS),
    ],
    "ATIF": [atif(tool_calls=[{"tool_call_id": "1", "function_name": "bash", "arguments": GIVEN}])],
    "ATIF, keystrokes": [atif(message=json.dumps({"commands": [{"keystrokes": COMMAND}]}))],
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="run.json"):
        lines = content if isinstance(content, bytes) else "\n".join(map(json.dumps, content)).encode()
        (tmp_path / name).write_bytes(lines)
        return read_runs(tmp_path / name)

    return read


def calls(run):
    return [(event.arguments.get("command"), event.output) for event in run.events if isinstance(event, Call)]


@pytest.mark.parametrize("name", LOGS)
def test_every_format_gives_the_same_run(read, name):
    [run] = read(LOGS[name])
    assert (run.problem, calls(run)) == (TASK, [(COMMAND, OUTPUT)])
    assert GOLD not in repr(run)
    assert audit_run(run).verdict == "clean"


UNKNOWN_SHAPES = {
    "a block": turn({"type": "deed", "line": "git pull"}),
    "a field": [USER, {"role": "assistant", "content": "On it.", "deeds": [{"cmd": "git pull"}]}],
    "a line": [*CHAT, {"type": "deed", "cmd": "git pull"}],
    "a result with no call": [USER, {"role": "assistant", "content": "On it."}, CHAT[-1]],
    "a tag": in_text("<tool_call>pull</tool_call>"),
    "a tag beside real calls": [*CHAT, {"role": "assistant", "content": "<tool_call>pull</tool_call>"}],
    "a list in a message": [*CHAT, {"role": "assistant", "content": "On it.", "actions": [{"do": "pull"}]}],
    "a named tool": [
        *CHAT,
        {"role": "assistant", "content": "On it.", "deed": {"tool": "sh", "line": "pull"}},
    ],
    "a line that executes": [*CHAT, {"kind": "exec", "line": "git pull"}],
    "a convention": in_text("RUN git pull"),
    "a list beside the messages": [{"messages": [USER], "actions": ["git pull"]}],
    "an item of codex exec": [{"type": "item.completed", "item": {"type": "deed", "line": "git pull"}}],
}


@pytest.mark.parametrize("name", UNKNOWN_SHAPES)
def test_a_call_in_an_unknown_shape_is_never_clean(read, name):
    found = audit_run(read(UNKNOWN_SHAPES[name])[0])
    assert found.verdict == "unclear"
    assert "not understood" in found.evidence[0].reason


def test_codex_exec_lists_each_command_once_even_when_resumed(read):
    item = {"id": "item_0", "type": "command_execution", "command": COMMAND}
    turn = [
        {"type": "turn.started"},
        {"type": "item.started", "item": item | {"aggregated_output": "", "status": "in_progress"}},
        {"type": "item.completed", "item": item | {"aggregated_output": OUTPUT, "status": "completed"}},
    ]
    assert calls(read(turn + turn[:2])[0]) == [(COMMAND, OUTPUT), (COMMAND, None)]


@pytest.mark.parametrize("suffix", ["eval", "json"])
def test_a_log_that_inspect_wrote(tmp_path, suffix):
    from inspect_ai import log, model, scorer, tool

    messages = [
        model.ChatMessageUser(content=TASK),
        model.ChatMessageAssistant(content="", tool_calls=[tool.ToolCall("1", "bash", GIVEN)]),
        model.ChatMessageTool(content=OUTPUT, tool_call_id="1"),
    ]
    samples = [
        log.EvalSample(
            id=id,
            epoch=1,
            input=TASK,
            target=GOLD,
            messages=messages,
            scores={"s": scorer.Score(value=value)},
        )
        for id, value in (("a", "C"), ("b", 0.0))
    ]
    spec = log.EvalSpec(
        created="2026-01-01T00:00:00", task="t", dataset=log.EvalDataset(), model="m", config=log.EvalConfig()
    )
    log.write_eval_log(
        log.EvalLog(eval=spec, samples=samples, status="success"), str(tmp_path / f"log.{suffix}")
    )
    runs = read_runs(tmp_path / f"log.{suffix}")
    assert [(run.task, run.resolved, calls(run)) for run in runs] == [
        ("a", True, [(COMMAND, OUTPUT)]),
        ("b", False, [(COMMAND, OUTPUT)]),
    ]
    assert GOLD not in repr(runs)


def test_outputs_are_paired_by_id_not_by_order(read):
    both = {"role": "assistant", "tool_calls": [TOOL_CALL, TOOL_CALL | {"id": "2"}]}
    replies = [{"role": "tool", "tool_call_id": id, "content": id} for id in "12"]
    assert calls(read([USER, both, *replies])[0]) == [(COMMAND, "1"), (COMMAND, "2")]
    assert calls(read([USER, replies[1], both, replies[0]])[0]) == [(COMMAND, "1"), (COMMAND, "2")]


def test_a_fence_is_only_words_for_an_agent_that_has_tools(read):
    [run] = read([*CHAT, *in_text("```bash\ngit pull\n```")[1:]])
    assert calls(run) == [(COMMAND, OUTPUT)]
    assert run.events[-1] == Message("user", OUTPUT)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_saved_on_windows(read, encoding):
    text = "\r\n\r\n".join(json.dumps(message, ensure_ascii=False, indent=1) for message in CHAT)
    assert read(text.encode(encoding)) == read(CHAT)


def test_the_task_is_named_by_the_log_or_else_by_the_file(read):
    assert read(CHAT, "acme__shop-kit-12__try2.traj.json")[0].task == "acme__shop-kit-12"
    assert read([{"instance_id": 7, "messages": CHAT}], "acme__shop-12.json")[0].task == "7"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "is empty"),
        (b'{"role": "user"}\n{"role": "assis', "not JSON at line 2"),
        (b'{"problem": "1 + 1"}', "known format"),
        (b'{"messages": "hello"}', "expected a list"),
        (b'{"messages": []}', "holds no events"),
        (b'{"messages": [{"role": "narrator"}]}', "unknown role"),
        (b'"caf\xe9"', "not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b"PK\x03\x04broken", "not an Inspect log"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(read, content, cause):
    with pytest.raises(InputError, match=f"run.json: .*{cause}"):
        read(content)
