"""The whole of a report: every change, in its words, with whom it breaks."""

import json

import pytest

from common import invoke
from generating import event, record, write

STRING, INTEGER, NULL, ARRAY, OBJECT = (
    {"type": name} for name in ("string", "integer", "null", "array", "object")
)
STORED, READERS = "stored_events", "old_readers"


def changes(old, new, *options):
    *lines, _ = map(json.loads, invoke("diff", old, new, "--format", "json", *options)[1].splitlines())
    return lines


@pytest.fixture
def report(tmp_path):
    """Each change's pointer and words, and the victims that it has a witness for."""

    def report(old, new):
        found = changes(write(tmp_path / "old/shop.json", old), write(tmp_path / "new/shop.json", new))
        assert all(each["verdict"] != "possibly_breaking" for each in found), found
        return [(each["pointer"], each["message"], *each["breaks"]) for each in found]

    return report


def named(title, *required, **fields):
    return record(required, **fields) | {"title": title}


def variant(kind, **fields):
    return record(["kind"], kind={"const": kind}, **fields)


ON = {"if": {"required": ["on"]}}
SWITCH = record(on=NULL, a=NULL)
CASES = {
    "values": (
        {"enum": ["a", "b", "c"]},
        {"enum": ["a", "d"]},
        [("/f", 'now also accepts "d"; no longer accepts "b", "c"', STORED, READERS)],
    ),
    "types": (
        {"type": ["string", "null"]},
        {"type": ["integer", "null"]},
        [("/f", "was a string or null, is now an integer or null", STORED, READERS)],
    ),
    "a length": (STRING, STRING | {"minLength": 1}, [("/f", "minLength was not set, is now 1", STORED)]),
    "a count of keys": (
        OBJECT | {"minProperties": 1},
        OBJECT,
        [("/f", "minProperties was 1, is now not set", READERS)],
    ),
    "only then": (
        SWITCH | ON | {"then": {}},
        SWITCH | ON | {"then": {"required": ["a"]}},
        [("/f", "if changed", STORED)],
    ),
    "only else": (
        SWITCH | ON | {"else": {"required": ["a"]}},
        SWITCH | ON | {"else": {}},
        [("/f", "if changed", READERS)],
    ),
    "only minContains": (
        ARRAY | {"contains": NULL},
        ARRAY | {"contains": NULL, "minContains": 2},
        [("/f", "contains changed", STORED)],
    ),
    "a key of a map": (
        record(a=NULL) | {"additionalProperties": {}},
        record(a=NULL, b=STRING) | {"additionalProperties": {}},
        [("/f/b", "new optional field", STORED)],
    ),
    "a key that a pattern had": (
        record(a=NULL) | {"patternProperties": {"^b$": {}}},
        record(a=NULL, b=STRING) | {"patternProperties": {"^b$": {}}},
        [("/f/b", "new optional field", STORED)],
    ),
    "variants paired by their tags": (
        {"anyOf": [variant("a", x=NULL), variant("b")]},
        {"anyOf": [variant("b", x=NULL), variant("a", x=NULL)]},
        [("/f/x", "new optional field")],
    ),
    "variants paired by their titles": (
        {"anyOf": [named("A", x=NULL), named("B", y=NULL)]},
        {"anyOf": [named("B", x=NULL, y=NULL), named("A", x=NULL, y=NULL)]},
        [("/f/y", "new optional field"), ("/f/x", "new optional field")],
    ),
    "variants paired by their keys": (
        {"anyOf": [record(x=NULL), record(x=NULL, y=NULL)]},
        {"anyOf": [record(x=NULL, y=NULL), record(x=NULL)]},
        [],
    ),
    "variants paired by their rules": (
        {"anyOf": [STRING | {"maxLength": 1}, STRING | {"minLength": 3}]},
        {"anyOf": [STRING | {"minLength": 3}, STRING | {"maxLength": 1}]},
        [],
    ),
    "branches that come to overlap": (
        {"oneOf": [INTEGER | {"maximum": 0}, INTEGER | {"minimum": 1}]},
        {"oneOf": [INTEGER | {"maximum": 1}, INTEGER | {"minimum": 1}]},
        [("/f", "the changes here, taken together", STORED), ("/f", "maximum was 0, is now 1")],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_change_of(report, case):
    old, new, expected = CASES[case]
    assert report(event(f=old), event(f=new)) == expected


@pytest.mark.parametrize(
    ("branch", "wider"),
    [
        (ARRAY | {"items": NULL, "maxItems": 1}, ARRAY | {"items": NULL, "maxItems": 2}),
        (ARRAY | {"prefixItems": [NULL], "items": False}, ARRAY | {"items": NULL}),
        (
            OBJECT | {"additionalProperties": NULL, "maxProperties": 1},
            OBJECT | {"additionalProperties": NULL},
        ),
        (record("a", a=NULL) | {"additionalProperties": NULL}, record("a") | {"additionalProperties": NULL}),
    ],
    ids=["array", "tuple", "map", "object"],
)
def test_a_branch_may_go_if_another_takes_its_values(report, branch, wider):
    found = report(event(f={"anyOf": [branch, wider]}), event(f=wider))
    assert {tuple(victims) for _, _, *victims in found} == {()}


def test_a_branch_may_not_go_if_the_other_only_seems_to_take_its_values(report):
    """The values differ two definitions down."""
    parts = {"A": record("b", b={"$ref": "#/$defs/B"}), "B": record("c", c=STRING), "C": record("c", c=NULL)}
    kept = named("Kept", "b", b={"$ref": "#/$defs/C"})
    old, new = (
        event(f={"anyOf": each}) | {"$defs": parts} for each in ([{"$ref": "#/$defs/A"}, kept], [kept])
    )
    assert report(old, new) == [("/f", "no longer accepts an object (A)", STORED)]


def test_events_of_one_type_may_come_to_overlap(report):
    first = event(required="a", a=NULL) | {"title": "First"}
    old, new = ({"oneOf": [first, event(required=keys, b=NULL) | {"title": "Second"}]} for keys in ("b", ""))
    assert ("", "can also match zing, where just one may", STORED) in report(old, new)


def test_with_no_tag_a_witness_is_judged_by_its_own_type(report):
    old, new = ({"anyOf": [named("A", "x", x=x), named("B", "x")]} for x in (STRING, NULL))
    assert report(old, new) == [("/x", "was a string, is now null", STORED, READERS)]
    assert report(old, {"anyOf": [named("B", "x")]}) == [("", "event type removed", STORED)]


def test_folders_of_families_are_paired_by_name(tmp_path):
    for path, schema in {
        "old/mail/sent": event("sent"),
        "old/shop/paid": event("paid"),
        "old/shop/sold": event("sold"),
        "new/shop/paid": event("paid", f=NULL),
        "new/shop/lost": event("lost"),
        "new/till/rung": event("rung"),
    }.items():
        write(tmp_path / f"{path}.json", schema)

    def told(old, new):
        found = changes(tmp_path / old, tmp_path / new)
        return [(each["family"], each["type"], each["pointer"], each["message"]) for each in found]

    shop = [
        ("shop", "sold", "", "event type removed"),
        ("shop", "paid", "/f", "new optional field"),
        ("shop", "lost", "", "new event type"),
    ]
    mail, till = ("mail", "sent", "", "event type removed with its family"), ("till", None, "", "new family")
    assert told("old", "new") == [mail, *shop, till]
    assert told("old/shop", "new") == told("old", "new/shop") == shop
    # A copy under another name is known by more than half of its types.
    assert told("old/shop/paid.json", "new") == shop[1:]
    (tmp_path / "old/shop").rename(tmp_path / "copy")
    assert "has no family like" in invoke("diff", tmp_path / "copy", tmp_path / "new")[2]


def test_the_tag_may_be_named(tmp_path):
    old, new = (write(tmp_path / f"{kind}/shop.json", event(kind={"const": kind})) for kind in "ab")
    assert [each["type"] for each in changes(old, new, "--tag", "kind")] == ["a", "b"]
