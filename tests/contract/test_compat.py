import json
import os
import subprocess
from pathlib import Path

import pytest
from agent_events_codegen.compat import main
from click.testing import CliRunner


def git(*arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


def write_schema(*levels):
    fields = {"type": {"const": "ping"}, "level": {"enum": levels}}
    schema = {"title": "Ping", "type": "object", "required": ["type"], "properties": fields}
    Path("schemas/demo/ping.json").write_text(json.dumps(schema))


def compat(*arguments, status):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    # Under a git hook, these would point at the real repository.
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.chdir(tmp_path)
    git("init", "--initial-branch=main")
    git("commit", "--allow-empty", "--message=Start")
    Path("schemas/demo").mkdir(parents=True)
    write_schema("low")
    git("add", "schemas")
    git("commit", "--message=Add a schema")


def test_compares_the_working_tree_with_main():
    assert compat(status=0) == "Comparing schemas/ with main.\nNo changes.\n"
    write_schema("low", "high")
    assert '{"type":"ping","level":"high"}' in compat(status=1)


def test_prefers_the_latest_tag_and_takes_any_ref():
    git("tag", "v1")
    write_schema("low", "high")
    git("commit", "--all", "--message=Add a level")
    assert "with v1" in compat(status=1)
    compat("HEAD", status=0)


@pytest.mark.parametrize("ref", ["absent", "HEAD~1"])
def test_a_ref_without_schemas_is_an_error(ref):
    assert f"cannot read schemas/ at {ref}" in compat(ref, status=2)
