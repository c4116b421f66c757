"""Handlers, `pandaagi.adapt` and `follow`."""

import asyncio
import io
import threading

import pytest
from pydantic import BaseModel

from agent_events import follow, pandaagi, parse, read, summarize
from agent_events.handlers import BaseHandler, CompositeHandler, FilterHandler, LogsHandler
from common import LOGS, NOW, delta, finish, run


class Notes(BaseHandler):
    def __init__(self, notes, name=None):
        super().__init__(name)
        self.notes = notes

    def process(self, event):
        self.notes.append(self.name)


class SlowNotes(Notes):
    async def process(self, event):
        await asyncio.sleep(0)
        super().process(event)


class Files(FilterHandler):
    def should_process(self, event):
        return event.type.startswith("file_")

    def process_filtered_event(self, event):
        print(event.data.get("file", "none"))


class SlowFiles(Files):
    async def process_filtered_event(self, event):
        super().process_filtered_event(event)


def fail(event):
    raise RuntimeError("broken")


async def fail_later(event):
    fail(event)


def test_a_composite_keeps_its_order_through_failures_and_awaits(caplog):
    notes = []
    assert CompositeHandler([Notes(notes, "a"), fail, Notes(notes)]).process(parse(delta())) is None
    mixed = CompositeHandler([SlowNotes(notes, "b"), fail_later, Notes(notes, "c")], name="mixed")
    finish(follow([delta()], [mixed, Notes(notes, "d")]))
    assert notes == ["a", "Notes", "b", "c", "d"]
    assert [record.exc_info[0] for record in caplog.records] == [RuntimeError] * 2


def test_adapt_gives_each_event_once_in_its_documented_form(capsys, caplog):
    seen, errors = [], []
    adapter = pandaagi.adapt([fail, Files(), seen.append], on_invalid=errors.append)
    data = {"tool_name": "file_read", "input_params": {"file": "a.md"}, "output_params": {}}
    for tag in ("tool_start", "tool_end", "brand_new", "error"):
        adapter.process({"event_type": tag, "timestamp": NOW, "data": data})
    assert [event.type for event in seen] == ["file_read", "tool_end", "brand_new"]
    assert (capsys.readouterr().out, len(caplog.records), len(errors)) == ("a.md\n", 3, 1)


@pytest.mark.parametrize("handler", [SlowNotes([]), SlowFiles(), fail_later, CompositeHandler([SlowFiles()])])
def test_adapt_refuses_an_async_handler(handler):
    with pytest.raises(TypeError, match="never awaits"):
        pandaagi.adapt([Files(), handler])


def test_a_summary_is_the_same_behind_adapt():
    direct, adapted = summarize(LOGS / "pandaagi.sse"), summarize()
    for event in read(LOGS / "pandaagi.sse"):
        pandaagi.adapt(adapted.add).process(event)
    for summary in (direct, adapted):
        assert [len(call.results) for call in summary.tool_calls] == [1] * 5
        assert (summary.runs, summary.text) == (["succeeded"], "The recipe is ready.")


def test_the_logs_handler_prints_what_show_does(capsys):
    handler = LogsHandler("log")
    for event in read(LOGS / "pandaagi.sse"):
        handler.process(event)
    out = capsys.readouterr().out
    assert out.startswith("11:05:02 > web_search")
    assert run("show", LOGS / "pandaagi.sse")[1].startswith(out)


def test_the_logs_handlers_options(monkeypatch):
    def printed(**options):
        terminal = type("Terminal", (io.StringIO,), {"isatty": lambda _: True})()
        finish(follow(LOGS / "pandaagi.sse", LogsHandler(stream=terminal, **options)))
        return terminal.getvalue()

    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in printed(use_colors=True)
    assert "\x1b[" not in printed(use_colors=False)
    assert "11:05" not in printed(show_timestamps=False)
    assert "< web_search" not in printed(compact_mode=True)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in printed(use_colors=True)


def test_follow_prints_the_text_that_was_held_back(capsys):
    handler = LogsHandler()
    finish(follow([delta("root"), delta("found", subagentId="a")], CompositeHandler([handler])))
    assert capsys.readouterr().out == "| root\n  [a] | found\n"


