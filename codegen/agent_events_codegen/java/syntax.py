"""Text as Java source: literals, lists, comments and patterns. Whatever a schema says stays text."""

from __future__ import annotations

import html
import json
import re
import sys
import textwrap
from collections.abc import Iterable
from typing import Any

from ..ecma import Dialect, portable
from ..emitting import comment_lines

# Java limits lookaround in ways of its own, so it takes just the patterns that Go and Rust take.
DIALECT = Dialect(boundary=r"\b", non_boundary=r"\B")
# Java's own \b knows every alphabet before Java 19, and its \B is found inside a surrogate pair.
_BOUNDARIES = {
    r"\b": r"(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))",
    r"\B": r"(?:(?<=\w)(?=\w)|(?<!\w)(?![\w\x{dc00}-\x{dfff}]))",
}
_ENDS = re.compile(r"\\x\{\w+\}|\w")
_SPAN = re.compile(f"(?:{_ENDS.pattern})(?:-(?:{_ENDS.pattern}))?")
# A constant holds 65,535 bytes, and a character takes up to six.
_LONGEST_CONSTANT = 10_000
# A method holds 64 KB of code.
_LONGEST_LIST = 100


def literal(text: str | None) -> str:
    if text is None:
        return "null"
    if len(text) <= _LONGEST_CONSTANT:
        # Java has the same escapes, and JSON never spells a quote or a line end with \u.
        return json.dumps(text)
    parts = (text[start : start + _LONGEST_CONSTANT] for start in range(0, len(text), _LONGEST_CONSTANT))
    return f'String.join("", {", ".join(map(literal, parts))})'


def json_literal(value: Any) -> str:
    return literal(json.dumps(value))


def list_of(items: Iterable[str]) -> str:
    """An expression for a list of any length, with one item a line."""
    items = list(items)
    if len(items) <= _LONGEST_LIST:
        return call("List.of", items)
    parts = (items[start : start + _LONGEST_LIST] for start in range(0, len(items), _LONGEST_LIST))
    return call("Decoder.joined", [f"() -> {list_of(part)}" for part in parts])


def call(method: str, arguments: list[str]) -> str:
    line = ", ".join(arguments)
    if len(line) > 60 or "\n" in line:
        line = "\n" + textwrap.indent(",\n".join(arguments), "    ")
    return f"{method}({line})"


def regex(pattern: str) -> str:
    """Java's spelling of an ECMA 262 pattern."""
    *leading, last = portable(pattern, DIALECT)
    whole = "".join(f"(?{'=' if each.found else '!'}{each.regex})" for each in leading) + last.regex
    whole = re.sub(r"\[(?!\^).*?\]", lambda found: _as_a_table(found[0]), whole)
    return re.sub(r"\\[bB]", lambda found: _BOUNDARIES[found[0]], r"\A" * bool(leading) + whole)


def _as_a_table(ranges: str) -> str:
    """Java tries a class's ranges one by one, but looks up single ASCII characters in a table."""
    spans = [
        [ord(end) if len(end) == 1 else int(end[3:-1], 16) for end in span]
        for span in map(_ENDS.findall, _SPAN.findall(ranges))
    ]
    listed = {code for span in spans for code in range(span[0], min(span[-1], 0x7F) + 1)}
    is_negated = spans[-1][0] <= 0x80 and spans[-1][-1] == sys.maxunicode
    codes = sorted(set(range(0x80)) - listed if is_negated else listed)
    if len(spans) < 2 or not (is_negated or spans[-1][-1] < 0x80):
        return ranges
    singles = "".join(chr(code) if chr(code).isalnum() else rf"\x{code:02x}" for code in codes)
    return f"[{'^' * is_negated}{singles}]"


def javadoc(text: str, parameters: Iterable[tuple[str, str]] = ()) -> str:
    """A doc comment and its line end, or nothing if there is nothing to say."""
    lines = _escaped(text, width=92)
    lines = [f"<p>{line}" if at and not lines[at - 1] else line for at, line in enumerate(lines)]
    tags = []
    for name, description in parameters:
        first, *others = filter(None, _escaped(description, width=80))
        tags += [f"@param {name} {first}", *(f"    {line}" for line in others)]
    lines += [""] * bool(lines and tags) + tags
    if len(lines) == 1 and not tags:
        return f"/** {lines[0]} */\n"
    return "".join(["/**\n", *(f" * {line}".rstrip() + "\n" for line in lines), " */\n"]) if lines else ""


def _escaped(text: str, width: int) -> list[str]:
    def escape(line: str) -> str:
        # javac reads \u even in a comment, and javadoc reads @ and braces.
        line = re.sub(
            r"[\\@{}]|(?<=\*)/|^\*", lambda found: f"&#{ord(found[0])};", html.escape(line, quote=False)
        )
        return re.sub("`([^`]+)`", r"<code>\1</code>", line)

    return [escape(line) for line in comment_lines(text, width)]
