"""The Rust client, built as a user would: vendor the schemas, then compile."""

import json
import os
import re
import sys
from functools import partial
from typing import NamedTuple

import pytest

from agent_events.runtime.limits import MAX_EVENT_BYTES
from clients.toolchains import copy_source, run


class Client(NamedTuple):
    build: str
    program: str
    test: str
    passed: str


CLIENTS = {
    "Rust": Client("cargo build", "target/debug/validate-events", "cargo test", "test conformance ... ok"),
}
# Debug information would take much of the build's time.
ENVIRONMENT = os.environ | {"CARGO_PROFILE_DEV_DEBUG": "false", "CARGO_TARGET_DIR": "target"}

GOOD = '{"type":"text-delta","text":"a\u2028b"}'


@pytest.fixture(scope="module", params=CLIENTS)
def language(request):
    return request.param


@pytest.fixture(scope="module")
def folder(language, tmp_path_factory):
    folder = copy_source(f"examples/{language.lower()}", tmp_path_factory.mktemp("client"))
    run(sys.executable, "-m", "agent_events", "vendor", "schemas", cwd=folder)
    run(*CLIENTS[language].build.split(), cwd=folder, env=ENVIRONMENT)
    return folder


@pytest.fixture
def validate(language, folder, tmp_path):
    """Runs away from the vendored folder, which the program must have embedded."""
    return partial(run, folder / CLIENTS[language].program, cwd=tmp_path)


def test_passes_the_vectors_but_for_its_known_gaps(language, folder):
    client = CLIENTS[language]
    assert client.passed in run(*client.test.split(), cwd=folder, env=ENVIRONMENT).stdout


def test_reads_a_file_as_people_save_it(validate, tmp_path):
    (tmp_path / "log").write_bytes(f"\ufeff{GOOD}\r\n\r\n  {GOOD}\n \n{GOOD}".encode())
    assert validate("apex", "log").stdout == "3 events, 0 invalid\n"


def test_reports_each_failing_field_of_the_events_own_type(validate, tmp_path):
    lines = [
        GOOD,
        '{"type":"tool-result","toolCallId":7}',
        "",
        '{"type":"text-delt"}',
        '{"type":"trace-record","record":{"type":"init","timestamp":"2026-03-14T09:26:53Z","agentId":null}}',
        GOOD[:-1],
        '{"type":"trace-record","record":{"type":"pause"}}',
    ]
    (tmp_path / "log").write_text("\n".join(lines), "utf-8")
    *problems, totals = validate("apex", "log", status=1).stdout.splitlines()
    places = [re.match(r'log:(\d+): "(.*?)": .', problem).expand(r"\1\2") for problem in problems]
    init = [f"5/record/{key}" for key in ("activeTools", "model", "sessionId", "systemPromptHash")]
    assert places == ["2/toolCallId", "2/toolName", "4/type", *init, "6", "7/record/type"]
    assert totals == "6 events, 5 invalid"


def test_prints_no_control_character_and_no_long_value(validate, tmp_path):
    events = [
        {"type": "\x1b[2J" * 9999},
        {"type": "ScreenshotEvent", "screenshot": "\x1b[2J" * 9999},
        {"type": "MobileAgentInitEvent", "vision": {"\x1b[2J" * 9999: 1}},
    ]
    (tmp_path / "log").write_text("\n".join(map(json.dumps, events)))
    report = validate("mobilerun", "log", status=1).stdout
    assert "/vision/" in report
    assert all(line.isprintable() and len(line) < 500 for line in report.splitlines())


def test_says_why_it_cannot_run(validate, tmp_path):
    (tmp_path / "log").write_bytes(b"\n" + b"x" * (MAX_EVENT_BYTES + 9))
    assert re.match("log:2: .*64 MiB", validate("apex", "log", status=2).stderr)
    assert "not vendored" in validate("apx", "log", status=2).stderr
    assert "absent" in validate("apex", "absent", status=2).stderr
    assert "usage" in validate(status=2).stderr