def test_the_logs_handler_loses_no_text_on_a_stream_that_is_not_utf8(caplog):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", newline="")
    finish(follow([delta("caf\u00e9 \u65e5"), delta(" end")], LogsHandler(stream=stream)))
    assert (stream.buffer.getvalue(), caplog.messages) == (b"| caf\xe9 \\u65e5 end\n", [])


@pytest.mark.parametrize("payloads", [False, True])
def test_the_logs_handler_masks_credentials(payloads, capsys):
    call = {
        "type": "tool-call-complete",
        "toolCallId": "c",
        "toolName": "t",
        "args": {"Password": "swordfish"},
    }
    finish(follow([call], LogsHandler(payloads=payloads)))
    assert ("swordfish" in capsys.readouterr().out) == payloads


@pytest.mark.parametrize("ends", ["AB", "BA"])
def test_overlapping_searches_get_their_own_results_behind_adapt(ends):
    summary = summarize()
    adapter = pandaagi.adapt(summary.add)
    for tag, query in [("tool_start", "A"), ("tool_start", "B"), *(("tool_end", query) for query in ends)]:
        data = {"tool_name": "web_search", "input_params": {"query": query}}
        output = {"output_params": {"results": [{"url": "u", "title": query}]}} if tag == "tool_end" else {}
        adapter.process({"event_type": tag, "timestamp": NOW, "data": data | output})
    assert [(call.arguments["query"], call.result[0]["title"]) for call in summary.tool_calls] == [
        ("A", "A"),
        ("B", "B"),
    ]


class Unwritable:
    timestamp = NOW

    def to_dict(self):
        raise RuntimeError


def tool_end(output):
    data = {"tool_name": "mine", "input_params": {}, "output_params": output}
    return {"event_type": "tool_end", "timestamp": NOW, "data": data}


def test_adapt_reports_a_live_object_that_cannot_be_json(caplog):
    class Holder(BaseModel, arbitrary_types_allowed=True):
        lock: object = threading.Lock()

    cycle = []
    cycle.append(cycle)
    outputs = [object(), cycle, float("nan"), iter([1]), {(1, 2): 3}, Holder(), {b"\xff"}]
    natives, errors = [*map(tool_end, outputs), Unwritable()], []
    for native in natives:
        pandaagi.adapt(fail, on_invalid=errors.append).process(native)
    assert ([error.problems[0].code in ("not_json", "too_deep") for error in errors], caplog.messages) == (
        [True] * len(natives),
        [],
    )
    pandaagi.adapt([], on_invalid=fail).process(Unwritable())
    assert caplog.messages == ["on_invalid failed"]


def test_a_flag_in_capitals_still_makes_a_documented_event():
    seen, native = [], tool_end({})
    native["data"] |= {"tool_name": "completed_task", "input_params": {"success": "FALSE"}}
    pandaagi.adapt(seen.append).process(native)
    assert (seen[0].type, summarize(seen).success) == ("completed_task", False)


def test_a_shared_logs_handler_tells_of_unfinished_calls_after_its_last_source(capsys):
    handler = LogsHandler()
    call = {"type": "tool-call-start", "toolCallId": "c", "toolName": "slow_tool"}
    first, second = follow([call], handler), follow([], handler)
    finish(first)
    assert "slow_tool" not in capsys.readouterr().out
    finish(second)
    assert "slow_tool" in capsys.readouterr().out


def test_concurrent_runs_that_share_a_logs_handler_do_not_cut_each_other_off(capsys):
    async def agent(success):
        yield {"type": "StartEvent"}
        await asyncio.sleep(0.01)
        yield {"type": "ResultEvent", "success": success, "reason": "", "steps": 1}

    async def main():
        handler = LogsHandler(show_timestamps=False)
        await asyncio.gather(follow(agent(False), handler), follow(agent(True), handler))

    finish(main())
    ends = sorted(line.partition("== ")[2] for line in capsys.readouterr().out.splitlines())
    assert ends == ["failed", "succeeded"]
