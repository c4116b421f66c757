"""The manual's example of a user's own family, followed step by step."""

import json
import re

import pytest

from common import ROOT, run

PAGE = (ROOT / "docs/activities.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"^```{language}\n(.*?)^```", PAGE, re.M | re.S)[1]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "helpdesk.json").write_text(block("json"))
    assert run("codegen", "helpdesk.json", "--out", "helpdesk", cwd=folder)[0] == 0
    (folder / "helpdesk/hooks.py").write_text(block("python"))
    (folder / "ticket.jsonl").write_text(block("jsonl"))
    return folder


def command(project, *arguments, without=None):
    log = "".join(line for line in block("jsonl").splitlines(True) if not without or without not in line)
    return run(*arguments, "-", "--family", "helpdesk", stdin=log.encode(), cwd=project)[:2]


def test_its_timeline_is_the_one_on_the_page(project):
    typed, printed = block("console").split("\n", 1)
    assert run(*typed.split()[2:], cwd=project)[:2] == (0, printed)


def test_it_has_a_row(project):
    row = json.loads(command(project, "runs", "--format", "json")[1])
    assert [row[key] for key in ("family", "run", "outcome", "seconds")] == [
        "helpdesk",
        "T-7",
        "succeeded",
        4,
    ]


def test_it_has_an_export(project):
    frames = command(project, "convert", "--to", "ag-ui")[1].split("\n\n")[:-1]
    events = [json.loads(frame.removeprefix("data: ")) for frame in frames]
    assert (events[-1]["type"], events[-1]["runId"]) == ("RUN_FINISHED", "T-7")
    assert "Your parcel left on Monday." in [event.get("delta") for event in events]


@pytest.mark.parametrize(
    ("without", "finding"), [(None, " 0 out of order"), ("reply", "no reply"), ("closed", "cut off")]
)
def test_its_order_is_checked(project, without, finding):
    status, out = command(project, "validate", "--order", without=without)
    assert (status, finding in out) == (bool(without), True)
