"""The npm package, as a user has it after installing the output of `npm pack`."""

import base64
import json
import re
import shutil
from importlib.metadata import version

import pytest
from agent_events_codegen.oracle import Oracle

import agent_events
from agent_events import InvalidEvent, dumps
from agent_events.catalog import BUNDLES, FAMILIES
from agent_events.contract.loading import load_family
from agent_events.runtime.limits import MAX_INTEGER
from clients.toolchains import ROOT, copy_source, run, vectors

each_family = pytest.mark.parametrize("family", list(FAMILIES))

ODD_VALUES = [None, True, -1, 1.5, 2**53, "", "7\n", "\x7f\x85\u2028\u202e\u2066\ud83d", [], [None, {}], {}]


def judged(project, family, cases):
    verdicts = json.loads(run("node", "node.mjs", family, cwd=project, input=json.dumps(cases)).stdout)
    return zip(cases, verdicts, strict=True)


def source_of(case):
    return case["text"] if "text" in case else base64.b64decode(case["base64"])


def as_doubles(text):
    return json.loads(text, parse_int=lambda n: int(n) if abs(int(n)) <= MAX_INTEGER else float(n))


def mutations(value):
    """`value` with each part in turn replaced or dropped, and each object with several faults at once."""
    yield from ODD_VALUES
    if isinstance(value, dict):
        yield dict.fromkeys(value, 0)
        for key, item in value.items():
            yield {key: item}
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: changed} for changed in mutations(item))
    elif isinstance(value, list) and value:
        yield from ([*value, changed] for changed in mutations(value[0]))


def mutated_examples(bundle):
    examples = [example for each in bundle["definitions"].values() for example in each.get("examples", ())]
    return [{"text": json.dumps(value)} for each in examples for value in (each, *mutations(each))]


def type_check(checkout, project, *files, module="nodenext", resolution="nodenext"):
    tsc = checkout / "typescript/node_modules/typescript/bin/tsc"
    options = ["--strict", "--target", "es2022", "--module", module, "--moduleResolution", resolution]
    run("node", tsc, *options, *files, cwd=project)


@each_family
def test_passes_every_vector(project, family):
    for vector, verdict in judged(project, family, vectors(family)):
        assert verdict["isValid"] == ("line" in verdict) == vector["valid"], vector["name"]
        if "pointer" in vector:
            assert [each["pointer"] for each in verdict["problems"]] == [vector["pointer"]], vector["name"]


@each_family
def test_agrees_with_python_on_verdicts_problems_and_round_trips(project, family):
    parse = getattr(agent_events, family).parse
    cases = vectors(family) + mutated_examples(agent_events.schema(family))
    for case, verdict in judged(project, family, cases):
        try:
            event, expected = parse(source_of(case)), []
        except InvalidEvent as error:
            expected = [(each.pointer, each.code) for each in error.problems]
        if re.search(": (NaN|-?Infinity)$", case.get("name", "")):
            expected = [("", expected[0][1])]  # JSON.parse stops at the word, before there is a place
        assert [(each["pointer"], each["code"]) for each in verdict.get("problems", ())] == expected, case
        assert verdict["isValid"] == (not expected), case
        if not expected:
            assert verdict["guards"] == [f"is{type(event).__name__}"], case
            assert as_doubles(dumps(parse(verdict["line"]))) == as_doubles(dumps(event)), case


def test_writes_every_character_as_python_does(project):
    characters = " ".join(map(chr, [*range(0x10000), 0x1F600]))
    line = dumps(agent_events.apex.TextDeltaEvent(text=characters))
    [(_, verdict)] = judged(project, "apex", [{"text": line}])
    assert verdict["line"] == line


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


def test_the_code_in_the_docs_compiles_and_prints_what_it_says(checkout, project):
    blocks = re.findall(r"```ts\n(.*?)```", (ROOT / "docs/typescript.md").read_text("utf-8"), re.DOTALL)
    assert blocks
    for number, block in enumerate(blocks):
        (project / f"docs{number}.ts").write_text(block, "utf-8")
        type_check(checkout, project, f"docs{number}.ts")
        printed = run("node", f"docs{number}.js", cwd=project).stdout
        assert printed.splitlines() == re.findall("// prints: (.*)", block)


@each_family
def test_the_benchmark_times_both_contenders(checkout, project, tmp_path, family):
    lines = [each["text"] for each in vectors(family) if each["level"] == "schema"]
    (tmp_path / "log.jsonl").write_text("\n".join(lines), "utf-8")
    seconds = json.loads(
        run("node", checkout / "typescript/bench.mjs", family, tmp_path / "log.jsonl").stdout
    )
    assert list(seconds) == ["ours", "peer"]
    assert all(each > 0 for each in seconds.values())


def test_a_new_family_needs_no_code(checkout, install, tmp_path):
    """With the keywords and awkward names that no shipped family has."""
    example = {"type": 'it\'s "new"', "code": "😀😀", "tags": ["a"], "scores": {"unit": "m", "a": 0.5}}
    scores = {"properties": {"unit": {"type": "string"}}, "additionalProperties": {"type": "number"}}
    event = {
        "title": "Http2xxEvent",
        "description": "Ends a comment */ throw 1 /* and ${more}",
        "examples": [example],
        "type": "object",
        "required": ["type", "code"],
        "properties": {
            "type": {"const": example["type"]},
            "code": {"type": "string", "minLength": 2, "maxLength": 2},
            "tags": {"type": "array", "minItems": 1, "items": {"enum": ["a", *map(str, range(300))]}},
            "scores": {"type": "object"} | scores,
            "constructor": {"type": "boolean"},
        },
    }
    (tmp_path / "newcomer").mkdir()
    (tmp_path / "newcomer/event.json").write_text(json.dumps(event))
    bundle = load_family(tmp_path / "newcomer").bundle.document
    grown = shutil.copytree(checkout, tmp_path / "checkout", symlinks=True)
    (grown / "python/agent_events/bundles/newcomer.schema.json").write_text(json.dumps(bundle))

    oracle, codes = Oracle(bundle), set()
    for case, verdict in judged(install(grown), "newcomer", mutated_examples(bundle)):
        assert verdict["isValid"] == oracle.accepts_text(case["text"].encode()), case
        assert verdict["guards"] == ["isHttp2xxEvent"] if verdict["isValid"] else verdict["problems"], case
        codes |= {(each["pointer"], each["code"]) for each in verdict.get("problems", ())}
    assert {("/code", "bad_length"), ("/tags", "bad_length"), ("/scores/a", "wrong_type")} <= codes
