"""`agent-events runs`."""

import csv
import io
import json

import pytest

from common import LOGS, delta, jsonl, panda, run

START = {"type": "StartEvent"}


def result(success, reason):
    return {"type": "ResultEvent", "success": success, "reason": reason, "steps": 1}


def spent(tokens):
    usage = {"request_tokens": tokens, "response_tokens": 1, "total_tokens": tokens + 1, "requests": 1}
    return {"type": "ManagerResponseEvent", "response": "", "usage": usage}


def rows(*arguments, stdin=b""):
    status, out, err = run("runs", "--format", "json", *arguments, stdin=stdin)
    return status, [json.loads(line) for line in out.splitlines()], err


def test_a_row_holds_what_the_log_says_and_null_for_the_rest():
    call = {"tool_name": "read", "input_params": {}}
    log = [
        panda("tool_start", call) | {"timestamp": "2026-05-01T10:00:00+02:00"},
        delta(),
        panda("error", call | {"error": "gone"}) | {"timestamp": "2026-05-01T10:00:01.5+02:00"},
        panda("error", {"error": "no credit"}) | {"timestamp": "2026-05-01T10:00:03+02:00"},
    ]
    same = {"file": "<stdin>", "run": None, "invalid": 0, "usage": None}
    status, [first, second], _ = rows("-", stdin=jsonl(*log))
    assert status == 0
    assert first == same | {
        "family": "pandaagi",
        "outcome": "failed",
        "reason": "no credit",
        "started": "2026-05-01T10:00:00+02:00",
        "seconds": 3,
        "events": 3,
        "tool_calls": 1,
        "failed_calls": 1,
    }
    assert second == same | {
        "family": "apex",
        "outcome": "unknown",
        "reason": None,
        "started": None,
        "seconds": None,
        "events": 1,
        "tool_calls": 0,
        "failed_calls": 0,
    }


def test_each_run_has_its_own_figures_and_every_line_is_counted():
    broken, new = {"type": "ResultEvent"}, {"type": "NewEvent"}
    log = [
        new,
        START,
        spent(10),
        broken,
        result(False, "down"),
        START,
        spent(20),
        result(True, "ok"),
        new,
        broken,
    ]
    status, found, err = rows("-", stdin=jsonl(*log))
    assert [
        (row["reason"], row["usage"]["input_tokens"], row["events"], row["invalid"]) for row in found
    ] == [
        ("down", 10, 4, 1),
        ("ok", 20, 4, 1),
    ]
    assert (status, "<stdin>:4:" in err, "<stdin>:10:" in err) == (1, True, True)


@pytest.mark.parametrize("command", [["runs"], ["show"], ["show", "--format", "json"]], ids=" ".join)
def test_a_log_of_no_known_event_is_a_problem(command):
    status, _, err = run(*command, "-", stdin=jsonl({"type": "turn.failed"}))
    assert (status, err) == (1, "<stdin>: the log holds no event of a known type\n")
    assert run(*command, "-", stdin=b"[]")[0] == 0


def test_a_file_that_cannot_be_read_stops_no_other(tmp_path):
    (tmp_path / "a.jsonl").symlink_to(tmp_path / "gone")
    (tmp_path / "b.jsonl").write_bytes(jsonl(delta()))
    status, found, err = rows(tmp_path)
    assert (status, len(found), "a.jsonl: cannot be read" in err) == (2, 1, True)


def test_event_text_is_never_a_formula_or_a_second_row():
    reasons = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", 'a",\n=1', "a;=1", "\ud83d"]
    out = run("runs", "-", "--format", "csv", stdin=jsonl(*(result(False, each) for each in reasons)))[1]
    found = list(csv.DictReader(io.StringIO(out)))
    assert [row["reason"] for row in found] == [
        *["'=1+1", "'+1", "'-1", "'@SUM(A1)", "' =1", "'\\t=1", "'\\r=1", 'a",\\n=1', "a;=1", "\ufffd"]
    ]
    assert '"a;=1"' in out


def test_csv_has_the_columns_and_values_of_json():
    log = LOGS / "mobilerun.jsonl"
    [cells] = csv.DictReader(io.StringIO(run("runs", log, "--format", "csv")[1]))
    [row] = rows(log)[1]
    assert json.loads(cells.pop("usage")) == row.pop("usage")
    assert cells == {key: "" if value is None else str(value) for key, value in row.items()}


def test_the_table_lines_up_and_holds_no_escape_code():
    log = [spent(1999), spent(0) | {"usage": None}, result(False, "\x1b[2J\n"), result(True, "")]
    assert run("runs", "-", stdin=jsonl(*log))[1].splitlines() == [
        "file     family     run  outcome    started  seconds  events  invalid  calls  failed  tokens  reason",  # noqa: E501
        "<stdin>  mobilerun  -    failed     -              -       3        0      0       0  2,000+  \\u001b[2J\\n",  # noqa: E501
        "<stdin>  mobilerun  -    succeeded  -              -       1        0      0       0       -  -",
    ]


def test_many_cores_give_the_rows_of_one(tmp_path):
    for number in range(6):  # large enough to be spread
        log = [delta("x" * 1_000_000)] * 3 + [delta(1), result(True, str(number))]
        (tmp_path / f"{number}.jsonl").write_bytes(jsonl(*log))
    alone = rows(tmp_path, "--jobs", "1")
    assert rows(tmp_path, "--jobs", "2") == alone
    assert [row["reason"] for row in alone[1][1::2]] == list("012345")
