"""`validate`: the command as a function."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, NamedTuple, Self, TypeAlias

from .contract.naming import FamilyLike, find_family
from .reading.checking import Passed, Result, check_log, check_logs
from .reading.decoder import Options
from .reading.logs import Log, find_logs
from .reading.spreading import spread_logs
from .runtime.display import printable, shorten
from .runtime.errors import InvalidEvent, Position, Problem, UnknownEventType

_Path: TypeAlias = str | os.PathLike[str]
_UNREADABLE = "unreadable"


class Finding(NamedTuple):
    """One problem of a log, and where it is."""

    file: str | None
    line: int | None
    index: int | None  # type: ignore[assignment]  # hides tuple.index
    type: str | None
    pointer: str
    code: str
    message: str
    warning: bool = False

    def __str__(self) -> str:
        place = Position(self.file, self.line, self.index)
        parts = [str(place), "warning" * self.warning, self.type, self.pointer, self.message]
        return printable(": ".join(filter(None, parts)))

    def to_dict(self) -> dict[str, Any]:
        """A line of `--format json`."""
        rest = {"type": self.type, "pointer": self.pointer, "code": self.code, "message": self.message}
        place = Position(self.file, self.line, self.index).to_dict()
        return place | rest | ({"warning": True} if self.warning else {})


@dataclass
class Totals:
    valid: int = 0
    invalid: int = 0
    unknown: int = 0
    converted: int = 0
    files: int = 0
    empty: int = 0
    skipped: int = 0
    unreadable: int = 0
    out_of_order: int = 0
    warnings: int = 0

    @property
    def events(self) -> int:
        return self.valid + self.invalid + self.unknown

    def to_dict(self) -> dict[str, int]:
        return {"events": self.events} | asdict(self)


class Validation:
    """An iterator of findings. It does its work as they are taken, or when its result is asked for."""

    def __init__(
        self, logs: list[Log], results: Generator[Result | Finding, None, None], totals: Totals, lenient: bool
    ) -> None:
        self.logs = logs
        self.on_progress: Callable[[int], object] = lambda size: None  # is told of the bytes read
        self.on_empty: Callable[[str], object] = lambda file: None
        self._totals = totals
        self._lenient = lenient
        self._findings = self._count(results)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Finding:
        return next(self._findings)

    def close(self) -> None:
        """Stops the work, and its processes."""
        self._findings.close()

    @property
    def totals(self) -> Totals:
        """Of all the logs. It passes over the findings that have not been taken."""
        for _ in self._findings:
            pass
        if self._totals.files + self._totals.unreadable < len(self.logs):
            raise RuntimeError("the validation was stopped before its end, so it has no result")
        return self._totals

    @property
    def passed(self) -> bool:
        """Whether the command would exit with 0."""
        totals = self.totals
        unknown = 0 if self._lenient else totals.unknown
        return not (totals.invalid or totals.out_of_order or totals.unreadable or unknown)

    def __bool__(self) -> bool:
        return self.passed  # or else `assert validate(path)` could never fail

    def _count(self, results: Generator[Result | Finding, None, None]) -> Generator[Finding, None, None]:
        totals, before = self._totals, 0
        with closing(results):
            for result in results:
                if isinstance(result, Passed):
                    totals.valid += result.valid
                    totals.unknown += result.unknown
                    totals.converted += result.converted
                    self.on_progress(result.size)
                elif isinstance(result, InvalidEvent):
                    totals.unknown += isinstance(result, UnknownEventType)
                    totals.invalid += not isinstance(result, UnknownEventType)
                    yield from _findings_of(result)
                elif isinstance(result, Finding):
                    totals.warnings += result.warning
                    totals.out_of_order += not result.warning
                    yield result
                elif result.fault:
                    totals.unreadable, before = totals.unreadable + 1, totals.events
                    yield Finding(result.log.name, None, None, None, "", _UNREADABLE, result.fault)
                else:
                    if totals.events == before:
                        totals.empty += 1
                        self.on_empty(result.log.name)
                    totals.files, before = totals.files + 1, totals.events


def validate(
    *paths: _Path | Iterable[_Path],
    family: FamilyLike | None = None,
    tag: str | None = None,
    type: str | None = None,
    exclude: str | Iterable[str] = (),
    allow_unknown: bool = False,
    canonical: bool = False,
    strict: bool = False,
    order: bool = False,
    jobs: int | None = 1,
) -> Validation:
    """Validates files and folders. Iterate over the result for the problems, then ask it for its `totals`.

    `jobs=None` uses every core. Raises `FileNotFoundError` if a path is missing, or a folder has no logs.
    """
    named = [path for each in paths for path in ([each] if isinstance(each, str | os.PathLike) else each)]
    if not named or (tag is not None and family is None):
        raise ValueError("tag= needs family=" if named else "there is no path to validate")
    chosen = None if family is None else find_family(family, tag)
    logs, skipped = find_logs(named, chosen, [exclude] if isinstance(exclude, str) else exclude)
    options = Options(chosen, type, allow_unknown, canonical, strict, singly=order)
    results: Generator[Result | Finding, None, None] = (
        spread_logs(partial(_in_order, options), logs, jobs)
        if order
        else check_logs(logs, options, None, jobs)
    )
    return Validation(logs, results, Totals(skipped=skipped), allow_unknown)


def _in_order(options: Options, log: Log) -> Iterator[Result | Finding]:
    from .runs.order import OrderCheck

    order, position, type = OrderCheck(), Position(log.name), None
    for result in check_log(options, lambda *placed: placed, log):
        if isinstance(result, Passed):
            placed, result.output = result.output, []
            for checked, position in placed:
                type = checked.kind and checked.type
                for breach in order.check(checked.event()):
                    yield _finding(position, type, *breach)
        elif isinstance(result, InvalidEvent):
            position, type = result.position, result.shown_type
            order.forgive()
        elif not result.fault:
            yield from (_finding(position, type, *each) for each in order.close())
        yield result


def _findings_of(error: InvalidEvent) -> Iterator[Finding]:
    *others, last = (_finding(error.position, error.shown_type, problem) for problem in error.problems)
    yield from others
    more = f"; the event has more problems than these {len(error.problems):,}" * error.has_more
    yield last._replace(message=last.message + more)


def _finding(position: Position, type: str | None, problem: Problem, warning: bool = False) -> Finding:
    return Finding(*position, type, shorten(problem.pointer, 200), problem.code, problem.message, warning)
