"""Inputs on which stock parsers, generators and validators disagree with JSON Schema or with each other."""

import json
import math

import pytest

from agent_events import InvalidEvent, apex, dumps, mobilerun, pandaagi, parse, validate
from agent_events.contract.naming import find_family
from common import NOW, check_agreement, delta, oracle, panda, run


def in_each_place(value):
    """`value` in a free-form field, under an unknown key, and in both after enough text to count as long."""
    for padding in (b"", b"x" * 300, b"x" * 9000):
        yield b'{"type":"error","subagentId":"%b","error":%b}' % (padding, value)
        yield b'{"type":"text-delta","text":"%b","other":%b}' % (padding, value)


def nested(levels, opening=b"[", closing=b"]"):
    return opening * levels + b"0" + closing * levels


VALUES = {
    b'"\\ud83d"': True,
    b'"\\ude00\\ud83d"': True,
    b'{"\\ud83d":1}': False,
    b'{"\\ud83d\\ude00":1}': True,
    b"NaN": False,
    b"[Infinity]": False,
    b'{"a":-Infinity}': False,
    b'"NaN"': True,
    b"1e400": False,
    b"[-1E+400]": False,
    b"1e308": True,
    b"1e-400": True,
    b"9" * 400: False,
    b"9" * 5000: False,
    b"9" * 308: True,
    b"9" * 309: False,
    b"9" * 250 + b"e99": False,
    b"9007199254740993": True,
    b"123456789012345678901234567890": True,
    b'"\xff"': False,
    b'"\xed\xa0\xbd"': False,
    b'"\xe2\x80\xa8\xc2\x85"': True,
    b'"a\tb"': False,
    b"[1,]": False,
    b"01": False,
    nested(127): True,
    nested(128): False,
    nested(127, b'{"a":', b"}"): True,
    nested(128, b'{"a":', b"}"): False,
    b"[" * 127 + b"]" * 127: True,
    b"[" * 128 + b"]" * 128: False,
    nested(100_000): False,
    b'"%b"' % (b"[" * 200): True,
}


@pytest.mark.parametrize(("value", "valid"), VALUES.items(), ids=lambda value: str(value)[:30])
def test_the_text_rules(value, valid):
    for text in in_each_place(value):
        assert check_agreement(apex, oracle("apex"), text) == valid


def test_the_command_applies_the_text_rules():
    cases = [(text, valid) for value, valid in VALUES.items() for text in in_each_place(value)]
    # A good line comes before each, so that each is offered to the bulk path.
    lines = b"".join(b'{"type":"reasoning-end"}\n%b\n' % text for text, _ in cases)
    _, out, _ = run("validate", "--canonical", "--format", "json", "-", stdin=lines)
    refused = {json.loads(line)["line"] for line in out.splitlines()[:-1]}
    assert refused == {2 * n for n, (_, valid) in enumerate(cases, 1) if not valid}


def progress(total):
    return '{"type":"app-analysis-progress","totalApps":%s,"completedApps":0}' % total  # noqa: UP031


def shell(**data):
    return panda("shell_exec", {"id": "", "exec_dir": ".", "command": "ls", **data})


def screenshot(text):
    return {"type": "ScreenshotEvent", "screenshot": text}


