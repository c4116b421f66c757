"""`follow` on the real workflow library that Mobilerun is built on, with a toy workflow."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from workflows import Context, Workflow, step
from workflows.events import Event, StartEvent, StopEvent

from agent_events import InvalidEvent, follow
from common import finish


class ScreenshotEvent(Event):
    screenshot: bytes


class ResultEvent(StopEvent):
    success: bool
    reason: str
    steps: int


class FastAgentOutputEvent(Event):
    output: object


class Talker(Workflow):
    """Sends each output, and then waits to be told to finish."""

    @step
    async def work(self, ctx: Context, ev: StartEvent) -> ResultEvent:
        ctx.write_event_to_stream(StartEvent())
        for output in ev.outputs:
            ctx.write_event_to_stream(FastAgentOutputEvent(output=output))
        await self.may_finish.wait()
        return ResultEvent(success=True, reason="done", steps=7)


def talk(*outputs):
    workflow = Talker(timeout=30)
    workflow.may_finish = asyncio.Event()
    return workflow.run(outputs=outputs), workflow.may_finish.set


class Toy(Workflow):
    @step
    async def work(self, ctx: Context, ev: StartEvent) -> ResultEvent:
        ctx.write_event_to_stream(ScreenshotEvent(screenshot=b"\x89PNG", note="undeclared"))
        await asyncio.sleep(ev.seconds)
        return ResultEvent(success=True, reason=str(1 // ev.divisor), steps=1)


def outcome(timeout=30, **inputs):
    async def main():
        run = follow(Toy(timeout=timeout).run(**inputs))
        return [event async for event in run.stream_events()], await run

    return asyncio.run(main())


def test_a_run_that_succeeds():
    (shot, _), summary = outcome(seconds=0, divisor=1)
    assert (bytes(shot.screenshot), shot.model_extra) == (b"\x89PNG", {"_data": {"note": "undeclared"}})
    assert (summary.success, summary.reason) == (True, "1")


def test_a_run_that_fails_or_times_out():
    assert "by zero" in outcome(seconds=0, divisor=0)[1].reason
    assert outcome(timeout=0.05, seconds=30)[1].outcome == "failed"


def test_cancelling_stops_the_workflow():
    async def main():
        handler = Toy(timeout=30).run(seconds=30)
        started = asyncio.Event()
        task = asyncio.ensure_future(follow(handler, lambda event: started.set()))
        await started.wait()
        task.cancel()
        await asyncio.wait([task])
        return handler.is_done()

    assert asyncio.run(main())


def test_the_vendors_own_code_works_behind_follow():
    async def main():
        handler, let_finish = talk()
        run = follow(handler)
        assert (run.ctx, run.run_id, run.is_done()) == (handler.ctx, handler.run_id, False)
        let_finish()
        result = await run
        assert (result.success, result.reason, result.steps) == (True, "done", 7)

    finish(main())


def test_an_invalid_event_does_not_cancel_the_workflow():
    async def main():
        handler, let_finish = talk(1, object(), "fine")
        summary = await follow(handler, lambda event: getattr(event, "output", None) and let_finish())
        assert (summary.success, summary.invalid) == (True, 2)

    finish(main())


@pytest.mark.parametrize("fault", ["on_invalid raises", "the body raises", "break"])
def test_leaving_the_loop_does_not_cancel_the_workflow(fault):
    def refuse(error):
        raise error

    async def watch(handler):
        async for _ in follow(handler, on_invalid=refuse).stream_events():
            if fault == "the body raises":
                raise KeyError
            if fault == "break":
                break

    async def main():
        handler, let_finish = talk(1)
        with suppress(InvalidEvent, KeyError):
            await watch(handler)
        await asyncio.sleep(0.02)
        let_finish()
        assert (await handler).success

    finish(main())


@pytest.mark.parametrize("way", ["cancel_run", "aclose", "from a handler", "a timeout in the body"])
def test_a_run_that_the_user_stops_is_cancelled(way):
    async def main():
        (handler, _), seen = talk("a"), []

        async def stop(event):
            seen.append(event.type)
            if way == "from a handler":
                await run.aclose()

        with suppress(TimeoutError):
            async with follow(handler, stop) as run, asyncio.timeout(None) as timeout:
                async for _ in run.stream_events():
                    if way == "a timeout in the body":
                        timeout.reschedule(0)
                        await asyncio.sleep(60)
                    await getattr(run, way, run.aclose)()
        assert handler.is_done()
        assert ((await run).outcome, seen.count("WorkflowCancelledEvent")) == ("cancelled", 1)

    finish(main())


def test_a_timeout_in_the_loops_body_cancels_the_workflow_by_itself():
    async def main():
        handler, _ = talk("a")
        run = follow(handler)
        with suppress(TimeoutError):
            async with asyncio.timeout(None) as timeout:
                async for _ in run.stream_events():
                    timeout.reschedule(0)
                    await asyncio.sleep(60)
        while not handler.is_done():
            await asyncio.sleep(0.001)
        assert (await run).outcome == "cancelled"

    finish(main())


def test_closing_at_the_result_does_not_repeat_it():
    async def main():
        handler, let_finish = talk()
        let_finish()
        async with follow(handler) as run:
            async for event in run.stream_events():
                if event.type == "ResultEvent":
                    break
        assert (run.summary.success, run.summary.counts["ResultEvent"]) == (True, 1)

    finish(main())


def test_a_slow_consumer_does_not_delay_the_times():
    async def main():
        (handler, _), last_taken = talk("a", "b"), None
        async with follow(handler) as run:
            async for event in run.stream_events():
                if getattr(event, "output", None) == "b":
                    assert event.envelope.time <= last_taken
                    return event.envelope.run == handler.run_id
                await asyncio.sleep(0.05)
                last_taken = datetime.now(UTC)

    assert finish(main())
