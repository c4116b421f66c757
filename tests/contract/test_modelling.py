"""The schema model says what the schemas do, or names the keywords that it leaves to an engine."""

import pytest

from agent_events import validate
from agent_events.contract import model
from agent_events.contract.loading import load_family
from agent_events.contract.modelling import contract_of
from common import jsonl
from generating import event, record, write

STRING, INTEGER, NUMBER, NULL = ({"type": name} for name in ("string", "integer", "number", "null"))
ARRAY, OBJECT = {"type": "array"}, {"type": "object"}
SELF = {"$ref": "#/$defs/F"}
OWN_FIELDS = ("minimum", "maximum", "exclusive_minimum", "exclusive_maximum", "multiple_of", "min_length")
OWN_FIELDS += ("max_length", "patterns", "min_size", "max_size", "unique", "tag")


@pytest.fixture
def contract(tmp_path):
    file = tmp_path / "zing-event.json"
    return lambda schema, **options: contract_of(load_family(write(file, schema), **options))


def spelt(node):
    """A node on one line: its name, its form, its rules, and after `!` the keywords that it leaves out."""
    match node:
        case model.Reference():
            return node.name
        case model.Scalar():
            form = node.type + ("" if node.values is None else str(list(node.values)))
            form += "".join(f" but ({spelt(each)})" for each in node.excluded)
        case model.Array():
            form = f"[{spelt(node.items)}...]"
        case model.Tuple():
            form = f"[{', '.join(map(spelt, node.prefix))}, {spelt(node.rest)}...]"
        case model.Map():
            form = f"{{*: {spelt(node.values)}}}"
        case model.Object():
            fields = [f"{each.key}{'?' * (not each.required)}: {spelt(each.node)}" for each in node.fields]
            rest = [] if isinstance(node.rest, model.Anything) else [f"*: {spelt(node.rest)}"]
            form = f"{{{', '.join(fields + rest)}}}"
        case model.Union():
            form = f"({(' ^ ' if node.exclusive else ' | ').join(map(spelt, node.branches))})"
        case model.Tagged():
            variants = {**node.variants, **({"*": node.other} if node.other else {})}
            form = f"by {node.key}({', '.join(f'{tag}: {each.name}' for tag, each in variants.items())})"
        case _:
            form = type(node).__name__.lower()
    rules = [f" {key}={value}" for key in OWN_FIELDS if (value := getattr(node, key, None))]
    left = [f" !{pointer.rpartition('/')[2]}" for pointer in node.unmodelled]
    return (node.name and f"{node.name} = ") + form + "".join(rules + left)


def variant(kind, required=("kind",), **fields):
    return record(required, kind={"const": kind}, **fields)


