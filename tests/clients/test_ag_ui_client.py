"""The real @ag-ui/client judges what `ag_ui.convert` writes."""

import contextlib
import json
import random
import shutil
import subprocess
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from agent_events import activities, ag_ui, read, summarize
from common import EVENT_TYPES, FAMILIES
from common import examples as examples_of

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
SHARED = ROOT.parent / "shared"
# AG-UI itself is passed on, so it must be in an order that AG-UI allows: the logs on disk are.
CONVERTED = [family for family in FAMILIES if family != "ag_ui"]

TEXTS = ["", "a", "b c", "\n\ndata: x\r\n", "\u2028é", "😀", "\ud83d", "\ude00"]
AGENTS = ["", "one", "two", "three"]
VALUES = [None, "text", {}, {"path": "a\ud83d"}, [1], {"type": "error-json", "value": {"message": "no"}}]
# Few values for each field, so that ids are shared and reused.
CHOICES = {
    "subagentId": AGENTS,
    "parentSubagentId": AGENTS,
    "toolCallId": ["", "1", "2"],
    "toolName": ["read"] * 9 + ["write"],
    "text": TEXTS,
    "argsTextDelta": TEXTS,
    "args": VALUES,
    "result": VALUES,
    "error": VALUES,
    "status": ["completed", "failed"],
    "success": [True, False],
}


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    folder = shutil.copytree(HERE / "ag-ui", tmp_path_factory.mktemp("judge") / "ag-ui")

    def run(program, *arguments, input=None):
        command = [shutil.which(program) or program, *arguments]
        done = subprocess.run(command, cwd=folder, input=input, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done

    run("npm", "install", "--no-audit", "--no-fund", "--ignore-scripts")
    return lambda *arguments, **options: run("node", *arguments, **options)


@pytest.fixture(scope="module", params=["@ag-ui/client", "oldest-client"])
def judge(node, request):
    return lambda streams: json.loads(node("judge.mjs", request.param, input=json.dumps(streams)).stdout)


def sse(converted):
    return "".join(map(ag_ui.as_sse, converted))


def accepted(judge, logs, payloads=False):
    """The messages that the client makes of each log."""
    verdicts = judge({name: sse(ag_ui.convert(log, payloads=payloads)) for name, log in logs.items()})
    assert logs
    assert {name: verdicts[name]["problems"] for name in logs if verdicts[name]["problems"]} == {}
    return {name: verdict["messages"] for name, verdict in verdicts.items()}


@cache
def examples(family):
    return [each for name, tag in EVENT_TYPES if name == family for each in examples_of(name, tag)]


def generated(families, seed):
    """Events in any order at all: runs fail, are cut off, follow each other and interleave their agents."""
    rng = random.Random(seed)
    pool = [each for family in families for each in examples(family)]
    pool = rng.sample(pool, rng.randint(2, len(pool)))
    values = []
    for example in rng.choices(pool, k=rng.randint(0, 80)):
        values.append(example | {key: rng.choice(CHOICES[key]) for key in example if key in CHOICES})
        if rng.random() < 0.02:
            values.append({"type": "from-the-future"})
    return list(read(values, on_invalid=lambda error: None))


@pytest.mark.parametrize(
    "folder",
    [ROOT / "examples/logs", SHARED / "samples", SHARED / "recordings", SHARED / "faults/runs"],
    ids=lambda folder: folder.name,
)
@pytest.mark.parametrize("payloads", [False, True])
def test_logs_on_disk(judge, folder, payloads):
    if not folder.is_dir():
        pytest.skip(f"there is no {folder}")
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".md"]
    accepted(judge, {str(path): read(path) for path in files}, payloads)


def test_the_schemas_examples_alone_and_together(judge):
    logs = {"empty": []}
    for family in CONVERTED:
        logs[family] = read(examples(family), family=family)
        logs |= {f"{family} {n}": read([each], family=family) for n, each in enumerate(examples(family))}
    accepted(judge, logs, payloads=True)


@pytest.mark.parametrize("families", [*zip(CONVERTED), CONVERTED], ids="+".join)
def test_generated_streams_give_the_text_and_arguments_of_their_summary(judge, families):
    logs = {str(seed): generated(families, seed) for seed in range(100)}
    for seed, messages in accepted(judge, logs).items():
        summary = summarize(logs[seed])
        assert len({message["id"] for message in messages}) == len(messages), seed
        said = "".join(each.get("content", "") for each in messages if each["role"] == "assistant")
        assert letters(said) == letters("".join(agent.text for agent in summary.agents.values())), seed
        sent = [call["function"]["arguments"] for each in messages for call in each.get("toolCalls", ())]
        parsed = list(map(activities.decoded, sent))  # an unfinished call's pieces are no JSON
        assert all(call.arguments in parsed for call in summary.tool_calls if call.arguments), seed
        results = sum(len(call.results) for call in summary.tool_calls)
        assert sum(each["role"] == "tool" for each in messages) == results, seed


