"""The lock file of a vendored folder: which files `vendor` wrote there, and from which contract."""

from __future__ import annotations

import hashlib
from codecs import BOM_UTF8
from pathlib import Path
from typing import Annotated

import msgspec

from ..runtime.bundle import BUNDLE_SUFFIX
from ..runtime.display import printable
from .errors import ContractError

LOCK_NAME = "agent-events.lock"
LOCK_FORMAT = 1
VECTORS_SUFFIX = ".conformance.jsonl"

# A lock is a list of files that may be deleted, so it can name nothing else and no other folder.
_FileName = Annotated[str, msgspec.Meta(pattern=r"^[a-z][a-z0-9_]*\.(schema\.json|conformance\.jsonl)\Z")]


class _Header(msgspec.Struct, omit_defaults=True):
    lock_format: Annotated[int, msgspec.Meta(ge=1)]


class Lock(_Header):
    contract_version: str
    sha256: dict[_FileName, str]
    # What a run that has not finished may have written.
    unfinished: dict[_FileName, list[str]] = msgspec.field(default_factory=dict)

    @property
    def names(self) -> set[str]:
        return {*self.sha256, *self.unfinished}

    @property
    def families(self) -> list[str]:
        return sorted({family_of(name) for name in self.names})

    def wrote(self, name: str, found: str) -> bool:
        return found in (self.sha256.get(name), *self.unfinished.get(name, ()))

    def to_bytes(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


def read_lock(folder: Path) -> Lock | None:
    """None if the folder has none. Raises `ContractError` for one that cannot be trusted."""
    path = folder / LOCK_NAME
    if not path.is_file():
        return None
    text = path.read_bytes().removeprefix(BOM_UTF8)
    try:
        if (found := msgspec.json.decode(text, type=_Header).lock_format) <= LOCK_FORMAT:
            return msgspec.json.decode(text, type=Lock)
        reason = f"has lock format {found}, and this release reads up to {LOCK_FORMAT}; upgrade agent-events"
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        reason = f"is damaged ({error}); restore it, or run `agent-events vendor` with --force"
    raise ContractError(printable(f"{path} {reason}"))


def files_of(family: str) -> list[str]:
    return [family + BUNDLE_SUFFIX, family + VECTORS_SUFFIX]


def family_of(name: str) -> str:
    return name.partition(".")[0]


def digest(content: bytes) -> str:
    """The SHA-256 of a file as it was written: git's CRLF and an editor's BOM are not edits."""
    return hashlib.sha256(content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")).hexdigest()
