"""CloudEvents 1.0 in JSON, which gives an event its time and its run."""

from __future__ import annotations

import base64
from datetime import datetime
from typing import Any

from ..runtime import jsontext
from ..runtime.envelope import Envelope
from ..runtime.errors import Code, InvalidEvent, Problem

NO_FAMILY = "unknown"  # stands in an envelope's type for a family that is not known


def envelope_of(value: dict[str, Any]) -> Envelope:
    """Raises `InvalidEvent`, since a time or a run that is misread would give a wrong view."""
    attributes = {key: item for key, item in value.items() if key not in ("data", "data_base64")}
    time, run = value.get("time"), value.get("subject")
    if value["specversion"] != "1.0":
        raise _refusal(Code.UNSUPPORTED_LAYOUT, 'the envelope\'s specversion is not "1.0"')
    if not isinstance(run, str | None):
        raise _refusal(Code.WRONG_TYPE, "the envelope's subject is not a string")
    return Envelope(None if time is None else _moment(time), run or None, attributes)


def data_of(value: dict[str, Any]) -> Any:
    data = value.get("data")
    if data is None and isinstance(packed := value.get("data_base64"), str):
        try:
            data = base64.b64decode(packed, validate=True)
        except ValueError:
            raise _refusal(Code.BAD_FORMAT, "the envelope's data_base64 is not base64") from None
    if data is None:
        raise _refusal(Code.MISSING, "the envelope has no data")
    return jsontext.load(data) if isinstance(data, str | bytes) else data


def _moment(time: object) -> datetime:
    try:
        # RFC 3339 allows small letters, and a leap second.
        text = time.upper() if isinstance(time, str) else ""
        moment = datetime.fromisoformat(text[:17] + "59" + text[19:] if text[16:19] == ":60" else text)
        if moment.tzinfo:
            return moment
    except ValueError:
        pass
    raise _refusal(Code.BAD_FORMAT, "the envelope's time is not an RFC 3339 time with an offset or Z")


def _refusal(code: Code, message: str) -> InvalidEvent:
    return InvalidEvent([Problem("", code, message)])
