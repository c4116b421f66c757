"""The families that a project's pyproject.toml configures."""

from __future__ import annotations

import os
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ..runtime.family import Family
from .errors import ContractError
from .loading import family_folders, load_family


class FamilySettings(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """`[tool.agent-events.families.<name>]`. Paths are from the folder of pyproject.toml."""

    schemas: str
    python: str | None = None
    tag: str | None = None
    version: str | None = None
    names: dict[str, str] = {}


class Table(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """`[tool.agent-events]`. Its own keys are for a folder of families, and the package that holds them."""

    schemas: str | None = None
    python: str | None = None
    docs: str | None = None
    typescript: str | None = None  # a folder for the modules of every configured family
    families: dict[str, FamilySettings] = {}


class Project(NamedTuple):
    root: Path
    table: Table

    def families(self) -> dict[str, FamilySettings]:
        """Every configured family, whether it has a table of its own or is one folder of many."""
        table, found = self.table, {}
        if table.schemas is not None:
            if not (self.root / table.schemas).is_dir():
                raise ContractError.of([f"{self.root / 'pyproject.toml'}: {table.schemas} is no folder"])
            for folder in family_folders(self.root / table.schemas):
                python = table.python and f"{table.python}/{folder.name}"
                found[folder.name] = FamilySettings(f"{table.schemas}/{folder.name}", python)
        return found | table.families

    def load(self, name: str, tag: str | None = None) -> Family[Any]:
        each = self.families()[name]
        path = self.root / each.schemas
        return load_family(path, name=name, tag=tag or each.tag, version=each.version, names=each.names)


def find_project() -> Project:
    """The nearest pyproject.toml at or above the current folder that configures us, or an empty one."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (file := Path(os.path.relpath(folder), "pyproject.toml")).is_file():
            try:
                table = tomllib.loads(file.read_text("utf-8-sig")).get("tool", {}).get("agent-events")
                if table is not None:
                    return Project(file.parent, msgspec.convert(table, Table))
            except (ValueError, msgspec.ValidationError) as error:
                raise ContractError.of([f"{file}: {error}"]) from None
    return Project(Path(), Table())
