"""What a vendored folder should hold, from the options of `vendor` and the lock of its last run."""

from __future__ import annotations

import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from agent_events.catalog import FAMILIES
from agent_events.contract.errors import ContractError
from agent_events.contract.loading import split_path
from agent_events.contract.lock import LOCK_NAME, Language, Lock, Source, digest
from agent_events.contract.modelling import contract_of
from agent_events.contract.naming import find_family
from agent_events.contract.seniority import keep_names
from agent_events.contract.settings import find_project
from agent_events.contract.vendoring import empty_lock
from agent_events.runtime.bundle import BUNDLE_SUFFIX
from agent_events.runtime.family import Family

from . import contract_files


class Chosen(NamedTuple):
    family: Family[Any]
    source: Source


def named_families(folder: Path, old: Lock, choices: Sequence[str], tag: str | None) -> dict[str, Chosen]:
    """The families of `--family`. One that the folder already has keeps its tag, unless `tag` is given."""
    tags = {(each.path, each.name): each.tag for each in old.families.values()}
    named: dict[str, Chosen] = {}
    for choice in choices:
        source = _source_of(choice, folder)
        new = _find(choice, replace(source, tag=tags.get((source.path, source.name))), tag, folder)
        if named.setdefault(new.family.name, new).source != new.source:
            raise ContractError.of([f"two families are called {new.family.name}; name one in pyproject.toml"])
    return named


def held_families(folder: Path, old: Lock, tag: str | None, but: Sequence[str] = ()) -> dict[str, Chosen]:
    """The families that the lock records, without any that is no longer built in."""
    held = {}
    for name, source in old.families.items():
        path = source.path and Path(os.path.normpath(folder.resolve() / source.path))
        if name not in but and (path or source.name or name in FAMILIES):
            try:
                found = _find(path or source.name or name, source, tag, folder)
            except ContractError as error:
                heading = f"{folder / LOCK_NAME}: cannot load {name}; if it has moved, name it with --family"
                raise ContractError.of([heading, *str(error).splitlines()]) from None
            held[found.family.name] = found
    return held


def contents(
    chosen: dict[str, Chosen], language: Language | None, package: str | None
) -> tuple[Lock, dict[str, bytes]]:
    """Each family's bundle and vectors, a package in `language` if one is named, and the lock of them all."""
    names = sorted(chosen)
    families = [chosen[name].family for name in names]
    texts: dict[str, str] = {}
    if language is not None:
        texts = import_module(f"{__package__}.{language}").emit([*map(contract_of, families)], package)
    for family in families:
        texts |= contract_files(family)
    files = {name: texts[name].encode() for name in sorted(texts)}
    sources = {name: chosen[name].source for name in names}
    hashes = {name: digest(content) for name, content in files.items()}
    try:
        lock = replace(empty_lock(), language=language, package=package, families=sources, sha256=hashes)
    except ValueError as error:
        raise ContractError.of([f"{error}; give the family a plainer name in pyproject.toml"]) from None
    return lock, files


def _source_of(choice: str, folder: Path) -> Source:
    """How a later run finds the family again, wherever the project is checked out."""
    if choice in FAMILIES:
        return Source()
    file, _ = split_path(choice)
    if not file.exists() or (choice == file.name and choice in find_project().families()):
        return Source(name=choice)
    if file.resolve() == folder.resolve():
        raise ContractError.of([f"{folder} holds the family's own schemas; vendor into another folder"])
    fragment = choice[choice.index("#") :] if file != Path(choice) else ""
    return Source(path=Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix() + fragment)


def _find(choice: str | Path, source: Source, tag: str | None, folder: Path) -> Chosen:
    if tag is not None and (source.path or source.name):
        source = replace(source, tag=tag)
    family = find_family(choice, source.tag)
    if not isinstance(family.bundle.source, Path):  # a generated family's names are settled already
        family = keep_names(family, folder / (family.name + BUNDLE_SUFFIX))
    return Chosen(family, replace(source, version=family.version))
