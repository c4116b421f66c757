import hashlib
import itertools
import json
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from jsonschema import Draft7Validator

from agent_events.catalog import BUNDLES, FAMILIES
from agent_events.cli import main

FIRST, SECOND, *_ = list(FAMILIES)
BUNDLE, VECTORS, LOCK = f"{FIRST}.schema.json", f"{FIRST}.conformance.jsonl", "agent-events.lock"

# Ends the process, with no clean-up, just before its nth change to the disk.
DIE_AT_STEP = """
import itertools, os, sys
from agent_events.cli import main

steps, last = itertools.count(), int(sys.argv.pop(1))

def die(event, arguments):
    is_change = event in ("os.rename", "os.remove") or (event == "open" and arguments[1] == "w")
    if is_change and next(steps) == last:
        os._exit(9)

sys.dont_write_bytecode = True
sys.addaudithook(die)
main()
"""


def vendor(folder, *options, status=0):
    result = CliRunner().invoke(main, ["vendor", str(folder), *options], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def change_lock(folder, **fields):
    (folder / LOCK).write_text(json.dumps(json.loads((folder / LOCK).read_text()) | fields))


def write_older_copy(folder, family=FIRST):
    """A folder in lock format 1, spelled out: every later release must still open it."""
    files = {f"{family}.schema.json": b"{}\n", f"{family}.conformance.jsonl": b"[]\n"}
    hashes = {name: hashlib.sha256(text).hexdigest() for name, text in files.items()}
    files[LOCK] = json.dumps({"lock_format": 1, "contract_version": "0.0.1", "sha256": hashes}).encode()
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text)
    return files


@pytest.fixture
def copy(tmp_path):
    vendor(tmp_path / "copy", "--family", FIRST)
    return tmp_path / "copy"


def test_writes_every_family_and_their_hashes(tmp_path):
    vendor(tmp_path / "a" / "b")
    written = contents(tmp_path / "a" / "b")
    lock = json.loads(written.pop(LOCK))
    assert written == {path.name: path.read_bytes() for path in BUNDLES.glob("*.json*")}
    assert lock["sha256"] == {name: hashlib.sha256(text).hexdigest() for name, text in written.items()}
    assert lock["contract_version"] in CliRunner().invoke(main, ["--version"]).output
    vendor(tmp_path / "a" / "b", "--check")


def test_a_stock_validator_passes_the_copied_vectors(copy):
    validator = Draft7Validator(json.loads((copy / BUNDLE).read_text()))
    vectors = [json.loads(line) for line in (copy / VECTORS).read_text().splitlines()]
    chosen = [vector for vector in vectors if vector["level"] == "schema"][::5]
    assert [validator.is_valid(json.loads(each["text"])) for each in chosen] == [v["valid"] for v in chosen]


def test_the_result_does_not_depend_on_history_or_order(copy, tmp_path):
    vendor(copy, "--family", SECOND, "--family", FIRST, "--family", SECOND)
    vendor(tmp_path / "fresh", "--family", FIRST, "--family", SECOND)
    assert contents(copy) == contents(tmp_path / "fresh")


def test_a_later_run_keeps_the_choice_of_families(copy):
    before = contents(copy)
    assert "wrote" not in vendor(copy)
    assert contents(copy) == before


def test_a_dropped_family_goes_and_other_files_stay(copy):
    (copy / "mine.schema.json").write_text("{}")
    assert f"removed {copy / BUNDLE}" in vendor(copy, "--family", SECOND)
    assert {*contents(copy)} == {
        LOCK,
        "mine.schema.json",
        f"{SECOND}.schema.json",
        f"{SECOND}.conformance.jsonl",
    }


@pytest.mark.parametrize("family", [FIRST, "retired"])
def test_an_older_copy_is_outdated_and_is_renewed(tmp_path, family):
    write_older_copy(tmp_path, family)
    assert f"{family}.schema.json: outdated: from 0.0.1" in vendor(tmp_path, "--check", status=1)
    vendor(tmp_path)
    vendor(tmp_path, "--check")
    assert not list(tmp_path.glob("retired*"))


