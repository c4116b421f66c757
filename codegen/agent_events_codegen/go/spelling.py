"""Names, literals and comments, as Go and gofmt want them."""

from __future__ import annotations

import re
import unicodedata

from agent_events.contract.words import unused

from ..emitting import comment_lines

_INITIALISMS = {"api", "cpu", "html", "http", "id", "ip", "json", "sql", "ui", "uri", "url", "uuid", "xml"}
# Keywords, folders that the go command or Windows treats apart, and the module's own package.
_NO_PACKAGE = re.compile(
    "break|case|chan|const|continue|default|defer|else|fallthrough|for|func|go|goto|if|import|interface|map"
    "|package|range|return|select|struct|switch|type|var"
    r"|main|init|internal|vendor|testdata|documentation|con|prn|aux|nul|com\d|lpt\d|contract"
)


def package_names(families: list[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for family in families:
        name = re.sub("^[^a-z]+|[^a-z0-9]", "", unicodedata.normalize("NFKD", family).lower())
        names[family] = unused(
            name + "events" if not name or _NO_PACKAGE.fullmatch(name) else name, names.values()
        )
    return names


def camel_case(snake: str) -> str:
    words = filter(None, snake.split("_"))
    return "".join(word.upper() if word in _INITIALISMS else word[0].upper() + word[1:] for word in words)


def exported(name: str) -> str:
    """Only a name that starts with a capital is public, and some scripts have none."""
    return name if unicodedata.category(name[0]) == "Lu" else f"X_{name}"


def literal(text: str) -> str:
    def escaped(character: str) -> str:
        if character in '"\\':
            return "\\" + character
        if character.isprintable() and character != "`":
            return character
        return "".join(rf"\x{byte:02x}" for byte in character.encode(errors="surrogatepass"))

    return f'"{"".join(map(escaped, text))}"'


def key_tag(key: str) -> str:
    return f"`key:{literal(key)}`"


def empty_function(header: str) -> str:
    """gofmt keeps braces that are on two lines, and parts those after a long header."""
    return header + (" {}" if len(header.encode()) < 90 else " {\n}")


def comment(text: str, indent: str = "") -> str:
    """One paragraph, in which gofmt finds no heading, list, quotes or build constraint to rewrite."""
    text = re.sub("`{2,}|''", lambda found: "`" if "`" in found[0] else '"', text).replace(
        "+build", "+ build"
    )
    return "".join(f"{indent}// {line}\n" for line in comment_lines(text) if line)
