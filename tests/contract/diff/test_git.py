import json
import os
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from agent_events.cli import main


def git(*arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


def write_schema(*levels):
    fields = {"type": {"const": "ping"}, "level": {"enum": levels}}
    schema = {"title": "Ping", "type": "object", "required": ["type"], "properties": fields}
    Path("schemas/demo/ping.json").write_text(json.dumps(schema))


def compat(*arguments, status):
    result = CliRunner().invoke(main, ["diff", *arguments], catch_exceptions=False)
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


@pytest.mark.parametrize(
    "path", ["schemas", "schemas/demo", "schemas/demo/ping.json", "schemas/demo/ping.json#"]
)
def test_compares_a_ref_with_the_working_tree(path):
    assert compat(f"main:{path}", status=0) == "No changes.\n"
    write_schema("low", "high")
    assert '{"type":"ping","level":"high"}' in compat(f"main:{path}", status=1)


def test_both_sides_may_be_in_git_and_a_path_may_be_from_here(monkeypatch):
    write_schema("low", "high")
    git("commit", "--all", "--message=Add a level")
    monkeypatch.chdir("schemas")
    assert "now also accepts" in compat("HEAD~1:./demo", "HEAD:schemas/demo", status=1)


def test_a_shared_file_is_read_at_the_same_ref():
    Path("level.json").write_text('{"enum": ["low"]}')
    fields = {"type": {"const": "ping"}, "level": {"$ref": "../../level.json"}}
    Path("schemas/demo/ping.json").write_text(json.dumps({"required": ["type"], "properties": fields}))
    git("add", ".")
    git("commit", "--message=Share the level")
    Path("level.json").write_text('{"enum": ["high"]}')
    assert 'no longer accepts "low"' in compat("HEAD:schemas", status=1)


@pytest.mark.parametrize("ref", ["absent", "HEAD~1"])
def test_a_ref_without_schemas_is_an_error(ref):
    assert f"cannot read schemas at {ref}" in compat(f"{ref}:schemas", status=2)
