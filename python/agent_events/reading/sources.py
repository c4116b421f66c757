"""Paths, file objects and iterables, each as the items that the parser takes."""

from __future__ import annotations

import gzip
import inspect
import io
import os
import zlib
from collections.abc import AsyncGenerator, AsyncIterable, Collection, Generator, Iterable, Mapping
from contextlib import suppress
from typing import IO, Any, TypeAlias

from ..runtime.errors import Code, InvalidEvent, Problem
from ..runtime.events import Event

Source: TypeAlias = str | os.PathLike[str] | bytes | IO[Any] | Iterable[object]

_CHUNK = 1 << 16


def name_of(source: object) -> str | None:
    name = source if _is_path(source) else getattr(source, "name", None)
    return os.fspath(name) if isinstance(name, str | os.PathLike) else None


def is_compressed(path: str | os.PathLike[str]) -> bool:
    return os.fspath(path).lower().endswith(".gz")


def items_of(source: Any) -> Generator[object, None, None]:
    if _is_path(source):
        with (gzip.open if is_compressed(source) else open)(source, "rb") as file:
            yield from _chunks_of(file)
    elif isinstance(source, bytes | bytearray | memoryview):
        yield source
    elif hasattr(source, "iter_bytes"):  # an httpx response, whose `read` waits for the end
        yield from source.iter_bytes()
    elif hasattr(source, "read"):
        yield from _chunks_of(source)
    elif isinstance(source, Mapping | Event) or not isinstance(source, Iterable):
        kind = type(source).__name__
        raise TypeError(f"expected a path, a file, or an iterable of chunks or events, not a {kind}")
    else:
        for item in source:  # noqa: UP028  # `yield from` would close the caller's generator
            yield item


async def async_items_of(source: Any) -> AsyncGenerator[object, None]:
    import asyncio

    if hasattr(source, "aiter_bytes"):
        source = source.aiter_bytes()
    if inspect.iscoroutinefunction(getattr(source, "read", None)):
        while chunk := await source.read(_CHUNK):
            yield chunk
    elif isinstance(source, AsyncIterable):
        async for item in source:
            yield item
    elif isinstance(source, Collection) and not _is_path(source):
        for item in items_of(source):
            yield item
    else:
        items = items_of(source)  # closes its file when dropped: a thread may still be inside it
        while (item := await asyncio.to_thread(next, items, items)) is not items:
            yield item


async def close_source(source: Any) -> None:
    import asyncio

    def close() -> None:
        with suppress(ValueError):  # a generator that a thread is still inside
            source.close()

    if hasattr(source, "aclose"):
        await source.aclose()
    elif inspect.iscoroutinefunction(getattr(source, "close", None)):
        await source.close()
    elif hasattr(source, "close"):
        # A pipe does not close until the thread that reads it wakes, and the loop must not wait for that.
        await asyncio.wait([asyncio.get_running_loop().run_in_executor(None, close)], timeout=0.2)


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def _chunks_of(file: Any) -> Generator[object, None, None]:
    # Each of these returns what has arrived, where a buffered `read` would wait for a full chunk.
    read = file.readline if isinstance(file, io.TextIOBase) else getattr(file, "read1", file.read)
    try:
        while chunk := read(_CHUNK):
            yield chunk
    except EOFError:
        yield InvalidEvent([Problem("", Code.CUT_OFF, "the gzip data is cut off after this point")])
    except UnicodeDecodeError as error:
        message = f"the file is not {error.encoding} text; open it in binary mode to read past the fault"
        yield InvalidEvent([Problem("", Code.NOT_JSON, message)])
    except (gzip.BadGzipFile, zlib.error) as error:
        yield InvalidEvent([Problem("", Code.NOT_JSON, f"the gzip data is damaged: {error}")])
