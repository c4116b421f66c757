"""A generated package, as its user meets it."""

import json
import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from pydantic import TypeAdapter, ValidationError

import agent_events
from agent_events import AgentEventBus, InvalidEvent, UnknownEventType, dumps, read, testing
from generating import codegen, event, generated, record, write

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
TITLES = ["Model", "Payload", "Field", "StreamEvent", "InvalidEvent", "UnknownEvent", "None", "3 d", "事件"]
KEYS = [
    "id",
    "_id",
    "@type",
    "userId",
    "user_id",
    "+1",
    "-1",
    "名前",
    "住所",
    "größe",
    "schema",
    "json",
    "family",
    "class",
    "",
    "self",
    "model_config",
    "constructor",
]


def variant(kind, **fields):
    return record(["kind", *fields], kind={"const": kind}, **fields)


SHOP = {
    "properties": {"at": INTEGER},
    "oneOf": [
        variant("names")
        | {
            "title": "Names",
            "properties": {"kind": {"const": "names"}, "type": INTEGER} | dict.fromkeys(KEYS, INTEGER),
        },
        variant("titles", **{f"f{n}": record(a=STRING) | {"title": title} for n, title in enumerate(TITLES)})
        | {"required": ["kind"]},
        {
            "allOf": [{"$ref": "#/$defs/Base"}, variant("merged", total={"type": "number"})],
            "unevaluatedProperties": {"type": "integer"},
        },
        variant(
            "point", xy={"type": "array", "prefixItems": [INTEGER, STRING], "items": False, "minItems": 2}
        ),
        variant("closed", only=record(a=STRING) | {"additionalProperties": False}),
        variant("tree", root={"$ref": "#/$defs/Tree"}, plain={"$ref": "#/$defs/Json"}),
        variant(
            "code",
            code={
                "anyOf": [
                    record(["a"], a={"pattern": "^x"}) | {"title": "X"},
                    record(a=STRING) | {"title": "Other"},
                ]
            },
        ),
        variant(
            "pay",
            by={
                "oneOf": [
                    variant("card", last=STRING) | {"title": "Card"},
                    variant("cash") | {"title": "Cash"},
                ]
            },
        )
        | {
            "description": "Money has moved.",
            "examples": [{"kind": "pay", "by": {"kind": "cash"}, "$ref": "absent.json"}],
        },
    ],
    "$defs": {
        "Base": record(["id"], id=STRING),
        "Tree": record(children={"type": "array", "items": {"$ref": "#/$defs/Tree"}}),
        "Json": {"type": ["string", "array"], "items": {"$ref": "#/$defs/Json"}},
    },
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return generated(tmp_path_factory.mktemp("shop"), SHOP)


def problems(package, value, **options):
    with pytest.raises(InvalidEvent) as caught:
        package.parse(value, **options)
    return [(each.pointer, each.code) for each in caught.value.problems]


def test_the_tag_is_found_and_is_always_called_type(shop):
    pay = shop.parse('{"kind": "pay", "by": {"kind": "cash"}, "at": 1700000000000000001}')
    assert (pay.type, pay.kind, pay.at, pay.family) == (
        shop.EventType.PAY,
        "pay",
        1700000000000000001,
        shop.__name__,
    )
    assert (shop.is_pay_event(pay), type(pay.by), type(pay).__doc__) == (True, shop.Cash, "Money has moved.")
    assert shop.PayEvent(by=shop.Cash(), at=1700000000000000001) == pay
    assert problems(shop, {"kind": "pays"}) == [("/kind", "unknown_type")]
    assert shop.parse({"kind": "pays"}, allow_unknown=True).type == "pays"


def test_each_key_has_a_name_of_its_own(shop):
    value = {"kind": "names", "type": -1} | {key: number for number, key in enumerate(KEYS)}
    names = shop.parse(value)
    attributes = "id underscore_id at_type user_id user_id_snake plus_1 minus_1 名前 住所 größe"
    attributes += " schema_ json_ family_ class_ field self_ model_config_ constructor"
    assert [getattr(names, name) for name in attributes.split()] == list(range(len(KEYS)))
    assert (names.type, names.type_, json.loads(dumps(names))) == ("names", -1, value)
    assert shop.Names(type_=-1, **{name: number for number, name in enumerate(attributes.split())}) == names
    assert "The key 'schema' is the attribute `schema_`" in shop.Names.__doc__


@pytest.mark.parametrize(("first", "later"), [("userId", "user_id"), ("user_id", "userId")])
def test_a_name_stays_when_a_rival_key_is_added_before_it(tmp_path, first, later):
    for keys in ([first], [later, first], [later, first]):
        codegen(
            write(tmp_path / "a.json", event(**dict.fromkeys(keys, STRING))), "--out", tmp_path / "events"
        )
    value = {"type": "zing", first: "first", later: "later"}
    program = f"import events; print(events.parse({value}).user_id)"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path) == b"first\n"