CAT, DOG = variant("cat"), variant("dog")
CASES = {
    "true": (True, "anything"),
    "false": (False, "nothing"),
    "only words": ({"description": "Free."}, "anything"),
    "idle rules": ({"minLength": 0, "items": {}, "uniqueItems": False}, "anything"),
    "a number holds the integers": ({"type": ["integer", "number"]}, "number"),
    "nullable": ({"type": ["null", "string"]}, "(string | null)"),
    "several types": ({"type": ["string", "boolean"]}, "ZingF = (boolean | string)"),
    "types that exclude each other": (STRING | {"allOf": [INTEGER]}, "nothing"),
    "the tightest bounds": (
        NUMBER
        | {"minimum": 1, "maximum": 9, "exclusiveMinimum": 2, "exclusiveMaximum": 8, "multipleOf": 2}
        | {
            "allOf": [
                {"minimum": 2, "maximum": 7, "exclusiveMinimum": 1, "exclusiveMaximum": 9, "multipleOf": 3}
            ]
        },
        "number minimum=2 maximum=7 exclusive_minimum=2 exclusive_maximum=8 multiple_of=(2, 3)",
    ),
    "the tightest lengths, and every pattern": (
        STRING
        | {"minLength": 1, "maxLength": 5.0, "pattern": "a"}
        | {"allOf": [{"minLength": 2.0, "maxLength": 6, "pattern": "b"}, {"pattern": "a"}]},
        "string min_length=2 max_length=5 patterns=('a', 'b')",
    ),
    "an enum, less what a rule refuses": (
        {"enum": ["a", "bb", "c", "a"], "maxLength": 1},
        "ZingF = string['a', 'c']",
    ),
    "an enum of nothing valid": ({"enum": ["a"], "minLength": 2}, "nothing"),
    "an enum of numbers": ({"enum": [1, 1.5]}, "number[1, 1.5]"),
    "an enum of several types": (
        {"enum": ["a", "b", True, 1, None]},
        "ZingF = (boolean[True] | ZingFValue = string['a', 'b'] | integer[1] | null)",
    ),
    "a nullable enum": ({"enum": ["a", "b", None]}, "(ZingF = string['a', 'b'] | null)"),
    "both booleans": ({"enum": [True, False]}, "boolean"),
    "not a value": (STRING | {"not": {"enum": ["a", 1]}}, "string but (string['a'])"),
    "not another type": (STRING | {"not": {"const": 1}}, "string"),
    "not an integer": (NUMBER | {"not": INTEGER}, "number but (integer)"),
    "not a range": (NUMBER | {"not": {"minimum": 1}}, "number but (number minimum=1)"),
    "not a union": (STRING | {"not": {"anyOf": [{"pattern": "a"}]}}, "string !not"),
    "a condition": (STRING | {"if": {"pattern": "a"}, "then": {"minLength": 2}}, "string !if"),
    "an array": (
        ARRAY | {"items": STRING, "minItems": 1, "maxItems": 2, "uniqueItems": True},
        "[string...] min_size=1 max_size=2 unique=True",
    ),
    "a tuple": (
        ARRAY | {"prefixItems": [STRING, {"enum": ["a", "b"]}], "items": False, "minItems": 1},
        "ZingF = [string, ZingFItem2 = string['a', 'b'], nothing...] min_size=1",
    ),
    "a tuple closed from outside": (
        ARRAY | {"allOf": [{"prefixItems": [STRING]}], "unevaluatedItems": INTEGER},
        "ZingF = [string, integer...]",
    ),
    "an array left to the engine": (
        ARRAY | {"contains": STRING, "not": {"maxItems": 1}, "if": {}, "unevaluatedItems": False},
        "[anything...] !contains !not !unevaluatedItems !if",
    ),
    "a fixed array": ({"const": [1]}, "[anything...] !const"),
    "a map": (
        OBJECT | {"additionalProperties": STRING, "minProperties": 1, "maxProperties": 2},
        "{*: string} min_size=1 max_size=2",
    ),
    "a map of any keys": (OBJECT | {"propertyNames": STRING, "not": STRING}, "{*: anything}"),
    "a map of some keys": (OBJECT | {"propertyNames": {"maxLength": 1}}, "{*: anything} !propertyNames"),
    "a map of no keys": (OBJECT | {"propertyNames": False}, "{*: anything} !propertyNames"),
    "a map of impossible keys": (OBJECT | {"propertyNames": INTEGER}, "{*: anything} !propertyNames"),
    "a map by patterns": (
        OBJECT | {"patternProperties": {"a": STRING}, "additionalProperties": INTEGER},
        "{*: ZingFValue = (string | integer)} !patternProperties",
    ),
    "an open map by patterns": (
        OBJECT | {"patternProperties": {"a": STRING}},
        "{*: anything} !patternProperties",
    ),
    "an object": (
        record("ac", a=STRING, b=False) | {"additionalProperties": INTEGER, "maxProperties": 3},
        "ZingF; ZingF = {a: string, b?: nothing, c: integer, *: integer} max_size=3",
    ),
    "an object merged and closed": (
        {"allOf": [record(a=NUMBER), record("a", a=INTEGER, b=NULL)], "unevaluatedProperties": False},
        "ZingF; ZingF = {a: integer, b?: null, *: nothing}",
    ),
    "an object left to the engine": (
        record(a={})
        | {"dependentRequired": {}, "dependentSchemas": {"a": {}}, "unevaluatedProperties": False},
        "ZingF; ZingF = {a?: anything} !dependentRequired !dependentSchemas !unevaluatedProperties",
    ),
    "an object that needs what it forbids": (record("a", a=False), "nothing"),
    "a union of one": ({"oneOf": [STRING, False]}, "string"),
    "a union with anything": ({"anyOf": [STRING, {}]}, "anything"),
    "nested unions": ({"oneOf": [{"anyOf": [STRING, NULL]}, INTEGER]}, "ZingF = (string | null | integer)"),
    "branches that overlap": ({"oneOf": [INTEGER, NUMBER]}, "ZingF = (integer ^ number)"),
    "branches that may overlap": ({"anyOf": [INTEGER, NUMBER]}, "ZingF = (integer | number)"),
    "arrays that overlap": (
        {"oneOf": [ARRAY, ARRAY | {"items": NULL}]},
        "ZingF = ([anything...] ^ [null...])",
    ),
    "a nested union that overlaps": (
        {"oneOf": [{"oneOf": [INTEGER, NUMBER]}, INTEGER]},
        "ZingFUnion = (ZingF = (integer ^ number) ^ integer)",
    ),
    "anything overlaps": ({"oneOf": [NULL, {}]}, "(null ^ anything)"),
    "strings that differ": (
        {"oneOf": [{"const": "a"}, {"const": "b"}]},
        "ZingF = (string['a'] | string['b'])",
    ),
    "strings that do not": (
        {"oneOf": [{"const": "a"}, {"const": "a"}]},
        "ZingF = (string['a'] ^ string['a'])",
    ),
    "a string and any": ({"oneOf": [{"const": "a"}, STRING]}, "ZingF = (string['a'] ^ string)"),
    "an overlap inside a oneOf": (
        {"oneOf": [{"anyOf": [INTEGER, NUMBER]}, NULL]},
        "(ZingF = (integer | number) | null)",
    ),
    "a oneOf inside an anyOf": (
        {"anyOf": [{"oneOf": [INTEGER, NUMBER]}, NULL]},
        "(ZingF = (integer ^ number) | null)",
    ),
    "rules beside a union": (
        {"anyOf": [STRING, INTEGER], "minLength": 1, "minimum": 2},
        "ZingF = (string min_length=1 | integer minimum=2)",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_node_of(contract, case):
    schema, expected = CASES[case]
    zing, *others = contract(event(f=schema)).definitions.values()
    assert "; ".join(map(spelt, [zing.fields[1].node, *others])) == expected


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        (record(next=SELF), "F = {next?: F}"),
        (ARRAY | {"items": SELF}, "F = [F...]"),
        ({"anyOf": [STRING, OBJECT | {"additionalProperties": SELF}]}, "F = (string | {*: F})"),
    ],
    ids=["object", "array", "union"],
)
def test_what_holds_itself_is_a_definition(contract, schema, expected):
    made = contract(event("zing", "f", f=SELF) | {"$defs": {"F": schema}})
    zing, definition = made.definitions.values()
    assert (spelt(zing), spelt(definition)) == ("ZingEvent = {type: string['zing'], f: F}", expected)
    assert made.resolve(zing.fields[1].node) is definition


