import gzip
import json
import tracemalloc
from codecs import BOM_UTF8
from itertools import chain, pairwise, repeat
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_events.reading.framing import Batch, Framer
from agent_events.runtime.errors import Code
from agent_events.runtime.limits import MAX_EVENT_BYTES

A, B, C = b'{"a":1}', b'{"b":2}', b'{"c":3}'
EVENTS = [{"text": 'é😀 }{ ]\\ " \u2028\x85'}, {"rows": [{"x": [1, {}]}, {"y": None}], "z": {}}, {}]
MIB = b"x" * 2**20


class Frame(NamedTuple):
    text: bytes
    line: int
    offset: int | None


def singly(items):
    for item in items:
        if isinstance(item, Batch):
            yield from map(Frame, map(bytes.strip, item.texts), item.lines, repeat(item.offset))
        else:
            yield item


def stream(chunks):
    framer = Framer()
    for chunk in chunks:
        yield from singly(framer.feed(chunk))
    yield from singly(framer.close())


def cut(data, size):
    return (data[start : start + size] for start in range(0, len(data), size))


def frames(data):
    """What `data` gives, which must not depend on its chunks."""
    whole = list(stream([data]))
    assert list(stream(cut(data, 1))) == list(stream(cut(data, 7))) == whole
    return whole


def outline(items):
    return [(item.text if isinstance(item, Frame) else item.problem.code, item.line) for item in items]


def dump(value, **options):
    return json.dumps(value, ensure_ascii=False, **options).encode()


def each(before=b"", after=b"\n", **options):
    return lambda events: b"".join(before + dump(event, **options) + after for event in events)


def sse_over_lines(events):
    return b"".join(b"data:" + dump(event, indent=1).replace(b"\n", b"\ndata:") + b"\n\n" for event in events)


LAYOUTS = {
    "lines": each(),
    "one line": each(after=b""),
    "indented": each(indent=2),
    "tabs": each(indent="\t"),
    "indent 0": each(indent=0),
    "mixed": lambda events: each()(events[:1]) + each(indent=4)(events[1:2]) + each()(events[2:]),
    "array": dump,
    "indented array": lambda events: dump(events, indent=2),
    "array, indent 0": lambda events: dump(events, indent=0),
    "arrays": lambda events: each(indent=2)([events[:1], [], events[1:]]),
    "arrays around a line": lambda events: each()([events[:1], *events[1:2], events[2:]]),
    "sse": each(b"data: ", b"\n\n"),
    "sse with fields": each(b": hi\nevent: e\nid: 1\ndata:", b"\nretry: 5\n\n"),
    "sse over lines": sse_over_lines,
}
SAVED = {
    "clean": lambda data: data,
    "bom": lambda data: BOM_UTF8 + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "no final newline": bytes.rstrip,
    "indented": lambda data: b"  " + data.replace(b"\n", b"\n  "),
    "first line indented": lambda data: b"    " + data,
}
layouts = pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)


@layouts
@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_layouts_as_people_save_them(layout, save):
    found = frames(save(layout(EVENTS)))
    assert [json.loads(frame.text) for frame in found] == EVENTS
    assert [frame[1:] for frame in found] == [frame[1:] for frame in frames(layout(EVENTS))]


@layouts
def test_files_joined_by_cat(layout):
    found = frames((BOM_UTF8 + layout(EVENTS) + b"\n \n") * 2)
    assert [json.loads(frame.text) for frame in found] == EVENTS * 2


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if "indent 0" not in name])
@pytest.mark.parametrize("fault", [b"NaN", b"1,", b"1 /* one */", b"1 // one", b'"\xff"', b"'a'"])
def test_a_fault_inside_an_event_costs_that_event_only(layout, fault):
    events = [EVENTS[0], {"n": 777, "rows": [{"x": 777}, {"y": 2}]}, EVENTS[1]]
    first, bad, last = frames(LAYOUTS[layout](events).replace(b"777", fault))
    assert [json.loads(first.text), json.loads(last.text)] == events[::2]
    assert bad.text.count(fault) == 2


def test_positions():
    assert frames(b"\n[\n %b,\n\n %b, 3\n]\n[%b]" % (A, B, C)) == [
        (A, 3, 0),
        (B, 5, 1),
        (b"3", 5, 2),
        (C, 7, 0),
    ]
    assert frames(b"%b\n[%b]\n7\n" % (A, B)) == [(A, 1, None), (b"[%b]" % B, 2, None), (b"7", 3, None)]
    assert frames(b": hi\n\nid: 1\ndata: {\ndata: }\n\n") == [(b"{\n}", 4, None)]
    assert [frame.text for frame in frames(b'["a,]", [1], null]')] == [b'"a,]"', b"[1]", b"null"]


