"""The rules that JSON text obeys before any schema sees it, for reading and for writing."""

from __future__ import annotations

import gc
import json
import math
import re
from typing import Any, NoReturn, TypeAlias

import msgspec

from .display import is_word, printable
from .errors import Code, InvalidEvent, Problem, pointer_to
from .limits import MAX_DEPTH, MAX_EVENT_BYTES

Text: TypeAlias = str | bytes | bytearray | memoryview

# A text this short cannot nest too deep, or hold the 309 digits that overflow a double.
_SHORT_TEXT = 2 * MAX_DEPTH

_quick_decode = msgspec.json.Decoder().decode
# Not `encode`, which crashes the process when memory runs out.
_encode_into = msgspec.json.Encoder().encode_into
_QUICK_FAILURES = (msgspec.MsgspecError, RecursionError, TypeError, ValueError, OverflowError)
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_SURROGATE = re.compile("[\ud800-\udfff]")
_HALVES = {half: half + 0x101000 for half in range(0xD800, 0xE000)}
_C2_CONTROL = re.compile(rb"\xc2[\x80-\x9f]")
_E2_CONTROL = re.compile(rb"\xe2(?:\x80[\xa8-\xae]|\x81[\xa6-\xa9])")
_TOO_LARGE = f"larger than the limit of {MAX_EVENT_BYTES >> 20} MiB"
_TOO_DEEP = f"nested deeper than {MAX_DEPTH} levels"

# What a person may have put where the parser stopped.
_SYNTAX_CAUSES = {
    "\ufeff": "a byte order mark is not part of JSON",
    "```|~~~": "a Markdown code fence is not JSON; remove it",
    r"//|/\*|#": "JSON has no comments; remove the comment",
    r",\s*[\]}]": "JSON allows no trailing comma; remove it",
    "'": "JSON strings take double quotes",
    r"\Z": "the text ends before the value does",
}


def load(source: object) -> Any:
    """The JSON value that `source` spells, or a checked copy if it already is a Python value."""
    if type(source) is bytes:
        text = source
    elif isinstance(source, str):
        text = source.encode(errors="surrogatepass")  # it may hold half an emoji, which strict UTF-8 cannot
    elif isinstance(source, bytes | bytearray | memoryview):
        text = bytes(source)
    else:
        return encode(source)[1]
    size = len(text)
    if size > MAX_EVENT_BYTES:
        _refuse(source, Code.TOO_LARGE, _TOO_LARGE)
    try:
        value = _quick_decode(text)
    except _QUICK_FAILURES:
        value = _decode_exactly(text, source)
    else:
        # msgspec enforces every rule but these two.
        if size <= _SHORT_TEXT or not (_may_nest_too_deep(value) or _may_hold_huge_integer(text)):
            return value
    _check_whole(value, source)
    return value


def encode(value: object) -> tuple[bytes, Any]:
    """`value` as compact JSON, and that text read back. Refuses whatever would not survive the trip."""
    try:
        _encode_into(value, buffer := bytearray())
        copy = load(text := bytes(buffer))
        if copy == value:
            return text, copy
    except _QUICK_FAILURES:
        pass
    _check_whole(value, value)
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
    try:
        return text, load(text)
    except InvalidEvent as error:
        error.raw = value
        raise


def compact(value: object) -> bytes:
    """The JSON of a value that is known to obey the rules."""
    try:
        _encode_into(value, text := bytearray())  # msgspec's `encode` crashes when memory runs out
    except UnicodeEncodeError:  # half an emoji, which JSON can hold as an escape
        return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
    return bytes(text)


def check_depth(value: object, raw: object) -> None:
    """For a value that a native layout has become, which can be deeper than its text was."""
    if _may_nest_too_deep(value):
        _check_whole(value, raw)


