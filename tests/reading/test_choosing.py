"""Whose event it is, and families that are named."""

import json
import subprocess
import sys

import pytest

import agent_events
from agent_events import InvalidEvent, UnknownEvent, parse, read, validate
from agent_events.catalog import FAMILIES
from agent_events.contract.naming import find_family
from agent_events.reading import choosing
from common import LOGS, NOW, delta, jsonl, panda, read_all, run

SEARCH = panda("web_search", {"query": "q"})
BARE = {"type": "error", "error": "e"}
FLAT = BARE | {"timestamp": NOW}


def event(tag=None, **properties):
    fixed = {key: {"const": value} for key, value in (tag or {}).items()}
    properties = fixed | {key: {"type": kind} for key, kind in properties.items()}
    return {"type": "object", "properties": properties, "required": list(properties)}


def schemas(folder, **events):
    folder.mkdir()
    for name, schema in events.items():
        (folder / f"{name}.json").write_text(json.dumps(schema))
    return folder


def last(*events, **options):
    """The last event's family, and whether it is valid."""
    errors = []
    found = list(read(jsonl(*events), on_invalid=errors.append, **options))
    return (errors[-1].family, False) if errors else (found[-1].family, True)


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([BARE], ("apex", True)),
        ([FLAT], ("pandaagi", True)),
        ([FLAT | {"subagentId": "w"}], ("apex", True)),
        ([BARE | {"timestamp": 17, "error": {}}], ("apex", True)),
        ([panda("error", {"error": 1})], ("pandaagi", False)),
        ([SEARCH, BARE], ("pandaagi", False)),
        ([delta(), FLAT], ("apex", True)),
        ([SEARCH, delta(), FLAT], ("pandaagi", True)),
        ([delta(), SEARCH, BARE], ("apex", True)),
        ([{"type": "StartEvent"}, FLAT], ("pandaagi", True)),
        ([BARE, FLAT], ("pandaagi", True)),
    ],
)
def test_whose_error_it_is(events, expected):
    assert last(*events) == expected


def test_an_error_is_not_rewritten_as_another_familys():
    log = [FLAT | {"subagentId": "w"}, delta()]
    assert read_all(jsonl(*log)) == (log, [])


def test_a_named_family_is_the_only_one():
    assert last(FLAT, family="apex") == last(FLAT, family=agent_events.apex) == ("apex", True)
    assert isinstance(next(read([delta()], family="mobilerun")), UnknownEvent)
    assert isinstance(next(read([parse(delta())], family="mobilerun")), UnknownEvent)


def test_parse_follows_the_rule():
    assert [parse(each).family for each in (BARE, panda("error", {"error": "e"}))] == ["apex", "pandaagi"]
    with pytest.raises(InvalidEvent, match="/timestamp: missing"):
        parse(BARE, family="pandaagi")
    with pytest.raises(InvalidEvent, match="/type: missing"):
        parse({"event_type": "error", "timestamp": NOW, "data": {"error": "e"}})


@pytest.fixture
def newcomer(tmp_path, monkeypatch):
    """One more family, with the types of others."""
    events = {name: event({"type": name}) for name in ("tool_end", "ResultEvent", "new")}
    events["error"] = event({"type": "error"}, error="string")
    families = [*FAMILIES.values(), find_family(schemas(tmp_path / "new", **events))]
    return lambda: monkeypatch.setattr(choosing, "BUILT_IN", choosing.in_play(families))


def test_a_new_family_changes_no_verdict_on_an_existing_log(newcomer):
    logs = [log.read_bytes() for log in sorted(LOGS.iterdir())]
    logs += [jsonl(delta(), BARE, {"type": "error"}), jsonl(SEARCH, BARE, {"type": "tool_end"}, FLAT)]

    def verdicts(log):
        found = []
        for each in read(log, on_invalid=lambda error: found.append((error.family, str(error)))):
            found.append((each.family, each.to_dict()))
        return found

    before = list(map(verdicts, logs))
    newcomer()
    assert list(map(verdicts, logs)) == before


def test_a_tie_goes_to_the_previous_family_or_is_reported(newcomer):
    newcomer()
    _, [error] = read_all(jsonl(BARE))
    assert (error.problems[0].code, "--family" in str(error)) == ("ambiguous", True)
    assert last(delta(), {"type": "new"}, BARE) == ("new", True)
    assert last({"type": "new"}, delta(), BARE) == ("apex", True)


def test_a_family_with_another_tag(tmp_path):
    shop = schemas(
        tmp_path / "shop", paid=event({"kind": "paid"}, sum="number"), sent=event({"kind": "sent"})
    )
    (log := tmp_path / "log").write_bytes(
        jsonl(*[{"kind": "paid", "sum": 1, "type": "card"}] * 3, {"kind": "paid"}, {"kind": "lost"})
    )
    assert [each.type for each in read(log, family=shop, on_invalid=id)] == ["paid"] * 3 + ["lost"]
    assert [(each.line, each.pointer) for each in validate(log, family=shop)] == [(4, "/sum"), (5, "/kind")]
    status, out, _ = run("validate", log, "--family", shop, "--tag", "kind")
    assert (status, out.endswith("3 valid, 1 invalid, 1 unknown\n")) == (1, True)


def test_a_family_with_no_tag(tmp_path):
    hooks = schemas(tmp_path / "hooks", push=event(ref="string"), star=event(user="string"))
    both = {"ref": "main", "user": "u"}
    assert [each.type for each in read(jsonl(both, {"user": "u"}), family=hooks)] == ["push", "star"]
    assert next(read([both], family=hooks, type="star")).type == "star"
    assert parse(both, family=hooks, type="star").type == "star"

    blocks = [("star", both), ("ping", {}), ("message", both), ("fork", both), *[("star", {"ref": "r"})] * 2]
    stream = "".join(f"event: {name}\ndata: {json.dumps(data)}\n\n" for name, data in blocks).encode()
    errors = []
    assert [each.type for each in read(stream, family=hooks, on_invalid=errors.append)] == [
        *("star", "push", "fork")
    ]
    assert [(error.type, error.problems[0].pointer) for error in errors] == [("star", "/user")] * 2
    assert "2 valid, 2 invalid, 1 unknown" in run("validate", "-", "--family", hooks, stdin=stream)[1]
    for name, status in (("push", 0), ("star", 1)):
        arguments = "validate", "-", "--family", hooks, "--type", name
        assert run(*arguments, stdin=jsonl({"ref": "r"}) * 3)[0] == status


@pytest.mark.parametrize("word", ["result", "user", "system", "CUSTOM"])
def test_another_agents_use_of_a_common_word_is_still_unknown(word):
    log = jsonl(delta(), {"type": word, "message": "hello"}, delta())
    assert [(type(event) is UnknownEvent, event.family) for event in read(log)] == [
        (False, "apex"),
        (True, "apex"),
        (False, "apex"),
    ]


def test_a_wrong_line_is_invalid_once_the_log_has_shown_its_family():
    with pytest.raises(InvalidEvent):
        list(read(jsonl(delta(), {"type": "keep_alive"}, {"type": "result"})))


def test_reading_one_family_imports_none_that_is_canonical_only():
    code = "import sys, agent_events; list(agent_events.read(sys.argv[1])); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, LOGS / "pandaagi.sse"], text=True).split()
    assert "agent_events.pandaagi" in modules
    assert {"agent_events.ag_ui", "agent_events.claude_code"}.isdisjoint(modules)
