"""Checks logs on all cores, file by file or range by range, with the results that one core would give."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, islice
from typing import Any, NamedTuple, TypeAlias

from ..runtime.errors import InvalidEvent, Position
from .decoder import Decoder, Memory, Options
from .logs import Log, Range
from .outcomes import Checked, Valid
from .parser import Outcome, Parser
from .spreading import TASK_BYTES, WORTH_SPREADING, spread, spread_logs, worker_count

# A worker holds a range's results until it ends, so it leaves a range past these limits to the parent.
_MOST_RESULTS = 20_000
_LONGEST_RANGE = 16 * TASK_BYTES


@dataclass
class Passed:
    """A stretch of a log with no bad event."""

    valid: int = 0
    unknown: int = 0
    converted: int = 0
    size: int = 0  # the bytes that have been read since the last stretch
    output: list[Any] = field(default_factory=list)  # what `render` made of its events


class Ended(NamedTuple):
    log: Log
    fault: str | None  # why it could not be read to its end


Render: TypeAlias = Callable[[Valid | Checked, Position], object] | None
Result: TypeAlias = Passed | InvalidEvent | Ended


def check_logs(
    logs: list[Log], options: Options, render: Render = None, jobs: int | None = None
) -> Generator[Result, None, None]:
    """The results of each log in turn. `render` must pickle, and may raise `InvalidEvent`."""
    workers = worker_count(jobs)
    # Many files keep the cores busy by themselves. One that would leave them waiting is split.
    too_large = max(WORTH_SPREADING + TASK_BYTES, sum(log.weight for log in logs) // (2 * workers))
    for is_split, group in groupby(logs, lambda log: workers > 1 and log.is_plain and log.weight > too_large):
        if is_split:
            for log in group:
                yield from _to_its_end(log, _in_ranges(log, options, render, workers))
        else:
            yield from spread_logs(partial(check_log, options, render), list(group), jobs)


def check_log(options: Options, render: Render, log: Log) -> Iterator[Result]:
    def results() -> Iterator[Passed | InvalidEvent]:
        parser = Parser(Decoder(options), log.name)
        yield from _fed(parser, log.chunks(), render)
        yield from _counted(parser, parser.close(), render)

    return _to_its_end(log, results())


def _to_its_end(log: Log, results: Iterator[Passed | InvalidEvent]) -> Iterator[Result]:
    fault = None
    try:
        yield from results
    except (OSError, MemoryError) as error:
        fault = log.fault(error)
    yield Ended(log, fault)


def _fed(parser: Parser, chunks: Iterable[object], render: Render) -> Iterator[Passed | InvalidEvent]:
    for chunk in chunks:
        yield from _counted(parser, parser.feed(chunk), render, len(chunk) if isinstance(chunk, bytes) else 0)


def _counted(
    parser: Parser, outcomes: Iterator[Outcome], render: Render, size: int = 0
) -> Iterator[Passed | InvalidEvent]:
    passed = Passed()
    for outcome in outcomes:
        if render and isinstance(outcome, Valid | Checked):
            try:
                passed.output.append(render(outcome, parser.position))
            except InvalidEvent as error:
                error.position, outcome = parser.position, error
        if isinstance(outcome, Checked):
            passed.valid += outcome.kind is not None
            passed.unknown += outcome.kind is None
            passed.converted += outcome.is_converted
        elif isinstance(outcome, Valid):
            passed.valid += len(outcome.texts)
        elif isinstance(outcome, InvalidEvent):
            if passed.valid or passed.unknown:
                yield passed
                passed = Passed()
            yield outcome
    passed.size = size
    yield passed


class _Attempt(NamedTuple):
    """A range as a worker read it, counting lines from its start."""

    results: list[Passed | InvalidEvent]
    lines: int
    memory: Memory


def _in_ranges(log: Log, options: Options, render: Render, workers: int) -> Iterator[Passed | InvalidEvent]:
    """Workers assume that a range starts between two lines of JSON Lines, with the families met so far.

    Where that proves wrong, this process reads the range again, so the results never depend on the split.
    """
    parser = Parser(Decoder(options), log.name)
    framer, decoder, ranges = parser.framer, parser.decoder, deque(log.ranges(TASK_BYTES))
    while len(ranges) > 1:
        yield from _fed(parser, ranges.popleft().chunks(), render)
        if not framer.is_midway:
            continue
        memory, ahead = decoder.memory, list(ranges)[:-1]
        work = partial(_attempt, options, render, memory)
        with closing(spread(work, ahead, workers, weigh=lambda each: each.size)) as attempts:
            for attempt in attempts:
                if attempt and framer.is_midway and decoder.memory == memory:
                    ranges.popleft()
                    yield from (_moved(result, framer.buffer.line - 1) for result in attempt.results)
                    framer.buffer.line += attempt.lines
                    decoder.memory = attempt.memory
                elif decoder.memory.shown != memory.shown:
                    break
                else:
                    yield from _fed(parser, ranges.popleft().chunks(), render)
    yield from _fed(parser, ranges[0].chunks(), render)
    yield from _counted(parser, parser.close(), render)


def _attempt(options: Options, render: Render, memory: Memory, part: Range) -> Iterator[_Attempt | None]:
    parser = Parser(Decoder(options), part.path, midway=True)
    parser.decoder.memory = memory
    chunks = part.chunks() if part.size <= _LONGEST_RANGE else ()
    results = list(islice(_fed(parser, chunks, render), _MOST_RESULTS))
    is_whole = 0 < len(results) < _MOST_RESULTS and parser.framer.is_midway
    # A message that names a line cannot be moved.
    if is_whole and not any("line " in str(each) for each in results if isinstance(each, InvalidEvent)):
        yield _Attempt(results, parser.framer.buffer.line - 1, parser.decoder.memory)
    else:
        yield None


def _moved(result: Passed | InvalidEvent, lines: int) -> Passed | InvalidEvent:
    if isinstance(result, InvalidEvent):
        result.position = result.position._replace(line=(result.line or 0) + lines)
    return result
