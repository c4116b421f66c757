"""The command: what it writes, what it leaves alone, and what it refuses."""

import os
import shutil
import subprocess
import sys

import pytest

from common import COMMAND, ROOT
from generating import codegen, event, generated, record, write

STRING = {"type": "string"}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "schemas/shop/placed.json", event("placed", ["id"], id=STRING))
    write(tmp_path / "schemas/shop/paid.json", event("paid"))
    return tmp_path


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    return done.stdout + done.stderr


def test_the_committed_files_are_what_it_writes_whatever_the_hash_seed():
    done = subprocess.run(
        [*COMMAND, "codegen", "--check"],
        cwd=ROOT,
        env=os.environ | {"PYTHONHASHSEED": "7"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout.count("\n")) == (0, 1), done.stdout[:2000] + done.stderr


def test_check_shows_a_diff_and_writes_nothing(project):
    assert "+class Placed(" in codegen("schemas/shop", "--out", "shop", "--check", status=1)
    assert not (project / "shop").exists()
    codegen("schemas/shop", "--out", "shop")
    models = project / "shop/generated/models.py"
    models.write_bytes(models.read_bytes().replace(b"\n", b"\r\n"))
    codegen("schemas/shop", "--out", "shop", "--check")
    (project / "schemas/shop/paid.json").unlink()
    assert "-class Paid(" in codegen("schemas/shop", "--out", "shop", "--check", status=1)


def test_a_configured_family(project):
    table = (
        'schemas = "schemas/shop"\npython = "src/acme/events"\nversion = "2.3.0"\nnames = { id = "order_id" }'
    )
    (project / "pyproject.toml").write_text(f"[tool.agent-events.families.shop]\n{table}")
    codegen()
    program = """
import sys; sys.path.append("src")
from acme import events
from agent_events import read
[event] = read([b'{"type": "placed", "id": "a"}'], family="shop")
print(event.family, events.is_placed_event(event), event.order_id, events.FAMILY.version)
"""
    assert python(program) == "shop True a 2.3.0\n"


def test_in_a_folder_of_families_a_new_one_is_one_new_folder_and_a_deleted_one_leaves_nothing(project):
    (project / "pyproject.toml").write_text(
        '[tool.agent-events]\nschemas = "schemas"\npython = "acme"\ndocs = "docs"'
    )
    codegen()
    before = files_in(project)
    write(project / "schemas/depot/moved.json", event("moved"))
    codegen()
    assert python("from acme import depot; print(depot.parse({'type': 'moved'}).family)") == "depot\n"
    shutil.rmtree(project / "schemas/depot")
    codegen()
    assert not (project / "acme/depot").exists()
    assert {name: text for name, text in files_in(project).items() if "__pycache__" not in name} == before


@pytest.mark.parametrize(
    "name", ["__init__.py", "hooks.py", "generated/models.py", "generated/shop.conformance.jsonl"]
)
def test_a_file_that_it_did_not_write_stops_it(project, name):
    write(project / "shop" / name, "mine")
    assert name in codegen("schemas/shop", "--out", "shop", status=2)
    assert files_in(project / "shop") == {name: b'"mine"'}


def test_the_users_own_files_stay(project):
    codegen("schemas/shop", "--out", "shop")
    shutil.copy(project / "shop/generated/models.py", project / "shop/generated/backup.py")
    for name in ("__init__.py", "hooks.py"):
        with (project / "shop" / name).open("a") as file:
            file.write("MINE = 1\n")
    before = files_in(project / "shop")
    codegen("schemas/shop", "--out", "shop")
    assert files_in(project / "shop") == before


def test_every_fault_is_reported_at_once(project):
    fields = {
        "a": {"type": "text"},
        "b": {"$ref": "https://example.invalid/b.json"},
        "c": {"$ref": "#/nowhere"},
        "d": {"pattern": "("},
        "e": {"$ref": "gone.json"},
    }
    write(project / "schemas/shop/bad.json", event("bad", **fields))
    write(project / "schemas/shop/loop.json", {"allOf": [{"$ref": "#"}]})
    write(project / "schemas/shop/number.json", {"type": "number"})
    (project / "schemas/shop/torn.json").write_text("{")
    report = codegen("schemas/shop", "--out", "shop", status=2)
    for fault in [
        "bad.json#/properties/a/type: is not valid JSON Schema",
        'bad.json#/properties/b/$ref: "https://example.invalid/b.json" is remote',
        'bad.json#/properties/c/$ref: "#/nowhere" points at nothing',
        "bad.json#/properties/d/pattern: is not an ECMA",
        'bad.json#/properties/e/$ref: "gone.json" names no file',
        "loop.json#: refers back to itself",
        "number.json#: an event must be an object",
        "torn.json#: not JSON",
    ]:
        assert fault in report
    assert not (project / "shop").exists()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["schemas/shop", "--out", "my-events"], "cannot be imported"),
        (["schemas/shop", "--out", "shop", "--tag", "kind"], 'paid.json#: does not fix the tag "kind"'),
        (["schemas/shop/paid.json#/absent", "--out", "shop"], "paid.json#/absent: points at nothing"),
        (["absent", "--out", "shop"], "absent#: No such file"),
        (["schemas/shop"], "go together"),
        ([], "set `schemas` and `python` in pyproject.toml"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_cannot_run(project, arguments, complaint):
    assert complaint in codegen(*arguments, status=2)


def test_a_schemas_text_stays_text(tmp_path):
    text = '"""\nraise SystemExit("ran")\n"""\\ {{ 1 }} \'\'\' \r\x00\x1b\u202e\u2028 \\N{x} \ud83d ""'
    word = text.replace("\ud83d", "")
    field = {"description": text, "title": text, "enum": [word, "b"], "default": word}
    choice = {"anyOf": [record([word], **{word: {"const": tag}}) for tag in (word, "b")]}
    package = generated(
        tmp_path, event(word, **{word: field, "choice": choice}) | {"title": text, "description": text}
    )
    parsed = package.parse({"type": word, "choice": {word: word}})
    assert (parsed.type, list(package.EventType), parsed.choice[word]) == (word, [word], word)
    assert 'raise SystemExit("ran")' in type(parsed).__doc__
    for file in tmp_path.glob("*/generated/*.*"):
        assert file.read_text().replace("\n", "").isprintable(), file
