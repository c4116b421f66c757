"""The generator, run on a scratch copy of the project."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from agent_events.contract.errors import ContractError
from agent_events_codegen import generate
from common import ROOT

HEX = {"type": "string", "pattern": "^[0-9a-f]+$", "not": {"pattern": "[^0-9a-f]"}}


def event(tag, title, example, required=(), **properties):
    return {
        "title": title,
        "description": 'Text with """quotes""", a \\ and {{ braces }}.\nimport os',
        "type": "object",
        "required": ["type", *required],
        "properties": {"type": {"const": tag}, **properties},
        "examples": [{"type": tag, **example}],
    }


def part(title, required=(), **properties):
    return {"title": title, "type": "object", "required": list(required), "properties": properties}


# Every corner of the vocabulary that the three real families leave unused.
KITCHEN_SINK = event(
    "sink",
    "SinkEvent",
    {
        "get": "a",
        "json": 1,
        "schema": True,
        "class": "x",
        "2fa-code": "0f",
        "shortName": "ab",
        "ratio": 0.5,
        "pair": [1, 2],
        "tags": ["a"],
        "labels": {"main": "a", "other": 1},
        "shape": {"kind": "dot"},
        "lone": {"kind": "ring", "size": 1},
        "either": {"a": 1},
        "lastSeen": None,
        "byName": {"k": {"b": "x"}},
    },
    required=["get"],
    get={"type": "string", "description": 'Ends with a backslash and a quote: \\"'},
    json={"type": "integer", "minimum": 1, "maximum": 5},
    schema={"type": "boolean", "default": False},
    shortName={"type": "string", "minLength": 1, "maxLength": 2},
    ratio={"type": "number", "minimum": 0, "maximum": 1},
    pair={"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2},
    tags={"type": ["array", "string", "null"], "items": {"enum": ["a", 'it\'s "b"']}, "minItems": 1},
    labels=part("Labels", main={"type": "string"}) | {"additionalProperties": {"type": "integer"}},
    shape={
        "anyOf": [
            {
                "oneOf": [
                    part("Dot", ["kind"], kind={"const": "dot"}),
                    part("Box", ["kind", "side"], kind={"const": "box"}, side={"type": "number"}),
                ]
            },
            {"type": "null"},
        ]
    },
    lone={"oneOf": [part("Ring", ["kind", "size"], kind={"const": "ring"}, size={"type": "integer"})]},
    either={"anyOf": [part("A", ["a"], a={"type": "integer"}), {"$ref": "defs/b.json"}, {"type": "boolean"}]},
    lastSeen={"type": ["string", "null"]},
    byName={"type": "object", "additionalProperties": {"$ref": "defs/b.json"}},
    **{"class": {"const": "x"}, "2fa-code": HEX},
)
KITCHEN_SINK["examples"].append({"type": "sink", "get": "", "last_seen": 1, "shortName": "\ud83d"})


def write(path, schema):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(schema))


def python(project, *arguments, seed="0"):
    env = os.environ | {"PYTHONPATH": str(project / "python"), "PYTHONHASHSEED": seed}
    done = subprocess.run([sys.executable, *arguments], cwd=project, env=env, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.fixture
def project(tmp_path):
    for name in ("schemas", "codegen", "python", "docs/events"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "tests").mkdir()
    for name in ("pyproject.toml", "tests/conftest.py", "tests/common.py", "tests/test_agreement.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    return tmp_path


@pytest.mark.parametrize("seed", ["1", "2"])
def test_the_committed_files_are_what_the_generator_writes(seed):
    status, out = python(ROOT, "-m", "agent_events_codegen", "--check", seed=seed)
    assert (status, out.count("\n")) == (0, 1), out


def test_a_new_event_and_a_new_family_need_no_code(project):
    write(project / "schemas/apex/zing.json", event("zing", "ZingEvent", {"at": 1}, at={"type": "integer"}))
    write(project / "schemas/fourth/sink.json", KITCHEN_SINK)
    write(project / "schemas/fourth/defs/b.json", part("B", ["b"], b={"type": "string"}))
    status, out = python(project, "-m", "agent_events_codegen", "--check")
    assert status == 1
    assert "+class ZingEvent" in out
    assert not (project / "python/agent_events/fourth").exists()

    status, out = python(project, "-m", "agent_events_codegen")
    assert status == 0, out
    assert python(project, "-m", "agent_events_codegen", "--check")[0] == 0
    program = """