@pytest.mark.parametrize(
    "data",
    [b"", b" \n\n", BOM_UTF8, b"[]", b": ping\n\n", b"retry: 5\n\n", b"data\n\ndata:\n\n", b"data: [DONE]"],
)
def test_no_event_and_no_error(data):
    assert frames(data) == []


def test_prose_is_not_an_empty_stream():
    prose = [b"Note: buy milk", b"hello", b"Then go home.", b"Bye"]
    assert [frame.text for frame in frames(b"\n".join(prose))] == prose


def test_a_json_line_among_sse_is_not_lost():
    assert outline(frames(b"data: %b\n%b\ndata: %b\n\n" % (A, B, C))) == [(A, 1), (B, 2), (C, 3)]


BAD_LINES = [
    *b'{"a":"cut {"a":"cut\\ {"a":1 {"a":1, {"a": {"a":[ {"a":[1, {"a":{"b":1} {"a":[1} { }'.split(),
    b'ext":"a"}',
    *[b"[INFO] started", b"[12:00:01] started", b"it's 5\" long", b"\x1b[1mbold", b"caf\xe9", b"/bin/sh: no"],
]


@pytest.mark.parametrize("bad", BAD_LINES)
def test_the_events_after_a_bad_line_are_read(bad):
    assert outline(frames(b"\n".join([bad, A, bad, bad, B, C])))[-2:] == [(B, 5), (C, 6)]
    assert outline(frames(b"\n".join([A, bad, B]))) == [(A, 1), (bad, 2), (B, 3)]
    assert outline(frames(b"%b\ndata: %b\n\n" % (bad, A))) == [(bad, 1), (A, 2)]


@pytest.mark.parametrize("indent", [2, "\t"])
@pytest.mark.parametrize("in_array", [False, True])
def test_the_events_after_a_cut_indented_one_are_read(indent, in_array):
    event = dump(EVENTS[1], indent=indent)
    for size in range(1, len(event)):
        data = b"\n".join([event[:size], event + b"," * in_array, event])
        if in_array:
            data = b"[\n  %b\n]" % data.replace(b"\n", b"\n  ")
        _, second, third = frames(data)
        assert json.loads(second.text) == json.loads(third.text) == EVENTS[1]
        assert second.line == event[:size].count(b"\n") + 2 + in_array


def test_an_indented_event_that_lost_any_inner_line_costs_that_event_only():
    lines = dump(EVENTS[1], indent=2).split(b"\n")
    for lost in range(2, len(lines)):
        _, after = frames(b"\n".join([*lines[:lost], *lines[lost + 1 :], A]))
        assert after == (A, len(lines), None)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (A + b'\n{"b":"cu', [(A, 1), (Code.CUT_OFF, 2)]),
        (A + b'\n{"b":"cu\n', [(A, 1), (Code.CUT_OFF, 2)]),
        (b'{\n  "a": 1', [(Code.CUT_OFF, 1)]),
        (b"[", [(Code.CUT_OFF, 1)]),
        (b"[\n%b,\n" % A, [(A, 2), (Code.CUT_OFF, 2)]),
        (b'[%b,\n{"b' % A, [(A, 1), (Code.CUT_OFF, 2)]),
        (b"[\n %b\n[\n %b\n]" % (A, B), [(A, 2), (Code.CUT_OFF, 2), (B, 4)]),
        (b"[\n %b,\n[\n %b\n]" % (A, B), [(A, 2), (b"[\n %b\n]" % B, 3), (Code.CUT_OFF, 5)]),
        (b'data: %b\n\ndata: {"b"\n' % A, [(A, 1), (Code.CUT_OFF, 3)]),
        (b"data: %b\n\nda" % A, [(A, 1), (Code.CUT_OFF, 3)]),
        (b"data: %b\n\ndata: " % A, [(A, 1), (Code.CUT_OFF, 3)]),
        (b"data: %b\n\ndata:\n" % A, [(A, 1)]),
        (b'data: {"a":"\\ud83d"}', [(b'{"a":"\\ud83d"}', 1)]),
    ],
)
def test_the_end_of_the_input(data, expected):
    assert outline(frames(data)) == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        *[
            ((bom + '{"a":1}\n' * 3).encode(f"utf-{bits}-{order}"), "UTF-16 or UTF-32")
            for bom in ("", "\ufeff")
            for bits in (16, 32)
            for order in ("le", "be")
        ],
        (gzip.compress(A, mtime=0), "gzip"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        (b"\x7fELF\x02\x01\0\n\0\n{}", "binary"),
    ],
)
def test_what_is_not_utf8_text_is_refused_once(data, cause):
    [fault] = frames(data)
    assert cause in fault.problem.message


