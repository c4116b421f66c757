"""Spans: from a log, judged by OpenTelemetry's protocol buffers, and live, through its SDK."""

import asyncio
import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from google.protobuf.json_format import ParseDict
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from agent_events import follow, pandaagi, read, summarize
from agent_events.handlers import TracingHandler
from common import LOGS, delta, finish, invoke, jsonl, panda, read_all

START = 1_773_480_600  # 2026-03-14T09:30:00Z


def call(id, name, **fields):
    return {"type": "tool-call-complete", "toolCallId": id, "toolName": name, "args": {"q": "ARG"}, **fields}


def result(id, name, value, **fields):
    return {"type": "tool-result", "toolCallId": id, "toolName": name, "result": value, **fields}


SWARM = [
    call("1", "scan"),
    {"type": "subagent-spawn", "subagentId": "a", "name": "login", "input": "PROMPT"},
    {"type": "subagent-spawn", "subagentId": "b", "name": "deep", "parentSubagentId": "a"},
    call("1", "fetch\ud83d", subagentId="b"),
    result("1", "fetch\ud83d", {"success": False, "error": "FAILURE"}, subagentId="b"),
    {"type": "subagent-complete", "subagentId": "b", "status": "failed", "parentSubagentId": "a"},
    {"type": "subagent-complete", "subagentId": "a", "status": "completed"},
    result("1", "scan", {"token": "RESULT"}),
    delta("TEXT"),
]


def timed(events, family="apex", run="r"):
    """One a second."""
    header = {"specversion": "1.0", "source": "test", "subject": run}
    return [
        header
        | {
            "id": str(n),
            "type": f"{family}.{each['type']}",
            "time": f"2026-03-14T09:30:{n:02}Z",
            "data": each,
        }
        for n, each in enumerate(events)
    ]


def spans_of(requests):
    return [
        span
        for each in requests
        for res in each.resource_spans
        for scope in res.scope_spans
        for span in scope.spans
    ]


def converted(log, *options):
    status, out, err = invoke("convert", "-", "--to", "otlp", *options, stdin=log)

    def as_protobuf(node):  # whose JSON has base64 where OTLP's has hex
        ids = node.keys() & {"traceId", "spanId", "parentSpanId"}
        return node | {key: base64.b64encode(bytes.fromhex(node[key])).decode() for key in ids}

    lines = [json.loads(line, object_hook=as_protobuf) for line in out.splitlines()]
    spans = spans_of(ParseDict(line, ExportTraceServiceRequest()) for line in lines)
    assert all((len(span.trace_id), len(span.span_id)) == (16, 8) for span in spans)
    assert len({span.span_id for span in spans}) == len(spans)
    return status, spans, err


def attributes(span):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in span.attributes}


def tree(spans):
    """Each span's parent, start and end in seconds, and status code."""
    names = {span.span_id: span.name for span in spans} | {b"": None}
    return {
        span.name: (
            names[span.parent_span_id],
            span.start_time_unix_nano // 10**9 - START,
            span.end_time_unix_nano // 10**9 - START,
            span.status.code,
        )
        for span in spans
    }


def test_a_run_is_one_trace_with_no_payloads():
    status, spans, _ = converted(jsonl(*timed(SWARM)))
    assert tree(spans) == {
        "invoke_agent apex": (None, 0, 8, 0),
        "execute_tool scan": ("invoke_agent apex", 0, 7, 0),
        "invoke_agent login": ("invoke_agent apex", 1, 6, 0),
        "invoke_agent deep": ("invoke_agent login", 2, 5, 2),
        "execute_tool fetch\\ud83d": ("invoke_agent deep", 3, 4, 2),
    }
    assert (status, len({span.trace_id for span in spans})) == (0, 1)
    assert attributes(spans[0]) == {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "fetch\\ud83d",
        "gen_ai.tool.call.id": "1",
        "gen_ai.agent.name": "deep",
        "gen_ai.conversation.id": "r",
        "agent_events.outcome": "failed",
        "error.type": "failed",
    }
    assert [word for word in ("ARG", "PROMPT", "FAILURE", "RESULT", "TEXT") if word in str(spans)] == []
    assert converted(jsonl(*timed(SWARM)))[1] == spans


def test_payloads_on_request():
    spans = {span.name: span for span in converted(jsonl(*timed(SWARM)), "--payloads")[1]}
    scan = attributes(spans["execute_tool scan"])
    assert json.loads(scan["gen_ai.tool.call.arguments"]) == {"q": "ARG"}
    assert json.loads(scan["gen_ai.tool.call.result"]) == {"token": "RESULT"}
    assert spans["execute_tool fetch\\ud83d"].status.message == "FAILURE"