from agent_events import apex, fourth, read, summarize
zing, sink = read([b'{"type": "zing"}\\n{"type": "sink", "get": "a"}'])
print(apex.is_zing_event(zing), fourth.is_sink_event(sink), sink.get_, summarize([sink]).outcome)
"""
    assert python(project, "-c", program) == (0, "True True a unknown\n")
    assert python(project, "-m", "agent_events", "vendor", "copy", "--family", "fourth")[0] == 0
    assert "SinkEvent" in (project / "docs/events/fourth.md").read_text()
    status, out = python(project, "-m", "pytest", "-q", "-k", "fourth or apex-zing")
    assert (status, "7 passed" in out) == (0, True), out


def test_a_deleted_event_leaves_nothing_behind(project):
    shutil.rmtree(project / "schemas/mobilerun")
    (project / "schemas/apex/reasoning-end.json").unlink()
    assert python(project, "-m", "agent_events_codegen")[0] == 0
    assert not list(project.glob("**/mobilerun.*"))
    assert "ReasoningEnd" not in (project / "python/agent_events/apex/generated/models.py").read_text()


@pytest.mark.parametrize(
    ("strict", "loose"),
    [('Literal["summary", "reset"]', "str"), ("summary: str", "summary: str | None = None")],
)
def test_the_property_tests_catch_a_loosened_model(project, strict, loose):
    models = project / "python/agent_events/apex/generated/models.py"
    assert strict in models.read_text()
    models.write_text(models.read_text().replace(strict, loose))
    status, out = python(
        project, "-m", "pytest", "-q", "-k", "examples_and and (context-compacted or text-delta)"
    )
    assert (status, "1 failed, 1 passed" in out) == (1, True), out


@pytest.mark.parametrize(
    ("field", "complaint"),
    [
        ({"type": "array", "uniqueItems": True}, "/uniqueItems: .* outside the vocabulary"),
        ({"type": "string", "format": "date-time"}, '/format: .* write a "pattern"'),
        ({"type": "string", "contentEncoding": "base64"}, "/contentEncoding"),
        ({"x-note": 1}, "/x-note"),
        ({"allOf": [{}]}, "/allOf"),
        ({"not": {"type": "string"}}, "/not"),
        ({"enum": [True, "true"]}, '/enum: .*"anyOf"'),
        ({"const": 1}, "/const"),
        ({"type": "array", "items": [{}]}, "/items"),
        ({"type": "object", "additionalProperties": False}, "/additionalProperties"),
        ({"type": "object", "required": ["a"]}, "/required: .* not declared"),
        ({"oneOf": [{"type": "string"}, {"type": "number"}]}, '/oneOf: .* or write "anyOf"'),
        ({"type": "integer", "maximum": 2**60}, "/maximum"),
        ({"type": "string", "pattern": "^\\d+$"}, "/pattern: .*ASCII"),
        ({"type": "string", "pattern": "^[0-9]+$"}, '/pattern: .*needs "not"'),
        (HEX | {"not": {"pattern": "[^0-9]"}}, "/not: .* which the pattern allows"),
        ({"$ref": "https://example.invalid/a.json"}, r"/\$ref: .* not a file in this family"),
        ({"$ref": "#/nowhere"}, r"/\$ref: .* points at nothing"),
        ({"$ref": "#"}, ": refers back to itself"),
        ({"type": "string", "default": 1}, "/default: does not match"),
        ({"type": "string", "examples": ["a", 1]}, "/examples/1: does not match"),
    ],
)
def test_a_schema_outside_the_vocabulary_is_refused(tmp_path, field, complaint):
    write(tmp_path / "new/zing.json", event("zing", "ZingEvent", {}, at=field))
    with pytest.raises(ContractError, match=rf"zing\.json#/properties/at{complaint}"):
        generate(tmp_path)


@pytest.mark.parametrize(
    ("folder", "schema", "complaint"),
    [
        ("new", event("zing", "ZingEvent", {"at": "1"}, at={"type": "integer"}), "#/examples/0/at: does not"),
        ("new", event("zing", "ZingEvent", {}) | {"examples": []}, "at least one example"),
        ("new", event("zing", "ZingEvent", {}, aB={}, a_b={}), "would both be a_b"),
        ("new", part("ZingEvent", at={}), 'requires "type"'),
        ("core", event("zing", "ZingEvent", {}), "does not use already"),
        ("my-agent", event("zing", "ZingEvent", {}), "lower-case Python name"),
    ],
)
def test_a_bad_event_is_refused(tmp_path, folder, schema, complaint):
    write(tmp_path / folder / "zing.json", schema)
    with pytest.raises(ContractError, match=complaint):
        generate(tmp_path)
