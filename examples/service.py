"""Validates posted events, and serves them as Server-Sent Events. Needs fastapi and uvicorn.

uvicorn --app-dir examples service:app
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from itertools import islice

from fastapi import FastAPI, Header, HTTPException, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse

from agent_events import InvalidEvent, aread, dumps

MAX_BODY = 4 << 20
KEPT = 1000

app = FastAPI()
recent: deque[tuple[int, str]] = deque(maxlen=KEPT)  # the latest events, each with its number
arrival = asyncio.Condition()


@app.post("/events", status_code=202)
async def post_events(request: Request) -> Response:
    """Takes one event or a batch, in any layout. A batch is taken whole or not at all."""
    try:
        texts = [dumps(event) async for event in aread(_body(request))]
    except InvalidEvent as error:
        return JSONResponse(error.to_dict(), 422)
    if not texts:
        raise HTTPException(422, "the body holds no event")
    if len(texts) > KEPT:  # a listener would miss the first of them
        raise HTTPException(413, f"a batch holds at most {KEPT} events")
    async with arrival:
        recent.extend(enumerate(texts, _latest() + 1))
        arrival.notify_all()
    return Response(status_code=202)


@app.get("/events")
async def get_events(last_event_id: int = Header(0)) -> StreamingResponse:
    # An id from before a restart can lie ahead of ours.
    seen = last_event_id if last_event_id <= _latest() else 0
    return StreamingResponse(_frames(seen), media_type="text/event-stream")


async def _body(request: Request) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > MAX_BODY:
            raise HTTPException(413, f"the body is larger than {MAX_BODY} bytes")
        yield chunk


async def _frames(seen: int) -> AsyncIterator[str]:
    while True:
        async with arrival:
            while _latest() <= seen:
                await arrival.wait()
            unseen = list(islice(reversed(recent), _latest() - seen))
            seen = _latest()
        for number, text in reversed(unseen):
            yield f"id: {number}\ndata: {text}\n\n"


def _latest() -> int:
    return recent[-1][0] if recent else 0
