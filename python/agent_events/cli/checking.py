"""Validates one file, and words the report."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ..reading.decoder import Decoder
from ..reading.parser import Parser
from ..reading.readers import outcomes_of
from ..runtime.display import printable, shorten
from ..runtime.errors import InvalidEvent, Position, Problem, UnknownEventType
from ..runtime.events import UnknownEvent
from .inputs import Input

if TYPE_CHECKING:
    from ..runs.order import Breach

Tally: TypeAlias = Counter[str]


class Options(NamedTuple):
    family: str | None
    allow_unknown: bool
    canonical: bool
    strict: bool
    order: bool
    output_format: str


class FileCheck:
    def __init__(self, source: Input, options: Options, tally: Tally) -> None:
        self._source = source
        self._options = options
        self._tally = tally
        self._decoder = Decoder(
            options.family,
            allow_unknown=options.allow_unknown,
            canonical=options.canonical,
            strict=options.strict,
        )

    def report(self, advance: Callable[[int], None]) -> Iterator[str]:
        """The report's lines. `advance` is told of the bytes read."""
        tally, name = self._tally, self._source.name
        before = _events(tally)
        try:
            yield from self._problems(_metered(self._source.chunks(), advance))
        except OSError as error:
            tally["unreadable"] += 1
            yield self._remark(name, "unreadable", f"cannot be read: {error.strerror or error}")
            return
        tally["files"] += 1
        tally["converted"] += self._decoder.converted
        if _events(tally) == before:
            tally["empty"] += 1
            if self._options.output_format == "text":
                yield self._remark(name, "empty", "empty: it holds no events")

    def _problems(self, chunks: Iterable[object]) -> Iterator[str]:
        tally, order = self._tally, None
        if self._options.order:
            from ..runs.order import OrderCheck

            order = OrderCheck()
        parser = Parser(self._decoder, self._source.name, None)
        last_type = None
        for outcome in outcomes_of(chunks, parser):
            last_type = outcome.type
            if isinstance(outcome, InvalidEvent):
                tally["unknown" if isinstance(outcome, UnknownEventType) else "invalid"] += 1
                for problem in outcome.problems:
                    yield self._line(outcome.position, outcome.type, problem)
                if order:
                    order.forgive()
            else:
                tally["unknown" if type(outcome) is UnknownEvent else "valid"] += 1
                if order:
                    yield from self._breaches(order.check(outcome), parser, last_type)
        if order:
            yield from self._breaches(order.close(), parser, last_type)

    def _breaches(self, breaches: Iterable[Breach], parser: Parser, tag: str | None) -> Iterator[str]:
        for problem, is_warning in breaches:
            self._tally["warnings" if is_warning else "out_of_order"] += 1
            yield self._line(parser.position, tag, problem, is_warning)

    def _line(self, position: Position, tag: str | None, problem: Problem, is_warning: bool = False) -> str:
        tag = tag and shorten(tag, 200)
        if self._options.output_format == "json":
            fields = {**position.to_dict(), "type": tag, **problem._asdict()}
            fields["pointer"] = shorten(problem.pointer, 200)
            return json.dumps(fields | {"warning": True} if is_warning else fields) + "\n"
        parts = [str(position), "warning" * is_warning, printable(tag or ""), str(problem)]
        return ": ".join(filter(None, parts)) + "\n"

    def _remark(self, name: str, code: str, message: str) -> str:
        if self._options.output_format == "json":
            return (
                json.dumps({"file": name, "type": None, "pointer": "", "code": code, "message": message})
                + "\n"
            )
        return printable(f"{name}: {message}") + "\n"


def totals(tally: Tally, options: Options) -> str:
    if options.output_format == "json":
        keys = ["valid", "invalid", "unknown", "converted", "files", "empty", "skipped", "unreadable"]
        keys += ["out_of_order", "warnings"] * options.order
        return json.dumps({"events": _events(tally)} | {key: tally[key] for key in keys})
    counts = [f"{tally[key]:,} {key}" for key in ("valid", "invalid", "unknown")]
    if options.order:
        counts += [f"{tally['out_of_order']:,} out of order", _many(tally["warnings"], "warning")]
    notes = {
        "converted": f"{_many(tally['converted'], 'event')} converted from a native layout",
        "skipped": f"{_many(tally['skipped'], 'other file')} skipped",
        "unreadable": f"{_many(tally['unreadable'], 'file')} could not be read",
    }
    total = f"{_many(_events(tally), 'event')} in {_many(tally['files'], 'file')}: {', '.join(counts)}"
    return "\n".join([*(note for key, note in notes.items() if tally[key]), total])


def _events(tally: Tally) -> int:
    return tally["valid"] + tally["invalid"] + tally["unknown"]


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _metered(chunks: Iterable[object], advance: Callable[[int], None]) -> Iterator[object]:
    for chunk in chunks:
        yield chunk
        advance(len(chunk) if isinstance(chunk, bytes) else 0)
