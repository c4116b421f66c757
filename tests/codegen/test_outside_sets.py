"""Other people's schemas, where they lie beside the checkout: the official suite, and real contracts."""

import json
from contextlib import nullcontext
from itertools import count

import pytest

from agent_events import InvalidEvent, dumps, testing
from agent_events.contract.oracle import same_json
from common import ROOT
from generating import event, generated, write

SETS = ROOT.parent / "shared/schema-sets"
DRAFTS = {
    "draft7": "http://json-schema.org/draft-07/schema#",
    "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
}
EVENT_TYPES = {
    "ag-ui/schema": 31,
    "anthropic": 6,
    "codex": 88,
    "github": 224,
    "openai": 59,
    "pydantic": 4,
    "zod": 4,
}

pytestmark = [
    pytest.mark.outside,
    pytest.mark.skipif(not SETS.is_dir(), reason="the sets are not ours to ship"),
]


def is_local(group):
    """Whether it needs no remote schema. A few use the suite's remote address only as an id."""
    text = json.dumps(group["schema"])
    ids = {part.split('"')[0].rpartition("/")[2] for part in text.split('"$id": "')[1:]}
    targets = {
        part.split('"')[0].partition("#")[0].rpartition("/")[2]
        for key in ("$ref", "$schema")
        for part in text.split(f'"{key}": "')[1:]
    }
    return "localhost:1234" not in text or targets <= {"", "schema", *ids}


@pytest.mark.parametrize(("draft", "least"), [("draft7", 894), ("draft2020-12", 1238)])
def test_the_official_suite(tmp_path, draft, least):
    files = sorted((SETS / "json-schema-test-suite" / draft).glob("*.json"))
    groups = [group for file in files for group in json.loads(file.read_bytes()) if is_local(group)]
    # Each schema is a field of an event. Those that share an `$id` go in different families.
    batches = {}
    for number, group in enumerate(groups):
        ids = {part.split('"')[0] for part in json.dumps(group["schema"]).split('"$id": "')[1:]}
        batch = next(batches[n] for n in count() if not batches.setdefault(n, ({}, set()))[1] & ids)
        batch[0][f"case{number}"] = group
        batch[1].update(ids)

    wrong, cases = [], 0
    for number, (members, _) in batches.items():
        for name, group in members.items():
            write(tmp_path / f"batch{number}/defs/{name}.json", group["schema"])
            wrapper = event(name, ["value"], value={"$ref": f"defs/{name}.json"}) | {"$schema": DRAFTS[draft]}
            write(tmp_path / f"batch{number}/{name}.json", wrapper)
        package = generated(tmp_path, tmp_path / f"batch{number}")
        for name, group in members.items():
            for case in group["tests"]:
                cases += 1
                value = {"type": name, "value": case["data"]}
                try:
                    outcome = (
                        same_json(json.loads(dumps(package.parse(json.dumps(value)))), value) or "altered"
                    )
                except InvalidEvent as error:
                    outcome = not error.problems
                if not outcome == package.is_valid(json.dumps(value)) == case["valid"]:
                    wrong.append((group["description"], case["description"], outcome))
    assert wrong == []
    assert cases >= least


@pytest.mark.parametrize("name", EVENT_TYPES)
def test_a_real_contract_generates_and_agrees_with_the_reference(tmp_path, name):
    package = generated(tmp_path, SETS / f"{name}.json")
    assert len(package.EventType) == EVENT_TYPES[name]
    [vectors] = tmp_path.glob("*/generated/*.conformance.jsonl")
    assert vectors.stat().st_size < 5_000_000
    # One of GitHub's events accepts nothing: its closed `location` declares no key, and requires two.
    with pytest.warns(match="SecretScanningAlertLocation") if name == "github" else nullcontext():
        testing.check_family(package, draws=2, mutants=3)


def test_the_fixtures_of_the_ag_ui_draft(tmp_path):
    package = generated(tmp_path, SETS / "ag-ui/schema.json")
    fixtures = [
        file for file in SETS.glob("ag-ui/fixtures/*Event/*/*.json") if not file.name.endswith(".expect.json")
    ]
    assert len(fixtures) > 50
    assert [
        file for file in fixtures if package.is_valid(file.read_bytes()) != (file.parent.name == "valid")
    ] == []
