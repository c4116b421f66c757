"""The schemas and the generated code agree, on every event type, with no code for any one of them."""

import json
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from agent_events import InvalidEvent, dumps, testing
from common import EVENT_TYPES, FAMILIES, check_agreement, examples, module, oracle, run, same_json

every_type = pytest.mark.parametrize(("family", "tag"), EVENT_TYPES)
# Generating from a schema is slow, and each instance is then mutated in every way.
few = settings(max_examples=settings().max_examples // 12)

ADAPTERS = {family: TypeAdapter(module(family).StreamEvent) for family in FAMILIES}


def check_instance(family, value):
    api = module(family)
    event = api.parse(value)
    guards = [name for name in dir(api) if name.startswith("is_") and name.endswith("_event")]
    [own] = [name for name in guards if getattr(api, name)(event)]
    assert (
        own.replace("_", "").removesuffix("event")
        == f"is{type(event).__name__.lower().removesuffix('event')}"
    )
    assert api.EventType(event.type) == value["type"]
    assert event.family == family
    assert same_json(json.loads(event.model_dump_json()), value)
    assert api.parse(json.dumps(value)) == event == pickle.loads(pickle.dumps(event))
    assert check_agreement(api, oracle(family), json.dumps(value).encode())


def check_mutations(family, value, most=10_000):
    api = module(family)
    mutations = list(testing.mutations(value))
    for mutated in mutations[:: 1 + len(mutations) // most]:
        expected = check_agreement(api, oracle(family), json.dumps(mutated).encode())
        assert api.is_valid(mutated) == expected, mutated
        assert adapter_accepts(family, mutated) == expected, mutated


def adapter_accepts(family, value):
    try:
        ADAPTERS[family].validate_python(value)
    except ValidationError:
        return False
    return True


@every_type
def test_examples_and_their_mutations(family, tag):
    for example in examples(family, tag):
        check_instance(family, example)
        check_mutations(family, example)


@every_type
@few
@given(data=st.data())
def test_generated_instances_and_their_mutations(family, tag, data):
    value = data.draw(testing.event_dicts(type(module(family).parse(examples(family, tag)[0]))))
    check_instance(family, value)
    check_mutations(family, value, most=60)


@pytest.mark.parametrize("family", FAMILIES)
@given(text=st.binary() | st.text('{}[]":,\\ 0123456789.eE-truefalsn').map(str.encode))
def test_arbitrary_bytes(family, text):
    check_agreement(module(family), oracle(family), text)


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=settings().max_examples * 5)
@given(data=st.data())
def test_examples_with_bytes_spliced_in(family, data):
    texts = [
        json.dumps(each).encode() for tag in module(family).FAMILY.types for each in examples(family, tag)
    ]
    text = data.draw(st.sampled_from(texts))
    start = data.draw(st.integers(0, len(text)))
    awkward = [b"NaN", b"e999", b"\\ud83d", b"\xff", b"\0", b".0", b"9" * 400, b"null", b"\n"]
    splice = data.draw(st.sampled_from(awkward) | st.binary(max_size=3))
    check_agreement(
        module(family), oracle(family), text[:start] + splice + text[start + data.draw(st.integers(0, 4)) :]
    )


@pytest.mark.parametrize("family", FAMILIES)
def test_the_command_gives_the_same_verdicts(family, tmp_path):
    values = [
        value
        for tag in module(family).FAMILY.types
        for example in examples(family, tag)
        for value in (example, *testing.mutations(example))
    ]
    (tmp_path / "log").write_text("".join(json.dumps(value) + "\n" for value in values))
    _, out, _ = run("validate", "--canonical", "--family", family, "--format", "json", tmp_path / "log")
    refused = {json.loads(line)["line"] for line in out.splitlines()[:-1]}
    assert refused == {n for n, value in enumerate(values, 1) if not oracle(family).accepts(value)}


@few
@given(event=testing.events("apex", "web_search"), bad=testing.invalid_dicts("ResultEvent"))
def test_the_strategies_for_users(event, bad):
    assert event.family == "apex" or event.type == "web_search"
    assert oracle(event.family).accepts_text(dumps(event).encode())
    assert not oracle("mobilerun").accepts(bad)
    with pytest.raises(InvalidEvent):
        module("mobilerun").parse(bad)


def test_a_misspelt_strategy_is_refused():
    with pytest.raises(ValueError, match='did you mean "text-delta"'):
        testing.events("text_delta")
