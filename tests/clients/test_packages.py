"""What every language's package must pass: its own test of the vectors, and its linters."""

import json

import pytest

from agent_events.catalog import FAMILIES
from clients.packages import AWKWARD, TOOLCHAINS, vendor

pytestmark = pytest.mark.parametrize("language", TOOLCHAINS)


def test_the_package_passes_its_vectors_and_linters(package, language):
    written = {path.name.partition(".")[0] for path in package(language).glob("*.conformance.jsonl")}
    assert written == {*FAMILIES, AWKWARD.name}
    assert (package(language) / "README.md").is_file()


def test_build_output_does_not_upset_the_check(package, language):
    vendor(package(language), "--check")


def test_its_test_fails_on_a_vector_of_the_users_own_that_is_wrong(package, language):
    folder, toolchain = package(language), TOOLCHAINS[language]
    mine = folder / f"{AWKWARD.name}.mine.conformance.jsonl"
    mine.write_text(
        json.dumps({"name": "my own vector", "level": "schema", "valid": True, "text": "[]"}) + "\n"
    )
    try:
        with pytest.raises(AssertionError, match="my own vector"):
            toolchain.run(toolchain.test, folder)
    finally:
        mine.unlink()