@pytest.mark.parametrize(
    "rule",
    [
        {"maxLength": 0},
        {"minItems": 1},
        {"maxProperties": 0},
        {"uniqueItems": True},
        {"items": NULL},
        {"additionalProperties": NULL},
        {"contains": NULL},
        {"required": ["a"]},
    ],
    ids=lambda rule: next(iter(rule)),
)
def test_a_rule_for_one_type_lets_the_others_pass(contract, rule):
    made = contract(event(f=rule))
    leaves = made.leaves(made.definitions["ZingEvent"].fields[1].node)
    assert list(map(model.type_of_leaf, leaves)) == ["boolean", "string", "number", "object", "array", "null"]


OTHER = record(["kind"], kind=STRING | {"not": {"enum": ["cat", "dog"]}}) | {"title": "Other"}
TAGGED = "by kind(cat: ZingFCat, dog: ZingFDog"
UNIONS = {
    "tagged": ([CAT, DOG], f"ZingF = {TAGGED})"),
    "nullable": ([CAT, NULL, DOG], f"(ZingF = {TAGGED}) | null)"),
    "open": ([CAT, DOG, OTHER], f"ZingF = {TAGGED}, *: Other)"),
    "nested": ([{"anyOf": [CAT, DOG]}, variant("cow")], f"ZingFObject = {TAGGED}, cow: ZingFCow)"),
    "with an optional tag": ([CAT, variant("dog", ())], "ZingF = (ZingFCat ^ ZingFDog) tag=kind"),
    "with a tag twice": ([CAT, DOG, CAT], "ZingF = (ZingFCat ^ ZingFDog ^ ZingFCat2) tag=kind"),
    "open to a known tag": ([variant("cow"), OTHER], "ZingF = (ZingFCow ^ Other) tag=kind"),
    "with any object": ([CAT, DOG, OBJECT], "ZingF = (ZingFCat ^ ZingFDog ^ {*: anything}) tag=kind"),
    "with no tag": ([CAT, record("a") | {"title": "Plain"}], "ZingF = (ZingFCat ^ Plain)"),
}


