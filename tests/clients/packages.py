"""Writes a package with `vendor --lang`, gives it more vectors, and runs its language's tools on it."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from click.testing import CliRunner

from agent_events.cli import main
from clients.toolchains import run

# A family of the names and rules that a generator is most likely to get wrong.
AWKWARD = Path(__file__).parent / "awkward"


class Toolchain(NamedTuple):
    """Commands to run in the package's folder. Each must exit with 0."""

    test: list[str]
    lint: list[str]
    env: dict[str, str] | None = None

    def run(self, commands, folder):
        environment = os.environ | (self.env or {})
        return "".join(run("sh", "-c", command, cwd=folder, env=environment).stdout for command in commands)


TOOLCHAINS = {
    # Its build is javac -Xlint. A short run is quicker without the optimising compiler.
    "java": Toolchain(
        ["mvn -B -q test -Dmaven.compiler.failOnWarning"],
        [],
        {"JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"},
    ),
    # Its build is strict tsc.
    "typescript": Toolchain(["npm install --no-audit --no-fund", "npm test"], []),
    # -trimpath lets packages in different folders share the build cache.
    "go": Toolchain(["go test ./..."], ["! gofmt -l . | grep .", "go vet ./..."], {"GOFLAGS": "-trimpath"}),
    "rust": Toolchain(
        ["cargo test"],
        ["cargo fmt --check", "cargo clippy --all-targets -- -D warnings"],
        # Debug information would take much of the build's time.
        {"CARGO_PROFILE_DEV_DEBUG": "false", "CARGO_INCREMENTAL": "0", "CARGO_TARGET_DIR": "target"},
    ),
}


def vendor(folder, *options, status=0):
    result = CliRunner().invoke(main, ["vendor", *map(str, (folder, *options))], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def write_package(folder, language, families, *options):
    vendor(
        folder, "--lang", language, *(each for family in families for each in ("--family", family)), *options
    )
    return folder


def add_vectors(folder, family, vectors):
    lines = "".join(json.dumps(vector) + "\n" for vector in vectors)
    (folder / f"{family}.more.conformance.jsonl").write_text(lines)


def build_and_test(folder, language):
    """Runs the package's own test and the language's linters."""
    toolchain = TOOLCHAINS[language]
    toolchain.run(toolchain.test + toolchain.lint, folder)
    return folder
