"""The code in the manual and in examples/ runs, and the manual's links lead somewhere."""

import json
import re
import runpy
import shutil
import subprocess
import sys

import httpx
import pytest

from agent_events import Code, read
from common import LOGS, ROOT, delta, jsonl, run, serving

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def blocks(page, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text(encoding="utf-8"), re.M | re.S)


def python(*arguments, cwd=ROOT):
    done = subprocess.run([sys.executable, *map(str, arguments)], cwd=cwd, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, done.stdout


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_the_python_on_a_page_runs(page, tmp_path):
    shutil.copytree(LOGS, tmp_path, dirs_exist_ok=True)
    shutil.copytree(LOGS, tmp_path / "examples/logs")
    if page.name == "own-schemas.md":
        assert blocks(page, "json") == [(ROOT / "examples/shop.json").read_text()]
        assert run("codegen", ROOT / "examples/shop.json", "--out", "shop", cwd=tmp_path)[0] == 0
    (tmp_path / "page.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    assert python("page.py", cwd=tmp_path)[0] == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_every_error_code_is_documented():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [code for code in Code if f"`{code}`" not in page] == []


@pytest.mark.parametrize(
    ("script", "log", "line"),
    [
        ("pandaagi_handlers.py", "pandaagi.sse", "writes 'recipe.md'"),
        ("mobilerun_tokens.py", "mobilerun.jsonl", "1457 tokens, 2815 so far"),
        ("apex_swarm.py", "apex.jsonl", "'basket' failed; tool calls: 1"),
    ],
)
def test_an_example(script, log, line):
    status, out = python(ROOT / "examples" / script, LOGS / log)
    assert (status, line in out.splitlines()) == (0, True)


def test_dask_gives_the_totals_of_the_command(tmp_path):
    shutil.copytree(LOGS, tmp_path / "good")
    (tmp_path / "bad.jsonl").write_bytes(
        jsonl(delta(1), {"type": "new"}, delta()) + b'// note\n{"type": "cut'
    )
    status, out = python(ROOT / "examples/dask_validate.py", tmp_path)
    totals = json.loads(run("validate", "--format", "json", tmp_path)[1].splitlines()[-1])
    assert (status, json.loads(out)) == (1, {"events": 116, "valid": 112, "invalid": 3, "unknown": 1})
    assert json.loads(out).items() <= totals.items()


def test_the_service():
    app = runpy.run_path(str(ROOT / "examples/service.py"))["app"]
    with serving(app) as url, httpx.Client(base_url=url, trust_env=False) as client:

        def post(body):
            return client.post("/events", content=body)

        assert post(jsonl(delta("\ud83d\n\n"))).status_code == 202
        refusal = post(jsonl(delta(["\ud83d"])))
        assert (refusal.status_code, refusal.json()["problems"][0]["pointer"]) == (422, "/text")
        assert post(b'{"type": "error", "error": NaN}').status_code == 422
        assert post(jsonl(delta("lost"), delta(1))).json()["line"] == 2
        assert [post(body).status_code for body in (b"", b" " * 5_000_000)] == [422, 413]
        with client.stream("GET", "/events") as response:
            events = read(response)
            assert next(events).text == "\ud83d\n\n"
            post(jsonl(delta("live")))
            assert next(events).text == "live"
            assert post((LOGS / "pandaagi.sse").read_bytes()).status_code == 202
            assert next(events) == next(read(LOGS / "pandaagi.sse"))
        with client.stream("GET", "/events", headers={"Last-Event-ID": "1"}) as response:
            assert next(read(response)).text == "live"
