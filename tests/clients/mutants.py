"""Seeded changes to a family's valid vectors, as vectors that carry Python's answer."""

import json
from random import Random

from agent_events import InvalidEvent, UnknownEventType
from agent_events.runtime.jsontext import load
from agent_events.runtime.limits import MAX_PROBLEMS

_VALUES = [
    *(None, True, False, [], {}, [None], [1, 1.0], [[]], {"type": "x"}, {"a/b~": {}}),
    *(0, -0.0, 1, -1, 1.0, 0.5, 19.99, 255, 1e3, 1e-7, 1e22, 1e300),
    *(2**31, 2**53 - 1, 2**53, 2**53 + 1, -(2**53), 2**63, -(2**63) - 1, 2**64, 10**30 + 1, 2.0**63),
    *("", " ", "a", "0", "true", "null", "é", "😀", "\ud83d", "a\n", "\u0663", "\0", '"\\', "x" * 300),
]
_SCRAPS = [*'{}[],:"\\ 0-.eE\n\ufeff', "\\u", "\\ud83d", "e999", ".0", "null"]


def answer(family, name, text, type=None):
    """A vector of this text, with the verdict and the problems that Python gives."""
    vector = {"name": name, "level": "schema", "text": text} | ({} if type is None else {"type": type})
    try:
        value = load(text.encode())
    except InvalidEvent:
        return vector | {"level": "text", "valid": False}
    try:
        return vector | {"valid": True, "event": family.check(value, text, type).name}
    except InvalidEvent as error:
        problems = [[each.pointer, each.code.value] for each in error.problems[:MAX_PROBLEMS]]
        unknown = {"unknown": True} if isinstance(error, UnknownEventType) else {}
        return vector | {"valid": False, "problems": problems} | unknown


def mutants(family, folder, count, seed=0):
    """They start from the vectors in a vendored folder."""
    random = Random(seed)
    lines = (folder / f"{family.name}.conformance.jsonl").read_bytes().splitlines()
    valid = [each for each in map(json.loads, lines) if each["valid"] and each["level"] == "schema"]
    # Values that stand elsewhere in the family make a mutant that is nearly right.
    borrowed = [holder[key] for each in valid for holder, key in _places(json.loads(each["text"]))]
    for number in range(count):
        vector = random.choice(valid)
        value = json.loads(vector["text"])
        for _ in range(random.choice([1, 1, 1, 2, 3])):
            _change(value, json.loads(json.dumps(random.choice(random.choice([_VALUES, borrowed])))), random)
        text = json.dumps(value, ensure_ascii=random.random() < 0.5, indent=random.choice([None, None, 1]))
        text = text.encode(errors="backslashreplace").decode()
        if random.random() < 0.1:
            at = random.randrange(len(text))
            text = text[:at] + random.choice(_SCRAPS) + text[at + random.randrange(2) :]
        yield answer(family, f"mutant {number} of {vector['name']}", text, vector.get("type"))


def _places(holder):
    if isinstance(holder, dict | list):
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            yield from _places(holder[key])


def _change(event, new, random):
    if not (places := list(_places(event))):
        return
    holder, key = random.choice(places)
    old = holder[key]
    match random.randrange(8):
        case 0:
            del holder[key]
        case 1 | 2 if isinstance(holder, list):
            holder.append(random.choice([old, new]) if not isinstance(old, dict | list) else new)
        case 1:
            holder[random.choice([key.upper(), key + "_", "extra", "a/b~", "é", ""])] = new
        case 2:
            holder[key] = holder.pop(key)  # the same value, with this key last
        case 3 if isinstance(old, str):
            holder[key] = random.choice(
                [old[1:], old.upper(), old + "\n", old + "é", old + "\ud83d", old * 2]
            )
        case 3 if type(old) in (int, float):
            holder[key] = random.choice([old + 1, old - 1, -old, float(old), old + 0.5])
        case _:
            holder[key] = new
