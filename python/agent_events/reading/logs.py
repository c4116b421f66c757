"""From paths to the logs that they hold."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from ..catalog import FAMILIES
from ..runtime.family import Family
from .sources import CHUNK_BYTES, is_compressed, items_of

_ENDINGS = (".json", ".jsonl", ".ndjson", ".sse")


class Range(NamedTuple):
    path: str
    start: int
    size: int

    def chunks(self) -> Iterator[bytes]:
        with Path(self.path).open("rb", buffering=0) as file:
            file.seek(self.start)
            left = self.size
            while chunk := file.read(min(left, CHUNK_BYTES)):
                left -= len(chunk)
                yield chunk


class Log(NamedTuple):
    """A file, a pipe, or `-` for standard input."""

    path: str
    size: int | None  # None for a pipe

    @property
    def name(self) -> str:
        return "<stdin>" if self.path == "-" else self.path

    @property
    def is_file(self) -> bool:
        return self.size is not None

    @property
    def is_plain(self) -> bool:
        """Whether `size` is what will be read."""
        return self.is_file and not is_compressed(self.path)

    @property
    def weight(self) -> int:
        """Roughly the work, in bytes of plain text."""
        return 8192 + (self.size or 0) * (1 if self.is_plain else 10)

    def chunks(self) -> Iterator[object]:
        return items_of(sys.stdin.buffer if self.path == "-" else self.path)

    def ranges(self, step: int) -> Iterator[Range]:
        """A plain file in ranges that start where lines do. The first and the last are short."""
        start, size = 0, self.size or 0
        with Path(self.path).open("rb") as file:
            for place in (*range(CHUNK_BYTES, size - CHUNK_BYTES, step), size - CHUNK_BYTES):
                file.seek(max(place, start))
                if file.readline(step).endswith(b"\n"):
                    yield Range(self.path, start, file.tell() - start)
                    start = file.tell()
        yield Range(self.path, start, sys.maxsize)  # the file may have grown

    @staticmethod
    def fault(error: OSError | MemoryError) -> str:
        """What to say of a log that raised this."""
        return f"cannot be read: {error.strerror or error if isinstance(error, OSError) else 'out of memory'}"


def find_logs(
    paths: Iterable[str | os.PathLike[str]], family: Family[Any] | None = None, exclude: Iterable[str] = ()
) -> tuple[list[Log], int]:
    """The logs to read, in a fixed order, and how many other files their folders hold.

    A folder's side files and whatever `exclude` matches are left out. A file that is named is always read.
    """
    side_files = [glob for each in ([family] if family else FAMILIES.values()) for glob in each.side_files]
    logs, skipped, globs = [], 0, [Path(glob).parts for glob in (*side_files, *exclude) if Path(glob).parts]
    for path in (os.fspath(each) for each in paths):
        if path != "-" and not os.path.lexists(path):
            raise FileNotFoundError(f"{path} does not exist")
        if path == "-" and sys.stdin is None:
            raise OSError("standard input is closed")
        if path == "-" or not Path(path).is_dir():
            logs.append(_log(path))
            continue
        files = sorted(
            Path(folder, name) for folder, _, names in os.walk(path, onerror=_fail) for name in names
        )
        wanted = [file for file in files if _is_log(file) and not _is_excluded(file, Path(path), globs)]
        if not wanted:
            kinds = f"{', '.join(_ENDINGS)}, or .gz of these"
            reason = "but for side files and excluded ones" if any(map(_is_log, files)) else kinds
            raise FileNotFoundError(f"{path} holds no event files ({reason})")
        logs += [_log(str(file)) for file in wanted]
        skipped += len(files) - len(wanted)
    return logs, skipped


def _is_log(file: Path) -> bool:
    # A pipe could block for ever. A broken link is kept, to be reported.
    return file.name.lower().removesuffix(".gz").endswith(_ENDINGS) and (file.is_file() or not file.exists())


def _is_excluded(file: Path, folder: Path, globs: list[tuple[str, ...]]) -> bool:
    """Whether a glob matches the file's path from any level down, or a folder between `folder` and it."""
    parts = file.absolute().parts
    ends = range(len(parts) - len(file.relative_to(folder).parts) + 1, len(parts) + 1)
    return any(_ends_with(parts[:end], glob) for glob in globs for end in ends)


def _ends_with(parts: tuple[str, ...], steps: tuple[str, ...]) -> bool:
    if not steps or not parts:
        return not steps
    if steps[-1] == "**":
        return _ends_with(parts, steps[:-1]) or _ends_with(parts[:-1], steps)
    is_match = fnmatchcase(parts[-1], steps[-1]) or fnmatchcase(parts[-1], steps[-1] + ".gz")
    return is_match and _ends_with(parts[:-1], steps[:-1])


def _log(path: str) -> Log:
    return Log(path, Path(path).stat().st_size if path != "-" and Path(path).is_file() else None)


def _fail(error: OSError) -> NoReturn:
    raise error