@pytest.mark.parametrize("case", UNIONS)
def test_a_union_of_objects(contract, case):
    branches, expected = UNIONS[case]
    assert spelt(contract(event(f={"oneOf": branches})).definitions["ZingEvent"].fields[1].node) == expected


def test_unions_side_by_side_are_multiplied_out_only_so_far(contract):
    def field(*sizes):
        unions = [{"anyOf": [{"minimum": n + 1} for n in range(size)]} for size in sizes]
        return contract(event(f=INTEGER | {"allOf": unions})).definitions["ZingEvent"].fields[1].node

    assert (len(field(2, 3).branches), len(field(257).branches)) == (6, 257)
    assert spelt(field(16, 17)) == "integer !anyOf !anyOf"


def test_the_root_keeps_the_nesting_of_the_events(contract):
    made = contract({"oneOf": [{"anyOf": [event("a"), event("b")]}, {"oneOf": [event("c")]}]})
    assert spelt(made.root) == "((AEvent | BEvent) ^ (CEvent))"
    assert [(kind.type, each.name) for kind, each in made.events.items()] == [
        (type, f"{type.upper()}Event") for type in "abc"
    ]


def test_a_definition_is_one_node_wherever_it_is_used_and_a_field_keeps_its_own_words(contract):
    size = {"enum": ["s", "m"], "description": "A size.", "default": "m"}
    to_size = {"$ref": "#/$defs/Size"}
    fields = {"a": to_size | {"description": "Mine.", "default": "xl"}, "b": {"allOf": [to_size]}, "c": NULL}
    _, a, b, c = contract(event(**fields) | {"$defs": {"Size": size}}).definitions["ZingEvent"].fields
    assert a.node is b.node
    assert (a.node.name, a.node.description, c.node.description) == ("Size", "A size.", "")
    assert [(each.description, each.defaults) for each in (a, b, c)] == [
        ("Mine.", ("m",)),
        ("A size.", ("m",)),
        ("", ()),
    ]


def test_an_event_inside_an_event_is_that_event(contract):
    inner = {"$ref": "#/$defs/Inner"}
    made = contract({"oneOf": [inner, event(f=inner)], "$defs": {"Inner": event("inner")}})
    first, second = made.events.values()
    assert made.resolve(second.fields[1].node) is first


