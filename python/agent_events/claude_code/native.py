"""The message objects of the Python `claude-agent-sdk`, put back into the lines that they were read from."""

from dataclasses import is_dataclass
from typing import Any

_TYPES = {
    "AssistantMessage": "assistant",
    "ConversationResetMessage": "conversation_reset",
    "RateLimitEvent": "rate_limit_event",
    "ResultMessage": "result",
    "StreamEvent": "stream_event",
    "SystemMessage": "system",
    "UserMessage": "user",
}
_BLOCK_TYPES = {
    "ServerToolResultBlock": "advisor_tool_result",
    "ServerToolUseBlock": "server_tool_use",
    "TextBlock": "text",
    "ThinkingBlock": "thinking",
    "ToolResultBlock": "tool_result",
    "ToolUseBlock": "tool_use",
}
# Attributes that the SDK takes out of a line's `message`, and their keys there.
_OF_MESSAGE = {
    "message_id": "id",
    "model": "model",
    "content": "content",
    "stop_reason": "stop_reason",
    "usage": "usage",
}


def from_object(source: Any) -> object:
    kind = _type_of(source, _TYPES)
    if kind is None:
        return source
    fields = _fields(source)
    match kind:
        case "system":
            return {"type": kind, "subtype": source.subtype, **source.data}
        case "assistant" | "user":
            message = {key: fields.pop(name) for name, key in _OF_MESSAGE.items() if name in fields}
            if isinstance(source.content, list):
                message["content"] = [_block(block) for block in source.content]
            fields["message"] = {"role": kind, **message}
        case "result":
            if "model_usage" in fields:
                fields["modelUsage"] = fields.pop("model_usage")
            if "deferred_tool_use" in fields:
                fields["deferred_tool_use"] = _fields(source.deferred_tool_use)
        case "rate_limit_event":
            info = _fields(source.rate_limit_info)
            raw = info.pop("raw")
            fields["rate_limit_info"] = {_camel_case(name): value for name, value in info.items()} | raw
    return {"type": kind, **fields}


def _block(block: object) -> object:
    kind = _type_of(block, _BLOCK_TYPES)
    return {"type": kind, **_fields(block)} if kind else block


def _type_of(source: object, types: dict[str, str]) -> str | None:
    """By name, so that the SDK need not be imported."""
    bases = type(source).__mro__ if is_dataclass(source) else ()
    return next((types[base.__name__] for base in bases if base.__name__ in types), None)


def _fields(source: object) -> dict[str, Any]:
    """The SDK gives None for a key that was absent."""
    return {name: value for name, value in vars(source).items() if value is not None}


def _camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)
