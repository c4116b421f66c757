"""What is wrong with an event, and where."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from .display import printable, shorten

_PROBLEMS_SHOWN = 10


class Code(StrEnum):
    """The kind of a problem. Programs may rely on these; messages may be reworded."""

    NOT_JSON = "not_json"
    CUT_OFF = "cut_off"
    TOO_DEEP = "too_deep"
    TOO_LARGE = "too_large"
    UNKNOWN_TYPE = "unknown_type"
    MISSING = "missing"
    WRONG_TYPE = "wrong_type"
    UNKNOWN_VALUE = "unknown_value"
    OUT_OF_RANGE = "out_of_range"
    BAD_FORMAT = "bad_format"
    BAD_LENGTH = "bad_length"
    UNKNOWN_KEY = "unknown_key"
    UNSUPPORTED_LAYOUT = "unsupported_layout"
    OUT_OF_ORDER = "out_of_order"


class Problem(NamedTuple):
    """One fault. `pointer` is a JSON pointer into the canonical event; a missing key points at itself."""

    pointer: str
    code: Code
    message: str

    def __str__(self) -> str:
        return printable(f"{shorten(self.pointer, 200)}: {self.message}" if self.pointer else self.message)


class Position(NamedTuple):
    """Where an event starts. Lines count from 1; `offset` counts an array's or iterable's items from 0."""

    file: str | None = None
    line: int | None = None
    offset: int | None = None

    def __str__(self) -> str:
        place = printable(self.file or "<stream>")
        if self.line is not None:
            place += f":{self.line}"
        return place if self.offset is None else f"{place} [{self.offset}]"

    def to_dict(self) -> dict[str, Any]:
        known = {"file": self.file, "line": self.line, "index": self.offset}
        return {key: value for key, value in known.items() if value is not None}


class InvalidEvent(ValueError):
    """The input is not a valid event. `raw` is that input, for quarantine."""

    def __init__(
        self,
        problems: Iterable[Problem],
        raw: object = None,
        type: str | None = None,
        family: str | None = None,
    ) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)
        self.raw = raw
        self.type = type
        self.family = family
        self.position = Position()

    @property
    def file(self) -> str | None:
        return self.position.file

    @property
    def line(self) -> int | None:
        return self.position.line

    @property
    def index(self) -> int | None:
        return self.position.offset

    def __str__(self) -> str:
        reasons = [str(problem) for problem in self.problems[:_PROBLEMS_SHOWN]]
        if hidden := len(self.problems) - len(reasons):
            reasons.append(f"and {hidden} more")
        place = str(self.position) if self.position != Position() else ""
        return ": ".join(filter(None, [place, printable(shorten(self.type or "")), "; ".join(reasons)]))

    def to_dict(self) -> dict[str, Any]:
        """A small description that any JSON encoder takes, and that leaves `raw` out: a 422 body."""
        return {
            **self.position.to_dict(),
            "type": self.type and printable(shorten(self.type)),
            "problems": [
                {"pointer": printable(shorten(pointer, 200)), "code": code.value, "message": message}
                for pointer, code, message in self.problems[:_PROBLEMS_SHOWN]
            ],
            "problem_count": len(self.problems),
        }


class UnknownEventType(InvalidEvent):
    """The input names a type that the contract does not have."""


def pointer_to(path: Iterable[str | int]) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)
