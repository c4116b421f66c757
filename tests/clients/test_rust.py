"""The Rust package as a user's program meets it. test_packages.py runs its vectors and clippy."""

import json
import os
import re
import shutil
from functools import partial
from pathlib import Path

import pytest

from clients.packages import TOOLCHAINS, vendor
from clients.toolchains import ROOT, copy_source, run


@pytest.fixture(scope="module")
def cargo(package, tmp_path_factory):
    """Runs cargo in the example, which also holds the usage tests and each program in the docs."""
    folder = copy_source("examples/rust", tmp_path_factory.mktemp("example"))
    (folder / "events").symlink_to(package("rust"))
    shutil.copytree(Path(__file__).parent / "rust", folder / "tests")
    with (folder / "Cargo.toml").open("a") as manifest:
        manifest.write('serde_json = "1"\n')
    (folder / "examples").mkdir()
    pages = (ROOT / "docs/rust.md").read_text("utf-8") + (folder / "events/README.md").read_text("utf-8")
    for number, program in enumerate(re.findall(r"```rust\n(.*?)```", pages, re.DOTALL)):
        (folder / f"examples/page{number}.rs").write_text(program, "utf-8")
    environment = os.environ | TOOLCHAINS["rust"].env | {"CARGO_TARGET_DIR": str(package("rust") / "target")}
    return partial(run, "cargo", cwd=folder, env=environment)


def test_a_users_program_gets_the_types_and_the_reader(cargo):
    assert "0 failed" in cargo("test", "--test", "usage").stdout


def test_the_programs_in_the_docs_run(cargo):
    cargo("build", "--examples")
    assert cargo("run", "--example", "page0").stdout == 'hello\n{"type":"text-delta","text":"goodbye"}\n'


def test_the_example_reads_a_log(cargo):
    shown = cargo("run", input=(ROOT / "examples/logs/apex.jsonl").read_text("utf-8")).stdout
    assert re.fullmatch(r'(called "\w+"\n)+said ".+"\n', shown)


def test_the_example_reports_a_bad_line_and_goes_on(cargo):
    events = [{"type": "text-delta", "text": text} for text in ("\ud83d", 7, "\ude00\x1b")] + [
        {"type": "new"}
    ]
    done = cargo("run", "--quiet", input="\n".join(map(json.dumps, events)), status=1)
    assert done.stdout == 'skipped "new"\nsaid "😀\\u{1b}"\n'
    assert done.stderr == "line 2: text-delta: /text: expected a string, got a number\n"


@pytest.mark.parametrize("name", ["Shop", "1st", "a b", 'a"', "self", "serde"])
def test_refuses_a_name_that_no_crate_can_have(name, tmp_path):
    assert "cannot name" in vendor(
        tmp_path, "--lang", "rust", "--family", "apex", "--package", name, status=2
    )


@pytest.mark.parametrize("rule", [{"pattern": r"(a)\1"}, {"pattern": "a(?=b)"}, {"multipleOf": 10**40 + 1}])
def test_refuses_what_it_cannot_check_by_file_and_pointer(rule, tmp_path):
    schema = tmp_path / "order.json"
    schema.write_text(json.dumps({"type": "object", "properties": {"id": rule}}))
    output = vendor(tmp_path / "out", "--lang", "rust", "--family", schema, status=2)
    assert f"order.json#/properties/id/{next(iter(rule))}: Rust code cannot check" in output
