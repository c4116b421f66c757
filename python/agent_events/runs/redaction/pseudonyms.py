"""Stand-ins for strings. Equal strings get the same one, and it tells nothing of them."""

from __future__ import annotations

import os
import random
import string
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b

from ...contract.patterns import strings_matching
from ...runtime.engine import obeys

REDACTED = "redacted"
_ALPHABETS = (string.digits, string.hexdigits[:16], string.ascii_lowercase, string.ascii_uppercase)
_ROOMY = 24  # two stand-ins of this length are not equal by chance
_DRAWS = 200


class Pseudonyms:
    """The key is random and never written, so nobody can try guesses against a pseudonym."""

    def __init__(self) -> None:
        self._key = os.urandom(32)
        self._owners: dict[str, str] = {}  # of each short stand-in, where two could collide

    def digest(self, text: str) -> str:
        return blake2b(text.encode(errors="surrogatepass"), key=self._key, digest_size=16).hexdigest()

    def plain(self, text: str) -> str:
        return REDACTED + self.digest(text)[:12]

    def fitting(
        self, text: str, patterns: Sequence[str], length: int, fits: Callable[[str], bool]
    ) -> str | None:
        """One that matches `patterns` and `fits`. `length` is the least that will do."""

        def is_fit(candidate: str) -> bool:
            return fits(candidate) and all(obeys("pattern", each, candidate) for each in patterns)

        if is_fit(plain := self.plain(text).ljust(length, "0")):
            return plain
        digest, candidate = self.digest(text), None
        if mould := next(filter(is_fit, _moulds(tuple(patterns), length)), None):
            chance = random.Random(digest)
            for _ in range(_DRAWS):
                candidate = _shuffled(mould, chance, is_fit)
                if candidate != text and (
                    len(candidate) >= _ROOMY or self._owners.setdefault(candidate, digest) == digest
                ):
                    break
        return candidate


@lru_cache(256)
def _moulds(patterns: tuple[str, ...], length: int) -> list[str]:
    """Strings that owe nothing to the log: the roomiest first, and then the plainest."""
    found = [each for pattern in patterns for each in strings_matching(pattern, length)]
    found += [each.ljust(max(length, _ROOMY), "a") for each in found]  # a pattern may match only a part
    found += [filler * size for filler in "a0A" for size in range(max(length, 1), length + _ROOMY + 1)]
    return sorted(
        found, key=lambda each: (-min(len(each), _ROOMY), sum(not c.isalnum() for c in each), len(each))
    )


def _shuffled(mould: str, chance: random.Random, is_fit: Callable[[str], bool]) -> str:
    def changes(text: str, place: int) -> Iterator[str]:
        for alphabet in chance.sample(_ALPHABETS, len(_ALPHABETS)):
            yield text[:place] + chance.choice(alphabet) + text[place + 1 :]

    for place in range(max(len(mould) - 64, 0), len(mould)):
        mould = next(filter(is_fit, changes(mould, place)), mould)
    return mould