def without_halves(value: Any) -> Any:
    """A copy that Rust can hold: each half of a surrogate pair becomes its own private-use character."""
    if isinstance(value, dict):
        return {key: without_halves(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_halves(item) for item in value]
    return value.translate(_HALVES) if isinstance(value, str) and not value.isascii() else value


def as_line(text: bytes) -> str:
    """Compact JSON with every character escaped that some reader takes for a line end or a command."""
    # A search for one byte is by far the quickest, and each such character starts with one of these.
    if (
        0x7F in text
        or (0xE2 in text and _E2_CONTROL.search(text))
        or (0xC2 in text and _C2_CONTROL.search(text))
    ):
        line = printable(text.decode())
        if len(line.encode()) > MAX_EVENT_BYTES:
            _refuse(text, Code.TOO_LARGE, _TOO_LARGE)
        return line
    return text.decode()


def _may_hold_huge_integer(text: bytes) -> bool:
    # Any run of 309 digits shows as nine in a row when every 32nd byte is sampled.
    return len(text) > 309 and text[::32].translate(_DIGITS_TO_ZERO).find(b"000000000") >= 0


def _may_nest_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = gc.get_referents(*level)  # the members of every list and dict, in one C call
        if not level:
            return False
    return True


def _decode_exactly(text: bytes, raw: object) -> Any:
    if text.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in text[:2]:
        _refuse(raw, Code.NOT_JSON, "looks like UTF-16 or UTF-32; save it as UTF-8")
    try:
        return json.loads(raw if isinstance(raw, str) else text.decode(), parse_int=_integer)
    except UnicodeDecodeError as error:
        _refuse(raw, Code.NOT_JSON, f"not UTF-8 at byte {error.start}; save it as UTF-8")
    except json.JSONDecodeError as error:
        _refuse(raw, Code.NOT_JSON, _syntax_message(error))
    except RecursionError:
        _refuse(raw, Code.TOO_DEEP, _TOO_DEEP)


def _integer(digits: str) -> int | float:
    # Python refuses to convert very long integers; they overflow a double anyway.
    return int(digits) if len(digits) < 400 else math.inf


def _syntax_message(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :]
    if rest.startswith(("]", "}")) and error.doc[: error.pos].rstrip().endswith(","):
        rest = "," + rest
    fallback = error.msg.lower().removesuffix(" at").removesuffix(" starting")
    cause = next((cause for start, cause in _SYNTAX_CAUSES.items() if re.match(start, rest)), fallback)
    line = f"line {error.lineno} of the value, " if error.lineno > 1 else ""
    return f"not JSON at {line}column {error.colno}: {cause}"


def _check_whole(value: object, raw: object) -> None:
    try:
        _check(value, [], raw)
    except InvalidEvent as error:
        if isinstance(value, dict) and isinstance(name := value.get("type"), str) and is_word(name):
            error.type = name
        raise


def _check(value: object, path: list[str | int], raw: object) -> None:
    """The exact rules. `path` leads to `value`."""
    if isinstance(value, dict | list):
        if len(path) >= MAX_DEPTH:
            _refuse(raw, Code.TOO_DEEP, _TOO_DEEP, path[:1])
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(value, dict) and not isinstance(key, str):
                _refuse(raw, Code.NOT_JSON, f"a key must be a string, not {type(key).__name__}", path)
            if isinstance(key, str) and not key.isascii() and _SURROGATE.search(key):
                _refuse(raw, Code.NOT_JSON, "a key holds half of a surrogate pair", path)
            path.append(key)
            _check(item, path, raw)
            path.pop()
    elif isinstance(value, int | float):
        if not _fits_a_double(value):
            _refuse(raw, Code.NOT_JSON, "NaN, Infinity and numbers that overflow a double are not JSON", path)
    elif not (value is None or isinstance(value, str)):
        _refuse(raw, Code.NOT_JSON, f"a Python {type(value).__name__} is not a JSON value", path)


def _fits_a_double(number: float) -> bool:
    try:
        return math.isfinite(number)
    except OverflowError:
        return False


def _refuse(raw: object, code: Code, message: str, path: list[str | int] | None = None) -> NoReturn:
    raise InvalidEvent([Problem(pointer_to(path or ()), code, message)], raw) from None
