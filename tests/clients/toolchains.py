"""Runs the other languages' tools. One that is missing fails the test."""

import json
import shutil
import subprocess
from pathlib import Path

from agent_events.catalog import BUNDLES

ROOT = Path(__file__).parents[2]
_BUILT = shutil.ignore_patterns(
    "node_modules", "dist", "generated", "target", "schemas", "events", "Cargo.lock"
)


def find(program):
    path = shutil.which(program)
    assert path, f"{program} is not on PATH; the client tests need it"
    return path


def run(program, *arguments, status=0, **options):
    command = [find(program), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, **options)
    assert done.returncode == status, f"{command}\n{done.stdout[-6000:]}\n{done.stderr[-6000:]}"
    return done


def copy_source(folder, scratch):
    """A folder of the repository, as a fresh clone has it, at the same place under `scratch`."""
    return shutil.copytree(ROOT / folder, scratch / folder, ignore=_BUILT)


def vectors(family):
    return list(map(json.loads, (BUNDLES / f"{family}.conformance.jsonl").read_bytes().splitlines()))