@pytest.mark.parametrize(
    ("family", "event", "valid"),
    [
        (apex, '{"type":"text-delta","text":1,"text":"a"}', True),
        (apex, '{"type":"text-delta","text":"a","text":1}', False),
        (apex, '{"type":"error","type":"text-delta","text":"a"}', True),
        (apex, '{"type":"text-delta","text":"a","type":"error"}', False),
        (apex, '{"type":"text-delta","text":"a","type":"reasoning-delta"}', True),
        (apex, '{"type":"text-delta","text":"a","type":"nope"}', False),
        (apex, '\ufeff{"type":"reasoning-end"}', False),
        (apex, ' \n{"type":"reasoning-end"}\r\n', True),
        (apex, '{"type":"reasoning-end"}{}', False),
        (apex, '{"t\\u0079pe":"reasoning-end"}', True),
        (apex, delta(""), True),
        (apex, delta("\ud83d"), True),
        (apex, delta(messageId=None), False),
        (apex, {"text": "a"}, False),
        (apex, {"type": "tool-call-start", "tool_call_id": "1", "toolName": "t"}, False),
        (apex, delta(subagent_id=5), True),
        (apex, {"type": "app-analysis-progress", "totalApps": 1, "completedApps": 0, "app_name": 1}, True),
        (apex, delta(get=1, json=2, copy=3, schema=4, family=5, model_config=6, __class__=7), True),
        (apex, progress("3.0"), True),
        (apex, progress("3e0"), True),
        (apex, progress("-0.0"), True),
        (apex, progress("3.5"), False),
        (apex, progress('"3"'), False),
        (apex, progress("true"), False),
        (apex, progress(2**53 - 1), True),
        (apex, progress(2**53), False),
        (pandaagi, shell(blocking="true"), True),
        (pandaagi, shell(blocking=1), False),
        (pandaagi, shell(blocking="yes"), False),
        (pandaagi, {"type": "completed_task", "data": {}}, False),
        (pandaagi, shell() | {"timestamp": f"{NOW}.123456789+02:00"}, True),
        (pandaagi, shell() | {"timestamp": f"{NOW}+02:00[Europe/Paris]"}, False),
        (pandaagi, shell() | {"timestamp": f"{NOW}\n"}, False),
        (pandaagi, shell() | {"timestamp": NOW.replace("2", "\u0662")}, False),
        (pandaagi, shell() | {"timestamp": "\ud83d"}, False),
        (pandaagi, panda("web_search", {"query": "\ud83d", "max_results": "3"}), True),
        (pandaagi, panda("web_search", {"query": "q", "max_results": "3\n"}), False),
        (pandaagi, panda("web_search_result", [{"url": "", "title": "", "rank": math.nan}]), False),
        (pandaagi, panda("web_search", {"query": "", "rank": math.inf}), False),
        (mobilerun, screenshot("+/8="), True),
        (mobilerun, screenshot("-_8="), False),
        (mobilerun, screenshot("!!!"), False),
        (mobilerun, screenshot("AAAA\n"), False),
        (mobilerun, screenshot("AA=A"), False),
        (mobilerun, screenshot("A" * 20_000 + "="), True),
        (mobilerun, screenshot("A" * 20_000 + "=A"), False),
        (mobilerun, screenshot("A" * 20_000 + "\n"), False),
        (mobilerun, screenshot("A" * 20_000 + "\u00e9"), False),
        (mobilerun, screenshot("A" * 20_000 + "===="), False),
        (mobilerun, {"type": "ManagerResponseEvent", "response": "", "usage": None}, True),
        (mobilerun, {"type": "FinalizeEvent", "success": 1, "reason": ""}, False),
        (mobilerun, '{"type":"WorkflowTimedOutEvent","timeout":1e400,"active_steps":[]}', False),
        (mobilerun, '{"type":"WorkflowTimedOutEvent","timeout":NaN,"active_steps":[]}', False),
        (mobilerun, {"type": "WorkflowTimedOutEvent", "timeout": 10**400, "active_steps": []}, False),
        (mobilerun, {"type": "WorkflowTimedOutEvent", "timeout": 2**53 + 1, "active_steps": []}, True),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_awkward_events(family, event, valid):
    text = event if isinstance(event, str) else json.dumps(event)
    assert check_agreement(family, oracle(family.__name__.split(".")[-1]), text.encode()) == valid
    assert family.is_valid(text) == family.is_valid(event) == valid


@pytest.mark.parametrize(
    "value",
    [{1: "a"}, {"s": {1}}, math.nan, [math.inf], b"x", (1,), 10**400, object(), {"\ud83d": 1}],
    ids=type,
)
def test_a_dict_obeys_the_text_rules(value):
    assert not apex.is_valid({"type": "error", "error": value})
    with pytest.raises(InvalidEvent):
        apex.parse({"type": "error", "error": value})


def test_a_dict_that_holds_itself_is_too_deep():
    event = {"type": "error", "error": []}
    event["error"].append(event)
    with pytest.raises(InvalidEvent, match="deeper than 128"):
        parse(event)


def test_an_event_over_the_size_limit_is_refused():
    text = b'{"type":"text-delta","text":"%b"}' % (b"x" * (64 << 20))
    assert not apex.is_valid(text)
    with pytest.raises(InvalidEvent, match="64 MiB"):
        apex.parse(text)


def test_values_are_kept_exactly():
    assert "9007199254740993" in dumps(parse('{"type":"error","error":9007199254740993}'))
    assert type(apex.parse(progress("3.0")).total_apps) is int
    assert dumps(parse(delta("\ud83d"))) == '{"type":"text-delta","text":"\\ud83d"}'
    assert pandaagi.parse(shell(blocking="True")).data.blocking == "True"
    assert pandaagi.parse(shell()).timestamp == NOW


def test_written_text_cannot_end_a_line_or_steer_a_terminal():
    assert dumps(parse(delta("\n\x1b\x7f\x85\u2028\u202e"))).isascii()
    assert "é😀" in dumps(parse(delta("é😀")))


@pytest.mark.parametrize(
    ("field", "number", "valid"),
    [
        ({"type": "integer"}, "1e400", False),
        ({"minimum": 0}, "9" * 400, False),
        ({"type": "number"}, "1.5e308", True),
        ({"type": "object", "allOf": [{"required": ["a"]}]}, '{"a": [-1e999]}', False),
        ({"anyOf": [{"type": "string"}, {"items": True}]}, '[{"a": 1e999}]', False),
        ({"type": "integer"}, "1.00000000000000000001", True),
        ({"exclusiveMinimum": 0}, "1e-400", False),
        ({"uniqueItems": True}, "[1, 1.00000000000000000001]", False),
        ({"not": {"const": 1}}, "1.00000000000000000001", False),
        ({"oneOf": [{"type": "integer"}, {"type": "number"}]}, "1.00000000000000000001", False),
        ({"maximum": 2**63 - 1}, "9223372036854775807.0", False),
        ({"pattern": "^[\\w-.]+$"}, '"a-."', True),
        ({"pattern": "^[.-\\d]+$"}, '"/"', False),
        ({"pattern": "^{a{2}}$"}, '"{aa}"', True),
        ({"pattern": "^a\\_\\@$"}, '"a_@"', True),
        ({"patternProperties": {"^[\\w-.]+$": {"type": "string"}}}, '{"a-.": 1}', False),
        ({"pattern": "^a\\b"}, '"a\\u00e9"', True),
    ],
    ids=str,
)
def test_a_text_has_the_verdict_of_its_decoded_value(tmp_path, field, number, valid):
    schema = {"properties": {"type": {"const": "a"}, "n": field}, "required": ["type"]}
    (tmp_path / "a.json").write_text(json.dumps(schema))
    (tmp_path / "log").write_text(f'{{"type":"a","n":{number}}}\n' * 3)
    family = find_family(tmp_path / "a.json")
    text = (tmp_path / "log").read_text().splitlines()[0]
    assert [family.is_valid(each) for each in (text, text.encode(), f" {text}")] == [valid] * 3
    assert validate(tmp_path / "log", family=family).totals.valid == 3 * valid