def test_interleaved_runs_get_a_trace_each_with_their_own_status_and_tokens():
    events = read_all(LOGS / "mobilerun.jsonl")[0]
    failing = [*events[:-1], events[-1] | {"success": False, "reason": "refused password=swordfish"}]
    logs = (
        timed(events, "mobilerun", "good"),
        timed(failing, "mobilerun", "bad"),
        timed(events, "mobilerun", "cut"),
    )
    spans = converted(jsonl(*[each for row in zip(*logs, strict=True) for each in row][:-1]))[1]
    roots = [span for span in spans if not span.parent_span_id]
    assert [(attributes(root).get("error.type"), root.status.code) for root in roots] == [
        (None, 0),
        ("failed", 2),
        ("cut_off", 2),
    ]
    assert roots[1].status.message == "refused password=[masked]"
    assert len({span.trace_id for span in spans}) == 3
    usage, root = summarize(events).usage, attributes(roots[0])
    assert (root["gen_ai.usage.input_tokens"], root["gen_ai.usage.output_tokens"]) == (
        usage.input_tokens,
        usage.output_tokens,
    )


def test_the_last_of_several_results_decides():
    events = [call("1", "t"), result("1", "t", "working"), result("1", "t", {"success": False})]
    assert tree(converted(jsonl(*timed(events)))[1])["execute_tool t"] == ("invoke_agent apex", 0, 2, 2)


def test_a_run_lasts_as_long_as_its_log_states():
    *_, root = converted((LOGS / "claude_code.jsonl").read_bytes())[1]
    seconds = (root.end_time_unix_nano - root.start_time_unix_nano) / 1e9
    assert seconds == pytest.approx(summarize(LOGS / "claude_code.jsonl").per_run[-1].seconds)


def test_the_times_that_events_carry_are_enough():
    status, spans, _ = converted((LOGS / "pandaagi.sse").read_bytes())
    assert (status, len(spans)) == (0, 1 + len(summarize(LOGS / "pandaagi.sse").tool_calls))


@pytest.mark.parametrize(
    ("log", "count", "message"),
    [
        ([call("1", "t")], 0, "has no times, and spans need them. To record times, "),
        ([call("1", "t"), panda("completed_task", {})], 1, "2 of its spans have no time"),
        ([{"type": "new"}], 0, "no event of a known type"),
    ],
)
def test_what_cannot_be_a_span_is_refused(log, count, message):
    status, spans, err = converted(jsonl(*log))
    assert (status, len(spans), message in err) == (1, count, True)


@pytest.fixture
def receiver():
    """The address of an OTLP receiver on loopback, and the requests that it has had."""
    requests = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            requests.append(ExportTraceServiceRequest.FromString(body))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/v1/traces", requests
        server.shutdown()


def test_the_live_handler_exports_the_same_spans_through_the_sdk(receiver, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (address, requests), provider = receiver, TracerProvider()
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(address)))
    finish(follow(timed(SWARM), TracingHandler(provider)))
    provider.shutdown()
    live, from_log = spans_of(requests), converted(jsonl(*timed(SWARM)))[1]
    assert tree(live) == tree(from_log)
    assert list(map(attributes, live)) == list(map(attributes, from_log))
    assert len({span.trace_id for span in live}) == 1


@pytest.fixture
def traced():
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    return provider, exporter.get_finished_spans


def test_concurrent_runs_share_a_live_handler(traced):
    (provider, finished), events = traced, list(read(LOGS / "mobilerun.jsonl"))

    async def live(pause):
        for event in events:
            yield await asyncio.sleep(pause, event)

    async def main(handler):
        await asyncio.gather(follow(live(0), handler), follow(live(0.001), handler))

    finish(main(TracingHandler(provider)))
    assert [span.attributes["agent_events.outcome"] for span in finished() if not span.parent] == [
        "succeeded"
    ] * 2


def test_behind_adapt_a_run_is_a_child_of_the_current_span(traced):
    provider, finished = traced
    handler = TracingHandler(provider)
    with provider.get_tracer("mine").start_as_current_span("request") as request:
        pandaagi.adapt(handler).process(panda("web_search", {"query": "q"}))
    handler.flush()
    _, tool, root = finished()
    assert (tool.parent, root.parent) == (root.context, request.context)


def test_the_ag_ui_export_also_refuses_a_log_with_no_known_event():
    status, _, err = invoke("convert", "-", "--to", "ag-ui", stdin=jsonl({"type": "new"}))
    assert (status, err) == (1, "<stdin>: the log holds no event of a known type\n")
