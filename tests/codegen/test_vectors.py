import base64
import json

import pytest
from jsonschema import Draft7Validator
from jsonschema.validators import validator_for

import agent_events
from agent_events import InvalidEvent
from agent_events.catalog import BUNDLES, FAMILIES
from agent_events.contract.loading import load_family
from agent_events_codegen import contract_files

each_family = pytest.mark.parametrize("family", list(FAMILIES))


def vectors_of(family):
    lines = (BUNDLES / f"{family}.conformance.jsonl").read_text(encoding="ascii").splitlines()
    return [json.loads(line) for line in lines]


def bytes_of(vector):
    return vector["text"].encode() if "text" in vector else base64.b64decode(vector["base64"])


def pointers_of_problems(module, text):
    try:
        module.parse(text)
    except InvalidEvent as error:
        return [problem.pointer for problem in error.problems]
    return []


@each_family
def test_python_passes_every_vector(family):
    module = getattr(agent_events, family)
    failed = []
    for vector in vectors_of(family):
        for text in {bytes_of(vector), vector.get("text", bytes_of(vector))}:
            pointers = pointers_of_problems(module, text)
            verdicts = {vector["valid"], module.is_valid(text), not pointers}
            if len(verdicts) > 1 or ("pointer" in vector and pointers != [vector["pointer"]]):
                failed.append((vector["name"], pointers))
    assert failed == []


@each_family
def test_the_vectors_have_the_documented_form(family):
    vectors = vectors_of(family)
    assert len({vector["name"] for vector in vectors}) == len(vectors)
    for vector in vectors:
        extra = (
            {"pointer", "keyword", "code", "unknown", "type"}
            if not vector["valid"]
            else {"event", "variants"}
        )
        assert vector.keys() - {"name", "level", "valid"} - extra in ({"text"}, {"base64"})
        if vector["level"] == "schema":
            assert vector.keys() >= ({"event"} if vector["valid"] else {"pointer", "keyword", "code"})


@each_family
def test_every_event_type_has_a_valid_vector(family):
    valid = [json.loads(vector["text"]) for vector in vectors_of(family) if vector["valid"]]
    assert {event["type"] for event in valid} == {*getattr(agent_events, family).EventType}


@each_family
def test_the_text_rules_are_pinned(family):
    verdicts = {vector["name"]: vector["valid"] for vector in vectors_of(family)}
    assert not verdicts["byte order mark"]
    assert verdicts["duplicate key, the last one right"]
    for valid, invalid in [
        ("128 levels", "129 levels"),
        ("lone high surrogate", "lone surrogate in a key"),
        ("largest double", "exponent that overflows"),
        ("integer above 2^53", "integer that overflows"),
        ("raw characters beyond ASCII", "invalid UTF-8"),
    ]:
        assert verdicts[f"unknown key: {valid}"]
        assert not verdicts[f"unknown key: {invalid}"]


def test_a_new_family_gets_a_vector_for_each_rule(tmp_path):
    rules = {
        "code": {"type": "string", "pattern": "^[A-Z]{2}(-[0-9]+)?$", "not": {"pattern": "[^A-Z0-9-]"}},
        "name": {"type": "string", "minLength": 2, "maxLength": 5},
        "share": {"type": "number", "minimum": 0.25, "maximum": 0.75},
        "a/b": {"type": "array", "items": {"enum": ["x", "y"]}, "minItems": 1, "maxItems": 2},
        "counts": {"type": "object", "additionalProperties": {"type": "integer"}},
    }
    schema = {"title": "Ping", "type": "object", "properties": {"type": {"const": "ping"}} | rules}
    schema |= {"required": ["type", "code", "name", "share", "a/b"], "examples": []}
    (tmp_path / "ping.json").write_text(json.dumps(schema))
    family = load_family(tmp_path, name="demo")
    text = contract_files(family)["demo.conformance.jsonl"]
    vectors = [vector for vector in map(json.loads, text.splitlines()) if vector["level"] == "schema"]

    assert {(vector["pointer"], vector["keyword"]) for vector in vectors if not vector["valid"]} >= {
        *[("/code", "pattern"), ("/code", "required"), ("/type", "const")],
        *[("/name", "minLength"), ("/name", "maxLength"), ("/share", "minimum"), ("/share", "maximum")],
        *[("/a~1b", "minItems"), ("/a~1b", "maxItems"), ("/a~1b/0", "enum"), ("/counts/x", "type")],
    }
    is_valid = Draft7Validator(family.bundle.document).is_valid
    assert all(is_valid(json.loads(vector["text"])) == vector["valid"] for vector in vectors)


@each_family
def test_a_stock_validator_gives_each_vectors_verdict(family):
    """With no keyword of ours, and Python's own regular expressions."""
    bundle = agent_events.schema(family)
    is_valid = validator_for(bundle)(bundle).is_valid
    vectors = [vector for vector in vectors_of(family) if vector["level"] == "schema"][::7]
    assert [each["name"] for each in vectors if is_valid(json.loads(each["text"])) != each["valid"]] == []