def letters(text):
    return sorted(filter(str.isalnum, text))


def test_values_too_large_for_one_frame(judge):
    huge = "\x01" * 2_000_000
    call = {"toolCallId": "1", "toolName": "read"}
    log = [
        {"type": "text-delta", "text": huge},
        {"type": "tool-call-complete", **call, "args": huge},
        {"type": "tool-result", **call, "result": huge},
        {"type": "command-output", "data": huge},
        {"type": "error", "error": huge},
    ]
    text, made, result = accepted(judge, {"log": read(log)}, payloads=True)["log"]
    assert text["content"] == huge
    assert json.loads(made["toolCalls"][0]["function"]["arguments"]) == huge
    assert result["content"].startswith("[left out")


def test_the_judge_can_fail(judge):
    good = list(ag_ui.convert(read([{"type": "text-delta", "text": "a"}])))
    started, opened, content, closed, finished = good
    spoilt = {
        "No active text message": sse([started, content, closed, finished]),
        "still active": sse([started, opened, content, finished]),
        "unrecognised material": sse([started, opened, content | {"extra": 1}, closed, finished]),
        "unrecognised event": sse([started, {"type": "MADE_UP"}, finished]),
        "expected string": sse([started, opened, content | {"delta": 1}, closed, finished]),
        "has no end": sse(good[:-1]),
        "JSON": sse(good) + "data: [DONE]\n\n",
    }
    verdicts = judge({"good": sse(good), **spoilt})
    assert verdicts["good"]["problems"] == []
    for complaint in spoilt:
        assert complaint in " ".join(verdicts[complaint]["problems"])


def swarm(breaks):
    def of(agent, type, **fields):
        return {"type": type, "subagentId": agent, **fields}

    call = {"toolCallId": "1", "toolName": "read"}
    yield from [
        {"type": "reasoning-delta", "text": "Split it."},
        of("a", "subagent-spawn"),
        of("b", "subagent-spawn"),
        of("a", "text-delta", text="Mine \ud83d"),
        of("b", "text-delta", text="Yours"),
        of("a", "text-delta", text="\ude00"),
        of("a", "tool-call-start", **call),
        of("a", "tool-call-delta", toolCallId="1", argsTextDelta='{"path":"wrong"}'),
        of("b", "tool-call-complete", **call, args={"path": "b"}),
        of("a", "tool-call-complete", **call, args={"path": "a"}),
        of("b", "tool-result", **call, result="from b"),
        of("a", "tool-result", **call, result={"lines": 2}),
    ]
    if breaks:
        raise ConnectionError


class Backend(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        events = read(swarm(breaks=asked["runId"] == "second"))
        with contextlib.suppress(ConnectionError):
            for event in ag_ui.convert(events, thread_id=asked["threadId"], run_id=asked["runId"]):
                self.wfile.write(ag_ui.as_sse(event).encode())


def test_a_front_end_reads_two_conversions_into_one_thread(node):
    with HTTPServer(("127.0.0.1", 0), Backend) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            done = node("front-end.mjs", f"http://127.0.0.1:{server.server_port}")
        finally:
            server.shutdown()
    assert done.stderr == ""
    held = json.loads(done.stdout)

    owners, arguments, seen = {None: 0}, {}, []
    for message in held["messages"]:
        arguments |= {call["id"]: call["function"]["arguments"] for call in message.get("toolCalls", ())}
        owner = owners.setdefault(message.get("subagentRunId"), len(owners))
        if "content" in message:
            seen.append(
                (owner, message["role"], message["content"], arguments.get(message.get("toolCallId")))
            )
    assert seen == [
        row
        for a, b in [(1, 2), (3, 4)]
        for row in [
            (0, "reasoning", "Split it.", None),
            (a, "assistant", "Mine 😀", None),
            (b, "assistant", "Yours", None),
            (a, "tool", '{"lines":2}', '{"path":"a"}'),
            (b, "tool", "from b", '{"path":"b"}'),
        ]
    ]
    finished, failed = held["ends"]
    assert (finished["type"], finished["threadId"], finished["runId"]) == (
        "RUN_FINISHED",
        "thread-1",
        "first",
    )
    assert (failed["type"], failed["code"]) == ("RUN_ERROR", "source_error")
