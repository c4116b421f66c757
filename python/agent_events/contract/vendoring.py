"""Copies the installed contract into a client's folder, and checks such a copy."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from ..catalog import BUNDLES, FAMILIES
from ..runtime.display import printable
from .errors import ContractError
from .lock import LOCK_FORMAT, LOCK_NAME, Lock, digest, family_of, files_of, read_lock

_STAGING_PREFIX = ".agent-events-staging-"


def contract_version() -> str:
    return version("agent-events")


def check(folder: Path, families: Sequence[str] = ()) -> dict[str, str]:
    """What is wrong with each file of these families, or by default of those that the folder holds."""
    if (lock := read_lock(folder)) is None:
        return {LOCK_NAME: "missing"}
    names = [name for family in families or lock.families or list(FAMILIES) for name in files_of(family)]
    wanted = {name: digest(content) for name, content in _installed(map(family_of, names)).items()}
    problems = {}
    for name in names:
        found = _digest_of(folder / name)
        if found is None:
            problems[name] = "missing"
        elif found == wanted.get(name):
            if lock.sha256.get(name) != found:
                problems[LOCK_NAME] = "outdated: it does not record the files as they are"
        elif lock.wrote(name, found):
            problems[name] = f"outdated: from {lock.contract_version}, and {contract_version()} differs"
        else:
            problems[name] = _foreign(lock, name)
    if lock.unfinished:
        problems[LOCK_NAME] = "unfinished: the last run was interrupted"
    return problems


def vendor(folder: Path, families: Sequence[str] = (), force: bool = False) -> dict[str, str]:
    """Makes the folder hold just these families, or by default those that it has. Says what it changed."""
    old = _trusted_lock(folder, force)
    contents = _installed(families or old.families) or _installed(list(FAMILIES))
    new = Lock(LOCK_FORMAT, contract_version(), {name: digest(text) for name, text in contents.items()})
    writes = {name: text for name, text in contents.items() if _digest_of(folder / name) != new.sha256[name]}
    removals = [name for name in sorted(old.names - new.names) if os.path.lexists(folder / name)]
    for leftover in folder.glob(f"{_STAGING_PREFIX}*"):
        shutil.rmtree(leftover, ignore_errors=True)
    if not writes and not removals and old == new:
        return {}
    _refuse_losses(folder, old, [*writes, *removals, LOCK_NAME], force)

    # Until the last step the lock vouches for old and new files alike, so a run may die at any point.
    for name in writes:
        old.unfinished.setdefault(name, []).append(new.sha256[name])
    steps = [(LOCK_NAME, old.to_bytes()), *writes.items(), *((name, None) for name in removals)]
    _apply(folder, [*steps, (LOCK_NAME, new.to_bytes())])
    return dict.fromkeys(removals, "removed") | dict.fromkeys([*writes, LOCK_NAME], "wrote")


def _installed(families: Iterable[str]) -> dict[str, bytes]:
    chosen = sorted({*families} & {*list(FAMILIES)})
    return {name: (BUNDLES / name).read_bytes() for family in chosen for name in files_of(family)}


def _trusted_lock(folder: Path, force: bool) -> Lock:
    try:
        return read_lock(folder) or Lock(LOCK_FORMAT, contract_version(), {})
    except ContractError:
        if not force:
            raise
        present = [name for name in _installed(list(FAMILIES)) if (folder / name).exists()]
        return Lock(LOCK_FORMAT, contract_version(), {}, {name: [] for name in present})


def _digest_of(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.is_file() else None


def _foreign(lock: Lock, name: str) -> str:
    return "edited" if name in lock.sha256 else "not written by agent-events"


def _refuse_losses(folder: Path, lock: Lock, names: list[str], force: bool) -> None:
    losses = []
    for name in names:
        path = folder / name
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
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=_STAGING_PREFIX, dir=folder) as staging:
        for number, (_, content) in enumerate(steps):
            with Path(staging, str(number)).open("wb") as file:
                file.write(content or b"")
                file.flush()
                os.fsync(file.fileno())
        for number, (name, content) in enumerate(steps):
            if content is None:
                (folder / name).unlink()
            else:
                Path(staging, str(number)).replace(folder / name)