def test_a_release_that_changed_no_file_passes_the_check(copy):
    change_lock(copy, contract_version="0.0.1")
    vendor(copy, "--check")


def test_check_names_each_fault_and_writes_nothing(copy):
    (copy / BUNDLE).write_text("{}")
    (copy / VECTORS).unlink()
    before = contents(copy)
    output = vendor(copy, "--check", status=1)
    assert f"{BUNDLE}: edited" in output
    assert f"{VECTORS}: missing" in output
    assert contents(copy) == before


def test_check_fails_with_no_copy_or_a_lock_that_disagrees(copy):
    assert f"{LOCK}: missing" in vendor(copy / "absent", "--check", status=1)
    assert not (copy / "absent").exists()
    change_lock(copy, sha256={})
    assert f"{LOCK}: outdated" in vendor(copy, "--check", status=1)


def test_check_looks_at_the_named_families(copy):
    assert f"{SECOND}.schema.json: missing" in vendor(copy, "--check", "--family", SECOND, status=1)
    vendor(copy, "--family", FIRST, "--family", SECOND)
    (copy / BUNDLE).unlink()
    vendor(copy, "--check", "--family", SECOND)
    vendor(copy, "--check", status=1)


@pytest.mark.parametrize("family", [FIRST, SECOND], ids=["replaced", "removed"])
def test_an_edit_is_lost_only_with_force(copy, family):
    (copy / BUNDLE).write_text("mine")
    before = contents(copy)
    assert f"{BUNDLE}: edited" in vendor(copy, "--family", family, status=2)
    assert contents(copy) == before
    vendor(copy, "--family", family, "--force")
    vendor(copy, "--check")


def test_a_file_of_the_same_name_is_not_overwritten(tmp_path):
    (tmp_path / BUNDLE).write_text("mine")
    assert "not written by agent-events" in vendor(tmp_path, status=2)
    assert contents(tmp_path) == {BUNDLE: b"mine"}


def test_crlf_and_a_bom_are_not_edits(copy, tmp_path):
    write_older_copy(tmp_path / "older")
    for path in [*copy.iterdir(), *(tmp_path / "older").iterdir()]:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    vendor(copy, "--check")
    assert "wrote" not in vendor(copy)
    assert "wrote" in vendor(tmp_path / "older")


@pytest.mark.parametrize("name", [BUNDLE, LOCK])
def test_nothing_is_written_through_a_link(tmp_path, name):
    folder, target = tmp_path / "copy", tmp_path / "target"
    older = write_older_copy(folder)
    (folder / name).rename(target)
    (folder / name).symlink_to(target)
    assert "symbolic link" in vendor(folder, status=2)
    vendor(folder, "--force")
    assert target.read_bytes() == older[name]
    vendor(folder, "--check")


def test_a_folder_in_the_way_survives_force(tmp_path):
    (tmp_path / VECTORS).mkdir()
    assert "not a regular file" in vendor(tmp_path, "--force", status=2)
    assert contents(tmp_path) == {VECTORS: False}


@pytest.mark.parametrize("name", ["../outside.schema.json", "{outside}", "notes.txt"])
def test_a_lock_cannot_have_other_files_removed(copy, tmp_path, name):
    name = name.format(outside=tmp_path / "outside.schema.json")
    (copy / name).write_bytes(b"mine")
    change_lock(copy, sha256={name: hashlib.sha256(b"mine").hexdigest()})
    assert "damaged" in vendor(copy, status=2)
    vendor(copy, "--force")
    assert (copy / name).read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "damaged"),
        (b"<<<<<<< HEAD\n", "damaged"),
        (b'{"lock_format": 1, "contract_version": "\xff"}', "damaged"),
        (b'{"x":' + b"[" * 100_000, "damaged"),
        (b'{"lock_format": 3, "sha256": []}', "upgrade agent-events"),
    ],
    ids=["empty", "conflict", "not UTF-8", "deep", "newer"],
)
def test_an_unreadable_lock_stops_everything_but_force(copy, text, cause):
    whole = contents(copy)
    (copy / LOCK).write_bytes(text)
    assert cause in vendor(copy, status=2)
    assert cause in vendor(copy, "--check", status=2)
    assert contents(copy) == whole | {LOCK: text}
    vendor(copy, "--force")
    assert contents(copy) == whole


@pytest.mark.parametrize("chosen", [FIRST, SECOND], ids=["upgrading", "switching"])
def test_a_run_may_be_killed_at_any_step(copy, tmp_path, chosen):
    for step in itertools.count():
        older = write_older_copy(folder := tmp_path / str(step))
        command = [sys.executable, "-c", DIE_AT_STEP, str(step), "vendor", folder, "--family", chosen]
        if (status := subprocess.run(command, capture_output=True).returncode) != 9:
            break
        for path in folder.glob("*.json*"):
            assert path.read_bytes() in (older.get(path.name), (BUNDLES / path.name).read_bytes())
        if json.loads((folder / LOCK).read_bytes())["contract_version"] == "0.0.1":
            vendor(folder, "--check", status=1)
        # When the killed run was switching, this one must also remove what that one wrote.
        vendor(folder, "--family", FIRST)
        assert contents(folder) == contents(copy)
    assert status == 0
    assert step >= 8


def test_the_first_lock_format_passes_the_check_and_is_migrated(copy):
    whole = contents(copy)
    first = {"lock_format": 1, "contract_version": "0.1.0", "sha256": json.loads(whole[LOCK])["sha256"]}
    (copy / LOCK).write_text(json.dumps(first))
    vendor(copy, "--check")
    vendor(copy)
    assert contents(copy) == whole
    assert json.loads(whole[LOCK])["families"] == {FIRST: {}}


def test_runs_at_once_leave_what_one_of_them_asked_for(tmp_path):
    command = [sys.executable, "-m", "agent_events", "vendor", tmp_path, "--lang", "go", "--family"]
    runs = [subprocess.Popen([*command, each], stdout=subprocess.DEVNULL) for each in [FIRST, SECOND] * 2]
    assert [each.wait() for each in runs] == [0] * 4
    vendor(tmp_path, "--check")
    assert files_in(tmp_path) == {LOCK, *json.loads((tmp_path / LOCK).read_text())["sha256"]}


def test_files_get_the_usual_permissions(tmp_path):
    before = os.umask(0o002)
    try:
        vendor(tmp_path, "--family", FIRST, "--lang", "go")
    finally:
        os.umask(before)
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")} == {0o664, 0o775}


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def write_schema(name, **properties):
    fixed = {"kind": {"const": name}, "topic": {"const": f"shop.{name}"}}
    schema = {"type": "object", "properties": fixed | properties, "required": list(fixed)}
    Path("schemas/shop").mkdir(parents=True, exist_ok=True)
    Path(f"schemas/shop/{name}.json").write_text(json.dumps(schema))


@pytest.fixture
def out(tmp_path, monkeypatch):
    """A folder to vendor into, within the current one: a project with the schemas of a shop."""
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    write_schema("paid", user_id={"type": "string"})
    write_schema("sent")
    return Path("clients/out")


SHOP = ["--family", "schemas/shop", "--tag", "topic"]


def test_a_run_with_no_options_renews_a_package_from_anywhere(out, tmp_path, monkeypatch):
    vendor(out, *SHOP, "--lang", "go", "--package", "example.com/shop")
    write_schema("lost")
    monkeypatch.chdir(tmp_path)
    moved = Path("project").rename("moved") / out
    assert "events.go: outdated: the schemas" in vendor(moved, "--check", status=1)
    vendor(moved)
    vendor(moved, "--check")
    assert '"shop.lost"' in (moved / "shop/events.go").read_text()
    assert "module example.com/shop" in (moved / "go.mod").read_text()


