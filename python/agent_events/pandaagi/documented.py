"""PandaAGI 0.6 sends only tool events. This finds the documented event that one stands for."""

from typing import Any, NamedTuple, TypeVar

from ..runtime.errors import InvalidEvent
from ..runtime.events import Event
from ..runtime.native import merge
from .generated import StreamEvent, ToolEndEvent, ToolStartEvent, from_native

E = TypeVar("E", bound=Event)


class Documented(NamedTuple):
    on_start: str | None = None
    on_end: str | None = None
    renamed: tuple[tuple[str, str], ...] = ()


# A call stands for its event once: at its start, unless the event needs the result or ends the run.
TOOLS = {
    "web_search": Documented("web_search", "web_search_result"),
    "web_visit_page": Documented("web_navigation", "web_navigation_result"),
    "file_read": Documented("file_read"),
    "file_write": Documented("file_write"),
    "file_replace": Documented("file_replace", renamed=(("find_str", "old_str"), ("replace_str", "new_str"))),
    "file_find_in_content": Documented("file_find"),
    "file_search_by_name": Documented("file_find"),
    "explore_directory": Documented("file_explore"),
    "shell_exec_command": Documented("shell_exec"),
    "shell_view_output": Documented("shell_view"),
    "shell_write_to_process": Documented("shell_write"),
    "user_send_message": Documented("user_notification"),
    "completed_task": Documented(on_end="completed_task"),
    "generate_image": Documented(on_end="image_generation"),
}


def as_documented(event: E) -> E | StreamEvent:
    """The event of PandaAGI's page that a `tool_start` or `tool_end` stands for.

    Any other event is returned as it is, and so is a call whose arguments would make no valid event.
    """
    if not isinstance(event, ToolStartEvent | ToolEndEvent):
        return event
    tool = TOOLS.get(event.data.tool_name, Documented())
    tag = tool.on_end if isinstance(event, ToolEndEvent) else tool.on_start
    if tag is None:
        return event
    value = event.to_dict() | {"type": tag, "data": _payload(event, tag, tool)}
    if tool.on_start and tag == tool.on_end:
        # There are no call ids, so only its arguments tell which of two overlapping calls a result is for.
        value = merge(value, {"input_params": event.data.input_params})
    try:
        return from_native(value)
    except InvalidEvent:
        return event


def _payload(event: ToolStartEvent | ToolEndEvent, tag: str, tool: Documented) -> Any:
    names = dict(tool.renamed)
    data = {names.get(key, key): value for key, value in event.data.input_params.items()}
    if isinstance(joined := data.get("attachments"), str):
        data["attachments"] = [name.strip() for name in joined.split(",") if name.strip()]
    output = event.data.output_params if isinstance(event, ToolEndEvent) else {}
    if tag == "web_search_result":
        return output.get("results") if isinstance(output, dict) else output
    return merge(
        merge(output if isinstance(output, dict) else {"output": output}, data), event.data.model_extra
    )