def test_any_title_names_a_class(shop):
    titles = shop.parse({"kind": "titles"} | {f"f{n}": {} for n in range(len(TITLES))})
    names = [type(getattr(titles, f"f{n}")).__name__ for n in range(len(TITLES))]
    assert names == [
        "Model",
        "Payload",
        "Field_",
        "StreamEvent_",
        "InvalidEvent",
        "UnknownEvent_",
        "None_",
        "Type3D",
        "Type事件",
    ]


def test_types_are_as_precise_as_the_schema(shop):
    merged = shop.parse({"kind": "merged", "id": "a", "total": 1.5, "more": 2.0})
    assert (merged.id, merged.total, repr(merged.model_extra)) == ("a", 1.5, "{'more': 2}")
    assert shop.parse({"kind": "point", "xy": [1, "a"]}).xy == shop.PointEvent(xy=(1, "a")).xy == (1, "a")
    assert problems(shop, {"kind": "point", "xy": [1, "a", 2]}) == [("/xy", "bad_length")]
    assert problems(shop, {"kind": "closed", "only": {"b": 1}}) == [("/only/b", "unknown_key")]
    assert shop.ClosedOnly.model_config["extra"] == "forbid"
    assert [type(shop.parse({"kind": "code", "code": {"a": a}}).code) for a in "xy"] == [shop.X, shop.Other]


def test_recursion_reaches_the_limit_of_depth(shop):
    root, plain = {}, "a"
    for _ in range(63):
        root, plain = {"children": [root]}, [[plain]]
    value = {"kind": "tree", "root": root, "plain": [plain]}
    tree = shop.parse(value)
    assert (type(tree.root.children[0]), json.loads(dumps(tree))) == (shop.Tree, value)
    assert problems(shop, value | {"plain": [[plain]]}) == [("/plain", "too_deep")]


def test_every_way_in_asks_the_engine(shop):
    for build in (
        lambda: shop.X(a="y"),
        lambda: shop.PointEvent(xy=(1,)),
        lambda: shop.ClosedEvent.model_validate({"kind": "closed", "only": {}, "at": 0.5}),
        lambda: TypeAdapter(shop.StreamEvent).validate_json('{"kind": "merged", "id": "a", "total": NaN}'),
    ):
        with pytest.raises(ValidationError):
            build()


def test_its_functions_events_and_family_pickle(shop):
    pay = shop.PayEvent(by={"kind": "card", "last": "42"})
    for each in (shop.parse, shop.is_valid, shop.is_pay_event, shop.FAMILY, pay):
        assert pickle.loads(pickle.dumps(each)) == each


def test_it_works_with_the_rest_of_the_package(shop):
    heard = []
    bus = AgentEventBus().on(shop.PayEvent, heard.append).on("pay", heard.append)
    line = dumps(pay := shop.PayEvent(by=shop.Cash())).encode()
    for family in (shop, shop.__name__, shop.FAMILY):
        assert [agent_events.parse(line, family=family)] == list(read(line, family=family)) == [pay]
    bus.emit(pay)
    assert heard == [pay, pay]

    @settings(max_examples=10)
    @given(testing.events("pay"), testing.invalid_dicts(shop))
    def draws(event, invalid):
        assert shop.is_pay_event(event)
        assert not shop.is_valid(invalid)

    draws()


def test_one_call_checks_a_family(shop, tmp_path):
    testing.check_family(shop)
    stale = generated(tmp_path, event(n=INTEGER) | {"examples": [{"type": "zing", "n": "1"}]})
    with pytest.raises(AssertionError, match="/examples: holds an example that its schema refuses"):
        testing.check_family(stale)


