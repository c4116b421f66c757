"""Handlers, `pandaagi.adapt` and `follow`."""

import asyncio
import io

import pytest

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
