"""Validates posted events, and serves them as Server-Sent Events. Needs fastapi and uvicorn.

uvicorn --app-dir examples service:app
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from itertools import islice

from fastapi import FastAPI, Header, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse

from agent_events import InvalidEvent, dumps, parse

MAX_BODY = 4 << 20

app = FastAPI()
recent: deque[tuple[int, str]] = deque(maxlen=1000)  # the latest events, each with its number
arrival = asyncio.Condition()


@app.post("/events", status_code=202)
async def post_event(request: Request) -> Response:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            return JSONResponse({"detail": f"the body is larger than {MAX_BODY} bytes"}, 413)
    try:
        event = parse(body, allow_unknown=True)
    except InvalidEvent as error:
        return JSONResponse(error.to_dict(), 422)
    async with arrival:
        recent.append((_latest() + 1, dumps(event)))
        arrival.notify_all()
    return Response(status_code=202)


@app.get("/events")
async def get_events(last_event_id: int = Header(0)) -> StreamingResponse:
    # An id from before a restart can lie ahead of ours.
    seen = last_event_id if last_event_id <= _latest() else 0
    return StreamingResponse(_frames(seen), media_type="text/event-stream")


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
