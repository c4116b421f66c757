"""Times each language's generated `parse` beside its best generic validator followed by a typed decode."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from .timing import report
from .workloads import FAMILIES, Workloads, texts


class Client(NamedTuple):
    """The last command prints lines of FAMILY WORKLOAD OUR_SECONDS PEER_SECONDS, for one pass over a file."""

    package: str
    commands: list[str]


CLIENTS = {
    "java": Client("events", ["mvn -B -q compile dependency:copy-dependencies", "sh race.sh"]),
    "typescript": Client("typed-events", ["cd events && npm install", "npm install", "node bench.mjs"]),
    "go": Client("events", ["go mod tidy", "go run ."]),
    "rust": Client("events", [f"{shlex.quote(sys.executable)} peer_types.py", "cargo run --release"]),
}


def race(language: str, workloads: Workloads, scratch: Path) -> None:
    client = CLIENTS[language]
    folder = Path(shutil.copytree(Path(__file__).parent / language, scratch / language))
    options = ["--lang", language, "--package", client.package, *(f"--family={each}" for each in FAMILIES)]
    _run([sys.executable, "-m", "agent_events", "vendor", "events", *options], folder)
    (folder / "workloads").mkdir()
    counts = {}
    for family in FAMILIES:
        for kind in (workloads.small, workloads.mixed, workloads.nested):
            lines = texts(kind(family))
            counts[family, kind.__name__] = len(lines)
            (folder / f"workloads/{family}.{kind.__name__}.jsonl").write_bytes(b"\n".join(lines) + b"\n")
    *_, results = (_run(["sh", "-c", command], folder) for command in client.commands)
    for family, name, ours, peer in map(str.split, results.splitlines()):
        report(
            f"{language} parse, {family} {name}",
            counts[family, name],
            float(ours),
            float(peer),
        )


def _run(command: list[str], folder: Path) -> str:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout
