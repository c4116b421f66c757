"""`validate` and `convert`, run as a user runs them."""

import gzip
import json
import os
import signal
import subprocess
import sys
import time

import pytest

from common import COMMAND, LOGS, delta, jsonl, panda, read_all, run

NATIVE = {"value": {}, "qualified_name": "a.StartEvent", "type": "StartEvent"}


def validate(*arguments, **options):
    status, out, _ = run("validate", "--format", "json", *arguments, **options)
    *problems, totals = map(json.loads, out.splitlines())
    return status, problems, totals


def test_the_example_logs_pass():
    status, out, err = run("validate", "--order", "--strict", LOGS)
    assert (status, err) == (0, "")
    assert "111 valid, 0 invalid" in out
    assert "12 events converted" in out


def test_every_problem_is_reported_with_its_place(tmp_path):
    (tmp_path / "log").write_bytes(
        jsonl(delta(), delta(1, partId=None)) + b"\nnope\n" + jsonl({"type": "text_delta"})
    )
    assert run("validate", "log", cwd=tmp_path)[:2] == (
        1,
        "log:2: text-delta: /text: expected a string, got 1\n"
        "log:2: text-delta: /partId: expected a string, got null\n"
        "log:4: not JSON at column 1: expecting value\n"
        'log:5: text_delta: /type: unknown event type "text_delta"; did you mean "text-delta"?\n'
        "4 events in 1 file: 1 valid, 2 invalid, 1 unknown\n",
    )


def test_json_output():
    status, [problem], totals = validate("-", stdin=json.dumps([delta(), delta(None)]).encode())
    assert status == 1
    assert problem == {
        "file": "<stdin>",
        "line": 1,
        "index": 1,
        "type": "text-delta",
        "pointer": "/text",
        "code": "wrong_type",
        "message": "expected a string, got null",
    }
    assert [totals[key] for key in ("events", "valid", "invalid", "unknown")] == [2, 1, 1, 0]


@pytest.mark.parametrize(
    ("event", "flags", "codes"),
    [
        ({"type": "new"}, [], ["unknown_type"]),
        ({"type": "new"}, ["--allow-unknown"], []),
        (delta(), ["--family", "pandaagi"], ["unknown_type"]),
        (delta(subagentID="w"), [], []),
        (delta(subagentID="w"), ["--strict"], ["unknown_key"]),
        ({"type": "error", "error": {"any": 1}}, ["--strict"], []),
        (panda("web_search_result", [{"url": "", "title": "", "rank": 1}]), ["--strict"], ["unknown_key"]),
        (NATIVE, ["--strict"], []),
        (
            {"type": "FastAgentResponseEvent", "thought": "", "tool_call_status": {}},
            ["--canonical"],
            ["wrong_type"],
        ),
    ],
)
def test_flags(event, flags, codes):
    # Several times, since all but the first can take the bulk path.
    status, problems, _ = validate(*flags, "-", stdin=jsonl(event) * 3)
    assert (status, [each["code"] for each in problems]) == (len(codes), codes * 3)


def test_native_events_are_counted():
    assert validate("-", stdin=jsonl({"type": "StartEvent"}, NATIVE) * 50)[2]["converted"] == 50


def test_a_folder(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "a/b/deep.NDJSON.gz").write_bytes(gzip.compress(jsonl(delta())))
    (tmp_path / "a/notes.txt").write_text("hello")
    (tmp_path / "none.json").write_text("[]")
    status, out, _ = run("validate", ".", cwd=tmp_path)
    assert (status, out.splitlines()) == (
        0,
        [
            "none.json: empty: it holds no events",
            "1 other file skipped",
            "1 event in 2 files: 1 valid, 0 invalid, 0 unknown",
        ],
    )


def test_what_cannot_run_exits_with_2(tmp_path):
    assert "no event files" in run("validate", tmp_path)[2]
    for arguments in ([tmp_path], [tmp_path / "absent"], [], ["--family", "x", LOGS]):
        assert run("validate", *arguments)[0] == 2
    (tmp_path / "a.json").symlink_to("nowhere")
    (tmp_path / "b.json").write_bytes(jsonl(delta()))
    status, [problem], totals = validate(tmp_path)
    assert (status, problem["code"], totals["valid"]) == (2, "unreadable", 1)


