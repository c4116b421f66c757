"""The Go module, as other modules use it."""

import shutil
from pathlib import Path

import pytest

from clients.packages import AWKWARD, TOOLCHAINS, vendor, write_package
from clients.toolchains import ROOT, copy_source, run

GO = TOOLCHAINS["go"]


def test_a_program_uses_it_as_its_readme_says(package, tmp_path):
    shutil.copytree(package("go"), tmp_path / "DIR")
    shutil.copy(Path(__file__).parent / "go/usage_test.go", tmp_path)
    instruction = (tmp_path / "DIR/README.md").read_text().partition("```sh\n")[2].splitlines()[0]
    assert "ok" in GO.run(["go mod init usage", instruction, "go test ."], tmp_path)


def test_the_module_is_tidy(package):
    assert GO.run(["go mod tidy -diff"], package("go")) == ""


def test_the_example_lists_tool_calls_and_reports_bad_lines(tmp_path):
    folder = copy_source("examples/go", tmp_path)
    vendor(folder / "events", "--family", "apex", "--lang", "go")
    GO.run(["go build"], folder)
    log = (ROOT / "examples/logs/apex.jsonl").read_text("utf-8")
    listed = run(folder / "tool-calls", input=log).stdout.splitlines()
    assert sum(line.startswith("result of") for line in listed) == log.count('"tool-result"') > 0
    done = run(folder / "tool-calls", input='{"type":"text-delta"}\n{"type":"new"}\n', status=1)
    assert done.stderr == "line 1: /text: missing; expected a string\n"
    assert done.stdout == 'unknown event "new"\n'


def test_a_family_may_be_called_what_a_package_may_not(tmp_path):
    names = ["type", "contract", "client", "größe", "事件"]
    families = [shutil.copy(AWKWARD / "twin-b.json", tmp_path / f"{name}.json") for name in names]
    folder = write_package(tmp_path / "module", "go", families, "--package", "example.com/shop/events")
    GO.run(GO.test + GO.lint, folder)
    assert {"typeevents", "contractevents", "events"} < {path.name for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["", "a b", "../up", 'x"\nreplace', "go"])
def test_a_bad_module_path_is_refused(tmp_path, name):
    assert "not a Go module path" in vendor(tmp_path / "new", "--lang", "go", "--package", name, status=2)
    assert not (tmp_path / "new").exists()
