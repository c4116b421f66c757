import base64
import json

import pytest

import agent_events
from agent_events import InvalidEvent
from agent_events.core.bundles import BUNDLES, family_names

each_family = pytest.mark.parametrize("family", family_names())


def vectors_of(family):
    lines = (BUNDLES / f"{family}.conformance.jsonl").read_text(encoding="ascii").splitlines()
    return [json.loads(line) for line in lines]


def bytes_of(vector):
    return vector["text"].encode() if "text" in vector else base64.b64decode(vector["base64"])


def pointers_of_problems(module, text):
    try:
        module.parse(text)
    except InvalidEvent as error:
        return [problem.pointer for problem in error.problems]
    return []


@each_family
def test_python_passes_every_vector(family):
    module = getattr(agent_events, family)
    failed = []
    for vector in vectors_of(family):
        for text in {bytes_of(vector), vector.get("text", bytes_of(vector))}:
            pointers = pointers_of_problems(module, text)
            verdicts = {vector["valid"], module.is_valid(text), not pointers}
            if len(verdicts) > 1 or ("pointer" in vector and pointers != [vector["pointer"]]):
                failed.append((vector["name"], pointers))
    assert failed == []
