"""What `family=` and `--family` take."""

from __future__ import annotations

import os
import sys
from copy import deepcopy
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from ..catalog import FAMILIES
from ..runtime.display import quoted
from ..runtime.family import Family
from .errors import ContractError

FamilyLike: TypeAlias = "str | os.PathLike[str] | ModuleType | Family[Any]"


def find_family(choice: FamilyLike, tag: str | None = None) -> Family[Any]:
    """A built-in name, a name from pyproject.toml, a path to schemas, or a generated package or its name.

    `tag` names the key that holds the type, for schemas. Raises `ContractError`, which is a `ValueError`.
    """
    if isinstance(choice, ModuleType):
        family = _family_in(choice)
    elif isinstance(choice, str) and choice in FAMILIES:
        family = FAMILIES[choice]
    else:
        family = choice if isinstance(choice, Family) else _in_the_project(choice, tag)
    if tag is not None and tag != family.tag:
        raise ContractError.of([f"{family.name} was generated with another tag than {quoted(tag)}"])
    return family


def schema(family: FamilyLike) -> dict[str, Any]:
    """A family's bundle as a new dict: one JSON Schema, with each event at `#/definitions/<ClassName>`."""
    return deepcopy(find_family(family).bundle.document)


def _in_the_project(choice: str | os.PathLike[str], tag: str | None) -> Family[Any]:
    from .loading import load_family, split_path
    from .settings import find_project

    path, word = split_path(choice)[0], choice if isinstance(choice, str) else "."
    is_name = all(part.isidentifier() for part in word.replace("-", "_").split("."))
    configured = (project := find_project()).families() if is_name else {}
    if word in configured:
        family, python = project.load(word, tag), configured[word].python
        generated = _generated_in(project.root / python) if python else None
        # The schemas are the source, so a package that is out of date gives neither classes nor hooks.
        return generated if generated and generated.bundle.document == family.bundle.document else family
    if generated := _generated_in(path):
        return generated
    if path.exists() and not (is_name and path.is_dir() and not any(path.glob("*.json"))):
        return load_family(choice, tag=tag)
    if is_name:
        try:
            return _family_in(_import(word, Path.cwd()))
        except ModuleNotFoundError as error:
            if not f"{word}.".startswith(f"{error.name}."):
                raise
    known = [*FAMILIES, *(name for name in configured if name not in FAMILIES)]
    hint = f"; choose from {', '.join(known)}, or give a path or a package"
    raise ContractError.of([f"there is no family {quoted(str(choice))}{hint}"])


def _generated_in(folder: Path) -> Family[Any] | None:
    """The family of the generated package in this folder, if it is one."""
    if not (folder / "generated/models.py").is_file():
        return None
    folder = folder.resolve()
    for module in list(sys.modules.values()):
        if isinstance(module, ModuleType) and vars(module).get("__file__") == str(folder / "__init__.py"):
            return _family_in(module)
    root = next(each for each in folder.parents if not (each / "__init__.py").exists())
    return _family_in(_import(".".join(folder.relative_to(root).parts), root))


def _import(name: str, root: Path) -> ModuleType:
    # It stays on the path: models and hooks are imported later, and by worker processes.
    if str(root) not in sys.path:
        sys.path.append(str(root))
    return import_module(name)


def _family_in(module: ModuleType) -> Family[Any]:
    if not isinstance(family := getattr(module, "FAMILY", None), Family):
        raise ContractError.of([f"{module.__name__} is not a package that `agent-events codegen` wrote"])
    return family
