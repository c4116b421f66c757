"""Emits a family's reference page."""

import json
import re

from agent_events.contract.loading import FamilySchemas
from agent_events.runtime.bundles import Bundle, Schema

from .layout import NOTICE, PAGES
from .names import attribute, guard, member


def emit(family: FamilySchemas) -> dict[str, str]:
    bundle = family.bundle
    lines = [
        f"<!-- {NOTICE.format(family.name)} -->",
        f"# {family.name} events\n",
        f"`from agent_events import {family.name}`. Every object may also hold keys that are not listed.",
        "An optional key is never null, unless null is among its values.",
        "Integers lie within ±(2^53-1).\n",
        "| Type | Class | Guard | `EventType` |\n|---|---|---|---|",
    ]
    for tag, event in bundle.events.items():
        title = event["title"]
        lines.append(f"| {_code(tag)} | {_link(title)} | `{guard(title)}` | `{member(title)}` |")
    parts = [schema for schema in bundle.definitions.values() if schema not in bundle.events.values()]
    for heading, schemas in (("Events", list(bundle.events.values())), ("Objects inside events", parts)):
        lines += [f"\n## {heading}"] * bool(schemas)
        for schema in schemas:
            lines += _section(bundle, schema)
    return {f"{PAGES}/{family.name}.md": "\n".join(lines) + "\n"}


def _section(bundle: Bundle, schema: Schema) -> list[str]:
    deprecated = "**Deprecated.** " if schema.get("deprecated") else ""
    lines = [f"\n### {schema['title']}\n", f"{deprecated}{_text(schema.get('description', ''))}\n"]
    lines.append("| Key | Value | Required | Meaning |\n|---|---|---|---|")
    for key, field in schema["properties"].items():
        name = _code(key) + (f" (`.{attribute(key)}`)" if attribute(key) != key else "")
        required = "yes" if key in schema.get("required", ()) else "no"
        if "default" in field:
            required += f", reads as {_code(json.dumps(field['default']))}"
        meaning = _text((bundle.resolve(field) | field).get("description", ""))
        lines.append(f"| {name} | {_value(bundle, field)} | {required} | {meaning} |")
    if examples := schema.get("examples"):
        lines += ["\n```json", *map(json.dumps, examples), "```"]
    return lines


def _value(bundle: Bundle, schema: Schema) -> str:
    return " or ".join(_option(bundle, option) for option in bundle.alternatives(schema))


def _option(bundle: Bundle, schema: Schema) -> str:
    if "properties" in schema:
        return _link(schema["title"])
    inner = schema.get("items") or schema.get("additionalProperties")
    return _text(bundle.describe(schema)) + (f", each value {_value(bundle, inner)}" if inner else "")


def _link(title: str) -> str:
    return f"[{title}](#{title.lower()})"


def _code(text: str) -> str:
    return f"`{_text(text)}`"


def _text(text: str) -> str:
    return re.sub(r"\s+", " ", text).replace("|", "\\|").replace("<", "&lt;")