def test_a_tagged_union_keeps_its_name_where_it_is_made_nullable(contract):
    pet = {"$ref": "#/$defs/Pet"}
    made = contract(event(a={"anyOf": [pet, NULL]}, b=pet) | {"$defs": {"Pet": {"oneOf": [CAT, DOG]}}})
    _, a, b = made.definitions["ZingEvent"].fields
    assert spelt(a.node) == f"({spelt(b.node)} | null)" == "(Pet = by kind(cat: PetCat, dog: PetDog) | null)"


def test_a_value_is_of_the_leaf_that_takes_it(contract):
    made = contract(event(f={"type": ["string", "number", "array", "object", "null"]}))
    node = made.definitions["ZingEvent"].fields[1].node
    leaves = [model.type_of_leaf(made.leaf_of(node, value)) for value in ("a", 1, 0.5, [], {}, None)]
    assert leaves == ["string", "number", "number", "array", "object", "null"]


def test_a_class_is_named_by_its_title_or_its_place_unless_a_name_was_chosen(contract):
    fields = {
        "a": record("x") | {"title": "ship to"},
        "b": record("x") | {"title": "Ship To"},
        "c": ARRAY | {"items": record("x")},
        "d": OBJECT | {"additionalProperties": record("x")},
        "e": record("x") | {"title": "Ugly"},
        "f": ARRAY | {"prefixItems": [record("x")]},
        "size": {"enum": ["s", "m"], "title": "Size"},
    }
    made = contract(event(**fields), names={"Ugly": "Pretty"})
    names = [
        "ZingEvent",
        "ShipTo",
        "ZingB",
        "ZingCItem",
        "ZingDValue",
        "Pretty",
        "ZingFItem1",
        "ZingF",
        "ZingSize",
    ]
    assert [
        node.name for node in made.nodes() if node.name and not isinstance(node, model.Reference)
    ] == names


def test_each_key_gets_a_name_that_no_language_confuses_with_another(contract):
    names = {
        "userId": "user_id",
        "user_id": "user_id_snake",
        "USER_ID": "user_id_upper",
        "UserId": "user_id_pascal",
        "user-id": "user_id_kebab",
        "user id": "user_id_xf8c3fcf8",
        "HTTPStatus2xx": "http_status2xx",
        "_id": "underscore_id",
        "@$id": "at_dollar_id",
        "-1": "minus_1",
        "3d": "field_3d",
        "": "field",
        "größe": "größe",
        "likes": "likes_snake",
        "+1": "likes",
    }
    [made] = contract(record(names) | {"title": "All"}, names={"+1": "likes"}).events.values()
    assert {field.key: field.name for field in made.fields} == names


def test_strict_finds_the_keys_that_the_matching_variant_does_not_declare(tmp_path):
    pet = {"oneOf": [variant("cat", lives={}), variant("dog", tricks={})]}
    schema = event(
        pets=ARRAY | {"prefixItems": [OBJECT], "items": pet},
        by_name=OBJECT | {"additionalProperties": pet},
        free={},
        typed=record(a={}) | {"additionalProperties": INTEGER},
        matched=record(a={}) | {"patternProperties": {"^x": {}}, "if": {}, "then": record(b={})},
    )
    dog = {"kind": "dog", "lives": 1, "trick": 1}
    value = {"type": "zing", "pets": [dog, dog], "by_name": {"a/b": dog | {"kind": "cat"}}, "free": dog}
    value |= {"typed": {"z": 1}, "matched": {"x1": 1, "b": 1, "y": 1}, "more": dog}
    (log := tmp_path / "log.jsonl").write_bytes(jsonl(value))
    findings = validate(log, family=write(tmp_path / "shop.json", schema), strict=True)
    assert [f"{each.pointer}: {each.message}" for each in findings] == [
        "/more: unknown key",
        "/pets/1/lives: unknown key",
        '/pets/1/trick: unknown key; did you mean "tricks"?',
        "/by_name/a~1b/trick: unknown key",
        "/matched/y: unknown key",
    ]