@pytest.mark.parametrize(
    "chunks",
    [
        [b"{}", b"\n" + A, b'\n{\n  "a": {}\n}', b'{"a":[%b]}' % b",".join([A] * 999)],
        [b"[" + A, b"," + B, b",\r\n" + C],
        [b"data: %b\n\n" % A, b"data: %b\r\r" % B, b"\ndata: %b\r\n\r" % C],
    ],
)
def test_a_frame_comes_with_its_last_byte(chunks):
    framer = Framer()
    for chunk in chunks:
        assert list(framer.feed(chunk[:-1])) == []
        assert [type(item) for item in framer.feed(chunk[-1:])] == [Batch]


@pytest.mark.parametrize("bad", [b'{"a":"cut', b'{"a":1', b'{"a":{"b":1}', b"junk"])
def test_damage_does_not_hold_up_a_stream(bad):
    framer = Framer()
    found = [item for line in (A, bad, B) for item in singly(framer.feed(line + b"\n"))]
    assert outline(found) == [(A, 1), (bad, 2), (B, 3)]


@pytest.mark.parametrize("layout", [b"%b\n", b"data: %b\n\n"])
def test_texts_come_in_batches(layout):
    batches = list(Framer().feed(layout % A * 10_000))
    assert sum(len(batch.texts) for batch in batches) == 10_000
    assert len(batches) < 20


@pytest.mark.parametrize(
    ("before", "piece", "after", "line"),
    [
        (b'{"a":"', MIB, b'"}\n%b\n', 2),
        (b'{"a":"', MIB, b"\n%b\n", 2),
        (b"", MIB, b"\n%b\n", 2),
        (b'[{"a":"', MIB, b'"},%b]', 1),
        (b"data: ", MIB, b"\n\ndata: %b\n\n", 3),
        (b"", b"data: %b\n" % MIB, b"\ndata: %b\n\n", 102),
    ],
    ids=["line", "cut line", "junk", "element", "sse line", "sse block"],
)
def test_too_large_is_refused_once_and_not_held(before, piece, after, line):
    tracemalloc.start()
    found = list(stream(chain([before], repeat(piece, 100), [after % A])))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert outline(found) == [(Code.TOO_LARGE, 1), (A, line)]
    assert len(found[0].raw) < 1000
    assert peak < 1.25 * MAX_EVENT_BYTES


@pytest.mark.parametrize("layout", [b"%b\n", b"data: %b\n\n"])
def test_the_size_limit_is_exact(layout):
    event = b'{"a":"%b"}' % (b"x" * (MAX_EVENT_BYTES - 8))
    [frame] = stream(cut(layout % event, 4096))
    assert len(frame.text) == MAX_EVENT_BYTES
    [fault] = stream([layout % event.replace(b"a", b"aa")])
    assert fault.problem.code is Code.TOO_LARGE


def test_deep_nesting_is_one_frame():
    event = b'{"a":' * 100_000 + b"1" + b"}" * 100_000
    assert outline(stream([event + b"\n" + A])) == [(event, 1), (A, 2)]


def test_a_run_of_lines_that_each_could_hold_the_next():
    found = outline(stream([b'{"a":\n' * 10_000 + A]))
    assert (len(found), found[-1]) == (10_001, (A, 10_001))


texts = st.text('"\\{}[],:é\n\u2028 x', max_size=8) | st.sampled_from(["\\" * 301, '"}' * 200, "x" * 999])
json_values = st.recursive(
    st.none() | st.integers() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)
event_lists = st.lists(st.dictionaries(texts, json_values, max_size=3), max_size=3)
pieces = st.sampled_from([*BAD_LINES, A, BOM_UTF8, b"\n", b"\r", b"\n  ", b"[", b"]", b",", b"data:", b"/*"])


def split(data, draws):
    points = sorted(draws.draw(st.lists(st.integers(0, len(data)), max_size=8)))
    return [data[start:end] for start, end in pairwise([0, *points, len(data)])]


@given(event_lists, st.sampled_from(list(LAYOUTS)), st.sampled_from(list(SAVED)), st.data())
def test_any_events_in_any_chunks(events, layout, save, draws):
    data = SAVED[save](LAYOUTS[layout](events))
    assert [json.loads(frame.text) for frame in stream(split(data, draws))] == events


@given(json_values, st.randoms(use_true_random=False))
def test_valid_json_is_never_split_however_it_is_indented(value, random):
    lines = dump({"a": value, "b": [{}, [{}]]}, indent=0, separators=(",", ":\n")).split(b"\n")
    event = b"".join(random.choice([b"", b"\n", b"\n ", b"\n  "]) + line for line in lines)
    assert [frame.text for frame in frames(event + b"\n" + A)] == [event.strip(), A]


@given(event_lists, st.sampled_from(list(LAYOUTS)), st.data())
def test_damaged_input_in_any_chunks(events, layout, draws):
    parts = split(LAYOUTS[layout](events), draws)
    data = b"".join(part[draws.draw(st.integers(0, 2)) :] + draws.draw(pieces) for part in parts)
    assert list(stream(split(data, draws))) == frames(data)
