"""Names for code, from the keys and titles of a schema. Each language adds only its own case and escapes."""

from __future__ import annotations

import re
import unicodedata
import zlib
from collections.abc import Container, Iterable, Mapping
from itertools import chain, count, groupby

# Spelt out where they lead a key, so that `_id` and `id`, or `+1` and `-1`, differ by themselves.
_SYMBOLS = {"_": "underscore", "@": "at", "$": "dollar", "+": "plus", "-": "minus", "#": "hash", ".": "dot"}
_SPELLINGS = {
    "snake": "[a-z0-9]+(_[a-z0-9]+)*",
    "camel": "[a-z][A-Za-z0-9]*",
    "upper": "[A-Z0-9_]+",
    "pascal": "[A-Z][A-Za-z0-9]*",
    "kebab": "[a-z0-9-]+",
}
# A word, among letters written as their class: A is upper case, a is any other letter, and 0 a digit.
_WORD = re.compile("A+0*(?!a)|A?[a0]+")
_MOST_WORDS = 16


def words(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text)
    classes = "".join(map(_class_of, text))
    return [text[slice(*found.span())] for found in _WORD.finditer(classes)][:_MOST_WORDS]


def snake_case(text: str) -> str:
    return "_".join("".join(c for c in word.lower() if c.isalnum()) for word in words(text))


def pascal_case(text: str) -> str:
    """`text` if it is a class name already. A name in capitals, such as `RUN_STARTED`, is recased."""
    is_shouted = text.isupper() and not text.isalnum()
    return "".join(word[0].title() + (word[1:].lower() if is_shouted else word[1:]) for word in words(text))


def class_name(text: str) -> str:
    name = pascal_case(text)
    return name if name[:1].isupper() else f"Type{name}"


def is_class_name(text: str) -> bool:
    return text.isidentifier() and text == class_name(text)


def member_names(keys: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """A snake_case name for each key or enum value. They differ even without their underscores.

    The first key with a name keeps it, and a later one adds a word made from its own spelling alone.
    """
    names = dict.fromkeys(keys, "")
    taken: set[str] = set()
    for key in sorted(names, key=lambda key: key not in chosen):
        name = plain_name(chosen.get(key, key))
        spelling = next((word for word, form in _SPELLINGS.items() if re.fullmatch(form, key)), None)
        digest = f"x{zlib.crc32(key.encode(errors='surrogatepass')):08x}"
        endings = chain(["", f"_{spelling or digest}"], (f"_{digest}{n or ''}" for n in count()))
        names[key] = next(name + each for each in endings if folded(name + each) not in taken)
        taken.add(folded(names[key]))
    return names


def plain_name(key: str) -> str:
    leading = next((list(run) for is_symbol, run in groupby(key, _SYMBOLS.__contains__) if is_symbol), [])
    symbols = [_SYMBOLS[each] for each in leading[:3]] if key[:1] in _SYMBOLS else []
    name = "_".join(filter(None, [*symbols, snake_case(key)]))
    return name if name[:1].isalpha() else f"field_{name}".rstrip("_")


def folded(name: str) -> str:
    """What two names share if some language's case, or a file system, would confuse them."""
    return name.replace("_", "").upper()


def unused(name: str, taken: Container[str]) -> str:
    """`name`, with a number after it if it is taken."""
    return next(each for each in chain([name], (f"{name}{n}" for n in count(2))) if each not in taken)


class ClassNames:
    """Hands out class names, each once."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(map(folded, taken))

    def claim(self, *wishes: str) -> str:
        """The first wish that is free, or else the last with a number."""
        names = [class_name(wish) for wish in wishes if wish]
        numbered = (f"{names[-1]}{n}" for n in count(2))
        name = next(each for each in chain(names, numbered) if folded(each) not in self._taken)
        self._taken.add(folded(name))
        return name


def _class_of(character: str) -> str:
    if character.isascii() and character.isdigit():
        return "0"
    return (
        " " if not (character.isalpha() and character.isidentifier()) else "A" if character.isupper() else "a"
    )