def test_many_files_give_one_report_on_any_number_of_cores(tmp_path):
    for number in range(12):
        (tmp_path / f"{number}.jsonl").write_bytes(jsonl(delta("x" * 200_000), delta(number), NATIVE) * 10)
    alone = run("validate", "--jobs", "1", tmp_path)
    assert "240 valid, 120 invalid" in alone[1]
    assert run("validate", "--jobs", "3", tmp_path) == alone


@pytest.mark.parametrize(
    "command", [["validate"], ["validate", "--format", "json"], ["convert", "--to", "sse"], ["show"]]
)
def test_event_text_never_reaches_the_terminal_raw(command, tmp_path):
    nasty = "\x1b[2J\x07\x9b\r\u202e\ud83d"
    events = [delta(nasty, subagentId=nasty), {"type": nasty}, {"type": "subagent-complete", "status": nasty}]
    (tmp_path / "\x1b.jsonl").write_bytes(jsonl(*events))
    _, out, err = run(*command, tmp_path)
    assert "\\u001b" in out
    assert (out + err).replace("\n", "").isprintable()


def test_any_locale():
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    text = '{"type":"text-delta","text":"é😀"}\n'
    assert run("convert", "-", "--to", "jsonl", stdin=text.encode(), env=ascii_only) == (0, text, "")


@pytest.mark.parametrize("target", ["jsonl", "sse"])
@pytest.mark.parametrize("log", sorted(LOGS.iterdir()), ids=lambda log: log.name)
def test_convert_writes_the_canonical_form(log, target):
    status, out, _ = run("convert", log, "--to", target)
    assert (status, read_all(out.encode())) == (0, read_all(log))
    assert run("validate", "--canonical", "-", stdin=out.encode())[0] == 0


def test_convert_reports_a_bad_event_and_keeps_the_rest():
    status, out, err = run(
        "convert", "-", "--to", "sse", stdin=jsonl(delta(1), delta("\n\ndata: x"), {"type": "new"})
    )
    assert (status, err) == (1, "<stdin>:1: text-delta: /text: expected a string, got 1\n")
    assert out == 'data: {"type":"text-delta","text":"\\n\\ndata: x"}\n\ndata: {"type":"new"}\n\n'


@pytest.mark.parametrize(
    ("command", "event"),
    [(["validate"], delta(1)), (["convert", "--to", "jsonl"], delta()), (["show"], delta("a\n"))],
)
@pytest.mark.parametrize("ending", ["closed pipe", "ctrl-c"])
def test_a_live_pipe_and_its_ending(command, event, ending):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *command, "-"], bufsize=0, **pipes) as process:
        process.stdin.write(jsonl(event))
        assert process.stdout.readline()
        if ending == "ctrl-c":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
            process.stdin.write(jsonl(event))
        assert (process.wait(), process.stderr.read()) == (130 if ending == "ctrl-c" else 141, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_long_work_shows_a_bar_on_a_terminal():
    ours, theirs = os.openpty()
    os.set_blocking(ours, False)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": theirs}
    with subprocess.Popen(
        [*COMMAND, "validate", "-"], bufsize=0, env=os.environ | {"TERM": "xterm"}, **pipes
    ) as process:
        drawn = b""
        with os.fdopen(ours, "rb", buffering=0) as terminal:
            for _ in range(600):
                process.stdin.write(jsonl(delta()))
                time.sleep(0.05)
                if b"/?" in (drawn := drawn + (terminal.read() or b"")):
                    break
            out, _ = process.communicate()
    os.close(theirs)
    assert b"/?" in drawn
    assert out.count(b"\n") == 1


def test_a_cut_off_gzip_file_is_one_problem_at_its_last_line(tmp_path):
    packed = gzip.compress(jsonl(*(delta(str(number)) for number in range(1000))))
    (tmp_path / "cut.gz").write_bytes(packed[: len(packed) // 2])
    _, [problem], totals = validate(tmp_path / "cut.gz")
    assert (problem["code"], problem["line"]) == ("cut_off", totals["valid"] + 1)


def test_a_truncated_log_ends_an_ag_ui_run_in_an_error():
    status, out, _ = run("convert", "-", "--to", "ag-ui", stdin=jsonl(delta()) + b'{"type": "te')
    assert (status, "RUN_ERROR" in out, "RUN_FINISHED" in out) == (1, True, False)
