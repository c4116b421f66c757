"""The types that Claude Code's SDKs publish, against our schemas. The agent that they carry is never run."""

import dataclasses
import json
import re
import shutil
import subprocess
import tarfile
import typing
from pathlib import Path

import pytest
from claude_agent_sdk import types as sdk
from claude_agent_sdk._internal.message_parser import parse_message

from agent_events import claude_code, read, summarize

ROOT = Path(__file__).parents[2]
LOG = ROOT / "examples/logs/claude_code.jsonl"
SCHEMAS = [json.loads(path.read_bytes()) for path in sorted((ROOT / "schemas/claude_code").glob("*.json"))]
# Timings of the vendor's own hosting, which we leave undeclared.
UNDECLARED = re.compile(
    r"first_.*|.*_wall_ms|time_origin_ms|time_to_request_from_spawn_ms|warm_spare_claimed"
)
JSON_TYPES = {
    "string": "string",
    "UUID": "string",
    "boolean": "boolean",
    "true": "boolean",
    "number": "number",
}


def test_the_python_sdk_has_no_message_or_block_that_we_cannot_read():
    for block in typing.get_args(sdk.ContentBlock):
        [ours] = claude_code.from_native(sdk.AssistantMessage([instance(block)], "a model")).message.content
        assert not isinstance(ours, claude_code.OtherBlock), block
    for message in typing.get_args(sdk.Message):
        live = instance(message)
        if message is sdk.StreamEvent:
            live.event["type"] = "ping"
        assert claude_code.from_native(live).family == "claude_code"


def instance(kind):
    """A value with every field filled."""
    origin, arguments = typing.get_origin(kind) or kind, typing.get_args(kind)
    if dataclasses.is_dataclass(kind) or typing.is_typeddict(kind):
        return kind(**{name: instance(hint) for name, hint in typing.get_type_hints(kind).items()})
    if origin is typing.Literal:
        return arguments[0]
    if origin in (list, dict):
        return origin()
    return instance(arguments[0]) if arguments else {bool: True, int: 1, float: 0.5}.get(kind, "text")


@pytest.mark.parametrize("schema", SCHEMAS, ids=lambda schema: schema["title"])
def test_what_the_python_sdk_makes_of_a_line_comes_back_as_that_line(schema):
    for line in schema["examples"]:
        if message := parse_message(line):
            event = claude_code.from_native(message)
            assert type(event).__name__ == schema["title"]
            assert parse_message(event.to_dict()) == message


def test_a_run_is_the_same_through_the_python_sdk():
    messages = [parse_message(json.loads(line)) for line in LOG.read_bytes().splitlines()]
    ours, theirs = summarize(read(LOG)), summarize(read(messages))
    assert (theirs.outcome, theirs.text, theirs.usage) == (ours.outcome, ours.text, ours.usage)
    assert [call.name for call in theirs.tool_calls] == [call.name for call in ours.tool_calls]


@pytest.fixture(scope="module")
def declared(tmp_path_factory):
    """Each type that the npm package's sdk.d.ts declares, as text. Nothing of the package is installed."""
    folder = tmp_path_factory.mktemp("npm")
    subprocess.run(
        [shutil.which("npm"), "pack", "@anthropic-ai/claude-agent-sdk"],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        source = re.sub(
            r"(?s)/\*.*?\*/", "", package.extractfile("package/sdk.d.ts").read().decode()
        ).replace("\r", "")
    return dict(re.findall(r"(?ms)^(?:export )?declare type (\w+) = (\{.*?^\}|[^\n]*);", source))


def lines_of(declared, name):
    """The object types in a union, each as {key: (is required, type)}."""
    text = declared[name.rpartition(".")[2]]
    if not text.startswith("{"):
        return [line for member in text.split(" | ") for line in lines_of(declared, member)]
    return [
        {
            key: (not optional, kind)
            for key, optional, kind in re.findall(r"(?m)^    (\w+)(\??): (.*?);?$", text)
        }
    ]


def test_every_line_of_the_typescript_sdk_has_its_schema(declared):
    lines = lines_of(declared, "StdoutMessage")
    assert len(lines) > 40
    by_tags = {
        tuple(each["properties"].get(key, {}).get("const") for key in ("type", "subtype")): each
        for each in SCHEMAS
    }
    faults = []
    for line in lines:
        tag = line["type"][1].strip("'")
        name = tag, line["subtype"][1].strip("'") if tag == "system" else None
        if not (schema := by_tags.get(name)):
            faults.append((name, "has no schema"))
            continue
        faults += [
            (name, key, "need not be there") for key in schema["required"] if not line.get(key, [False])[0]
        ]
        for key, (_, kind) in line.items():
            if key not in schema["properties"]:
                faults += [] if UNDECLARED.fullmatch(key) else [(name, key, "is not declared")]
            elif (theirs := json_types(kind)) and not theirs <= our_types(schema["properties"][key]):
                faults.append((name, key, f"is {kind}"))
    assert faults == []


def json_types(kind):
    """Of a type's members, those that are plain."""
    members = [re.sub(r"'.*'", "string", member) for member in kind.split(" | ")]
    return {JSON_TYPES.get(each, each) for each in members if each in JSON_TYPES or each == "null"}


def our_types(schema):
    if "$ref" in schema:
        return our_types(json.loads((ROOT / "schemas/claude_code" / schema["$ref"]).read_bytes()))
    kinds = schema.get("anyOf", [schema])[0]["type"]
    return {each.replace("integer", "number") for each in ([kinds] if isinstance(kinds, str) else kinds)}
