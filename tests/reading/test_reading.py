"""`read` and `aread`."""

import asyncio
import gzip
import io
import itertools
import json
import os
import tracemalloc

import httpx
import pytest
from fastapi import FastAPI
from hypothesis import given
from hypothesis import strategies as st
from pydantic import create_model
from sse_starlette import EventSourceResponse

from agent_events import InvalidEvent, UnknownEvent, aread, dumps, read
from common import NOW, delta, jsonl, panda, read_all, serving

EVENTS = [
    delta("é😀\u2028\x85 }\n{"),
    {"type": "from-the-future", "x": [None]},
    panda("web_search", {"query": "data: [DONE]"}),
    {"type": "StartEvent"},
]
LINES = [json.dumps(event, ensure_ascii=False) for event in EVENTS]
INDENTED = [json.dumps(event, indent=2) for event in EVENTS]
LAYOUTS = {
    "lines": "\n".join(LINES) + "\n",
    "array": json.dumps(EVENTS),
    "indented array": json.dumps(EVENTS, indent="\t") + "\n",
    "indented objects": "\n\n".join(INDENTED),
    "sse": "retry: 5\n\n: ping\n\n"
    + "".join(f"event: e\nid: 1\ndata:{line}\n\n" for line in LINES)
    + "data: [DONE]\n\n",
    "sse over lines": "".join("data: " + text.replace("\n", "\ndata: ") + "\n\n" for text in INDENTED),
}
SAVINGS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "blank lines": lambda text: f"\n \n{text}\n\n",
    "no final newline": lambda text: text.rstrip("\n"),
}


async def aread_all(source):
    return [event.to_dict() async for event in aread(source)]


@pytest.mark.parametrize("layout", LAYOUTS)
@given(saving=st.sampled_from(list(SAVINGS)), cuts=st.lists(st.integers(0, 400)))
def test_any_saving_in_any_chunks_gives_the_same_events(layout, saving, cuts):
    data = SAVINGS[saving](LAYOUTS[layout]).encode()
    chunks = [data[start:end] for start, end in itertools.pairwise([0, *sorted(cuts), None])]
    assert read_all(chunks) == (EVENTS, [])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_kind_of_source(layout, tmp_path):
    text = LAYOUTS[layout]
    data = text.encode()
    (tmp_path / "log.txt").write_bytes(data)
    (tmp_path / "log.gz").write_bytes(gzip.compress(data))

    def sources():
        yield from (tmp_path / "log.txt", str(tmp_path / "log.gz"), data, io.BytesIO(data), io.StringIO(text))
        yield from ([bytes([byte]) for byte in data], list(text), EVENTS, list(read(data)))

    assert all(read_all(source) == (EVENTS, []) for source in sources())
    assert all(asyncio.run(aread_all(source)) == EVENTS for source in sources())


def test_an_asyncio_stream_with_a_long_line():
    async def main():
        stream = asyncio.StreamReader()
        stream.feed_data(jsonl(delta("x" * 200_000)))
        stream.feed_eof()
        return await aread_all(stream)

    assert asyncio.run(main()) == [delta("x" * 200_000)]


@pytest.mark.parametrize(
    "first", ['{"type":"StartEvent"}', '[{"type":"StartEvent"}', 'data: {"type":"StartEvent"}\r\r']
)
def test_an_event_comes_with_its_last_byte(first):
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as source, os.fdopen(writing, "wb", buffering=0) as sink:
        sink.write(first.encode())
        assert next(read(source)).type == "StartEvent"


def test_a_real_sse_server():
    app, got_first = FastAPI(), []

    @app.get("/")
    async def stream():
        async def events():
            yield {"data": INDENTED[0], "event": "first", "retry": 10}
            while not got_first:
                await asyncio.sleep(0.01)
            for line in LINES[1:]:
                yield {"comment": "ping"}
                yield {"data": line.replace("\u2028", "\\u2028")}

        return EventSourceResponse(events())

    async def main(url):
        async with httpx.AsyncClient(trust_env=False) as client, client.stream("GET", url) as response:
            return await aread_all(response)

    with serving(app) as url:
        with httpx.stream("GET", url, trust_env=False) as response:
            events = read(response)
            got_first.append(next(events))
            assert [event.to_dict() for event in (*got_first, *events)] == EVENTS
        assert asyncio.run(main(url)) == EVENTS


def test_an_unknown_event_is_written_back_whole():
    _, unknown, *_ = read(LAYOUTS["lines"].encode())
    assert (type(unknown), unknown.family, json.loads(dumps(unknown))) == (UnknownEvent, "apex", EVENTS[1])


def test_the_reader_goes_on_after_raising(tmp_path):
    (tmp_path / "log").write_bytes(jsonl(delta(), delta(1), delta("b")))
    events = read(tmp_path / "log")
    next(events)
    with pytest.raises(InvalidEvent, match="log:2: text-delta: /text: expected a string") as caught:
        next(events)
    assert json.loads(caught.value.raw) == delta(1)
    assert [event.text for event in events] == ["b"]


def test_an_async_on_invalid_is_awaited():
    async def main():
        errors = asyncio.Queue()
        events = [event async for event in aread([delta(1), delta()], on_invalid=errors.put)]
        return len(events), errors.get_nowait().index

    assert asyncio.run(main()) == (1, 0)


