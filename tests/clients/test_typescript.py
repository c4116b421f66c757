"""The TypeScript emitter, on what the shared tests of every language's package leave out."""

import json
import shutil

import pytest
from click.testing import CliRunner

from agent_events.cli import main
from clients.packages import build_and_test, vendor, write_package
from clients.toolchains import ROOT, run


def write_schemas(folder, **events):
    folder.mkdir(parents=True)
    for title, properties in events.items():
        event = {"title": title, "type": "object", "properties": properties, "required": [*properties]}
        (folder / f"{title}.json").write_text(json.dumps(event))
    return folder


def compile_and_run(folder, code):
    """Compiles a program beside a package under strict tsc, and gives the lines that it prints."""
    (folder / "program.mts").write_text(code, "utf-8")
    options = ["--ignoreConfig", "--strict", "--target", "es2022", "--module", "nodenext"]
    run("npx", "tsc", *options, "program.mts", cwd=folder)
    return run("node", "program.mjs", cwd=folder).stdout.splitlines()


def test_the_npm_package_has_the_source_that_vendor_writes(package):
    committed = ROOT / "typescript/src"
    for file in {*committed.rglob("*.ts")} - {committed / "index.ts"}:
        assert file.read_bytes() == (package("typescript") / "src" / file.relative_to(committed)).read_bytes()


def test_awkward_names_are_usable(package):
    code = """
        import * as awkward from "typed-events/awkward";
        const model: awkward.Model = { a: "" };
        const event: awkward.StreamEvent_ = { kind: "names", model, größe: "", "+1": "", _id: "" };
        console.log(awkward.stringify(event), awkward.isStreamEvent(event));
        console.log(awkward.isValid({ kind: "names", constructor: 1 }));
        // @ts-expect-error: a tuple's items keep their types
        const wrong: awkward.Containers = { kind: "containers", pair: [1] };
    """
    assert compile_and_run(package("typescript"), code) == [
        '{"kind":"names","model":{"a":""},"größe":"","+1":"","_id":""} true',
        "false",
    ]


def test_nested_unions_take_no_exponential_time(package):
    code = """
        import { InvalidEvent, isValid, parse } from "typed-events/awkward";
        const nested = (leaf: string) =>
          `{"kind":"unions","sum":${'{"a":1,"b":1,"left":'.repeat(120)}${leaf}${"}".repeat(120)}}`;
        console.log(isValid(nested("1")));
        try {
          parse(nested("null"));
        } catch (error) {
          console.log((error as InvalidEvent).problems.map(({ pointer }) => pointer).join());
        }
    """
    assert compile_and_run(package("typescript"), code) == ["true", "/sum" + "/left" * 120]


def test_the_verdict_on_a_big_integer_is_on_its_digits(package):
    code = """
        import { isValid } from "typed-events/awkward";
        const valid = (field: string) =>
          isValid(`{"kind":"scalars","surely":null,"free":"18446744073709551616",${field}}`);
        console.log(valid('"wide":18446744073709551615'), valid('"wide":18446744073709551616'));
        console.log(valid('"even":9007199254740994'), valid('"even":9007199254740993'));
        console.log(isValid('{"kind":"containers","set":[9007199254740992,9007199254740993]}'));
    """
    assert compile_and_run(package("typescript"), code) == ["true false", "true false", "true"]


def test_a_family_with_no_tag_takes_its_type_from_outside(tmp_path):
    schemas = write_schemas(
        tmp_path / "hooks", Opened={"n": {"type": "integer"}}, Closed={"why": {"type": "string"}}
    )
    folder = build_and_test(write_package(tmp_path / "package", "typescript", [schemas]), "typescript")
    code = r"""
        import { AgentEventBus, eventTypes, parse, read, record } from "typed-events/hooks";
        const [closed, opened] = eventTypes;
        console.log(parse('{"n":1}', { type: "Opened" }).n + 1);
        let log = `event: ${opened}\ndata: {"n":1,"why":""}\n\ndata: {"why":""}\n\n`;
        log += `event: ${closed}\ndata: {"n":1}\n\n`;
        const bus = new AgentEventBus();
        record(bus, (line) => (log += line), { envelope: true });
        bus.emit("Opened", { n: 1 });
        const onInvalid = (error: Error) => console.log(error.message);
        for await (const { type, event } of read(log, { onInvalid }))
          console.log(type, Object.keys(event).join());
    """
    assert compile_and_run(folder, code) == [
        "2",
        "Opened n,why",
        "Closed why",
        "line 7: Closed: /why: missing; expected a string",
        "Opened n",
    ]


@pytest.mark.parametrize(
    ("field", "options", "complaint"),
    [
        ({"type": "array", "contains": {"const": 1}}, [], "Added.json#/properties/x/contains"),
        ({"type": "string"}, ["--package", "Not A Name"], "npm package"),
    ],
)
def test_refuses_what_it_cannot_write(tmp_path, field, options, complaint):
    schemas = write_schemas(tmp_path / "shop", Added={"type": {"const": "added"}, "x": field})
    assert complaint in vendor(
        tmp_path / "out", "--lang", "typescript", "--family", schemas, *options, status=2
    )


def test_codegen_writes_checks_and_removes_the_modules(tmp_path, monkeypatch):
    def codegen(*options):
        return CliRunner().invoke(main, ["codegen", *options]).exit_code

    for name in ("shop", "bank"):
        write_schemas(tmp_path / "schemas" / name, Added={"type": {"const": "added"}})
    (tmp_path / "pyproject.toml").write_text('[tool.agent-events]\nschemas = "schemas"\ntypescript = "web"\n')
    monkeypatch.chdir(tmp_path)
    assert [codegen("--check"), codegen(), codegen("--check")] == [1, 0, 0]
    shutil.rmtree(tmp_path / "schemas/bank")
    assert [codegen("--check"), codegen()] == [1, 0]
    assert [each.name for each in (tmp_path / "web/families").iterdir()] == ["shop"]


def test_the_example_prints_a_log_and_its_problems(package, tmp_path):
    folder = shutil.copytree(ROOT / "examples/typescript", tmp_path / "example", ignore=lambda *_: ["events"])
    (folder / "events").symlink_to(package("typescript"))
    run("npm", "install", "--no-audit", "--offline", cwd=folder)
    (folder / "log").write_text('{"type":"text-delta"}\n{"type":"text-delta","text":"a"}\n')
    done = run("node", "main.mjs", "log", cwd=folder, status=1)
    assert (done.stdout, done.stderr) == ('"a"\n', "line 1: text-delta: /text: missing; expected a string\n")
