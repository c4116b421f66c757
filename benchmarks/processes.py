"""Whole processes against their peers: the commands, and a cold import."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from agent_events.contract.naming import find_family

from .timing import Race, Work
from .workloads import OUTSIDE, SETS, Workloads, texts

BIN = Path(sys.executable).parent

_PEERS_FIRST_EVENT = """
from ag_ui.core import Event
from pydantic import TypeAdapter
TypeAdapter(Event).validate_json('{"type":"TEXT_MESSAGE_CONTENT","messageId":"1","delta":"a"}')
"""
_BARE_LOOP = """
import json, sys, jsonschema_rs
is_valid = jsonschema_rs.JsonTextValidator(json.load(open(sys.argv[1])), validate_formats=False).is_valid
sys.exit(not all(map(is_valid, open(sys.argv[2], "rb"))))
"""
# The generator without its vectors, which the peer does not make.
_MODELS_ALONE = """
import sys
from pathlib import Path
from agent_events.contract.loading import load_family
from agent_events.contract.modelling import contract_of
from agent_events_codegen import python
from agent_events_codegen.python.reference import reference_page
contract = contract_of(load_family(sys.argv[1]))
python.tidy({Path(name): code for name, code in python.emit(contract, ".catalog").items()})
reference_page(contract)
"""
# As a module, since the jsonschema package installs a `jsonschema` command too.
_SOURCEMETA = [sys.executable, "-m", "sourcemeta_jsonschema", "validate", "--fast"]


def run(command: list[str | Path], cwd: Path | None = None) -> bytes:
    process = subprocess.run(command, cwd=cwd, capture_output=True, check=False)
    if process.returncode:
        sys.exit(f"{command} failed:\n{(process.stdout + process.stderr).decode()[-2000:]}")
    return process.stdout


def quietly(*command: str | Path) -> Work:
    return partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True)


def write_log(path: Path, lines: list[bytes], repeats: int = 1) -> Path:
    block = b"".join(line + b"\n" for line in lines)
    with path.open("wb") as file:
        file.writelines(block for _ in range(repeats))
    return path


def races(workloads: Workloads, families: list[str], folder: Path) -> Iterator[Race]:
    race = partial(Race, rounds=2, clock=time.perf_counter)
    command = partial(quietly, BIN / "agent-events")
    for family in families:
        module = family if family == OUTSIDE else f"agent_events.{family}"
        program = f"import {module}; {module}.parse({texts(workloads.small(family, 1))[0]!r})"
        ours, peer = (quietly(sys.executable, "-c", each) for each in (program, _PEERS_FIRST_EVENT))
        yield race(f"import {family}", 1, ours, peer, rounds=9)

        # The outside family's mixed events are several times as long, so it has a tenth as many.
        count = 100_000 if family == OUTSIDE else 1_000_000
        log = write_log(folder / "log.jsonl", texts(workloads.mixed(family)), count // 5000)
        bundle, named = Path(find_family(family).bundle.source), ["--family", family] * (family == OUTSIDE)
        validate = command("validate", *named, log)
        yield race(
            f"validate, beside a loop {family}",
            count,
            validate,
            quietly(sys.executable, "-c", _BARE_LOOP, bundle, log),
        )
        yield race(
            f"validate, beside Sourcemeta {family}",
            count,
            validate,
            quietly(*_SOURCEMETA, bundle, log),
            rounds=1,
        )
        if shutil.which("jq"):
            jq = quietly("jq", "-c", ".", log)
            yield race(
                f"convert --to jsonl {family}",
                count,
                command("convert", "--to", "jsonl", *named, log),
                jq,
                rounds=1,
            )
            yield race(f"runs {family}", count, command("runs", *named, log), jq, rounds=1)
    for file in (SETS / f"{name}.json" for name in ("openai", "github") if SETS.is_dir()):
        peer = quietly(
            *(
                BIN / "datamodel-codegen",
                "--input",
                file,
                "--input-file-type",
                "jsonschema",
                "--disable-warnings",
            ),
            *("--output-model-type", "pydantic_v2.BaseModel", "--formatters", "builtin"),
        )
        yield race(
            f"codegen, vectors aside {file.stem}", 1, quietly(sys.executable, "-c", _MODELS_ALONE, file), peer
        )
        yield race(
            f"codegen, whole {file.stem}", 1, command("codegen", file, "--out", folder / file.stem), peer
        )
