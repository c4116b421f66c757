"""Handlers, `pandaagi.adapt` and `follow`."""

import asyncio
import io

import pytest

from agent_events import InvalidEvent, follow, pandaagi, parse, read, summarize
from agent_events.handlers import BaseHandler, CompositeHandler, FilterHandler, LogsHandler
from common import LOGS, NOW, delta, read_all, run

RUN = read_all(LOGS / "mobilerun.jsonl")[0]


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


def finish(awaitable):
    async def main():
        return await asyncio.wait_for(awaitable, 20)

    return asyncio.run(main())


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


class Source:
    """Counts what is taken from it. After its events, it may wait for ever."""

    def __init__(self, events, then_wait=False):
        self.events, self.then_wait, self.taken, self.closed = events, then_wait, 0, False

    async def __aiter__(self):
        for event in self.events:
            self.taken += 1
            yield event
        if self.then_wait:
            await asyncio.Event().wait()

    async def aclose(self):
        self.closed = True


def test_streaming_then_awaiting():
    async def main():
        source = Source(RUN)
        following = follow(source)
        async for _ in following.stream_events():
            await asyncio.sleep(0)
            assert source.taken == following.summary.counts.total()
            if source.taken == 3:
                break
        summary = await following
        assert (summary.success, summary.structured_output) == (True, {"alarm": "06:30"})
        assert (source.taken, source.closed) == (len(RUN), True)
        assert await following is summary

    finish(main())


def test_awaiting_takes_no_event_from_a_task_that_streams():
    async def main():
        following = follow(Source(RUN))

        async def stream():
            return [await asyncio.sleep(0.001, event) async for event in following.stream_events()]

        task = asyncio.create_task(stream())
        assert (await following).success
        assert len(await task) == len(RUN)

    finish(main())


@pytest.mark.parametrize("where", ["awaiting", "reading", "in the loop's body"])
def test_cancelling_closes_the_source(where):
    async def main():
        source = Source(RUN[:2], then_wait=True)
        following = follow(source)

        async def consume():
            if where == "awaiting":
                await following
            async for _ in following.stream_events():
                await asyncio.sleep(0 if where == "reading" else 60)

        task = asyncio.create_task(consume())
        await asyncio.sleep(0.01)
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled()
        assert source.closed
        assert (await following).outcome == "cut_off"

    finish(main())


def test_a_bad_event_raises_and_closes_the_source():
    source = Source([delta(1), delta()])
    with pytest.raises(InvalidEvent):
        finish(follow(source))
    assert source.closed
    assert finish(follow([delta(1), delta()], on_invalid=lambda error: None)).text == "a"