def test_that_check_catches_a_model_that_alters_a_value(tmp_path):
    codegen(write(tmp_path / "a.json", event(required=["n"], n=INTEGER)), "--out", tmp_path / "lossy")
    models = tmp_path / "lossy/generated/models.py"
    models.write_text(
        models.read_text().replace("    n: Integer", '    n: Integer\n    model_config = {"extra": "ignore"}')
    )
    with pytest.raises(AssertionError, match="not written back unchanged"):
        testing.check_family(tmp_path / "lossy")


def test_a_type_that_is_outside_the_body_or_nowhere(tmp_path):
    bodies = {
        "issue$opened": record(["title"], title=STRING),
        "issue$closed": record(["by"], by=STRING),
        "push": record(["ref"], ref=STRING),
    }
    hooks = generated(tmp_path, {"oneOf": [{"$ref": f"#/$defs/{name}"} for name in bodies], "$defs": bodies})
    both = {"by": "a", "ref": "b"}
    assert [hooks.parse(both, type=type).type for type in ("push", "issue", "issue$closed")] == [
        "push",
        *["issue$closed"] * 2,
    ]
    assert json.loads(dumps(hooks.parse(both, type="push"))) == both
    assert hooks.parse({"ref": "b"}).type == "push"
    assert problems(hooks, both) == [("", "bad_format")]
    assert problems(hooks, {"ref": 1}) == problems(hooks, {"ref": 1}, type="push") == [("/ref", "wrong_type")]
    with pytest.raises(UnknownEventType):
        hooks.parse(both, type="star")


def test_a_tag_that_is_not_required(tmp_path):
    package = generated(
        tmp_path, {"oneOf": [record([key], type={"const": key}, **{key: STRING}) for key in "ab"]}
    )
    assert (package.parse({"b": ""}).type, dumps(package.parse({"b": ""}))) == ("b", '{"b":""}')
    assert dumps(package.BEvent(b="")) == '{"type":"b","b":""}'
    assert not package.is_valid({"a": "", "b": ""})


@pytest.mark.parametrize(
    "checker",
    [
        ["mypy", "--strict"],
        pytest.param(["pyright", "--pythonpath", sys.executable], marks=pytest.mark.clients),
    ],
    ids=lambda each: each[0],
)
def test_it_passes_strict_type_checks(tmp_path, checker):
    codegen(write(tmp_path / "shop.json", SHOP), "--out", tmp_path / "shop")
    codegen(write(tmp_path / "one.json", event(n=INTEGER)), "--out", tmp_path / "one")
    write(tmp_path / "pyrightconfig.json", {"typeCheckingMode": "strict"})
    (tmp_path / "program.py").write_text("""
from typing import assert_type
import shop
event = shop.parse(b"")
if event.type == "point":
    assert_type(event.xy, tuple[int, str])
if shop.is_pay_event(event) and event.by.kind == "card":
    assert_type(event.by.last, str)
""")
    done = subprocess.run([sys.executable, "-m", *checker, "."], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_an_event_that_holds_events_holds_their_classes(tmp_path):
    package = generated(tmp_path, {"oneOf": [event("a", inner={"$ref": "#"}), event("b")]})
    assert package.is_b_event(package.parse({"type": "a", "inner": {"type": "b"}}).inner)


def test_a_long_chain_of_objects_and_a_union_that_doubles_at_each_level(tmp_path):
    parts = {"Link100": {"$ref": "#/$defs/Link0"}, "Choice16": STRING}
    parts |= {f"Link{n}": record(next={"$ref": f"#/$defs/Link{n + 1}"}) for n in range(100)}
    for n in range(16):
        below = {"$ref": f"#/$defs/Choice{n + 1}"}
        parts[f"Choice{n}"] = {"type": ["array", "object"], "items": below, "additionalProperties": below}
    schema = event(link={"$ref": "#/$defs/Link0"}, choice={"$ref": "#/$defs/Choice0"}) | {"$defs": parts}
    value = {"type": "zing", "link": {"next": {}}, "choice": [{"a": []}]}
    assert json.loads(dumps(generated(tmp_path, schema).parse(value))) == value


def test_a_pattern_that_pythons_re_cannot_read_beside_unevaluated_keys(tmp_path):
    schema = event() | {"patternProperties": {r"^\p{Lu}": STRING}, "unevaluatedProperties": False}
    package = generated(tmp_path, schema)
    assert [package.is_valid({"type": "zing", key: ""}) for key in "Éé"] == [True, False]
    testing.check_family(package)
