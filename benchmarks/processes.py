"""Whole processes against their peers: the command, and a cold import."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from agent_events.runtime.bundles import BUNDLE_SUFFIX, BUNDLES

from .timing import Race
from .workloads import FAMILIES, Workloads, texts

BIN = Path(sys.executable).parent

_FIRST_EVENT = "from agent_events import {0}; {0}.parse({1!r})"
_PEERS_FIRST_EVENT = """
from ag_ui.core import Event
from pydantic import TypeAdapter
TypeAdapter(Event).validate_json('{"type":"TEXT_MESSAGE_CONTENT","messageId":"1","delta":"a"}')
"""
# As a module, since the jsonschema package installs a `jsonschema` command too.
_PEERS_VALIDATE = [sys.executable, "-m", "sourcemeta_jsonschema", "validate", "--fast"]


def run(command: list[str | Path], cwd: Path | None = None) -> bytes:
    process = subprocess.run(command, cwd=cwd, capture_output=True, check=False)
    if process.returncode:
        sys.exit(f"{command} failed:\n{(process.stdout + process.stderr).decode()}")
    return process.stdout


def write_log(path: Path, lines: list[bytes], repeats: int = 1) -> Path:
    block = b"".join(line + b"\n" for line in lines)
    with path.open("wb") as file:
        file.writelines(block for _ in range(repeats))
    return path


def races(workloads: Workloads, folder: Path) -> Iterator[Race]:
    for family in FAMILIES:
        program = _FIRST_EVENT.format(family, texts(workloads.small(family, 1))[0])
        ours, peer = (partial(run, [sys.executable, "-c", each]) for each in (program, _PEERS_FIRST_EVENT))
        yield Race(f"import {family}", 1, 1, ours, peer)
    for family, workload in [
        *((family, "mixed") for family in FAMILIES),
        ("apex", "small"),
        ("apex", "unknown_keys"),
    ]:
        log = write_log(folder / "million.jsonl", texts(getattr(workloads, workload)(family)), 200)
        ours = partial(run, [BIN / "agent-events", "validate", log])
        peer = partial(run, [*_PEERS_VALIDATE, BUNDLES / f"{family}{BUNDLE_SUFFIX}", log])
        yield Race(f"validate {workload} {family}", 4, 1_000_000, ours, peer, rounds=3)
