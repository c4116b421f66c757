import json

import pytest

from agent_events import InvalidEvent
from agent_events.contract.loading import load_family


def test_keys_beside_a_union_are_judged_with_its_closest_variant(tmp_path):
    """The other languages know only the merged variants, and must give the same problems."""
    variants = [{"properties": {"is": {"const": tag}}, "required": ["is", tag]} for tag in "ab"]
    item = {"type": "object", "required": ["id"], "oneOf": variants}
    event = {"type": "object", "properties": {"type": {"const": "t"}, "item": item}, "required": ["type"]}
    (tmp_path / "t.json").write_text(json.dumps(event))

    def pointers(item):
        with pytest.raises(InvalidEvent) as caught:
            load_family(tmp_path).parse({"type": "t", "item": item})
        return [problem.pointer for problem in caught.value.problems]

    assert pointers({"is": "a"}) == ["/item/a", "/item/id"]
    assert pointers({}) == ["/item/is"]
