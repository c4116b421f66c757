"""Masks the values under keys that look like credentials, in JSON values and in text."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any

MASK = "[masked]"

# Matched against a key's letters and digits alone, so `X-Api-Key`, `api_key` and `apiKey` are the same.
_SECRET_KEY = re.compile(
    "authorization|cookie|password|passwd|passphrase|secret(?!ar)|credential"
    "|(api|access|private|signing|encryption|subscription|auth|ssh)key"
    "|(auth|access|refresh|api)token(?!s)|authheader|(db|user|admin|root|smtp|mail|proxy)pass$"
    r"|token(value|id|header|str|string)?\d*$|(auth|bearer|jwt|pwd|passcode)$|^(pass|otp)$"
)
_HINT = re.compile("auth|cookie|pass|secret|credential|key|token|bearer|jwt|pwd|otp")
_SECRET_HEADERS = ("authorization", "proxy-authorization", "cookie", "set-cookie", "x-api-key")
_NAMING_KEYS = ("name", "key", "path", "description")  # as in {"name": "Authorization", "value": ...}

_KEY_IN_TEXT = re.compile(
    r"""(?<![\w.-])(?P<key>(?i:api[ ]key\b)|[\w.-]{3,80}+)
        (?: (?P<quoted>\\*+["']\s*+:\s*+)          # JSON, perhaps inside a JSON string
          | (?P<named>\\*+["']\s*+,?\s*+\\*+["']?[Vv]alue\\*+["']?\s*+[:=]\s*+)
          | (?P<pair>\\*+["'],\s*+)(?=\\*+["'])    # ["Cookie", "x"]
          | (?P<tag>["']?>)                        # XML
          | (?P<header>:(?!=)[ \t]*+(?:\w++[ ]=[ ](?=["']))?)  # also a typed assignment
          | (?:["']\]?)?[ \t]*+(?:=>?|:=)[ \t]*+(?=\\*+["'])  # an assignment in code
          | (?:=|[ \t]++=[ \t]++(?![\w.]*+[(\[]))(?!=)        # a query string, or a setting
          | (?P<option>[ ](?!-)) )                 # --password x""",
    re.VERBOSE,
)
# In prose, "token: expired" holds no secret. These do, whatever follows them.
_HEADER = re.compile("authorization|cookie|password|passwd|secret|[a-z][ _-]|[a-z]key|[a-z]token")
_OPENING_QUOTE = re.compile(r"""\\*["']""")
_ENDS: dict[str | None, re.Pattern[str]] = {
    "quoted": re.compile(r"[^,}\]\s]*"),
    "named": re.compile(r"[^,}\]\s>]*"),
    "tag": re.compile(r"[^<\r\n]*"),
    "header": re.compile(r"""(?:[^\r\n"'\\]++|(?<==)["'][^"'\r\n]*+["'])*+"""),
}
_WORD = re.compile(r"""(?:(?i:bearer|basic|token)[ ])?[^\s&;"'\\]*""")
_PASSWORD_IN_URL = re.compile(r"""(://[^\s/:@"']*+:)[^\s/"']+(?=@)""")
_TOKEN_IN_URL = re.compile(r"(://)[\w.~%+-]{16,}+(?=@)")  # too long for a user's name
_PASSWORD_FOR_MYSQL = re.compile(r"""(\bmysql\w*+[^\r\n|;&]{0,200}?[ ]-p["']?)[^\s"'\\]++""")
_PASSWORD_FOR_CURL = re.compile(r"""(\s(?:-u|--user)[ ]["']?[^\s:"']++:)[^\s"'\\]++""")
_OPENS_PAIR = re.compile(r"""[\[,]\s*\[\s*\\*["']$""")
_BRACKET_OR_QUOTE = re.compile(r"""[][{}]|(?<!\\)\\*+["']""")


def masking(payloads: bool) -> Callable[[Any], Any]:
    """What a view passes its values through: `masked`, unless the user has asked for payloads."""
    return (lambda value: value) if payloads else masked


def masked(value: Any) -> Any:
    """`value` with its secrets masked. The value itself is never changed."""
    if isinstance(value, str):
        return masked_text(value)
    if isinstance(value, dict):
        names_secret = ("value" in value or "Value" in value) and _names_secret(value)
        return {
            key: _mask(item)
            if _holds_secret(key, item) or (names_secret and key in ("value", "Value"))
            else masked(item)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_masked_item(before, item) for before, item in pairwise([None, *value])]
    return value


def _masked_item(before: Any, item: Any) -> Any:
    if isinstance(item, list) and len(item) == 2 and _is_secret(item[0]):  # a header, as a pair
        return [item[0], _mask(item[1])]
    if isinstance(before, str) and before.lower() in _SECRET_HEADERS:  # a flat list of names and values
        return _mask(item)
    return _mask(item) if _is_secret_option(before) and not str(item).startswith("-") else masked(item)


def masked_text(text: str) -> str:
    """For JSON that may stop anywhere, header lines, URLs, command lines and assignments."""
    text = _PASSWORD_IN_URL.sub(rf"\1{MASK}", text)
    text = _TOKEN_IN_URL.sub(rf"\1{MASK}", text)
    if "mysql" in text:
        text = _PASSWORD_FOR_MYSQL.sub(rf"\1{MASK}", text)
    if "curl" in text:
        text = _PASSWORD_FOR_CURL.sub(rf"\1{MASK}", text)
    if not _HINT.search(text.lower()):
        return text
    pieces: list[str] = []
    done = position = 0
    while found := _KEY_IN_TEXT.search(text, position):
        position = found.end()
        if _is_secret(found["key"]) and _has_value(text, found):
            start, position = _value_span(text, found)
            if position > start:
                is_bare_json = found.lastgroup in ("quoted", "named") and start == found.end()
                closing = _OPENING_QUOTE.match(text, found.end("key"))
                quote = closing[0] if is_bare_json and closing else ""
                pieces += text[done:start], quote, MASK, quote
                done = position
    return "".join(pieces) + text[done:]


def _has_value(text: str, found: re.Match[str]) -> bool:
    """Whether what follows a credential's name is its value, and not the next word or item."""
    key, start = found["key"], found.end()
    match found.lastgroup:
        case "option":
            return key.startswith("--") or (key.lower() == "bearer" and _has_digit(text, start))
        case "pair":
            return key.startswith("--") or bool(
                _OPENS_PAIR.search(text, max(found.start() - 40, 0), found.start())
            )
        case "header" if not _HEADER.search(key.lower()):
            starts_line = text[max(found.start() - 2, 0) : found.start()].rpartition("\n")[2].strip() == ""
            return starts_line or bool(_OPENING_QUOTE.match(text, start)) or _has_digit(text, start)
    return True


def _has_digit(text: str, start: int) -> bool:
    return any(map(str.isdigit, text[start : start + 80].partition(" ")[0]))


def _value_span(text: str, key: re.Match[str]) -> tuple[int, int]:
    start, form = key.end(), key.lastgroup
    if quote := _OPENING_QUOTE.match(text, start):
        return quote.end(), _closing_quote(text, quote)
    if form in ("quoted", "named", "header") and text.startswith(("{", "["), start):
        return start, _closing_bracket(text, start)
    if text.startswith(("null", "true", "false"), start) and form in ("quoted", "named"):
        return start, start
    value = _ENDS.get(form, _WORD).match(text, start)
    assert value
    return start, value.end()


def _closing_quote(text: str, opening: re.Match[str]) -> int:
    """Each level of nesting doubles a quote's backslashes and adds one."""
    level = len(opening[0])
    for quote in re.compile(rf"(?<!\\)\\*+{opening[0][-1]}").finditer(text, opening.end()):
        if len(quote[0]) % (2 * level) == level:
            return quote.end() - level
    return len(text)


def _closing_bracket(text: str, position: int) -> int:
    depth = 0
    while mark := _BRACKET_OR_QUOTE.search(text, position):
        position = mark.end()
        if mark[0][-1] in "\"'":
            position = _closing_quote(text, mark) + len(mark[0])
        elif (depth := depth + (1 if mark[0] in "[{" else -1)) == 0:
            return position
    return len(text)


def _mask(value: Any) -> Any:
    """A flag or a null is no secret, and says whether there was one."""
    return value if value is None or isinstance(value, bool) else MASK


def _holds_secret(key: str, value: Any) -> bool:
    # `max_tokens` is a count, and `tokens` with text in it is not.
    is_text = isinstance(value, str | list)
    return _is_secret(key) or (is_text and _is_secret(key.lower().removesuffix("s")))


def _names_secret(entry: dict[str, Any]) -> bool:
    """A JSON patch's path may lead to a secret, or into one."""
    names = [name for key, name in entry.items() if isinstance(name, str) and key.lower() in _NAMING_KEYS]
    return any(_is_secret(step) for name in names for step in name.split("/"))


def _is_secret_option(word: Any) -> bool:
    return isinstance(word, str) and word.startswith("--") and "=" not in word and _is_secret(word)


def _is_secret(key: Any) -> bool:
    return isinstance(key, str) and len(key) <= 80 and _is_secret_word(key)


@lru_cache(1024)
def _is_secret_word(key: str) -> bool:
    is_variable = key.isupper() and key.endswith("_KEY")  # as STRIPE_KEY is, where `sort_key` is no secret
    return is_variable or bool(_SECRET_KEY.search(re.sub("[^a-z0-9]", "", key.lower())))
