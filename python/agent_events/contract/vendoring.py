"""Writes a vendored folder without losing anything that it did not write, and checks such a folder."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from msgspec.structs import replace

from ..catalog import FAMILIES
from ..runtime.display import printable
from .errors import ContractError
from .lock import LOCK_FORMAT, LOCK_NAME, Lock, Source, digest, files_of, read_lock

_STAGING_PREFIX = ".agent-events-staging-"
_MUTEX_NAME = ".agent-events-running"


def empty_lock() -> Lock:
    return Lock(LOCK_FORMAT, version("agent-events"))


def trusted_lock(folder: Path, force: bool) -> Lock:
    """The folder's lock. With `force`, one that cannot be read gives way to the built-in families there."""
    try:
        return read_lock(folder) or empty_lock()
    except ContractError:
        if not force:
            raise
    present = {
        each: Source() for each in FAMILIES if any((folder / name).exists() for name in files_of(each))
    }
    return replace(
        empty_lock(), families=present, unfinished={n: [] for each in present for n in files_of(each)}
    )


def check(folder: Path, wanted: Lock, only: Collection[str] = ()) -> dict[str, str]:
    """What is wrong with each file. With `only`, other families' bundles and vectors are skipped."""
    if (lock := read_lock(folder)) is None:
        return {LOCK_NAME: "missing"}
    others = lock.families.keys() - only if only else set()
    problems = {}
    for name in sorted((wanted.names | lock.names) - {name for each in others for name in files_of(each)}):
        found = _digest_of(folder / name)
        if found == wanted.sha256.get(name):
            if lock.sha256.get(name) != found:
                problems[LOCK_NAME] = "outdated: it does not record the files as they are"
        elif found is None:
            problems[name] = "missing"
        elif not lock.wrote(name, found):
            problems[name] = _foreign(lock, name)
        elif lock.contract_version == wanted.contract_version:
            problems[name] = "outdated: the schemas or the options differ"
        else:
            problems[name] = f"outdated: from {lock.contract_version}, and {wanted.contract_version} differs"
    for family in (wanted.families.keys() & lock.families.keys()) - others:
        if lock.families[family].version != wanted.families[family].version:
            problems[LOCK_NAME] = f"outdated: it records another version of {family}"
    if lock.unfinished:
        problems[LOCK_NAME] = "unfinished: the last run was interrupted"
    return problems


def vendor(folder: Path, wanted: Lock, contents: Mapping[str, bytes], force: bool = False) -> dict[str, str]:
    """Makes the folder hold the files that `wanted` records, and no older ones. Says what changed."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / _MUTEX_NAME):
        try:
            return _renew(folder, trusted_lock(folder, force), wanted, contents, force)
        finally:
            for leftover in [*folder.glob(f"{_STAGING_PREFIX}*"), folder / _MUTEX_NAME]:
                with suppress(OSError):  # Windows removes the mutex only when it is released
                    leftover.unlink()


def _renew(folder: Path, old: Lock, new: Lock, contents: Mapping[str, bytes], force: bool) -> dict[str, str]:
    writes = [name for name in new.sha256 if _digest_of(folder / name) != new.sha256[name]]
    removals = [name for name in sorted(old.names - new.names) if os.path.lexists(folder / name)]
    if not writes and not removals and old == new:
        return {}
    _refuse_losses(folder, old, [*writes, *removals, LOCK_NAME], force)

    # Until the last step the lock vouches for old and new files alike, so a run may die at any point.
    between = replace(
        new,
        contract_version=old.contract_version,
        families=old.families | new.families,
        sha256=old.sha256,
        unfinished=old.unfinished
        | {name: [*old.unfinished.get(name, ()), new.sha256[name]] for name in writes},
    )
    steps = [*((name, None) for name in removals), *((name, contents[name]) for name in writes)]
    _apply(folder, [(LOCK_NAME, between.to_bytes()), *steps, (LOCK_NAME, new.to_bytes())])
    return dict.fromkeys(removals, "removed") | dict.fromkeys([*writes, LOCK_NAME], "wrote")


def _digest_of(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.is_file() else None


def _foreign(lock: Lock, name: str) -> str:
    return "edited" if name in lock.sha256 else "not written by agent-events"


def _folders_above(folder: Path, name: str) -> list[Path]:
    """Those between a file and the vendored folder, the innermost first."""
    return [folder / each for each in Path(name).parents[:-1]]


def _refuse_losses(folder: Path, lock: Lock, names: list[str], force: bool) -> None:
    losses = []
    for name in names:
        path = folder / name
        for above in _folders_above(folder, name):
            if above.is_symlink() or above.is_file():
                raise ContractError(printable(f"{above} is not a regular folder; move it away"))
        if path.is_symlink():
            losses.append(f"{path}: a symbolic link")
        elif path.exists() and not path.is_file():
            raise ContractError(printable(f"{path} is not a regular file; move it away"))
        elif name != LOCK_NAME and (found := _digest_of(path)) and not lock.wrote(name, found):
            losses.append(f"{path}: {_foreign(lock, name)}")
    if losses and not force:
        heading = "nothing was changed, because these would be lost. Move them away, or pass --force."
        raise ContractError("\n  ".join([heading, *map(printable, losses)]))


def _apply(folder: Path, steps: list[tuple[str, bytes | None]]) -> None:
    """Replaces or removes each file in turn, once all the new contents are safely on the disk."""
    # Not in a temporary folder, whose private permissions the files would keep on Windows.
    staged = [folder / f"{_STAGING_PREFIX}{number}" for number in range(len(steps))]
    for path, (_, content) in zip(staged, steps, strict=True):
        if content is not None:
            path.unlink(missing_ok=True)
            with path.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
    for path, (name, content) in zip(staged, steps, strict=True):
        if content is None:
            (folder / name).unlink()
            with suppress(OSError):  # it stops at the first folder that holds something else
                for above in _folders_above(folder, name):
                    above.rmdir()
        else:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.replace(folder / name)
