"""`follow`: who gets the events, and when the source is closed."""

import asyncio
import io
import os
import threading
import tracemalloc
from datetime import UTC, datetime

import pytest

from agent_events import InvalidEvent, follow, read, summarize
from common import LOGS, delta, finish, read_all

RUN = read_all(LOGS / "mobilerun.jsonl")[0]


def refuse(error):
    raise error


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


def test_a_bad_event_is_logged_and_counted(caplog):
    summary = finish(follow([delta(1), delta()]))
    assert (summary.text, summary.invalid) == ("a", 1)
    assert ["/text" in message for message in caplog.messages] == [True]


def test_on_invalid_takes_the_logs_place_and_may_end_the_reading(caplog):
    errors = []
    assert finish(follow([delta(1), delta()], on_invalid=errors.append)).invalid == len(errors) == 1
    assert not caplog.messages
    source = Source([delta(1), delta()])
    with pytest.raises(InvalidEvent):
        finish(follow(source, on_invalid=refuse))
    assert (source.taken, source.closed) == (1, True)


def test_without_details_memory_is_flat():
    def peak(count):
        async def source():
            for number in range(count):
                ids = {"toolCallId": str(number), "toolName": "t"}
                yield delta("x" * 500)
                yield {"type": "tool-call-complete", "args": "y" * 100, **ids}
                yield {"type": "tool-result", "result": "z" * 500, **ids}

        tracemalloc.start()
        try:
            assert finish(follow(source(), details=False)).counts.total() == 3 * count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(2400) < peak(1200) + 200_000


def test_live_events_are_timed_and_recorded_ones_are_not():
    def times(source, **options):
        seen = []
        finish(follow(source, lambda event: seen.append(event.envelope.time), **options))
        assert len(seen) == len(RUN)
        return seen

    path, before = LOGS / "mobilerun.jsonl", datetime.now(UTC)
    assert all(before <= time <= datetime.now(UTC) for time in times(Source(RUN)) + times(RUN, live=True))
    with path.open("rb") as file:
        for recording in (path, file, path.read_bytes(), io.BytesIO(path.read_bytes()), RUN, read(path)):
            assert not any(times(recording))
    assert not any(times(Source(RUN), live=False))


def test_live_events_keep_the_times_that_they_carry():
    events = read_all(LOGS / "pandaagi.sse")[0]
    live, recorded = finish(follow(Source(events))).per_run[0], summarize(events).per_run[0]
    assert (live.started, live.seconds) == (recorded.started, recorded.seconds)


def test_a_live_run_that_starts_with_no_time_keeps_to_one_clock():
    events, before = read_all(LOGS / "apex.jsonl")[0], datetime.now(UTC)
    assert summarize(events).per_run[0].started < before  # a trace record's
    assert finish(follow(Source(events))).per_run[0].started >= before


def test_one_task_can_loop_right_after_anothers_break():
    async def main():
        following = follow(RUN)

        async def stream():
            return [event async for event in following.stream_events()]

        async for _ in following.stream_events():
            break
        assert len(await asyncio.create_task(stream())) == len(RUN) - 1

    finish(main())


def test_a_run_that_is_dropped_closes_its_source():
    async def consume(source):
        async with asyncio.timeout(0.01):
            async for _ in follow(source).stream_events():
                await asyncio.sleep(60)

    async def main():
        source = Source(RUN)
        with pytest.raises(TimeoutError):
            await consume(source)
        await asyncio.sleep(0.01)
        assert source.closed

    finish(main())


def test_closing_ends_another_tasks_loop():
    async def main():
        source = Source(RUN[:1], then_wait=True)
        following = follow(source)

        async def stream():
            return [event async for event in following.stream_events()]

        task = asyncio.create_task(stream())
        await asyncio.sleep(0.01)
        with pytest.raises(RuntimeError, match="another task"):
            await stream()
        await following.aclose()
        assert (source.closed, len(await task)) == (True, 1)

    finish(main())


def test_another_task_can_await_after_a_break():
    async def main():
        following = follow(RUN)
        events = following.stream_events()
        async for _ in events:
            break
        assert (await asyncio.ensure_future(following)).success

    finish(main())


def test_a_failing_source_is_raised_to_whoever_awaits():
    async def source():
        yield delta()
        raise OSError("gone")

    async def main():
        following = follow(source())
        with pytest.raises(OSError, match="gone"):
            [event async for event in following.stream_events()]
        with pytest.raises(OSError, match="gone"):
            await following

    finish(main())


def test_a_handlers_own_cancellation_stops_nothing():
    async def handler(event):
        raise asyncio.CancelledError

    def sync_handler(event):
        raise asyncio.CancelledError

    seen = []
    finish(follow([delta()] * 2, [handler, sync_handler, seen.append]))
    assert len(seen) == 2


@pytest.mark.parametrize("kind", ["pipe", "generator"])
def test_a_blocked_source_does_not_block_the_loop(kind):
    reading, writing = os.pipe()
    pipe = os.fdopen(reading, "rb")
    rescue = threading.Timer(10, os.close, [writing])
    rescue.start()

    async def main():
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(follow(pipe if kind == "pipe" else (line for line in pipe)), 0.05)
        assert rescue.is_alive()
        rescue.cancel()
        os.close(writing)

    asyncio.run(main())
    pipe.close()
