"""What only Java has: its interface, the JVM's limits, and the example."""

import json
import os
import shutil
from pathlib import Path

import pytest

from agent_events import apex, read
from clients.packages import TOOLCHAINS, add_vectors, build_and_test, vendor, write_package
from clients.toolchains import ROOT, copy_source, run

LONG = "é" * 40_000  # more bytes than one constant holds
# Each pattern, with strings that ECMA 262 finds it in, and strings that it does not.
PATTERNS = {
    r"\bé|a\b": (["aé", "a"], ["é", "ab"]),
    r"\B": (["é", "ab"], ["a", "a😀a"]),
    "^(?!ab)(?=a)[^ce]+$": (["ad\n", "aéb", "a\ud83d"], ["ab", "ac", "d"]),
    "^.$": (["😀", "\ud83d", "\x85"], ["\n", "a\n", ""]),
    r"^[\d_-]$": (["1", "-"], ["\u0663", "."]),
}


def event(title, type, **properties):
    tag = {"type": {"const": type}}
    return {"title": title, "type": "object", "properties": tag | properties, "required": ["type"]}


def write_shop(folder, *events):
    (folder := folder / "shop").mkdir()
    for number, schema in enumerate(events):
        (folder / f"event{number}.json").write_text(json.dumps(schema))
    return folder


def shop_events():
    string, number = {"type": "string"}, {"type": "number"}
    order = event(
        "Order",
        "order",
        id=string,
        note={"type": ["string", "null"]},
        count={"type": "integer", "minimum": 0, "maximum": 99},
        hash={"type": "integer"},
        size={"type": ["string", "integer"]},
    )
    chain = {"$ref": "#/properties/chain"}
    links = [{"type": "object", "properties": {"next": chain, key: string}} for key in "ab"]
    limits = event(
        "Limits",
        "limits",
        slug=string | {"pattern": "^([a-z]|-)+$"},
        chain={"anyOf": links},
        words={"type": "array", "items": string},
        long={"enum": [LONG, "short"]},
        many={"enum": [f"word {each}" for each in range(3000)]},
        **{pattern: string | {"pattern": pattern} for pattern in PATTERNS},
    )
    keys = ["id", "_id", "@type", "+1", "-1", "größe", "class", "hashCode", "extra", '"\\u000a', "\U00011f04"]
    names = event("Names", "names", **dict.fromkeys(keys, number))
    return [
        order | {"required": ["type", "id"]},
        limits,
        names | {"description": "*/ C:\\users \\u000a {@link No} <b>\n@deprecated"},
        event("Wide", "wide", **{f"key{each}": string for each in range(300)}),
        event("Größe", "grosse"),
        event(
            "List", "list", base={"title": "Base", "type": "object", "properties": {"half": {"enum": [0.5]}}}
        ),
        event("Long" * 100, "long"),
    ]


def test_a_program_uses_the_package_up_to_the_limits_of_the_jvm(tmp_path):
    shop = write_shop(tmp_path, *shop_events())
    folder = write_package(tmp_path / "out", "java", [shop], "--package", "my.events")
    verdicts = {
        json.dumps({"type": "limits", pattern: text}): text in found
        for pattern, (found, others) in PATTERNS.items()
        for text in found + others
    }
    add_vectors(folder, "shop", ({"name": each, "valid": verdicts[each], "text": each} for each in verdicts))
    shutil.copy(Path(__file__).parent / "java/UsageTest.java", folder / "src/test/java")
    build_and_test(folder, "java")
    assert (
        "Failures: 0, Errors: 0, Skipped: 0" in (folder / "target/surefire-reports/UsageTest.txt").read_text()
    )


@pytest.mark.parametrize("name", ["my-events", "com..example", "com.example.new", "java.events", ""])
def test_a_name_that_is_no_package_is_refused(name, tmp_path):
    output = vendor(tmp_path / "out", "--lang", "java", "--family", "apex", "--package", name, status=2)
    assert "is not a Java package name" in output
    assert not (tmp_path / "out/pom.xml").exists()


def test_an_object_too_wide_for_a_class_is_refused_by_its_place(tmp_path):
    shop = write_shop(tmp_path, event("Wide", "wide", **{f"key{each}": {} for each in range(3001)}))
    output = vendor(tmp_path / "out", "--lang", "java", "--family", shop, status=2)
    assert "event0.json#: a Java class cannot hold" in output


def test_the_example_counts_a_log_and_reports_its_bad_line(tmp_path):
    folder, log = copy_source("examples/java", tmp_path), ROOT / "examples/logs/apex.jsonl"
    write_package(folder / "events", "java", ["apex"], "--package", "com.example.events")
    run("mvn", "-B", "-q", "package", "-DskipTests", cwd=folder, env=os.environ | TOOLCHAINS["java"].env)
    (folder / "run.jsonl").write_bytes(b'{"type":"text-delta"}\n' + log.read_bytes())
    classes = "app/target/classes:app/target/dependency/*"
    characters = sum(len(each.text) for each in read(log) if isinstance(each, apex.TextDeltaEvent))
    results = sum(isinstance(each, apex.ToolResultEvent) for each in read(log))
    assert run("java", "-cp", classes, "Main", "run.jsonl", cwd=folder, status=1).stdout.splitlines() == [
        "run.jsonl:1: /text: missing; expected a string",
        f"{characters} characters of text, {results} tool results, 1 invalid",
    ]
