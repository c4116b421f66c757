"""Brings the disk up to date with a plan, and touches no file that is someone else's."""

from __future__ import annotations

import shutil
from dataclasses import dataclass, field
from pathlib import Path

from agent_events.contract.errors import ContractError
from agent_events.runtime.bundle import BUNDLE_SUFFIX, VECTORS_SUFFIX

from . import MARK


@dataclass
class Plan:
    files: dict[Path, str] = field(default_factory=dict)
    # Written where they are missing, and from then on the user's.
    starters: dict[Path, str] = field(default_factory=dict)
    # What the last run wrote. Those that this one does not are removed; a starter only if it is unchanged.
    outdated: list[Path] = field(default_factory=list)
    outdated_starters: dict[Path, str] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)

    def changes(self) -> dict[Path, str | None]:
        """Each file's new text, or None to remove it. Raises `ContractError` if one is not ours to change."""
        changes: dict[Path, str | None] = {
            path: text for path, text in self.files.items() if read(path) != text
        }
        foreign = [path for path in changes if (path.exists() or path.is_symlink()) and not _is_ours(path)]
        if faults := self.faults + [
            f"{path}: agent-events did not write this file; move it away" for path in foreign
        ]:
            raise ContractError.of(faults)
        changes |= {
            path: text for path, text in self.starters.items() if not (path.exists() or path.is_symlink())
        }
        changes |= {path: None for path in self.outdated if path not in self.files and _is_ours(path)}
        unchanged = [path for path, text in self.outdated_starters.items() if read(path) == text]
        return changes | {path: None for path in unchanged if path not in self.starters}


def apply(changes: dict[Path, str | None]) -> None:
    for path, text in changes.items():
        if text is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
    # Python would still import an empty folder.
    for folder in sorted({path.parent for path, text in changes.items() if text is None}, reverse=True):
        if all(each.name == "__pycache__" for each in folder.iterdir()):
            shutil.rmtree(folder)


def read(path: Path) -> str | None:
    """Its text, with a BOM and the line ends of a Windows checkout undone."""
    return path.read_text("utf-8-sig", "replace") if path.is_file() else None


def _is_ours(path: Path) -> bool:
    if path.name.endswith(VECTORS_SUFFIX) and path.is_file():  # JSON Lines has no room for a comment
        path = path.with_name(path.name.removesuffix(VECTORS_SUFFIX) + BUNDLE_SUFFIX)
    return MARK in (read(path) or "")[:300]
