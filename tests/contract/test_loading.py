"""Schemas of any draft and layout become one bundle, which gives the verdict that they would."""

import json
from pathlib import Path

import pytest
from jsonschema.validators import validator_for

from agent_events import parse, schema
from agent_events.contract.errors import ContractError
from agent_events.contract.naming import find_family
from generating import event, record, write

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
DRAFTS = {
    4: "http://json-schema.org/draft-04/schema#",
    6: "http://json-schema.org/draft-06/schema#",
    7: "http://json-schema.org/draft-07/schema#",
    2019: "https://json-schema.org/draft/2019-09/schema",
    2020: "https://json-schema.org/draft/2020-12/schema",
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load(document, tag=None):
    return find_family(write(Path("shop.json"), document), tag)


def folder(files):
    for name, document in files.items():
        write(Path("shop", f"{name}.json"), document)
    return Path("shop")


def faults(path, tag=None):
    with pytest.raises(ContractError) as caught:
        find_family(write(Path("shop.json"), path) if isinstance(path, dict) else path, tag)
    return str(caught.value).splitlines()


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def fixing(**values):
    return record(values, **{key: {"const": value} for key, value in values.items()})


def reloaded(family):
    return find_family(write(Path(f"again/{family.name}.schema.json"), schema(family)))


def check(family, valid, invalid):
    """Our verdicts, another validator's on the bundle, and ours on the bundle when it is loaded again."""
    bundle, again = schema(family), reloaded(family)
    validator_for(bundle).check_schema(bundle)
    for accepts in (family.is_valid, validator_for(bundle)(bundle).is_valid, again.is_valid):
        assert [value for value in [*valid, *invalid] if accepts(value)] == valid
    assert (again.tag, again.bundle.kinds) == (family.tag, family.bundle.kinds)


def check_field(family, valid, invalid):
    check(family, *([{"type": "zing", "f": value} for value in values] for values in (valid, invalid)))


def holding(field):
    return record(["type"], type={"enum": ["zing"]}, f=field)


TO_STRING = {"$ref": "#/definitions/text", "maxLength": 1}
# The first and last draft that read a schema so, with values that it then accepts and refuses.
READINGS = {
    "exclusive flags": (4, 4, {"minimum": 1, "exclusiveMinimum": True, "maximum": 3}, [2, 3], [1, 4]),
    "unset flags": (4, 4, {"maximum": 3, "exclusiveMaximum": False}, [3], [4]),
    "an exclusive maximum": (4, 4, {"maximum": 3, "exclusiveMaximum": True}, [2], [3]),
    "exclusive numbers": (6, 2020, {"exclusiveMinimum": 1, "exclusiveMaximum": 3}, [2], [1, 3]),
    "no const": (4, 4, {"const": 1}, [1, 2], []),
    "const": (6, 2020, {"const": 1}, [1], [2]),
    "no if": (4, 6, {"if": STRING, "then": {"maxLength": 1}}, ["ab"], []),
    "if": (7, 2020, {"if": STRING, "then": {"maxLength": 1}, "else": INTEGER}, ["a", 1], ["ab", None]),
    "a list of items": (4, 2019, {"items": [STRING]}, [["a", 1]], [[1]]),
    "additional items": (4, 2019, {"items": [STRING], "additionalItems": False}, [["a"]], [["a", 1]]),
    "idle additional items": (4, 2020, {"items": STRING, "additionalItems": False}, [["a", "b"]], [[1]]),
    "no prefixItems": (4, 2019, {"prefixItems": [STRING]}, [[1]], []),
    "prefixItems": (2020, 2020, {"prefixItems": [STRING], "items": INTEGER}, [["a", 1]], [[1], ["a", "b"]]),
    "dependencies": (
        4,
        7,
        {"dependencies": {"a": ["b"], "c": {"required": ["d"]}}},
        [{"a": 1, "b": 1}, {"c": 1, "d": 1}],
        [{"a": 1}, {"c": 1}],
    ),
    "no dependencies": (2019, 2020, {"dependencies": {"a": ["b"]}}, [{"a": 1}], []),
    "no dependentRequired": (4, 7, {"dependentRequired": {"a": ["b"]}}, [{"a": 1}], []),
    "a $ref hides its siblings": (4, 7, TO_STRING, ["ab"], [1]),
    "a $ref keeps its siblings": (2019, 2020, TO_STRING, ["a"], ["ab", 1]),
    "boolean schemas": (6, 2020, {"properties": {"a": True, "b": False}}, [{"a": 1}], [{"b": 1}]),
    "format is an annotation": (4, 2020, {"format": "email"}, ["nobody"], []),
    "keys named as keywords": (4, 2020, record(["$ref"], **{"$ref": STRING}), [{"$ref": ""}], [{"$ref": 1}]),
    "data that looks like a schema": (4, 2020, {"enum": [{"$ref": "#/no"}]}, [{"$ref": "#/no"}], [1]),
    "annotations of any form": (4, 4, STRING | {"examples": 1, "deprecated": "soon"}, ["a"], [1]),
}


@pytest.mark.parametrize(
    ("case", "draft"),
    [(case, draft) for case, (first, last, *_) in READINGS.items() for draft in sorted({first, last})],
)
def test_a_schema_is_read_by_its_draft(case, draft):
    *_, field, valid, invalid = READINGS[case]
    family = load(holding(field) | {"$schema": DRAFTS[draft], "definitions": {"text": STRING}})
    check_field(family, valid, invalid)


@pytest.mark.parametrize(
    "name", [None, "http://json-schema.org/schema#", "https://spec.openapis.org/oas/3.1/dialect/base"]
)
def test_the_default_draft_is_the_latest(name):
    family = load(holding({"prefixItems": [STRING]}) | ({"$schema": name} if name else {}))
    check_field(family, [["a"]], [[1]])


@pytest.mark.parametrize(
    ("field", "draft"),
    [(STRING, 7), (ref("A") | {"title": "B"}, 7), (ref("A") | STRING, 2020), ({"enum": []}, 2020)],
)
def test_a_bundle_is_draft_07_where_that_reads_the_same(field, draft):
    assert schema(load(event(f=field) | {"$defs": {"A": STRING}}))["$schema"] == DRAFTS[draft]


REFERENCES = {
    "an escaped pointer": (2020, "#/$defs/a~1b~0%20c", {"$defs": {"a/b~ c": STRING}}),
    "a pointer into a list": (2020, "#/x/1", {"x": [INTEGER, STRING]}),
    "a pointer through other keys": (2020, "#/x/y", {"x": {"y": {"$ref": "#/x/z"}, "z": STRING}}),
    "an anchor": (2019, "#text", {"$defs": {"a": STRING | {"$anchor": "text"}}}),
    "a dynamic anchor": (2020, "#text", {"$defs": {"a": STRING | {"$dynamicAnchor": "text"}}}),
    "an $id as anchor": (7, "#text", {"definitions": {"a": STRING | {"$id": "#text"}}}),
    "an id as anchor": (4, "#text", {"definitions": {"a": STRING | {"id": "#text"}}}),
    "a pointer in a URN": (2020, "#/$defs/a", {"$id": "urn:shop:event", "$defs": {"a": STRING}}),
    "a relative $id": (
        2020,
        "https://shop.example/v1/text",
        {"$id": "https://shop.example/v1/event", "$defs": {"a": STRING | {"$id": "text"}}},
    ),
    "a pointer in an inner resource": (
        2019,
        "inner",
        {"$defs": {"a": INTEGER, "b": {"$id": "inner", "$defs": {"a": STRING}} | ref("a")}},
    ),
    "past an $id that a $ref hides": (
        7,
        "#/definitions/b",
        {"definitions": {"a": STRING, "b": {"$id": "inner", "$ref": "#/definitions/a"}}},
    ),
    "through an inner resource": (
        2020,
        "#/$defs/b/x",
        {"$defs": {"a": INTEGER, "b": {"$id": "inner", "$defs": {"a": STRING}, "x": ref("a")}}},
    ),
    "a resource of another draft": (
        2020,
        "old",
        {"$defs": {"a": {"$id": "old", "$schema": DRAFTS[7], "items": [{}]} | STRING}},
    ),
    "a definition that is true": (2020, "#/$defs/a", {"$defs": {"a": ref("b") | STRING, "b": True}}),
    "a definition that is false": (
        2020,
        "#/$defs/a",
        {"$defs": {"a": {"anyOf": [ref("b"), STRING]}, "b": False}},
    ),
    "a metaschema": (2020, f"{DRAFTS[7]}/properties/title", {}),
}


@pytest.mark.parametrize("case", REFERENCES)
def test_a_reference_may_name(case):
    draft, reference, rest = REFERENCES[case]
    check_field(load(holding({"$ref": reference}) | {"$schema": DRAFTS[draft]} | rest), ["a"], [1])


def test_a_dynamic_reference_follows_the_way_that_led_to_it():
    def list_of(name, item):
        return {"$id": name, "$ref": "list", "$defs": {"item": item | {"$dynamicAnchor": "item"}}}

    generic = {"$id": "list", "items": {"$dynamicRef": "#item"}, "$defs": {"any": {"$dynamicAnchor": "item"}}}
    lists = {"list": generic, "texts": list_of("texts", STRING), "numbers": list_of("numbers", INTEGER)}
    family = load(event(f={"prefixItems": [{"$ref": name} for name in lists]}) | {"$defs": lists})
    check_field(family, [[[None], ["a"], [1]]], [[[], [1]], [[], [], ["a"]]])


@pytest.mark.parametrize(
    ("draft", "anchor", "reference", "is_dynamic"),
    [
        (2019, {"$recursiveAnchor": True}, {"$recursiveRef": "#"}, True),
        (2019, {"$recursiveAnchor": False}, {"$recursiveRef": "#"}, False),
        (2020, {"$dynamicAnchor": "node"}, {"$dynamicRef": "#node"}, True),
        (2020, {"$dynamicAnchor": "node"}, {"$ref": "#node"}, False),
        (2020, {"$anchor": "node"}, {"$dynamicRef": "#node"}, False),
    ],
)
def test_a_tree_is_extended_at_every_level_only_by_a_dynamic_reference(draft, anchor, reference, is_dynamic):
    tree = {"$id": "tree", "properties": {"next": reference}} | anchor
    named = {"$id": "named", "$ref": "tree", "required": ["name"]} | anchor
    family = load(event(f={"$ref": "named"}) | {"$schema": DRAFTS[draft], "$defs": {"a": tree, "b": named}})
    nameless = [{"name": 1, "next": {}}]
    check_field(family, [{"name": 1}] + nameless * (not is_dynamic), [{}] + nameless * is_dynamic)


def test_two_references_in_one_schema_both_hold():
    field = ref("a") | {"$dynamicRef": "#/$defs/b", "allOf": [{"maxLength": 2}]}
    family = load(event(f=field) | {"$defs": {"a": STRING, "b": {"minLength": 1}}})
    check_field(family, ["a"], [1, "", "abc"])


FAULTS = [
    (ref("no"), '/$ref: "#/$defs/no" points at nothing'),
    ({"$ref": "#no"}, '/$ref: "#no" points at nothing'),
    ({"$ref": "#/required/x"}, '/$ref: "#/required/x" points at nothing'),
    ({"$ref": "no.json"}, '/$ref: "no.json" names no file'),
    (
        {"$ref": "https://shop.example/a"},
        '/$ref: "https://shop.example/a" is remote; save it beside this file, and keep its $id',
    ),
    (
        {"$schema": "http://json-schema.org/draft-03/schema#"},
        "/$schema: names no draft from 4 to 2020-12",
    ),
    ({"minLength": -1}, "/minLength: is not valid JSON Schema: -1 is less than the minimum of 0"),
    ({"required": 1}, '/required: is not valid JSON Schema: 1 is not of type "array"'),
    ({"pattern": "("}, "/pattern: is not an ECMA 262 regular expression"),
    ({"patternProperties": {"(": {}}}, "/patternProperties/(: is not an ECMA 262 regular expression"),
    ({"const": "\ud83d"}, "/const: holds half of a surrogate pair"),
    ({"enum": ["\ud83d"]}, "/enum: holds half of a surrogate pair"),
    ({"required": ["\ud83d"]}, "/required: holds half of a surrogate pair"),
    (
        {"anyOf": [STRING, {"$ref": "#/properties/f"}]},
        ": refers back to itself for the same value, so validating would never end",
    ),
]


@pytest.mark.parametrize(("field", "fault"), FAULTS, ids=range(len(FAULTS)))
def test_a_fault_is_named_by_file_and_pointer(field, fault):
    assert faults(event(f=field)) == [f"shop.json#/properties/f{fault}"]


def test_every_fault_of_every_file_is_reported_at_once():
    shop = folder({"a": event("a", f=ref("no"), g={"pattern": "("}), "b": event("b", f={"type": "text"})})
    (shop / "c.json").write_text("{,}")
    assert [fault.partition(": ")[0] for fault in faults(shop)] == [
        "shop/c.json#",
        "shop/a.json#/properties/f/$ref",
        "shop/a.json#/properties/g/pattern",
        "shop/b.json#/properties/f/type",
    ]


def test_a_folder_has_an_event_a_file_and_may_hold_shared_parts():
    files = {
        "paid": event("paid", sum={"$ref": "money.json"}, id={"$ref": "common.json#/$defs/id"}),
        "paid-twice": event("twice", first={"$ref": "paid.json"}, note={"$ref": "parts/a%20note.json"}),
        "sent": event("sent", to={"$ref": "https://shop.example/address"}),
        "money": record(["cents"], cents=INTEGER),
        "common": {"$defs": {"id": STRING}},
        "parts/a note": STRING,
        "parts/address": {"$id": "https://shop.example/address"} | STRING,
        ".hidden": event("hidden"),
    }
    family = find_family(folder(files))
    assert (family.name, family.tag, family.types) == ("shop", "type", ("twice", "paid", "sent"))
    paid, twice, sent = ({"type": name} for name in ("paid", "twice", "sent"))
    check(
        family,
        [paid | {"sum": {"cents": 1}, "id": ""}, twice | {"first": paid, "note": ""}, sent | {"to": ""}],
        [
            paid | {"sum": {}},
            paid | {"id": 1},
            twice | {"first": sent},
            twice | {"note": 1},
            sent | {"to": 1},
        ],
    )


def test_a_file_with_an_id_on_the_web_finds_the_file_beside_it_in_its_own_draft():
    write(Path("pair.json"), {"items": [STRING]})
    family = load(holding({"$ref": "pair.json"}) | {"$schema": DRAFTS[7], "$id": "https://shop.example/e"})
    check_field(family, [["a", 1]], [[1]])


@pytest.mark.parametrize(("draft", "key"), [(4, "id"), (7, "$id")])
def test_a_file_finds_a_neighbour_by_its_id(draft, key):
    write(Path("saved.json"), {key: "https://shop.example/pair", "items": [STRING]})
    family = load(holding({"$ref": "https://shop.example/pair"}) | {"$schema": DRAFTS[draft]})
    check_field(family, [["a", 1]], [[1]])


def test_a_bundle_knows_where_each_schema_was_written():
    bundle = find_family(
        folder({"a": event("a", f={"$ref": "b.json#/$defs/x"}), "b": {"$defs": {"x": STRING}}})
    ).bundle
    assert bundle.origin("/definitions/X/type") == "shop/b.json#/$defs/x/type"


def test_a_file_may_start_with_a_byte_order_mark():
    Path("Shop-Events.v1.json").write_text(json.dumps(event()), "utf-8-sig")
    family = find_family("Shop-Events.v1.json")
    assert (family.name, family.types) == ("shop_events", ("zing",))


def test_the_files_of_a_folder_with_no_tag_are_named_after_them_and_may_overlap():
    family = find_family(folder({"issue.opened.schema": record("a"), "push": record("b")}))
    assert (family.tag, family.types) == (None, ("issue.opened", "push"))
    check(family, [{"a": 1, "b": 1}, {"b": 1}], [{}])
    assert parse({"a": 1, "b": 1}, family=family).type == "issue.opened"
    assert parse({"a": 1, "b": 1}, family=family, type="push").type == "push"
    assert parse({"a": 1}, family=family, type="issue").type == "issue.opened"
    assert not family.is_valid({"a": 1}, type="push")


def test_a_file_of_a_folder_may_be_a_union_or_one_event_with_variants():
    variants = event("c") | {"oneOf": [fixing(v="1"), fixing(v="2")]}
    family = find_family(folder({"ab": {"anyOf": [A, B]}, "c": variants}))
    assert [kind.type for kind in family.bundle.kinds] == ["a", "b", "c"]
    assert len(schema(family)["oneOf"]) == 3
    assert len(load(variants).bundle.kinds) == 2


def test_shared_keys_beside_the_root_do_not_make_its_branches_one_event():
    shared = record(id=STRING) | {"anyOf": [record("a"), record("b")]}
    assert len(load(shared).bundle.kinds) == 2
    assert len(load({"anyOf": [shared]}).bundle.kinds) == 1


def test_a_copied_file_whose_type_was_not_changed_is_refused():
    shop = folder({"a": event(f=STRING), "b": event(f=INTEGER), "c": event("other", f=STRING)})
    assert faults(shop) == ["shop/b.json#: has the type and the keys of shop/a.json"]
    assert find_family(folder({"b": event(g=INTEGER)})).types == ("zing", "other")
    check(find_family(shop), [{"type": "zing"}], [{"type": "zing", "f": 1, "g": ""}])


def test_a_folder_with_no_events_is_refused():
    assert faults(folder({"common": {"$defs": {"id": STRING}}})) == ["shop#: holds no event schemas"]


def test_a_folder_states_its_facts_in_family_toml():
    facts = folder({"a": event()}) / "family.toml"
    facts.write_text('side_files = ["*.meta"]\ncommon_types = true', "utf-8-sig")
    family = find_family(facts.parent)
    assert (family.side_files, family.common_types, family.canonical_only) == (("*.meta",), True, False)
    for text in ("side_files = [1]", "side_files = true", "common_types = []", "other = true", "other = ["):
        facts.write_text(text)
        assert faults(facts.parent)[0].startswith("shop/family.toml: ")


def test_a_pointer_names_a_schema_inside_any_document():
    events = {"anyOf": [{"$ref": "#/parts/Paid"}, event("sent")]}
    write(Path("api.json"), {"type": 1, "parts": {"all events": events, "Paid": event("paid")}})
    assert find_family("api.json#/parts/all%20events").types == ("paid", "sent")
    assert find_family("api.json#/parts/Paid").types == ("paid",)
    assert faults("api.json#/parts/no") == ["api.json#/parts/no: points at nothing"]
    assert faults("api.json#parts") == ["api.json#parts: points at nothing"]
    assert find_family(write(Path("c#.json"), event())).types == ("zing",)


A, B, C, NEEDS_ID = event("a"), event("b"), event("c"), {"required": ["id"]}
UNIONS = {
    "beside the union": {"oneOf": [A, B, C]} | NEEDS_ID,
    "beside nested unions": {"anyOf": [{"oneOf": [A, B]} | NEEDS_ID, C | {"allOf": [NEEDS_ID]}]},
    "beside references": {"oneOf": [ref("A"), ref("Rest")]} | NEEDS_ID,
    "beside a reference to the union": ref("All") | NEEDS_ID,
    "in an allOf with the union": {"allOf": [NEEDS_ID, ref("All")]},
    "behind a reference beside an allOf": {"allOf": [ref("All")]} | ref("Base"),
    "in an allOf beside the union": {"oneOf": [A, B, C], "allOf": [NEEDS_ID]},
    "in a second union": {"oneOf": [A, B, C], "anyOf": [NEEDS_ID]},
}
PARTS = {"A": A, "Rest": {"anyOf": [B, C]}, "All": {"oneOf": [ref("A"), ref("Rest")]}, "Base": NEEDS_ID}


@pytest.mark.parametrize("case", UNIONS)
def test_the_branches_are_the_events_and_obey_the_rules(case):
    family = load(UNIONS[case] | {"$defs": PARTS})
    assert (family.tag, family.types) == ("type", ("a", "b", "c"))
    valid = [{"type": type, "id": 1} for type in "abc"]
    check(family, valid, [*({"type": type} for type in "abc"), {"type": "d", "id": 1}, {"id": 1}, [], "a"])


def test_an_event_that_is_also_a_part_gains_the_rules_only_as_an_event():
    family = load({"oneOf": [ref("A"), event("b", inner=ref("A"))], "$defs": PARTS} | NEEDS_ID)
    check(family, [{"type": "b", "id": 1, "inner": {"type": "a"}}], [{"type": "a"}])


@pytest.mark.parametrize("union", ["oneOf", "anyOf"])
def test_a_closed_union_knows_the_keys_of_each_branch_that_matches(union):
    family = load({union: [record("a", a={}), record("b", b={})], "unevaluatedProperties": False})
    both = [{"a": 1, "b": 1}]
    check(family, [{"a": 1}] + both * (union == "anyOf"), [{"a": 1, "c": 1}] + both * (union == "oneOf"))


def test_a_union_that_only_adds_rules_is_one_event():
    one = event() | {"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}
    for family in (load(one), load({"anyOf": [one]}), find_family(folder({"zing": one}))):
        assert len(family.bundle.kinds) == 1
        check(family, [{"type": "zing", "a": 1}], [{"type": "zing"}, {"type": "zing", "a": 1, "b": 1}])


@pytest.mark.parametrize("branch", [STRING, False])
def test_an_event_is_an_object(branch):
    fault = "shop.json#/oneOf/1: an event must be an object, and this schema accepts none"
    assert faults({"oneOf": [A, branch]}) == [fault]


TAGS = {
    "the key that differs": ([fixing(v="1", kind="a"), fixing(v="1", kind="b")], "kind"),
    "type, of several": ([fixing(kind="x", type="a"), fixing(kind="y", type="b")], "type"),
    "the first, of several": ([fixing(kind="a", name="x"), fixing(name="y", kind="b")], "kind"),
    "not a type that is shared": ([fixing(type="t", kind="a"), fixing(type="t", kind="b")], "kind"),
    "a shared type, if nothing else": ([A, B, event("b", "x")], "type"),
    "an enum of one": ([record(kind={"enum": ["a"]}), fixing(kind="b")], "kind"),
    "not a key that one lacks": ([fixing(kind="a"), fixing(name="b")], None),
    "not a number": ([fixing(kind=1), fixing(kind=2)], None),
    "not an enum of two": ([record(kind={"enum": ["a", "c"]}), fixing(kind="b")], None),
}


@pytest.mark.parametrize("case", TAGS)
def test_the_tag_is(case):
    events, tag = TAGS[case]
    family = load({"oneOf": events})
    assert (family.tag, reloaded(family).tag) == (tag, tag)
    assert tag is None or family.types == ("a", "b")


def test_a_tag_that_was_named_is_kept_in_the_bundle():
    family = load({"oneOf": [fixing(kind="x", type="a"), fixing(kind="y", type="b")]}, "kind")
    assert family.types == reloaded(family).types == ("x", "y")
    assert parse({"kind": "x", "type": "a"}, family=family).type == "x"
    assert faults({"oneOf": [fixing(kind="x"), A]}, "kind") == [
        'shop.json#/oneOf/1: does not fix the tag "kind" to one string'
    ]
    assert faults("apex", "kind") == ['apex was generated with another tag than "kind"']


def test_with_no_tag_a_type_is_what_the_author_called_the_event():
    forms = {"oneOf": [record("d"), record("e")]}
    branches = [ref("by_key"), ref("other") | {"title": "By title"}, record("c") | {"title": "Inline"}]
    parts = {"by_key": record("a"), "other": record("b"), "forms": forms}
    family = load({"oneOf": [*branches, ref("forms")], "$defs": parts})
    types = ["by_key", "By title", "Inline", "forms", "forms"]
    assert [parse({key: 1}, family=family).type for key in "abcde"] == types
    check(family, [{"e": 1}], [{"a": 1, "b": 1}, {}])


def test_a_definition_is_named_by_its_key_or_title():
    parts = {
        "Key": STRING | {"title": "Unused"},
        "lower": STRING | {"title": "From title"},
        "wordy_one": STRING | {"title": "A title of nine words is more a sentence"},
        "key": INTEGER,
    }
    branches = [event("ORDER_PAID", **{key: ref(key) for key in parts}), ref("Sent"), B | {"title": "Titled"}]
    spare = {"Sent": event("sent"), "Spare": STRING}
    bundle = schema(load({"oneOf": branches, "$defs": parts | spare} | NEEDS_ID))
    assert " ".join(bundle["definitions"]) == "FromTitle Key Key2 OrderPaidEvent Sent Titled WordyOne"


@pytest.mark.parametrize("name", ["apex", "claude_code"])
def test_a_built_in_bundle_loads_to_itself(name):
    assert schema(reloaded(find_family(name))) == schema(name)
