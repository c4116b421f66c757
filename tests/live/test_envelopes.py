"""Writing CloudEvents envelopes, judged by the CloudEvents SDK in both directions."""

import asyncio
import io
import json
from base64 import b64encode
from datetime import UTC, datetime

import pytest
from cloudevents.core.formats.json import JSONFormat
from cloudevents.core.v1.event import CloudEvent

from agent_events import AgentEventBus, follow, parse, read, summarize
from agent_events.handlers import CloudEventsHandler, CompositeHandler
from common import LOGS, delta, finish, invoke, jsonl, read_all


def judged(text):
    return [JSONFormat().read(CloudEvent, line) for line in text.splitlines()]


def rows(log):
    return [json.loads(row) for row in invoke("runs", "-", "--format", "json", stdin=log)[1].splitlines()]


async def live(events):
    for event in events:
        await asyncio.sleep(0)
        yield event


@pytest.mark.parametrize("log", sorted(LOGS.iterdir()), ids=lambda log: log.name)
def test_convert_writes_envelopes_that_the_sdk_reads(log):
    status, out, _ = invoke("convert", log, "--to", "cloudevents")
    envelopes, events = judged(out), list(read(log))
    assert [(each.get_type(), each.get_data()) for each in envelopes] == [
        (f"{event.family}.{event.type}", event.to_dict()) for event in events
    ]
    assert (status, len({each.get_id() for each in envelopes})) == (0, len(events))
    assert read_all(out.encode()) == read_all(log)
    assert rows(out.encode()) == rows(log.read_bytes())


def test_convert_uses_the_times_that_events_carry_and_invents_none():
    timed = {"type": "completed_task", "timestamp": "2026-03-14T09:30:00+02:00", "data": {}}
    out = invoke("convert", "-", "--to", "cloudevents", stdin=jsonl({"type": "new", "a": 1}, delta(), timed))[
        1
    ]
    envelopes = [json.loads(line) for line in out.splitlines()]
    assert [(each.get("time"), each.get("subject")) for each in envelopes] == [
        (None, None),
        (None, None),
        (timed["timestamp"], None),
    ]
    assert read_all(out.encode()) == ([{"type": "new", "a": 1}, delta(), timed], [])


def test_an_envelope_of_the_sdk_is_read_and_written_back_whole():
    time = datetime(2026, 3, 14, 9, 30, tzinfo=UTC)
    attributes = {
        "type": "apex.text-delta",
        "source": "/ci",
        "id": "1",
        "subject": "r",
        "time": time,
        "zone": "b",
    }
    line = JSONFormat().write(CloudEvent(attributes | {"specversion": "1.0"}, delta("\u00e9")))
    (event,) = read(line)
    assert (event.text, event.envelope.time, event.envelope.run) == ("\u00e9", time, "r")
    assert json.loads(invoke("convert", "-", "--to", "cloudevents", stdin=line)[1]) == json.loads(line)
    assert json.loads(invoke("convert", "-", "--to", "jsonl", stdin=line)[1]) == json.loads(line)


def test_the_handler_times_what_a_bus_gives_it_on_any_stream():
    stream, before = io.TextIOWrapper(io.BytesIO(), encoding="ascii"), datetime.now(UTC)
    text = "\u65e5\U0001f600\n\ud83d"
    AgentEventBus().on("*", CloudEventsHandler(stream, run="r7").process).emit(parse(delta(text)))
    (envelope,) = judged(stream.buffer.getvalue())
    assert (envelope.get_subject(), envelope.get_data()) == ("r7", delta(text))
    assert before <= envelope.get_time() <= datetime.now(UTC)


def test_the_handler_invents_no_time_for_a_file():
    finish(follow(LOGS / "mobilerun.jsonl", CloudEventsHandler(stream := io.StringIO())))
    assert {json.loads(line).get("time") for line in stream.getvalue().splitlines()} == {None}


def test_concurrent_runs_that_share_a_handler_stay_apart(tmp_path):
    handler = CompositeHandler([CloudEventsHandler(path := tmp_path / "runs.jsonl")])

    async def main():
        await asyncio.gather(*(follow(live(read(LOGS / "mobilerun.jsonl")), handler) for _ in range(2)))

    finish(main())
    first, second = summarize(path).per_run
    assert (first.outcome, second.outcome, first.events) == ("succeeded", "succeeded", second.events)
    assert first.id != second.id


def test_a_path_that_cannot_be_written_is_refused_at_once(tmp_path):
    with pytest.raises(FileNotFoundError):
        CloudEventsHandler(tmp_path / "missing/run.jsonl")


def test_a_notice_before_its_run_is_named_gets_that_runs_id():
    notice = {"type": "control_response", "response": {"subtype": "success", "request_id": "1"}}
    log = jsonl(notice) + (LOGS / "claude_code.jsonl").read_bytes()
    out = invoke("convert", "-", "--to", "cloudevents", stdin=log)[1]
    assert {each.get_subject() for each in judged(out)} == {row["run"] for row in rows(log)}


@pytest.mark.parametrize("target", ["jsonl", "cloudevents"])
def test_data_that_came_as_base64_is_written_as_json(target):
    header = {"specversion": "1.0", "id": "1", "source": "s", "type": "apex.text-delta"}
    packed = {
        "datacontenttype": "application/octet-stream",
        "data_base64": b64encode(jsonl(delta())).decode(),
    }
    out = invoke("convert", "-", "--to", target, stdin=jsonl(header | packed))[1]
    assert json.loads(out) == header | {"datacontenttype": "application/json", "data": delta()}


def test_a_run_that_names_itself_at_its_start_keeps_that_id():
    finish(follow(LOGS / "ag_ui.sse", CloudEventsHandler(out := io.StringIO())))
    ids = [
        [run.id for run in summarize(log).per_run] for log in (out.getvalue().encode(), LOGS / "ag_ui.sse")
    ]
    assert ids[0] == ids[1]


def test_an_invalid_event_is_counted_to_the_run_that_its_envelope_names():
    header = {"specversion": "1.0", "id": "1", "source": "s", "type": "apex.text-delta"}
    log = jsonl(
        *(
            header | {"subject": run, "data": delta(text)}
            for run, text in zip("aba", ["x", "y", 1], strict=True)
        )
    )
    rows = map(json.loads, invoke("runs", "-", "--format", "json", stdin=log)[1].splitlines())
    assert {row["run"]: row["invalid"] for row in rows} == {"a": 1, "b": 0}
    assert [run.invalid for run in finish(follow(log)).per_run] == [1, 0]
