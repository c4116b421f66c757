"""A reader accounts for every line: it is an event, a reported problem, or framing."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common import delta, jsonl, read_all

A, B, C = (json.dumps(delta(text)).encode() for text in "abc")
INNER = delta("within another event")


def each(before="", after="\n", **options):
    return lambda events: "".join(before + json.dumps(event, **options) + after for event in events)


LINES = {"lines": each(), "compact lines": each(separators=",:"), "indented lines": each("  ")}
LAYOUTS = LINES | {
    "indented objects": each(indent=2),
    "array": json.dumps,
    "array over lines": lambda events: "[\n" + ",\n".join(map(json.dumps, events)) + "\n]\n",
    "indented array": lambda events: json.dumps(events, indent=2),
    "objects with no indent": each(indent=0),
    "sse": each("data: ", "\n\n"),
    "sse with fields": each(": hi\nevent: ping\ndata: 1\n\nid: 7\nevent: e\ndata: ", "\n\n"),
    "sse without blank lines": each("data: "),
    "sse over lines": lambda events: "".join(
        "data: " + json.dumps(event, indent=1).replace("\n", "\ndata: ") + "\n\n" for event in events
    ),
}


def prefixed(prefix):
    def damage(log, at, later):
        start = log.rfind("\n", 0, at) + 1
        return log[:start] + prefix + log[start:]

    return damage


DAMAGES = {
    "cut": lambda log, at, later: log[:at],
    "append after a cut": lambda log, at, later: log[:at] + later,
    "new line after a cut": lambda log, at, later: log[:at] + "\n" + later,
    "lost start": lambda log, at, later: log[at:],
    "nul gap": lambda log, at, later: log[:at] + "\0" * 9 + log[at:],
    "nul over": lambda log, at, later: log[:at] + "\0" * 9 + log[at + 9 :],
    "lost quote": lambda log, at, later: log[:at] + log[at:].replace('"', "", 1),
    "lost byte": lambda log, at, later: log[:at] + log[at + 1 :],
    "time": prefixed("12:00:01 "),
    "level": prefixed("[INFO] "),
    "container": prefixed("api-1  | "),
    "binary": prefixed("\x01\x02"),
    "label": prefixed("stdout: "),
}
payloads = st.recursive(
    st.none() | st.text('"\\{}[],: d', max_size=4) | st.just(INNER),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "data"]), inner),
    max_leaves=4,
)


def last_line(error):
    if error.problems[0].pointer:  # a whole object, whose fault is its own
        return error.line + error.raw.count(b"\n")
    return int(found[1]) if (found := re.search(r"reaches to line (\d+)", str(error))) else error.line


def check_accounts(layout, damage, extras, at):
    events = [delta(f"<{number}>", extra=extra) for number, extra in enumerate(extras * 2)]
    log, later = LAYOUTS[layout](events[: len(extras)]), LAYOUTS[layout](events[len(extras) :])
    damaged = DAMAGES[damage](log, at % len(log), later)
    found, errors = read_all(damaged.encode())
    for event in events:
        if re.search(f"(?m)(^|\0):.*{event['text']}", damaged):  # the damage made an SSE comment of it
            assert errors, damaged
        elif event["text"] in damaged and event["text"] not in str(found):
            line = damaged.count("\n", 0, damaged.index(event["text"])) + 1
            spans = [error for error in errors if error.line <= line <= last_line(error)]
            assert any(event["text"].encode() in error.raw or "binary" in str(error) for error in spans), (
                damaged
            )
        if layout in LINES and LINES[layout]([event]).rstrip() in damaged.split("\n"):
            assert event in found, damaged
    if layout == "objects with no indent":  # nothing tells an inner object's line from an event's
        return
    if damage in ("cut", "lost quote") or (layout in LINES and damage not in ("lost start", "lost byte")):
        assert INNER not in found or "\0" in damaged, damaged


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=2 * settings().max_examples)
@given(st.sampled_from(list(DAMAGES)), st.lists(payloads, min_size=1, max_size=3), st.integers(0, 999))
def test_every_event_is_read_or_lies_within_a_reported_span(layout, damage, extras, at):
    check_accounts(layout, damage, extras, at)


def test_a_lost_quote_does_not_let_an_inner_object_pass_for_an_event():
    check_accounts("array", "lost quote", [[['"'], INNER]], 0)


@pytest.mark.parametrize(
    ("template", "cause", "lines"),
    [
        (b"```json\n%b\n%b\n```\n", "code fence", [1, 4]),
        (b"```\n[%b,%b]\n```", "code fence", [1, 3]),
        (b"// one\n%b # two\n%b", "comment", [1, 2]),
        (b"[%b, /* { */\n// ]\n%b]", "comment", [1, 2]),
        (b"[%b,\n%b,\n]", "trailing comma", [2]),
        (b"[%b,,%b]", "extra comma", [1]),
        (b"[%b\n%b]", "comma is missing", [2]),
        (b"%b,\n%b\n", "comma between events", [1]),
        (b"%b\n\0\0\0\0%b\n", "NUL bytes", [2]),
        (b"\0\0\0\0\0\0\0\0data: %b\n\n\0\0data: %b\n\n", "NUL bytes", [1, 3]),
        (b"%b\n09:30 INFO " + C + b"\n%b", "log prefix", [2]),
        (b"data: %b\n\n[web] data: " + C + b"\n\ndata: %b\n\n", "log prefix", [3]),
        (b"data: %b\n\nid: 4data: " + C + b"\n\ndata: %b\n\n", "stands before the JSON", [3]),
        (b"data: %b\n\ndate: today\ndata: %b\n\n", "no such field", [3]),
        (b"data: %b\n\n[" + C + b"]\ndata: %b\n\n", "an object", [3]),
        (b'%b\n:"tail"}\n%b\n', "not JSON", [2]),
        (b'{"type":"error","error":[\n  %b\n  %b\n', "not JSON", [1]),
    ],
)
def test_the_cause_is_named_and_the_events_are_kept(template, cause, lines):
    events, errors = read_all(template % (A, B))
    assert events == [delta("a"), delta("b")]
    assert [error.line for error in errors] == lines
    assert all(cause in str(error) for error in errors)


@pytest.mark.parametrize(
    "template",
    [
        b"%b\ndata: %b\n\ndata: %b\n\n",
        b'data: %b\n\nevent: ping\ndata: {"at": 1}\n\nevent: ping\ndata: %b\nid\n\ndata: %b\n\n',
        b"data: %b\ndata: %b\nevent: e\ndata: %b\ndata: [DONE]\n",
        b'data: %b\n\nevent: ping\ndata: 09:30\n\ndata: %b\n\n: {"a": 1}\nid: [{"a": 1}]\ndata: %b\n\n',
    ],
)
def test_sse_as_servers_write_it(template):
    assert read_all(template % (A, B, C)) == ([delta(text) for text in "abc"], [])


def test_damage_in_a_long_line_says_how_far_it_reaches():
    rest = b"%b,%b]" % (B.replace(b'"b"', b'"b'), C)
    events, [error] = read_all(b"[%b,%b\n" % (A, rest) + jsonl([delta("d")]))
    assert events == [delta("a"), delta("d")]
    assert (error.index, error.raw) == (1, rest)
    assert f"over {len(rest)} bytes of line 1" in str(error)


def test_damage_past_the_size_limit_says_how_far_it_reaches():
    _, [error] = read_all([b'[%b,{"a":"' % A, *[b"x" * 2**20] * 65, b"},%b]" % B])
    assert "to the end of line 1" in str(error)


@pytest.mark.parametrize("cut", [b"", C[:20]])
def test_a_hole_larger_than_any_event_is_named(cut):
    events, [error] = read_all([A + b"\n" + cut, *[bytes(2**20)] * 65, B])
    assert (events, "NUL bytes" in str(error)) == ([delta("a"), delta("b")], True)


@pytest.mark.parametrize("bad_lines", [1, 2, 3])
def test_events_over_several_lines_are_read_after_damage(bad_lines):
    events, errors = read_all(b'{"cut\n' * bad_lines + (A.replace(b",", b",\n") + b"\n") * 3)
    assert (events, len(errors)) == ([delta("a")] * 3, bad_lines)
