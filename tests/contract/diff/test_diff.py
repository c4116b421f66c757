import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator

from agent_events.catalog import BUNDLES, FAMILIES
from agent_events.cli import main

SCHEMAS = Path(__file__).parents[3] / "schemas"
FAMILY = "apex"
STORED, READERS = "stored_events", "old_readers"
STRING, NULL, NUMBER = {"type": "string"}, {"type": "null"}, {"type": "number"}
ARRAY, CLOSED = {"type": "array"}, {"additionalProperties": False}


def record(title, required="", **fields):
    return {"title": title, "type": "object", "properties": fields, "required": required.split()}


def event(required="", tag="zing", **fields):
    return record(tag.title(), f"type {required}", type={"const": tag}, **fields)


def variant(tag, **fields):
    return record(tag.title(), "kind", kind={"const": tag}, **fields)


def pattern(expression):
    return STRING | {"pattern": f"^{expression}$", "not": {"pattern": "[^a-z]"}}


def diff(*arguments, status):
    result = CliRunner().invoke(main, ["diff", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def report(*arguments, status):
    *changes, totals = map(json.loads, diff(*arguments, "--format", "json", status=status).splitlines())
    assert totals["changes"] == len(changes)
    assert totals["breaking"] == sum(change["verdict"] == "breaking" for change in changes)
    return changes


@pytest.fixture
def files(tmp_path):
    def write(old, new):
        for name, events in (("old.json", old), ("new.json", new)):
            (tmp_path / name).write_text(json.dumps({"oneOf": events}))
        return tmp_path / "old.json", tmp_path / "new.json"

    return write


def field_case(old, new, *rest):
    return event(f=old), event(f=new), *rest


CASES = [
    (event(), event(f=STRING), "/f", "new optional field", []),
    (event(), event("f", f=STRING), "/f", "new required field", [STORED]),
    (event(f=STRING), event("f", f=STRING), "/f", "is now required", [STORED]),
    field_case(STRING, STRING | {"description": "Reworded."}, "/f", "description changed", []),
    field_case(STRING, STRING | {"deprecated": True}, "/f", "deprecated was not set, is now true", []),
    field_case({"enum": ["a"]}, {"enum": ["a", "b"]}, "/f", 'now also accepts "b"', [READERS]),
    field_case({"enum": ["a"]}, STRING, "/f", 'was "a", is now a string', [READERS]),
    field_case(STRING, {"type": ["string", "null"]}, "/f", "now also accepts null", [READERS]),
    field_case(STRING, NUMBER, "/f", "was a string, is now a number", [STORED, READERS]),
    field_case({}, STRING, "/f", "was any JSON, is now a string", [STORED]),
    field_case(NUMBER | {"maximum": 0.1}, NUMBER | {"maximum": 0.2}, "/f", "maximum was 0.1", [READERS]),
    field_case(STRING, STRING | {"maxLength": 9}, "/f", "maxLength was not set, is now 9", [STORED]),
    field_case(STRING | {"maxLength": 0}, {"enum": ["", "a"]}, "/f", "is now one of", [READERS]),
    field_case(STRING, pattern("[a-z]+"), "/f", "pattern was not set", [STORED]),
    field_case({"type": "array"}, {"type": "array", "minItems": 2}, "/f", "minItems was not set", [STORED]),
    field_case({"type": "array"}, {"type": "array", "items": NULL}, "/f/*", "is now null", [STORED]),
    # A free-form object may hold that key already.
    field_case({"type": "object"}, record("Data", g=STRING), "/f/g", "new optional field", [STORED]),
    field_case(
        {"type": "object", "additionalProperties": STRING},
        {"type": "object", "additionalProperties": {"anyOf": [STRING, NULL]}},
        *("/f/*", "now also accepts null", [READERS]),
    ),
    field_case(
        {"oneOf": [variant("a"), variant("b")]},
        {"oneOf": [variant("c"), variant("b"), variant("a")]},
        *("/f", "now also accepts an object (C)", [READERS]),
    ),
    (event() | CLOSED, event(f=STRING) | CLOSED, "/f", "new optional field", [READERS]),
    (event(), event() | CLOSED, "/*", "no longer accepts any JSON", [STORED]),
    (
        event() | {"additionalProperties": True},
        event(f=STRING) | {"additionalProperties": True},
        "/f",
        "new optional",
        [],
    ),
    field_case(ARRAY, ARRAY | {"uniqueItems": True}, "/f", "uniqueItems was not set", [STORED]),
    field_case(
        ARRAY | {"prefixItems": [STRING]},
        ARRAY | {"prefixItems": [NULL]},
        "/f/0",
        "is now null",
        [STORED, READERS],
    ),
    field_case(ARRAY, ARRAY | {"contains": STRING}, "/f", "contains changed", [STORED]),
    field_case(NUMBER | {"multipleOf": 4}, NUMBER | {"multipleOf": 2}, "/f", "multipleOf was 4", [READERS]),
    field_case(
        {"allOf": [NUMBER, {"minimum": 1}]}, NUMBER | {"minimum": 0}, "/f", "minimum was 1", [READERS]
    ),
    (
        event(f=STRING, g=STRING),
        event(f=STRING, g=STRING) | {"dependentRequired": {"f": ["g"]}},
        "",
        "dependentRequired changed",
        [STORED],
    ),
    (
        event(f=STRING, g=STRING),
        event(f=STRING, g=STRING) | {"if": {"required": ["f"]}, "then": {"required": ["g"]}},
        "",
        "if changed",
        [STORED],
    ),
    # The other branch still takes what the first now refuses.
    field_case(
        {"anyOf": [record("A", g=STRING), record("B", h=STRING)]},
        {"anyOf": [record("A", "g", g=STRING), record("B", h=STRING)]},
        *("/f/g", "is now required", []),
    ),
]


@pytest.mark.parametrize(("old", "new", "pointer", "words", "victims"), CASES, ids=[c[3] for c in CASES])
def test_each_kind_of_change(files, old, new, pointer, words, victims):
    paths = files([old], [new])
    [change] = [each for each in report(*paths, status=bool(victims)) if "title" not in each["message"]]
    assert (change["type"], change["pointer"], [*change["breaks"]]) == ("zing", pointer, victims)
    assert words in change["message"]
    for victim, witness in change["breaks"].items():
        verdicts = [Draft202012Validator(side).is_valid(witness) for side in (old, new)]
        assert verdicts == [victim == STORED, victim == READERS]
    # Going back harms the other party in the same way.
    back = {victim for each in report(*paths[::-1], status=bool(victims)) for victim in each["breaks"]}
    assert back == {{STORED: READERS, READERS: STORED}[victim] for victim in victims}


def test_an_event_type_may_be_added_but_not_removed(files):
    old, new = files([event()], [event(), event(tag="pong")])
    assert "compatible: new pong: new event type" in diff(old, new, status=0)
    assert report(new, old, status=1)[0]["breaks"] == {STORED: {"type": "pong"}}


def test_each_change_has_its_own_verdict_and_witness(files):
    old = event(a={"enum": ["x", "y"]}, b=STRING)
    new = event("d", a={"enum": ["x"]}, b=STRING | {"description": "Reworded."}, c=STRING, d=NULL)
    assert {change["pointer"]: change["breaks"] for change in report(*files([old], [new]), status=1)} == {
        "/a": {STORED: {"type": "zing", "a": "y"}},
        "/b": {},
        "/c": {},
        "/d": {STORED: {"type": "zing"}},
    }


def test_changes_that_break_only_together(files):
    old = {"anyOf": [record("A", g=STRING), record("B", h=STRING)]}
    new = {"anyOf": [record("A", "g", g=STRING), record("B", "h", h=STRING)]}
    changes = report(*files([event(f=old)], [event(f=new)]), status=1)
    assert [change["breaks"] for change in changes] == [{STORED: {"type": "zing", "f": {}}}] * 2


def test_a_part_that_a_union_excuses_in_one_place_still_breaks_in_another(files):
    def using(*values):
        part = record("Part", "g", g={"enum": values})
        return event(a={"anyOf": [{"$ref": "#/oneOf/0/properties/b"}, {"type": "object"}]}, b=part)

    first, *_ = report(*files([using("x", "y")], [using("x")]), status=1)
    assert first["breaks"][STORED]


@pytest.mark.parametrize(
    ("old", "new"),
    [(pattern("(a+)b\\1"), pattern("(aa*)b\\1")), (STRING, STRING | {"maxLength": 10**12})],
    ids=["pattern", "huge"],
)
def test_a_change_with_no_witness_still_fails(files, old, new):
    output = diff(*files([event(f=old)], [event(f=new)]), status=1)
    assert "0 breaking, 1 possibly breaking" in output
    assert "no witness was found" in output


def test_schema_text_cannot_command_the_terminal(files):
    output = diff(*files([event()], [event("\x1b[2J", **{"\x1b[2J": {"const": "\x9b"}})]), status=1)
    assert output.replace("\n", "").isprintable()


def test_every_way_to_store_a_contract_is_the_same_contract(tmp_path):
    CliRunner().invoke(main, ["vendor", str(tmp_path / "vendored")])
    (tmp_path / "vendored" / "mine.schema.json").write_text("{}")
    renamed = tmp_path / "renamed.json"
    bundle = (BUNDLES / f"{FAMILY}.schema.json").read_bytes()
    renamed.write_bytes(b"\xef\xbb\xbf" + bundle.replace(b"\n", b"\r\n"))
    for form in (SCHEMAS, SCHEMAS / FAMILY, tmp_path / "vendored", renamed):
        assert diff(form, status=0) == "No changes.\n"
        assert diff(SCHEMAS / FAMILY, form, status=0) == "No changes.\n"
    assert diff(BUNDLES, renamed, status=0) == "No changes.\n"


def test_a_family_may_be_added_but_not_removed(tmp_path):
    shutil.copytree(SCHEMAS, tmp_path / "schemas", ignore=lambda _, names: {FAMILY} & {*names})
    assert f"compatible: {FAMILY}: new family" in diff(tmp_path / "schemas", status=0)
    changes = report(SCHEMAS, tmp_path / "schemas", status=1)
    assert len(changes) == len(FAMILIES[FAMILY].types)
    assert {change["verdict"] for change in changes} == {"breaking"}


def test_a_change_inside_a_recursive_schema(files):
    def tree(*names):
        children = ARRAY | {"items": {"$ref": "#/oneOf/0/properties/f"}}
        return event(f=record("Tree", name={"enum": names}, children=children))

    assert diff(*files([tree("a")], [tree("a")]), status=0) == "No changes.\n"
    changes = report(*files([tree("a", "b")], [tree("a")]), status=1)
    assert changes[0]["breaks"] == {STORED: {"type": "zing", "f": {"name": "b"}}}


def test_a_family_with_another_tag(files):
    [change] = report(*files([variant("a"), variant("b")], [variant("a"), variant("b", f=STRING)]), status=0)
    assert (change["type"], change["pointer"]) == ("b", "/f")


def test_with_no_tag_a_new_event_breaks_the_stored_ones_that_it_also_matches(files):
    old = [record("A", "a", a=STRING, b=STRING)]
    assert report(*files(old, [*old, record("C", "c", c=STRING)]), status=0)
    first, _ = report(*files(old, [*old, record("B", "b", b=STRING)]), status=1)
    assert first["breaks"][STORED].keys() == {"a", "b"}


def test_a_branch_that_makes_a_one_of_ambiguous(files):
    old, new = ({"oneOf": [NUMBER | {"maximum": 0}, NUMBER | {"minimum": least}]} for least in (1, 0))
    changes = report(*files([event(f=old)], [event(f=new)]), status=1)
    assert {"type": "zing", "f": 0} in [change["breaks"].get(STORED) for change in changes]


def test_what_is_no_contract_is_an_error(tmp_path, files):
    assert "holds no schemas" in diff(tmp_path, status=2)
    assert "does not exist" in diff(tmp_path / "absent", status=2)
    old, new = files([event()], [])
    assert "new.json#/oneOf: is not valid JSON Schema" in diff(old, new, status=2)
    assert "has no family like" in diff(old, status=2)
    new.write_text('{"oneOf": [')
    assert "not JSON" in diff(old, new, status=2)


def test_a_schema_that_doubles_at_each_level_is_compared_once(tmp_path):
    for name, leaf in (("old", STRING), ("new", NUMBER)):
        parts = {"0": leaf}
        for level in range(1, 30):
            below = {"$ref": f"#/definitions/{level - 1}"}
            parts[str(level)] = record(f"Level{level}", a=below, b=below)
        (tmp_path / name).write_text(
            json.dumps({"oneOf": [event(f={"$ref": "#/definitions/29"})], "definitions": parts})
        )
    changes = report(tmp_path / "old", tmp_path / "new", status=1)
    assert [change["pointer"] for change in changes] == ["/f" + "/a" * 28 + end for end in ("/a", "/b")]


def test_a_witness_is_an_event_that_its_writer_could_have_sent(files):
    """The smallest event that holds `f` lacks `g`, so neither side accepts it."""
    old, new = (event(f=each, g=NULL) | {"dependentRequired": {"f": ["g"]}} for each in (STRING, NUMBER))
    changes = report(*files([old], [new]), status=1)
    witnesses = [(victim, each) for change in changes for victim, each in change["breaks"].items() if each]
    assert {victim for victim, _ in witnesses} == {STORED, READERS}
    for victim, witness in witnesses:
        assert Draft202012Validator(old if victim == STORED else new).is_valid(witness)