def test_nan_in_a_trajectory_costs_one_event():
    bad = {"type": "ToolExecutionEvent", "tool_name": "", "tool_args": {"x": float("nan")}}
    events, [error] = read_all(json.dumps([EVENTS[3], bad, EVENTS[3]], indent=2).encode())
    assert error.type == "ToolExecutionEvent"
    assert (len(events), error.index, error.line, error.problems[0].pointer) == (2, 1, 5, "/tool_args/x")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_last_event_that_is_cut_off_is_reported_as_that(layout):
    text = LAYOUTS[layout]
    events, errors = read_all(text[: text.rindex("StartEvent")].encode())
    assert (events, [error.problems[0].code for error in errors]) == (EVENTS[:3], ["cut_off"])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (LAYOUTS["lines"].encode("utf-16"), "UTF-16"),
        (LAYOUTS["array"].encode("utf-16-be"), "UTF-16"),
        ('{"type":"text-delta","text":"é"}'.encode("latin-1"), "not UTF-8"),
        (b'```json\n{"type":"StartEvent"}\n```', "code fence"),
        (b'// a run\n{"type":"StartEvent"}', "comment"),
        (b'{\n  "type": "StartEvent" // first\n}', "comment"),
        (b'[{"type":"StartEvent"},]', "trailing comma"),
        (b'{"type":"StartEvent",}', "trailing comma"),
        (b'data: {"type":"StartEvent",}\n', "trailing comma"),
        (b'{"type":"text-delta","text":"5" tall"}\n', "not JSON at column"),
        (b'{"type":"text-delta","text":"\\ud83d and th', "cut off"),
        (gzip.compress(b"{}", mtime=0), "gzip"),
        (b'event: edata: {"type":"StartEvent"}', "stands before the JSON"),
    ],
)
def test_the_cause_is_named(data, cause):
    assert cause in str(read_all(data)[1][0])


def test_damaged_gzip_keeps_what_came_before(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(jsonl(delta()))[:-6])
    (tmp_path / "plain.gz").write_bytes(jsonl(delta()))
    events, [error] = read_all(tmp_path / "cut.gz")
    assert (events, error.problems[0].code) == ([delta()], "cut_off")
    assert "no gzip file" in str(read_all(tmp_path / "plain.gz")[1][0])


def test_a_wrong_argument_is_refused():
    with pytest.raises(TypeError, match="not a dict"):
        next(read(delta()))
    with pytest.raises(ValueError, match="choose from"):
        read([], family="Apex")


def peak_memory(source):
    counts = {"good": 0, "bad": 0}
    tracemalloc.start()
    for _ in read(source, on_invalid=lambda error: counts.update(bad=counts["bad"] + 1)):
        counts["good"] += 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return counts, peak


@pytest.mark.parametrize("frame", [b"%b\n", b"data: %b\n\n"])
def test_limits_refuse_one_event_in_bounded_memory(frame):
    before, after = (frame % b'{"type":"text-delta","text":"*"}').split(b"*")
    deep = frame % (b'{"type":"error","error":%b}' % (b"[" * 5000 + b"]" * 5000))
    huge = itertools.chain([before], itertools.repeat(b"x" * 2**20, 200), [after])
    counts, peak = peak_memory(itertools.chain(huge, [deep, before + after]))
    assert counts == {"good": 1, "bad": 2}
    assert peak < 80 * 2**20


def test_memory_is_flat_however_many_events_and_problems():
    read_all([delta()])
    counts, peak = peak_memory(itertools.repeat(jsonl(delta("x" * 2000), delta(["x" * 2000])), 2000))
    assert counts == {"good": 2000, "bad": 2000}
    assert peak < 2**20


@pytest.mark.parametrize(
    "junk", [b"/* never closed", b"\x1b[0m\x0f go", b"\0" * 6, b"[#1 worker] go", b'id: {"a":1}']
)
def test_a_junk_line_costs_only_itself(junk):
    events, errors = read_all(junk + b"\n" + jsonl(delta(), delta()))
    assert (events, [error.line for error in errors]) == ([delta()] * 2, [1])


def test_a_text_file_in_another_encoding_is_an_invalid_event():
    assert "binary mode" in str(read_all(io.TextIOWrapper(io.BytesIO(b"\xff{}"), "utf-8"))[1][0])


def test_aread_keeps_what_a_pipe_had_buffered():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as source:
        with os.fdopen(writing, "wb") as sink:
            sink.write(b"header\n" + jsonl(delta()))
        source.readline()
        assert asyncio.run(aread_all(source)) == [delta()]


def test_a_live_object_that_is_no_json_goes_to_on_invalid():
    class Result:
        timestamp = NOW

        def to_dict(self):
            raise AttributeError("a secret")

    events, [error] = read_all([Result(), delta()])
    assert (events, error.index, "secret" in str(error)) == ([delta()], 0, False)


def test_a_cancelled_read_does_not_pass_for_the_end():
    async def main():
        events = aread(asyncio.StreamReader())
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(events), 0.01)
        with pytest.raises(RuntimeError, match="cancelled"):
            await anext(events)

    asyncio.run(main())


def test_objects_of_mobileruns_cloud_sdk_are_refused_as_its_dicts_are():
    item = create_model("TrajectoryStopEvent", event=(str, "StopEvent"), data=(dict, {}))()
    response = create_model("Response", trajectory=(list, [item]))()
    events, errors = read_all([item, response, item.model_dump()])
    assert (events, [error.problems[0].code for error in errors]) == ([], ["unsupported_layout"] * 3)
