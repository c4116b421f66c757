"""`convert --redact`: no canary gets through, and the log still tells the same story."""

import json
import random
import re
import string

import pytest
from hypothesis import given, settings

from agent_events import dumps, read
from agent_events.contract.naming import find_family
from agent_events.runs.redaction import Redactor
from agent_events.testing import event_dicts
from common import FAMILIES, LOGS, delta, examples, invoke, jsonl, panda, run

TEXT = {"type": "string"}
ORDER = TEXT | {"pattern": "^ord_[0-9a-f]{8}$"}
SHOP_FIELDS = {
    "placed": {
        "order": ORDER,
        "till": TEXT | {"pattern": "^T[0-9]{2}$"},
        "email": TEXT | {"pattern": r"^[^@ ]+@[a-z0-9]+\.com$"},
        "code": TEXT | {"minLength": 30, "maxLength": 40},
        "initials": TEXT | {"maxLength": 12},
        "size": {"anyOf": [TEXT, {"enum": ["small", "large"]}]},
        "labels": {"type": "array", "items": {}, "uniqueItems": True, "minItems": 2},
        "place": {"type": "array", "prefixItems": [TEXT, {"type": "number"}]},
        "stock": {"type": "object", "additionalProperties": {"type": "integer"}},
        "headers": {"patternProperties": {"^x-[a-z0-9]+$": TEXT}, "additionalProperties": False},
        "byOrder": {"type": "object", "propertyNames": ORDER, "minProperties": 1},
        "payment": {
            "type": "object",
            "if": {"properties": {"by": {"const": "card"}}, "required": ["by"]},
            "then": {"properties": {"pan": TEXT | {"pattern": "^[0-9]{16}$"}}, "required": ["pan"]},
        },
        "note": {"$ref": "#/$defs/note"},
    },
    "closed": {"order": TEXT, "status": TEXT, "detail": {}},
}
SHOP = {
    "oneOf": [
        {"title": kind, "required": ["kind", "order"], "properties": {"kind": {"const": kind}} | fields}
        for kind, fields in SHOP_FIELDS.items()
    ],
    "$defs": {"note": {"anyOf": [TEXT, {"type": "array", "items": {"$ref": "#/$defs/note"}}]}},
}
HOOKS = """
from agent_events import Hooks, activities as do

class Mapper:
    def __call__(self, event):
        if event.type == "placed":
            yield do.Start(event.order)
        elif event.status[::-1] == "ko" or (event.status == "shipped" and not event.detail.get("problem")):
            yield do.End(do.Outcome.SUCCEEDED)
        else:
            yield do.End(do.Outcome.CANCELLED if "by the buyer" in event.status else do.Outcome.FAILED)

HOOKS = Hooks(mapper=Mapper)
"""
PLACED = {
    "kind": "placed",
    "order": "ord_0badcafe",
    "till": "T07",
    "email": "ana@example.com",
    "code": "x" * 35,
    "initials": "AB",
    "size": "small",
    "labels": ["gift", "rush", 4111111111],
    "place": ["Harbour Street", 2.5, "floor"],
    "stock": {"teapot": 2, "kettle": 3},
    "headers": {"x-trace": "abcdef"},
    "byOrder": {"ord_0badcafe": "again"},
    "payment": {"by": "card", "pan": "4111111111111111"},
    "note": ["ring", ["twice"]],
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A folder with a user's schemas, and the package that is generated from them, with a mapper."""
    folder = tmp_path_factory.mktemp("own")
    (folder / "shop.json").write_text(json.dumps(SHOP))
    assert run("codegen", "shop.json", "--out", "shop", cwd=folder)[0] == 0
    (folder / "shop/hooks.py").write_text(HOOKS)
    return folder


def with_canaries(event, family):
    """A copy with a canary in each string and as an unknown key of each object, where it stays valid."""
    event, chance, canaries = json.loads(json.dumps(event)), random.Random(0), []

    def plant(holder, key, *forms):
        for form in forms:
            canary = "".join(chance.choices(string.digits, k=12))
            old, holder[key] = holder[key], form.format(canary)
            if family.is_valid(event):
                return canaries.append(canary)
            holder[key] = old

    def visit(holder):
        for key, item in list(holder.items() if isinstance(holder, dict) else enumerate(holder)):
            if isinstance(item, str):
                forms = ["{}", "Error {0} <error>{0}</error><a{0}>", '{{"error":"{0}","{0}":{0}}}', "a {} b"]
                plant(holder, key, chance.choice(forms), "{}", "{}@b.com", "{}0000", "{}" + "x" * 20)
            elif isinstance(item, dict | list):
                visit(item)
        if isinstance(holder, dict):
            canary = "".join(chance.choices("123456789", k=12))
            for item in ({"error": int(canary), canary: [canary]}, canary, 1):
                holder[key := f"x-{canary}"] = item
                if family.is_valid(event):
                    return canaries.append(canary)
                del holder[key]

    visit(event)
    return event, canaries


def check_canaries(family, event):
    event, canaries = with_canaries(event, family)
    redactor, original = Redactor(), family.parse(event)
    text = dumps(redactor.redact(original))
    assert [canary for canary in canaries if canary in text] == []
    assert (family.parse(text).type, redactor.end_log()) == (original.type, True)


@pytest.mark.parametrize("name", FAMILIES)
def test_no_canary_survives_in_a_built_in_family(name):
    family = find_family(name)
    for model in family.models.values():
        settings(max_examples=3)(given(event_dicts(model))(lambda event: check_canaries(family, event)))()
    for kind in family.bundle.kinds:
        for example in family.bundle.definition(kind.name).first("examples", ()):
            check_canaries(family, example)


def test_no_canary_survives_in_a_users_family(shop):
    family = find_family(shop / "shop.json")
    check_canaries(family, PLACED)
    settings(max_examples=40)(given(event_dicts(family))(lambda event: check_canaries(family, event)))()


def command(*arguments, stdin, cwd):
    """A generated package is imported only in a process of its own."""
    return run(*arguments, stdin=stdin, cwd=cwd) if cwd else invoke(*arguments, stdin=stdin)


def redacted(log, *options, cwd=None):
    status, out, err = command("convert", "-", "--redact", *options, stdin=log, cwd=cwd)
    assert (status, err) == (0, "")
    return out.encode()


def story(log, *options, cwd=None):
    out = command("runs", "-", "--format", "json", *options, stdin=log, cwd=cwd)[1]
    return [json.loads(row) | {"run": None, "reason": None} for row in out.splitlines()]


@pytest.mark.parametrize("log", sorted(LOGS.iterdir()), ids=lambda log: log.name)
def test_a_redacted_log_is_valid_and_has_the_same_runs(log):
    out = redacted(log.read_bytes())
    assert [event.type for event in read(out)] == [event.type for event in read(log)]
    assert story(out) == story(log.read_bytes())


def test_outcomes_that_only_free_values_tell_are_kept():
    flag = {"tool_name": "completed_task", "input_params": {"success": "Nope"}, "output_params": {}}
    result = {"type": "tool-result", "toolName": "t"}
    log = jsonl(
        result | {"toolCallId": "1", "result": {"success": False, "error": "secret", "secret": 1}},
        result | {"toolCallId": "2", "result": {"type": "error-text", "value": "secret"}},
        {"type": "CodeActOutputEvent", "output": "Error: secret"},
        {
            "type": "FastAgentOutputEvent",
            "output": "<result>\n<name>secret</name><error>secret</error></result>",
        },
        {"type": "ManagerPlanDetailsEvent", "plan": "", "subgoal": "", "thought": "", "answer": " \n"},
        panda("tool_end", flag),
        panda("completed_task", {"success": "FALSE"}),
    )
    out = redacted(log)
    assert (story(out), b"secret" in out) == (story(log), False)
    assert [(row["outcome"], row["failed_calls"]) for row in story(out) if row["family"] != "pandaagi"] == [
        ("unknown", 2)
    ] * 2


def test_the_words_of_a_mappers_helpers_are_kept_too():
    task = {
        "type": "system",
        "subtype": "task_started",
        "task_id": "1",
        "description": "d",
        "task_type": "x_agent",
    }
    done = {
        "type": "user",
        "message": {"role": "user", "content": ""},
        "tool_use_result": {"status": "completed", "totalDurationMs": 6869},
    }
    more = {"session_id": "s", "uuid": "u", "parent_tool_use_id": None}
    task, done = map(json.loads, redacted(jsonl(task | more, done | more)).splitlines())
    assert (task["task_type"][-6:], done["tool_use_result"]) == (" agent", {"status": "completed"})


def test_a_word_is_kept_only_as_the_mapper_would_match_it():
    call = {"type": "tool_use", "id": "1", "name": "Agent", "input": {"Status": 1, "status": "succeeded"}}
    line = examples("claude_code", "assistant")[0]
    out = redacted(jsonl(line | {"message": line["message"] | {"content": [call]}}))
    assert not re.search(b"Agent|Status|succeeded", out)


def test_ids_stay_consistent_and_streamed_text_is_no_cipher():
    log = jsonl(delta("the", subagentId="a"), delta("cat", subagentId="b"), delta("name", subagentId="a"))
    first, second, third = read(redacted(log))
    assert first.subagent_id == third.subagent_id != second.subagent_id
    assert {first.text, second.text, third.text} == {"redacted"}
    assert redacted(log) != redacted(log)  # or a guess could be tested


def test_envelopes_and_unknown_types():
    time = "2026-03-14T09:30:00Z"
    header = {"specversion": "1.0", "id": "secret", "source": "secret", "secret": "secret", "time": time}
    log = jsonl(
        *(header | {"type": "apex.text-delta", "subject": f"secret{n}", "data": delta()} for n in (1, 2, 1)),
        header | {"type": "apex.secret", "subject": "secret1", "data": {"type": "secret", "text": "secret"}},
        {"type": "secret", "secret": "secret"},
    )
    out = redacted(log)
    assert (story(out), len(story(out)), b"secret" in out) == (story(log), 2, False)
    for target in ("sse", "cloudevents", "ag-ui"):
        assert b"secret" not in redacted(log, "--to", target)


def test_an_invalid_event_is_reported_and_left_out():
    status, out, err = invoke(
        "convert", "-", "--redact", stdin=jsonl(delta(["secret"]), delta()) + b"secret\n"
    )
    assert (status, out, "secret" in err) == (1, '{"type":"text-delta","text":"redacted"}\n', False)


def test_an_event_with_no_stand_in_is_reported_and_left_out():
    nested = "secret"
    for _ in range(6):
        nested = '{"error":' * 120 + json.dumps(nested) + "}" * 120
    status, out, err = invoke("convert", "-", "--redact", stdin=jsonl({"type": "error", "error": nested}))
    assert (status, out, "no stand-in" in err) == (1, "", True)


def test_a_users_family_keeps_its_shapes_its_ids_and_its_outcomes(shop):
    ends = [("shipped", {}), ("shipped", {"problem": {"who": "Ana"}}), ("stopped by the buyer Ana", {})]
    closed = [
        {"kind": "closed", "order": PLACED["order"], "status": end, "detail": more} for end, more in ends
    ]
    log = jsonl(*(each for end in closed for each in (PLACED, end)))
    out = redacted(log, "--family", "shop", cwd=shop)
    outcomes = [row["outcome"] for row in story(out, "--family", "shop", cwd=shop)]
    assert outcomes == ["succeeded", "failed", "cancelled"]
    placed, end, *_ = map(json.loads, out.splitlines())
    assert [end["order"]] == [placed["order"]] == list(placed["byOrder"])
    assert (placed["size"], placed["payment"]["by"], sorted(placed["stock"].values())) == (
        "small",
        "card",
        [2, 3],
    )
    assert not re.search(b"0badcafe|T07|ana@|Ana|gift|41111111|Harbour|floor|teapot|trace|again|twice", out)


def test_few_possible_ids_do_not_collide(shop):
    log = jsonl(*({"kind": "placed", "order": PLACED["order"], "till": f"T{n:02}"} for n in range(60)))
    out = redacted(log, "--family", shop / "shop.json")
    assert len({json.loads(line)["till"] for line in out.splitlines()}) == 60


def test_a_changed_outcome_is_never_silent(shop):
    log = jsonl({"kind": "closed", "order": "1", "status": "ok"})
    status, _, err = run("convert", "-", "--redact", "--family", "shop", stdin=log, cwd=shop)
    assert (status, "other outcomes" in err) == (1, True)


@pytest.mark.parametrize("options", [["--redact"], ["--to", "cloudevents"]], ids=" ".join)
def test_the_logs_of_a_folder_stay_apart(options, tmp_path):
    (tmp_path / "a.jsonl").write_bytes(jsonl(delta(), {"type": "error", "error": "down"}))
    (tmp_path / "b.jsonl").write_bytes(jsonl(delta()))
    out = invoke("convert", tmp_path, *options)[1]
    assert [row["outcome"] for row in story(out.encode())] == ["failed", "unknown"]
