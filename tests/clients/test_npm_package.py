"""The npm package, as a user has it after installing the output of `npm pack`."""

import base64
import json
import re
import shutil
from importlib.metadata import version
from io import BytesIO
from itertools import product

import pytest
from cloudevents.core.formats.json import JSONFormat

import agent_events
from agent_events import InvalidEvent, dumps
from agent_events.catalog import BUNDLES, FAMILIES
from clients.toolchains import ROOT, copy_source, run, vectors

each_family = pytest.mark.parametrize("family", FAMILIES)


def node(project, *arguments, given):
    return json.loads(run("node", *arguments, cwd=project, input=json.dumps(given)).stdout)


def as_doubles(text):
    return json.loads(text, parse_int=float)


def type_check(checkout, project, *files, module="nodenext", resolution="nodenext"):
    tsc = checkout / "typescript/node_modules/typescript/bin/tsc"
    options = ["--strict", "--target", "es2022", "--module", module, "--moduleResolution", resolution]
    run("node", tsc, *options, *files, cwd=project)


@each_family
def test_agrees_with_python_on_each_vector(project, family):
    parse, cases = FAMILIES[family].parse, vectors(family)
    for case, verdict in zip(cases, node(project, "node.mjs", family, given=cases), strict=True):
        try:
            event, expected = parse(case["text"] if "text" in case else base64.b64decode(case["base64"])), []
        except InvalidEvent as error:
            expected = [(each.pointer, each.code) for each in error.problems]
        if re.search(": (NaN|-?Infinity)$", case["name"]):
            expected = [("", expected[0][1])]  # JSON.parse stops at the word, before there is a place
        assert [(each["pointer"], each["code"]) for each in verdict.get("problems", ())] == expected, case
        assert verdict["isValid"] == (not expected) == case["valid"], case
        if not expected:
            assert verdict["guards"] == [f"is{type(event).__name__.removesuffix('Event')}Event"], case
            assert as_doubles(dumps(parse(verdict["line"]))) == as_doubles(dumps(event)), case


def test_gives_an_event_to_the_family_that_python_does(project):
    time = {"timestamp": "2026-03-14T09:26:53"}
    events = [
        {"type": "text-delta", "text": "a"},
        {"type": "user_notification", "data": {"text": "a"}} | time,
        {"type": "error", "error": "a"},
        {"type": "error", "error": "a", "data": {"error": "a"}} | time,
        {"type": "error", "data": {"error": "a"}} | time,
        {"type": "error", "data": {"error": "a"}},
        {"type": "error"},
    ]
    logs = ["\n".join(map(json.dumps, log)) for log in product(events, repeat=3)]
    for log, found in zip(logs, node(project, "read.mjs", given=logs), strict=True):
        expected = []
        noting = {"on_invalid": lambda error, to=expected: to.append(list(error.problems[0][:2]))}
        for event in agent_events.read(BytesIO(log.encode()), **noting):
            expected.append(event.family)
        assert found == expected, log


def test_writes_every_character_as_python_does(project):
    characters = " ".join(map(chr, [*range(0x10000), 0x1F600]))
    line = dumps(agent_events.apex.TextDeltaEvent(text=characters))
    [verdict] = node(project, "node.mjs", "apex", given=[{"text": line}])
    assert verdict["line"] == line


def test_python_and_the_cloudevents_sdk_read_a_recorded_envelope(project):
    script = """
        import { AgentEventBus, record } from "agent-events/apex";
        const bus = new AgentEventBus();
        record(bus, (line) => process.stdout.write(line), { run: "r1" });
        bus.emit("text-delta", { text: "a" });
    """
    line = run("node", "--input-type=module", "-e", script, cwd=project).stdout
    theirs, [ours] = JSONFormat().read(None, line), agent_events.read(BytesIO(line.encode()))
    assert (theirs.get_type(), theirs.get_data()) == ("apex.text-delta", ours.to_dict())
    assert (ours.envelope.run, ours.envelope.time) == ("r1", theirs.get_time())


def test_ships_the_bundles_and_needs_nothing(project):
    package = project / "node_modules/agent-events"
    assert [each.name for each in package.parent.glob("[!.]*")] == ["agent-events"]
    assert json.loads((package / "package.json").read_bytes())["version"] == version("agent-events")
    assert (package / "LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()
    for file in BUNDLES.iterdir():
        script = f"fs.readFileSync(require.resolve('agent-events/bundles/{file.name}'), 'utf8')"
        shipped = run("node", "--input-type=commonjs", "-p", script, cwd=project).stdout
        assert shipped == file.read_text("utf-8") + "\n"


def test_its_own_tests_pass_against_the_installed_package(project):
    tests = copy_source("typescript/test", project)
    (project / "tests").mkdir()
    shutil.copy(ROOT / "tests/bus-scenarios.json", project / "tests")
    report = run("node", "--test", "--test-reporter=tap", *tests.glob("*.test.mjs"), cwd=project).stdout
    scenarios = json.loads((ROOT / "tests/bus-scenarios.json").read_bytes())["scenarios"]
    assert {each["name"] for each in scenarios} <= {*re.findall(r"ok \d+ - (.*)", report)}


@pytest.mark.parametrize(("module", "resolution"), [("nodenext", "nodenext"), ("esnext", "bundler")])
def test_types_narrow_under_strict_tsc(checkout, project, module, resolution):
    type_check(checkout, project, "--noEmit", "types.ts", module=module, resolution=resolution)


def test_its_types_need_neither_the_doms_nor_nodes(checkout, project):
    (project / "bare.ts").write_text(
        'export * from "agent-events/apex"; export * as all from "agent-events";'
    )
    type_check(checkout, project, "--noEmit", "--lib", "es2022", "bare.ts")


def test_the_code_in_the_docs_compiles_and_prints_what_it_says(checkout, project):
    blocks = re.findall(r"```ts\n(.*?)```", (ROOT / "docs/typescript.md").read_text("utf-8"), re.DOTALL)
    assert blocks
    for number, block in enumerate(blocks):
        (project / f"docs{number}.ts").write_text(block, "utf-8")
        type_check(checkout, project, f"docs{number}.ts")
        printed = run("node", f"docs{number}.js", cwd=project).stdout
        assert printed.splitlines() == re.findall("// prints: (.*)", block)


@pytest.mark.parametrize(
    ("name", "module", "most_bytes"),
    [
        ("eventTypes", "agent-events/apex", 1000),
        ("isTextDeltaEvent", "agent-events/apex", 1000),
        ("InvalidEvent", "agent-events", 2000),
        ("AgentEventBus", "agent-events/apex", 6000),
        ("parse", "agent-events/apex", 45_000),
    ],
)
def test_a_bundler_keeps_only_what_is_imported(project, name, module, most_bytes):
    esbuild = ["--yes", "--prefer-offline", "esbuild@0.28.2", "--bundle", "--minify", "--format=esm"]
    code = run("npx", *esbuild, cwd=project, input=f'export {{ {name} }} from "{module}";').stdout
    assert name in code
    assert len(code.encode()) < most_bytes
