"""Events and their parts, built by hand and read back."""

from datetime import UTC, datetime

import pytest
from pydantic import TypeAdapter, ValidationError

from agent_events import dumps, pandaagi
from generating import event, generated, record

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
LINE = record(["itemId"], itemId=STRING, lineNo=INTEGER, note={"type": ["string", "null"]}, size=INTEGER) | {
    "title": "Line"
}
ORDER = event(
    "order",
    lines={"type": "array", "items": {"$ref": "#/$defs/Line"}},
    box=record(first={"$ref": "#/$defs/Line"}) | {"additionalProperties": {"$ref": "#/$defs/Line"}},
    at={"type": "array", "prefixItems": [INTEGER], "items": False, "minItems": 1},
)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    events = [ORDER | {"title": "Order"}, event("ping") | {"required": []}]
    return generated(tmp_path_factory.mktemp("shop"), {"anyOf": events, "$defs": {"Line": LINE}})


def test_a_part_takes_either_name_and_keeps_only_a_null_that_is_allowed(shop):
    line = shop.Line(itemId="a", note=None, size=None)
    assert line == shop.Line(item_id="a", note=None)
    assert (dict(line), line["note"], "size" in line) == ({"itemId": "a", "note": None}, None, False)
    with pytest.raises(TypeError, match="'itemId' under both its names"):
        shop.Line(itemId="a", item_id="b")


def test_a_constructor_gives_our_codes_and_words_and_hides_the_value(shop):
    with pytest.raises(ValidationError, match="for Line\nitemId\n  missing; expected a string"):
        shop.Line()
    with pytest.raises(ValidationError) as caught:
        shop.Order(lines=[{"itemId": "a", "size": "hunter2"}])
    [error] = caught.value.errors()
    assert (error["loc"], error["type"]) == (("lines", 0, "size"), "wrong_type")
    assert error["msg"] == "expected an integer, got a string"
    assert "input" not in str(caught.value)


def test_parts_at_any_depth_are_typed_and_come_back_plain(shop):
    line, plain = shop.Line(item_id="a"), {"itemId": "a"}
    order = shop.Order(lines=[line], box={"first": line, "other": line}, at=(1,))
    assert (order.lines, order.box.model_extra, order.at) == ([line], {"other": line}, (1,))
    assert (order.box["first"], order.box["other"]) == (plain, plain)
    whole = {"type": "order", "lines": [plain], "box": {"first": plain, "other": plain}, "at": [1]}
    assert order.to_dict() == whole


def test_an_unknown_key_with_a_fields_python_name_stays_unknown(shop):
    value = {"type": "order", "lines": [{"itemId": "a", "line_no": "x"}]}
    assert shop.parse(value).to_dict() == value


def test_the_union_of_events_with_an_optional_tag_asks_the_engine(shop):
    validate = TypeAdapter(shop.StreamEvent).validate_python
    assert isinstance(ping := validate({}), shop.PingEvent)
    assert (validate(ping) is ping, dumps(ping)) == (True, "{}")
    with pytest.raises(ValidationError, match="unknown event type"):
        validate({"type": "new"})


def test_a_time_that_is_filled_in_has_a_zone():
    stamp = pandaagi.UserNotificationEvent(data={"text": "hi"}).timestamp
    assert datetime.fromisoformat(stamp).tzinfo == UTC
