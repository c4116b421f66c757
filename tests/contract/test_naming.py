"""What `family=` and `--family` take."""

import json
import sys
from pathlib import Path

import pytest

from agent_events import apex
from agent_events.contract.errors import ContractError
from agent_events.contract.naming import find_family
from generating import codegen, event, record, write

TWO_TAGS = record(
    ["type", "kind"], type={"const": "by_type"}, kind={"const": "by_kind"}, other={"const": "x"}
)
SETTINGS = """
[tool.agent-events]
schemas = "all"

[tool.agent-events.families.my-shop]
schemas = "shop.json"
tag = "kind"
version = "2.3.0"
names = { "+1" = "likes" }
"""


@pytest.fixture(autouse=True)
def _in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("pyproject.toml").write_text(SETTINGS, "utf-8-sig")
    write(Path("shop.json"), TWO_TAGS)
    write(Path("all/mail/sent.json"), event("sent"))
    write(Path("all/notes/notes.txt"), "")


def refusal(choice):
    with pytest.raises(ContractError) as caught:
        find_family(choice)
    return str(caught.value)


def test_a_configured_name_holds_in_every_folder_of_the_project(monkeypatch):
    Path("all/pyproject.toml").write_text("[project]")
    monkeypatch.chdir("all/notes")
    family = find_family("my-shop")
    assert (family.name, family.types) == ("my-shop", ("by_kind",))
    assert (family.version, family.names) == ("2.3.0", {"+1": "likes"})
    assert (find_family("my-shop", "other").types, find_family("mail").types) == (("x",), ("sent",))


def test_a_package_is_named_by_its_module_its_dotted_name_or_its_folder():
    for choice in (apex, "agent_events.apex", Path(apex.__file__).parent, apex.FAMILY):
        assert find_family(choice) is find_family("apex")
    assert refusal(json) == "json is not a package that `agent-events codegen` wrote"


def test_a_name_that_is_nothing_is_refused_with_the_choices():
    assert refusal("no-such").startswith('there is no family "no-such"; choose from ')
    assert refusal("no-such").endswith(", mail, my-shop, or give a path or a package")


def test_a_package_gives_its_classes_only_while_it_is_up_to_date():
    Path("src/naming_shop").mkdir(parents=True)
    Path("src/naming_shop/__init__.py").touch()
    Path("pyproject.toml").write_text(
        '[tool.agent-events.families.till]\nschemas = "shop.json"\npython = "src/naming_shop/till"'
    )
    assert not find_family("till").models
    codegen()
    assert [model.__module__ for model in find_family("till").models.values()] == [
        "naming_shop.till.generated.models"
    ]
    write(Path("shop.json"), event("changed"))
    assert (find_family("till").types, find_family("till").models) == (("changed",), {})


@pytest.mark.parametrize(
    ("settings", "reason"),
    [('schemas = "none"', "none is no folder"), ("schema = 1", "`schema`"), ("=", "line 2")],
)
def test_bad_settings_are_refused_by_their_file(settings, reason):
    Path("pyproject.toml").write_text(f"[tool.agent-events]\n{settings}")
    assert refusal("mail").startswith("pyproject.toml: ")
    assert reason in refusal("mail")
