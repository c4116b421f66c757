"""The lock file of a vendored folder: what `vendor` was asked for, and which files it wrote there."""

from __future__ import annotations

import hashlib
import re
from codecs import BOM_UTF8
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import msgspec

from ..runtime.bundle import BUNDLE_SUFFIX, VECTORS_SUFFIX
from ..runtime.display import printable, quoted
from .errors import ContractError

LOCK_NAME = "agent-events.lock"
LOCK_FORMAT = 2

Language: TypeAlias = Literal["typescript", "go", "rust", "java"]

# A lock is a list of files that may be deleted, so none may lie outside the folder or in one such as `.git`.
_STEP = r"\w[\w.$-]*"
_INNER_FILE = re.compile(rf"({_STEP}/)*\.?{_STEP}")


class Source(msgspec.Struct, omit_defaults=True, frozen=True):
    """Where a family comes from. A built-in family has neither `path` nor `name`."""

    path: str | None = None  # of its schemas or generated package, from the vendored folder
    name: str | None = None  # in the project's configuration, or of a Python package
    tag: str | None = None
    version: str | None = None


class _Header(msgspec.Struct, omit_defaults=True):
    lock_format: Annotated[int, msgspec.Meta(ge=1)]


class Lock(_Header):
    contract_version: str
    language: Language | None = None
    package: str | None = None
    families: dict[str, Source] = {}
    sha256: dict[str, str] = {}
    # What a run that has not finished may have written.
    unfinished: dict[str, list[str]] = {}

    def __post_init__(self) -> None:
        if self.lock_format == 1:  # it held only built-in families, which their files name
            self.families = {name.partition(".")[0]: Source() for name in sorted(self.names)}
        own = {name for family in self.families for name in files_of(family)}
        for name in sorted(self.names | own):
            if not _INNER_FILE.fullmatch(name) or not (self.language or name in own):
                raise ValueError(f"{quoted(name)} is not the name of a file that `vendor` writes")

    @property
    def names(self) -> set[str]:
        return {*self.sha256, *self.unfinished}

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


def digest(content: bytes) -> str:
    """The SHA-256 of a file as it was written: git's CRLF and an editor's BOM are not edits."""
    return hashlib.sha256(content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")).hexdigest()
