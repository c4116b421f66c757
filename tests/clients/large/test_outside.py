"""Each language on other people's schemas, on the official suite, and on mutants: `nox -s clients_large`."""

import json
from importlib import import_module

import pytest

from agent_events.catalog import FAMILIES
from agent_events.contract.drafts import DRAFTS
from agent_events.contract.errors import ContractError
from agent_events.contract.loading import load_family
from agent_events.contract.modelling import contract_of
from agent_events.contract.naming import find_family
from clients.mutants import answer, mutants
from clients.packages import TOOLCHAINS, add_vectors, build_and_test, write_package
from clients.toolchains import ROOT

SETS = ROOT.parent / "shared/schema-sets"
PATHS = [
    "ag-ui/schema.json",
    *(f"{name}.json" for name in ("anthropic", "codex", "github", "openai", "pydantic", "zod")),
]

pytestmark = pytest.mark.parametrize("language", TOOLCHAINS)
needs_sets = pytest.mark.skipif(not SETS.is_dir(), reason="the outside schemas are not beside the checkout")


def test_agrees_with_python_on_20000_mutants(language, tmp_path):
    write_package(tmp_path, language, FAMILIES)
    for name, family in FAMILIES.items():
        add_vectors(tmp_path, name, mutants(family, tmp_path, -(-20_000 // len(FAMILIES))))
    build_and_test(tmp_path, language)


@needs_sets
@pytest.mark.parametrize("path", PATHS)
def test_takes_an_outside_set(language, path, tmp_path):
    family = find_family(SETS / path)
    write_package(tmp_path, language, [SETS / path])
    add_vectors(tmp_path, family.name, mutants(family, tmp_path, 500))
    build_and_test(tmp_path, language)


@needs_sets
@pytest.mark.parametrize(("folder", "draft"), [("draft7", 7), ("draft2020-12", 2020)])
def test_gives_no_wrong_verdict_on_the_official_suite(language, folder, draft, tmp_path, capsys):
    """Each group that the language takes is one event of a family, with the group's schema as its `value`."""
    files = sorted((SETS / "json-schema-test-suite" / folder).glob("*.json"))
    groups = [group for file in files for group in json.loads(file.read_bytes())]
    emit, cases, refused = import_module(f"agent_events_codegen.{language}").emit, {}, 0
    for number, group in enumerate(groups):
        try:
            contract = contract_of(
                load_family(write_group(tmp_path / f"alone{number}", number, group, draft))
            )
        except ContractError:
            continue  # it needs a remote schema
        try:
            emit([contract], None)
        except ContractError:
            refused += len(group["tests"])
            continue
        # Bundled, so that the groups' own ids cannot clash.
        (suite := tmp_path / "suite").mkdir(exist_ok=True)
        bundle = contract.family.bundle.document
        event = {key: bundle[key] for key in ("$schema", "definitions")} | bundle["oneOf"][0]
        (suite / f"case{number}.json").write_text(json.dumps(event))
        for case in group["tests"]:
            name = f"{number}. {group['description']}: {case['description']}"
            cases[name] = json.dumps({"type": f"case{number}", "value": case["data"]}), case["valid"]
    family = load_family(tmp_path / "suite")
    vectors = [answer(family, name, text) | {"valid": valid} for name, (text, valid) in cases.items()]
    add_vectors(write_package(tmp_path / "package", language, [tmp_path / "suite"]), "suite", vectors)
    build_and_test(tmp_path / "package", language)
    with capsys.disabled():
        print(f"\n{language}, {folder}: {len(cases)} cases taken, {refused} refused, none wrong")
    assert len(cases) > refused


def write_group(folder, number, group, draft):
    folder.mkdir()
    schema = group["schema"]
    (folder / "value.json").write_text(json.dumps(schema))
    event = {
        "$schema": DRAFTS[draft],
        "title": f"Case{number}",
        "type": "object",
        "properties": {"type": {"const": f"case{number}"}, "value": {"$ref": "value.json"}},
        "required": ["type", "value"],
    }
    (folder / "event.json").write_text(json.dumps(event))
    return folder / "event.json"