def test_a_family_that_is_named_again_keeps_its_tag(out):
    vendor(out, *SHOP)
    assert "wrote" not in vendor(out, "--family", "schemas/shop/")
    assert "wrote" in vendor(out, "--tag", "kind")


def test_a_pointer_into_a_file_is_remembered(out):
    Path("api.json").write_text(
        json.dumps({"events": json.loads(Path("schemas/shop/paid.json").read_text())})
    )
    vendor(out, "--family", "api.json#/events")
    assert "user_id" in (out / "api.schema.json").read_text()
    assert "wrote" not in vendor(out)


def test_a_configured_familys_version_goes_in_the_lock(out):
    table = '[tool.agent-events.families.store]\nschemas = "schemas/shop"\ntag = "kind"\nversion = "{}"\n'
    Path("pyproject.toml").write_text(table.format("2.3.0"))
    vendor(out, "--family", "store")
    assert json.loads((out / LOCK).read_text())["families"] == {
        "store": {"name": "store", "version": "2.3.0"}
    }
    Path("pyproject.toml").write_text(table.format("2.4.0"))
    assert "another version of store" in vendor(out, "--check", status=1)
    vendor(out)
    assert "2.4.0" in (out / LOCK).read_text()


def test_a_field_keeps_its_name_when_a_rival_key_is_added(out):
    vendor(out, *SHOP, "--lang", "go")
    write_schema("paid", userId={"type": "string"}, user_id={"type": "string"})
    vendor(out)
    assert 'UserID *string `key:"user_id"`' in (out / "shop/events.go").read_text()
    vendor(out, "--check")


def test_schemas_that_have_moved_change_nothing_until_they_are_named(out):
    vendor(out, *SHOP)
    before = contents(out)
    Path("schemas").rename("contracts")
    assert "name it with --family" in vendor(out, status=2)
    assert contents(out) == before
    vendor(out, "--family", "contracts/shop", "--tag", "topic")
    vendor(out, "--check")


def test_a_packages_files_are_cared_for_and_build_output_is_left_alone(out):
    vendor(out, *SHOP, "--family", FIRST, "--lang", "go")
    (out / "contract/built.a").write_text("mine")
    vendor(out, "--check")
    (out / "shop/events.go").write_text("mine")
    assert "events.go: edited" in vendor(out, "--check", status=1)
    assert "events.go: edited" in vendor(out, "--family", FIRST, status=2)
    vendor(out, "--family", FIRST, "--force")
    assert not (out / "shop").exists()
    vendor(out, "--lang", "typescript")
    assert [name for name in files_in(out) if name.endswith((".go", ".a"))] == ["contract/built.a"]


def test_nothing_is_written_through_a_linked_folder(out, tmp_path):
    out.mkdir(parents=True)
    (out / "shop").symlink_to(tmp_path)
    assert "not a regular folder" in vendor(out, *SHOP, "--lang", "go", "--force", status=2)
    assert contents(tmp_path) == {"project": False}


@pytest.mark.parametrize("name", ["../x.go", "/x.go", ".git/config", "a/../../x", "a\\b", "C:x"])
def test_a_packages_lock_cannot_name_a_file_elsewhere(copy, name):
    change_lock(copy, language="go", sha256={name: ""})
    assert "damaged" in vendor(copy, status=2)


def test_what_cannot_be_done_is_refused_before_anything_is_written(out):
    shutil.copytree("schemas", "other")
    write_schema("odd", a={"if": {"const": 1}, "then": False}, b={"type": "string", "pattern": "(a)\\1"})
    refusal = vendor(out, *SHOP, "--lang", "go", status=2)
    assert "odd.json#/properties/a/if" in refusal
    assert "odd.json#/properties/b/pattern" in refusal
    assert "two families are called shop" in vendor(out, *SHOP, "--family", "other/shop", status=2)
    assert "no family" in vendor(out, "--family", "absent", status=2)
    assert "needs --lang" in vendor(out, "--package", "shop", status=2)
    assert "own schemas" in vendor("schemas/shop", *SHOP, status=2)
    assert not out.exists()
