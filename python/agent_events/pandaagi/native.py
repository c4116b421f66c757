"""The layouts of PandaAGI's releases after 0.1.0, and of its example UI."""

from typing import Any

from ..runtime.native import jsonable, merge, without
from .generated import FAMILY


def from_object(source: Any) -> object:
    if isinstance(source, dict):
        # A live 0.6 event holds whatever the user's tool returned.
        return jsonable(source) if "event_type" in source else source
    return source.to_dict() if hasattr(source, "to_dict") and hasattr(source, "timestamp") else source


def to_canonical(value: dict[str, Any]) -> dict[str, Any]:
    if "type" in value:
        return value if "data" in value else _from_flat(value)
    if "event_type" in value:
        return {"type": value["event_type"]} | without(value, "event_type")
    wrapper = value.get("data")
    if isinstance(wrapper, dict) and isinstance(payload := wrapper.get("payload"), dict):
        header = {key: wrapper[key] for key in ("type", "timestamp") if key in wrapper}
        others = merge(without(wrapper, "type", "timestamp", "payload", "id"), without(value, "data"))
        return merge(_from_flat(header | payload), others)
    return value


def _from_flat(value: dict[str, Any]) -> dict[str, Any]:
    tag = value.get("type")
    if "data" in value or not isinstance(tag, str) or tag not in FAMILY.types:
        return value
    header = {key: value[key] for key in ("type", "timestamp") if key in value}
    rest = without(value, *header)
    if tag != "web_search_result":
        return header | {"data": rest}
    return header | {"data": rest.pop("results")} | rest if "results" in rest else value
