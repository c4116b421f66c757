"""Paths, file objects and iterables, each as the items that the parser takes."""

from __future__ import annotations

import gzip
import io
import os
import sys
import zlib
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Collection, Generator, Iterable, Mapping
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from ..runtime.errors import Code, InvalidEvent, Problem

if TYPE_CHECKING:
    import asyncio

Source: TypeAlias = str | os.PathLike[str] | bytes | IO[Any] | Iterable[object]

CHUNK_BYTES = 1 << 16
_NOT_GZIP = "the name ends in .gz, but this is no gzip file; rename it"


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
    elif (
        isinstance(source, Mapping)
        or hasattr(type(source), "model_fields")
        or not isinstance(source, Iterable)
    ):
        kind = type(source).__name__
        raise TypeError(f"expected a path, a file, or an iterable of chunks or events, not a {kind}")
    else:
        for item in source:  # noqa: UP028  # `yield from` would close the caller's generator
            yield item


async def async_items_of(source: Any) -> AsyncGenerator[object, None]:
    import inspect

    if hasattr(source, "aiter_bytes"):
        source = source.aiter_bytes()
    if inspect.iscoroutinefunction(getattr(source, "read", None)):
        while chunk := await source.read(CHUNK_BYTES):
            yield chunk
    elif isinstance(source, AsyncIterable):
        async for item in source:
            yield item
    elif isinstance(source, Collection) and not _is_path(source):
        for item in items_of(source):
            yield item
    else:
        # It closes its file when it is dropped, and no sooner: a thread may still be inside it.
        items = _chunks_of_pipe(source) if _is_pipe(source) else items_of(source)
        while (item := await _in_thread(next, items, items)) is not items:
            yield item


async def close_source(source: Any) -> None:
    import asyncio
    import inspect

    def close() -> None:
        with suppress(ValueError):  # a generator that a thread is still inside
            source.close()

    if hasattr(source, "aclose"):
        await source.aclose()
    elif inspect.iscoroutinefunction(getattr(source, "close", None)):
        await source.close()
    elif hasattr(source, "close"):
        # A pipe does not close until the thread that reads it wakes, and the loop must not wait for that.
        await asyncio.wait([_in_thread(close)], timeout=0.2)


def _in_thread(function: Callable[..., Any], *arguments: object) -> asyncio.Future[Any]:
    """As `asyncio.to_thread`, but the program does not wait for this thread before it exits."""
    import asyncio
    import concurrent.futures
    import contextvars
    import threading

    future: concurrent.futures.Future[Any] = concurrent.futures.Future()

    # Holding standard input keeps Python from closing it at exit, which aborts while a thread reads it.
    def run(stdin: object) -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(function(*arguments))
            except BaseException as error:
                future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run, sys.stdin), daemon=True).start()
    return asyncio.wrap_future(future)


def _is_pipe(source: object) -> bool:
    is_file = type(source) is io.BufferedReader and type(source.raw) is io.FileIO
    return os.name == "posix" and is_file and not source.seekable()  # type: ignore[attr-defined]


def _chunks_of_pipe(file: io.BufferedReader) -> Generator[object, None, None]:
    """Waits outside the file's lock, which would keep its owner from closing it."""
    import select

    was_blocking = os.get_blocking(file.fileno())
    os.set_blocking(file.fileno(), False)
    try:
        buffered = file.read1(-1)
    finally:
        os.set_blocking(file.fileno(), was_blocking)
    yield buffered
    (ready := select.poll()).register(file, select.POLLIN)
    while ready.poll() and (chunk := file.read1(CHUNK_BYTES)):
        yield chunk


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def _chunks_of(file: Any) -> Generator[object, None, None]:
    # Each of these returns what has arrived, where a buffered `read` would wait for a full chunk.
    read = file.readline if isinstance(file, io.TextIOBase) else getattr(file, "read1", file.read)
    try:
        while chunk := read(CHUNK_BYTES):
            yield chunk
    except EOFError:
        yield InvalidEvent([Problem("", Code.CUT_OFF, "the gzip data is cut off after this point")])
    except UnicodeDecodeError as error:
        message = f"the file is not {error.encoding} text; open it in binary mode to read past the fault"
        yield InvalidEvent([Problem("", Code.NOT_JSON, message)])
    except (gzip.BadGzipFile, zlib.error) as error:
        is_plain = str(error).startswith("Not a gzipped file") and not file.tell()
        message = _NOT_GZIP if is_plain else "the gzip data is damaged after this point"
        yield InvalidEvent([Problem("", Code.NOT_JSON, message)])
