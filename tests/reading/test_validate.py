"""`validate` as a function: folders, findings, totals, and work on several cores."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_events import validate
from agent_events.reading import checking, logs, spreading
from common import LOGS, NOW, delta, jsonl, panda, run


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def test_it_gives_what_the_command_prints(tmp_path):
    write(tmp_path, {"a.jsonl": jsonl(delta(), delta(1), {"type": "new"}), "b.json": b"[]", "c.txt": b""})
    validation = validate(tmp_path, order=True)
    lines = [*(each.to_dict() for each in validation), validation.totals.to_dict()]
    assert lines == list(
        map(json.loads, run("validate", "--order", "--format=json", tmp_path)[1].splitlines())
    )
    assert [line.get("line") for line in lines] == [2, 3, None]
    assert not validation
    assert validate([LOGS], strict=True).passed


def test_a_validation_that_was_stopped_has_no_result(tmp_path):
    validation = validate(write(tmp_path, {"a.jsonl": jsonl(delta())}))
    validation.close()
    with pytest.raises(RuntimeError, match="stopped"):
        bool(validation)


def test_a_missing_path_is_refused_at_once(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        validate(tmp_path / "absent")


def test_side_files_are_skipped_unless_named(tmp_path):
    side = {"run/macro.json": b'{"actions": []}', "run/ui_states/0003.json": b'[{"index": 1}]'}
    write(tmp_path, side | {"run/trajectory.json": b'[{"type": "StartEvent"}]'})
    totals = validate(tmp_path).totals
    assert (totals.events, totals.valid, totals.files, totals.skipped) == (1, 1, 1, 2)
    assert validate(tmp_path / "run/macro.json").totals.invalid == 1
    assert validate(tmp_path, family="apex").totals.files == 3


@pytest.mark.parametrize(
    ("glob", "left"),
    [
        ("*.sse", "bc"),
        ("old", "a"),
        ("old/", "a"),
        ("old/*.json", "ac"),
        ("old/**/c.*", "ab"),
        ("logs", "abc"),
    ],
)
def test_exclude(glob, left, tmp_path):
    folder = write(tmp_path / "logs", dict.fromkeys(["a.sse", "old/b.json", "old/1/2/c.json"], b""))
    found = validate(folder, exclude=glob).logs
    assert "".join(sorted(log.path.rpartition(os.sep)[2][0] for log in found)) == left


def test_an_event_says_that_it_has_more_problems(tmp_path):
    write(tmp_path, {"a.json": jsonl(delta(**{f"key{number}": 1 for number in range(5000)}))})
    findings = list(validate(tmp_path, strict=True))
    assert (len(findings), "more problems" in findings[-1].message) == (1000, True)


def test_a_report_quotes_no_free_text(tmp_path):
    secret = "sk-4f9a8b7c6d5e"
    events = [{"type": "trace-record", "record": secret}, {"type": secret}, [secret]]
    write(tmp_path, {"a.jsonl": jsonl(*events) + secret.encode(), "b.gz.json.gz": secret.encode()})
    report = [f"{each} {each.to_dict()}" for each in validate(tmp_path, order=True)]
    assert (len(report), [line for line in report if secret in line]) == (5, [])


@pytest.mark.parametrize("log", sorted(log.name for log in LOGS.glob("*.jsonl")))
def test_a_valid_canonical_log_needs_no_models_and_no_hooks(log):
    program = "import sys, agent_events as a; assert a.validate(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program, LOGS / log], text=True).split()
    assert [name for name in modules if "pydantic" in name or name.endswith(".hooks")] == [
        "agent_events.runtime.hooks"
    ]


def process_of(item):
    yield item, os.getpid()
    if item == 11:
        raise LookupError(item)


def test_spread_uses_other_processes_and_keeps_the_order():
    results = []
    with pytest.raises(LookupError):
        results.extend(spreading.spread(process_of, range(30), 2, weigh=lambda item: 2 << 20))
    items, processes = zip(*results, strict=True)
    assert (items, os.getpid() in processes) == (tuple(range(12)), False)


def test_workers_are_capped_at_the_limit_of_windows():
    assert spreading.worker_count(500) == 61


PIECES = [
    *[jsonl(delta()) * 9] * 4,
    jsonl(delta(1)),
    jsonl(panda("web_search", {"query": "q"})),
    jsonl({"type": "error", "error": "e"}),
    jsonl({"type": "error", "error": "e", "timestamp": NOW}),
    jsonl({"type": "error"}),
    jsonl({"type": "StartEvent"}, {"type": "StopEvent", "qualified_name": "a.StopEvent", "value": {}}),
    json.dumps(delta(extra=[delta()]), indent=2).encode() + b"\n",
    *[b'{"type": "text-delta", "text":\n', b'{"type": "te\n', b"\0\0\0", b"\r\n", b"\r", b"junk\n"],
    *[b"data: ", b"event: ping\n", b"{\n", b'{\n  "a": [\n', b"\x01\n"],
]


@settings(max_examples=2 * settings().max_examples)
@given(st.lists(st.sampled_from(PIECES), max_size=20), st.integers(1, 200))
def test_the_report_does_not_depend_on_the_ranges(tmp_path_factory, pieces, step):
    (log := tmp_path_factory.getbasetemp() / "ranges.jsonl").write_bytes(PIECES[0] + b"".join(pieces))
    with pytest.MonkeyPatch.context() as patch:
        # Small ranges, which `spread` then finds too little work for other processes.
        patch.setattr(checking, "WORTH_SPREADING", 0)
        patch.setattr(checking, "TASK_BYTES", step)
        patch.setattr(logs, "CHUNK_BYTES", 50)
        split = validate(log, jobs=2)
        report = list(split), split.totals
    whole = validate(log)
    assert report == (list(whole), whole.totals)


def test_one_large_file_is_read_by_other_processes(tmp_path):
    block = jsonl(delta("x" * 1000)) * 999 + jsonl(delta(1))
    write(tmp_path, {"a.jsonl": block * 24})
    validation = validate(tmp_path, jobs=2)
    assert [each.line for each in validation] == list(range(1000, 24_001, 1000))
    assert validation.totals.valid == 999 * 24
    results = checking.check_logs(validation.logs, checking.Options(), renderer, 2)
    assert {pid for each in results for pid in getattr(each, "output", ())} - {os.getpid()}


def renderer(outcome, position):
    return os.getpid()
