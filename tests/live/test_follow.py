"""`follow`: who gets the events, and when the source is closed."""

import asyncio
import os
import threading

import pytest

from agent_events import InvalidEvent, follow
from common import LOGS, delta, finish, read_all

RUN = read_all(LOGS / "mobilerun.jsonl")[0]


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


def test_a_timeout_in_the_loops_body_closes_the_source():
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

    seen = []
    finish(follow([delta()] * 2, [handler, seen.append]))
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
