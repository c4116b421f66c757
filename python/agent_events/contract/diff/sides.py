"""Reads the two sides of a comparison, however each is stored, and pairs their families."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeAlias

from ...runtime.bundle import BUNDLE_SUFFIX
from ...runtime.family import Family
from ..errors import ContractError
from ..loading import BUNDLE_NOTICE, load_families, load_family, split_path
from ..naming import find_family
from .git import check_out

Pair: TypeAlias = tuple[str, Family[Any] | None, Family[Any] | None]


class _Side(NamedTuple):
    label: str
    families: dict[str, Family[Any]]
    # A file or a family's folder says nothing about the other families.
    is_one_family: bool


def paired_families(old_side: str, new_side: str, tag: str | None = None) -> list[Pair]:
    """Each family's name, old form and new form. Raises `ContractError`."""
    old, new = _read(old_side, tag), _read(new_side, tag)
    if old.is_one_family:
        name, family = _as_family_of(old, new)
        return [(name, family, new.families[name])]
    if new.is_one_family:
        name, family = _as_family_of(new, old)
        return [(name, old.families[name], family)]
    return [
        (name, old.families.get(name), new.families.get(name)) for name in sorted(old.families | new.families)
    ]


def is_in_git(side: str) -> bool:
    """Whether it is `REF:PATH`. One letter before the colon, on Windows, is a drive."""
    return ":" in side.partition("#")[0] and not split_path(side)[0].exists() and not Path(side).drive


def _read(side: str, tag: str | None) -> _Side:
    if is_in_git(side):
        ref, _, rest = side.partition(":")
        with TemporaryDirectory() as folder:
            file, mark, pointer = rest.partition("#")
            copy = check_out(ref, file, Path(folder))
            try:
                return _read(f"{copy}{mark}{pointer}", tag)._replace(label=side)
            except ContractError as error:
                raise ContractError(str(error).replace(f"{folder}/", f"{ref}:")) from None
    path = split_path(side)[0]
    if not path.exists():
        try:
            families, is_one = [find_family(side, tag)], True
        except ContractError as error:
            raise ContractError(f"{ContractError.of([side])} does not exist, and {error}") from None
    elif bundles := _bundles_in(path):
        families, is_one = list(map(load_family, bundles)), bundles[0].parent.name == "generated"
    elif path.is_file() or any(path.glob("*.json")):
        families, is_one = [load_family(side, tag=tag)], True
    else:
        families, is_one = load_families(path), False
    if not families:
        raise ContractError.of([f"{side} holds no schemas"])
    return _Side(side, {family.name: family for family in families}, is_one)


def _bundles_in(folder: Path) -> list[Path]:
    """Those of a vendored folder, or of a generated package."""
    files = [*folder.glob(f"*{BUNDLE_SUFFIX}"), *folder.glob(f"generated/*{BUNDLE_SUFFIX}")]
    return sorted(file for file in files if BUNDLE_NOTICE.encode() in file.read_bytes()[:300])


def _as_family_of(single: _Side, other: _Side) -> tuple[str, Family[Any]]:
    """The family with the same name or, since a copy may have any name, with most of its event types."""
    [(name, family)] = single.families.items()
    if name in other.families:
        return name, family
    shared = {each: len({*family.types} & {*theirs.types}) for each, theirs in other.families.items()}
    best = max(shared, key=shared.__getitem__)
    if other.is_one_family or 2 * shared[best] > len(family.types):
        return best, family
    raise ContractError.of([f"{other.label} has no family like {single.label}; name the one to compare"])
