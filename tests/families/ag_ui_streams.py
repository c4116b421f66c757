"""Random AG-UI streams that keep to the order rules, or break one at their last event."""

import json

from agent_events import ag_ui
from agent_events.runs.order import OrderCheck
from common import ROOT

SCHEMAS = [json.loads(path.read_bytes()) for path in sorted((ROOT / "schemas/ag_ui").glob("*.json"))]
EXAMPLES = [example for schema in SCHEMAS for example in schema["examples"]]


def random_event(rng, schemas, chunk_mark):
    """Its ids come from very few, so that events meet."""
    schema = rng.choice(schemas)
    event = dict(rng.choice(schema["examples"]))
    for key in schema["properties"]:
        if (
            key.endswith(("Id", "Name"))
            or key in ("name", "replace")
            or (key == "role" and "TEXT" in event["type"])
        ):
            event.pop(key, None)
            if key in schema["required"] or rng.random() < 0.5:
                event[key] = rng.choice(
                    {"replace": [True, False], "role": ["assistant", "user"]}.get(key, ["a", "b", ""])
                )
            if "CHUNK" in event["type"] and key in event and key in ("messageId", "toolCallId"):
                event[key] += chunk_mark
    if "messages" in event:
        event["messages"] = random_messages(rng)
    if "input" in event:
        event["input"] = event["input"] | {"messages": random_messages(rng)}
    return event


def random_messages(rng):
    known = [message for example in EXAMPLES for message in example.get("messages", [])]
    messages = [each | {"id": rng.choice("ab")} for each in rng.sample(known, 3)]
    for message in messages:
        message |= rng.choice([{}, {"subagentRunId": "a"}, {"subagentRunId": "b"}])
        if "toolCalls" in message:
            message["toolCalls"] = [call | {"id": rng.choice("ab")} for call in message["toolCalls"]]
    return messages


def first_breach(events):
    order = OrderCheck()
    return next((index for index, event in enumerate(events) if list(order.check(event))), None)


def random_streams(rng, chunk_mark=""):
    """A stream that we accept, and the same stream stopped at each event that we refused along the way."""
    topics = [
        "RUN_",
        *rng.sample(
            ["TEXT", "TOOL", "REASONING", "CHUNK", "STEP", "SUBAGENT", "ACTIVITY", "SNAPSHOT", "_", ""], 2
        ),
    ]
    schemas = [each for each in SCHEMAS if any(topic in each["examples"][0]["type"] for topic in topics)]
    stream = []
    while len(stream) < 15:
        longer = [*stream, ag_ui.parse(random_event(rng, schemas, chunk_mark))]
        if first_breach(longer) is not None:
            if rng.random() < 0.3:
                yield longer
        elif not (stream and longer[-1].type.startswith("RUN_") and rng.random() < 0.8):
            stream = longer
    yield stream
