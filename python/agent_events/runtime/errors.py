"""What is wrong with an event, and where."""

from __future__ import annotations

import pickle
from collections.abc import Iterable
from enum import StrEnum
from itertools import islice
from typing import Any, NamedTuple

from .display import is_word, printable, shorten
from .envelope import Envelope
from .limits import MAX_PROBLEMS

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
    AMBIGUOUS = "ambiguous"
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
    """The input is not a valid event. `raw` is that input, for quarantine.

    `problems` holds the first thousand, and `has_more` says whether there are others.
    """

    def __init__(
        self,
        problems: Iterable[Problem],
        raw: object = None,
        type: str | None = None,
        family: str | None = None,
    ) -> None:
        found = tuple(islice(problems, MAX_PROBLEMS + 1))
        self.problems, self.has_more = found[:MAX_PROBLEMS], len(found) > MAX_PROBLEMS
        super().__init__(self.problems)
        self.raw = raw
        self.type = type
        self.family = family
        self.position = Position()
        self.envelope: Envelope | None = None

    @property
    def file(self) -> str | None:
        return self.position.file

    @property
    def line(self) -> int | None:
        return self.position.line

    @property
    def index(self) -> int | None:
        return self.position.offset

    @property
    def shown_type(self) -> str | None:
        """`type`, if a message may quote it."""
        return self.type and printable(shorten(self.type, 200))

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            raw = pickle.loads(pickle.dumps(self.raw))
        except Exception:  # a live object may hold a lock or a socket, and its pickling can raise anything
            raw = None
        return type(self), self.args, self.__dict__ | {"raw": raw}

    def __str__(self) -> str:
        reasons = [str(problem) for problem in self.problems[:_PROBLEMS_SHOWN]]
        if hidden := len(self.problems) - len(reasons):
            reasons.append(f"and {'over ' * self.has_more}{hidden} more")
        place = str(self.position) if self.position != Position() else ""
        return ": ".join(filter(None, [place, self.shown_type, "; ".join(reasons)]))

    def to_dict(self) -> dict[str, Any]:
        """A small description that any JSON encoder takes, and that leaves `raw` out: a 422 body."""
        return {
            **self.position.to_dict(),
            "type": self.shown_type,
            "problems": [
                {"pointer": printable(shorten(pointer, 200)), "code": code.value, "message": message}
                for pointer, code, message in self.problems[:_PROBLEMS_SHOWN]
            ],
            "problem_count": len(self.problems),
            **({"has_more": True} if self.has_more else {}),
        }


class UnknownEventType(InvalidEvent):
    """The input names a type that the contract does not have."""

    @property
    def shown_type(self) -> str | None:
        return self.type if self.type and is_word(self.type) else None


def pointer_to(path: Iterable[str | int]) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)


def path_of(pointer: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]
