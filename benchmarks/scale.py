"""How time and memory grow with the input, through the command."""

import os
import subprocess
import time
from pathlib import Path

from .processes import BIN, write_log
from .workloads import Workloads, texts

_COMMANDS = [
    "validate",
    "validate --order",
    "convert --to jsonl",
    "convert --to sse",
    "convert --to cloudevents",
    "convert --to jsonl --redact",
    "runs",
    "convert --to ag-ui",
    "show",
    "show --format json",
]
_REPEATS = (4, 40)


def measure(command: str, *paths: Path) -> tuple[float, float]:
    """Seconds, and the peak resident memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen([BIN / "agent-events", *command.split(), *paths], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def report(workloads: Workloads, folder: Path) -> None:
    mixed = texts(workloads.mixed("apex", 28 * 180))
    start = {"type": "tool-call-start", "toolCallId": "1", "toolName": "write"}
    piece = {"type": "tool-call-delta", "toolCallId": "1", "argsTextDelta": "some more text "}
    shapes = {
        "mixed": mixed,
        "one long text": texts([{"type": "text-delta", "text": "some more text "}] * 5000),
        "one long call": texts([start] + [piece] * 5000),
    }
    print(f"\n{'ten times the input':<50}{'seconds':>12}{'then':>12}{'growth':>9}{'MB':>6}{'then':>6}")
    for name, lines in shapes.items():
        logs = [write_log(folder / f"{repeats}.jsonl", lines, repeats) for repeats in _REPEATS]
        for command in _COMMANDS:
            (short, little), (long, much) = (measure(command, log) for log in logs)
            times = f"{short:>12.2f}{long:>12.2f}{long / short:>8.1f}x"
            print(f"{command + ', ' + name:<50}{times}{little:>6.0f}{much:>6.0f}")

    quarter = write_log(folder / "quarter.jsonl", mixed, 250_000_000 // sum(map(len, mixed)))
    whole = write_log(folder / "whole.jsonl", mixed, 1_000_000_000 // sum(map(len, mixed)))
    for name, command, paths in [
        ("1 GB in one file", "validate", [whole]),
        ("1 GB in four files", "validate", [quarter] * 4),
        ("the same on one core", "validate --jobs 1", [quarter] * 4),
    ]:
        print("validate, {}: {:.1f} s, {:.0f} MB".format(name, *measure(command, *paths)))
