"""Java's names for packages, classes, members and constants."""

from __future__ import annotations

import re
import unicodedata
import zlib
from collections.abc import Iterable

from agent_events.contract.errors import ContractError
from agent_events.contract.words import ClassNames, class_name, folded, snake_case

_KEYWORDS = """abstract assert boolean break byte case catch char class const continue default do double else
    enum extends false final finally float for goto if implements import instanceof int interface long native
    new null package private protected public return short static strictfp super switch synchronized this
    throw throws transient true try void volatile while _"""
_METHODS = """clone finalize getClass hashCode notify notifyAll toString wait
    builder extra toBuilder toJson toTree without"""
_NOT_A_NAME = frozenset(_KEYWORDS.split())
_NOT_A_MEMBER = _NOT_A_NAME.union(_METHODS.split())
# What generated code imports, and so no generated class may be called.
IMPORTS = {
    "com.fasterxml.jackson.databind": "JsonNode",
    "com.fasterxml.jackson.databind.node": "ObjectNode",
    "java.io": "InputStream",
    "java.math": "BigInteger",
    "java.util": "List Map",
    "org.jspecify.annotations": "NullMarked Nullable",
}
RUNTIME_IMPORTS = """ArrayDecoder Decoder Draft Event Family Field Kinds Lines Maybe Members ObjectDecoder
    Scalar Trees Union Value Values"""
# Every generated class inherits Base from a Jackson interface.
_OTHER_CLASSES = "Base Boolean Builder Long Number Object Override String UnknownEvent Void"
# Windows keeps these file names for devices.
_DEVICES = "Aux Con Nul Prn " + " ".join(f"Com{number} Lpt{number}" for number in range(1, 10))
_LONGEST_NAME = 100


class Classes:
    """The class of each name in a contract. It is a file's name too, so it is short and ASCII."""

    def __init__(self, family: str, names: Iterable[str]) -> None:
        reserved = " ".join([*IMPORTS.values(), RUNTIME_IMPORTS, _OTHER_CLASSES, _DEVICES]).split()
        free, stem = ClassNames(reserved), _portable(class_name(family))
        self.entry = free.claim(stem, f"{stem}Events")
        self.events = free.claim(f"{stem}Event", f"{self.entry}Event")
        # Names that need no change come first, so that no other takes theirs.
        taken = {*map(folded, [*reserved, self.entry, self.events])}
        names = sorted(names, key=lambda name: _portable(name) != name or folded(name) in taken)
        self.of = {name: free.claim(_portable(name), f"{_portable(name)}Type") for name in names}


def root_package(package: str | None) -> str:
    parts = (package := "agentevents" if package is None else package).split(".")
    if parts[0] == "java" or not all(
        re.fullmatch(r"[A-Za-z_]\w*", each, re.ASCII) and each not in _NOT_A_NAME for each in parts
    ):
        raise ContractError.of([f"{package!r} is not a Java package name, such as com.example.events"])
    return package


def family_package(family: str) -> str:
    name = snake_case(_portable(class_name(family)))
    return name + "_" * (
        name in _NOT_A_NAME or name in ("runtime", "target", "build") or name.title() in _DEVICES.split()
    )


def member_name(name: str, reserved: Iterable[str] = ()) -> str:
    first, *others = _spelt(name).split("_")
    name = first + "".join(word[:1].upper() + word[1:] for word in others)
    return name + "_" * (name in _NOT_A_MEMBER or name in reserved)


def constant_name(name: str) -> str:
    name = _spelt(name.upper())
    return name + "_" * (name == "DECODER")


def _spelt(name: str) -> str:
    """Java 17 knows fewer letters than Python does, so those that came late are written as numbers."""
    early = unicodedata.ucd_3_2_0
    return _short("".join(c if c.isascii() or early.category(c)[0] == "L" else f"u{ord(c):x}" for c in name))


def _portable(name: str) -> str:
    plain = (
        each
        for each in unicodedata.normalize("NFKD", name.replace("ß", "ss"))
        if not unicodedata.combining(each)
    )
    return _short("".join(each if each.isascii() else f"U{ord(each):x}" for each in plain))


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}{zlib.crc32(name.encode())}"
