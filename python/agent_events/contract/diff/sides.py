"""Reads the two sides of a comparison, however each is stored, and pairs their families."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from ..runtime.bundles import BUNDLE_SUFFIX, Bundle
from ..runtime.display import printable
from .loading import ContractError, FamilySchemas, load_bundle, load_family, load_schemas
from .lock import read_lock


class _Side(NamedTuple):
    path: Path
    bundles: dict[str, Bundle]
    # A bundle or a family's folder says nothing about the other families.
    is_one_family: bool


def paired_families(old_path: Path, new_path: Path) -> list[tuple[str, Bundle | None, Bundle | None]]:
    """Each family's name, old bundle and new bundle. Raises `ContractError`."""
    old, new = _read(old_path), _read(new_path)
    if old.is_one_family:
        name, bundle = _as_family_of(old, new)
        return [(name, bundle, new.bundles[name])]
    if new.is_one_family:
        name, bundle = _as_family_of(new, old)
        return [(name, old.bundles[name], bundle)]
    return [
        (name, old.bundles.get(name), new.bundles.get(name)) for name in sorted(old.bundles | new.bundles)
    ]


def _read(path: Path) -> _Side:
    def side(families: list[FamilySchemas], is_one_family: bool = False) -> _Side:
        if not families:
            raise ContractError(printable(f"{path} holds no schemas"))
        return _Side(path, {family.name: family.bundle for family in families}, is_one_family)

    if not path.is_dir():
        return side([load_bundle(path)], is_one_family=True)
    if lock := read_lock(path):
        return side([load_bundle(path / (family + BUNDLE_SUFFIX)) for family in lock.families])
    if bundles := sorted(path.glob(f"*{BUNDLE_SUFFIX}")):
        return side([load_bundle(file) for file in bundles])
    if any(path.glob("*.json")):
        return side([load_family(path)._replace(name=path.resolve().name)], is_one_family=True)
    return side(load_schemas(path))


def _as_family_of(single: _Side, other: _Side) -> tuple[str, Bundle]:
    """The family with the same name or, since a copy may have any name, with most of its event types."""
    [(name, bundle)] = single.bundles.items()
    if name in other.bundles:
        return name, bundle
    shared = {each: len(bundle.events.keys() & theirs.events) for each, theirs in other.bundles.items()}
    best = max(shared, key=shared.__getitem__)
    if other.is_one_family or 2 * shared[best] > len(bundle.events):
        return best, bundle
    raise ContractError(printable(f"{other.path} has no family like {single.path}; name the one to compare"))
