"""`follow` on the real workflow library that Mobilerun is built on, with a toy workflow."""

import asyncio

from workflows import Context, Workflow, step
from workflows.events import Event, StartEvent, StopEvent

from agent_events import follow


class ScreenshotEvent(Event):
    screenshot: bytes


class ResultEvent(StopEvent):
    success: bool
    reason: str
    steps: int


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
