"""The Python names of a contract, and a schema's text as Python literals."""

import keyword

from agent_events.contract.model import Contract, Field, Object
from agent_events.contract.words import plain_name, snake_case, unused
from agent_events.runtime.display import printable

# Written out, so that the generated code does not depend on the installed pydantic.
_METHODS = """
    construct copy dict from_orm json parse_file parse_obj parse_raw schema schema_json update_forward_refs
    validate model_computed_fields model_config model_construct model_copy model_dump model_dump_json
    model_extra model_fields model_fields_set model_json_schema model_parametrized_name model_post_init
    model_rebuild model_validate model_validate_json model_validate_strings
    family get items keys to_dict values
"""
# A field may not hide a name that the fields after it are declared with.
_IN_CLASS_BODIES = "bool bytes filled float int list now self str tuple"
_IN_MODULES = """
    Annotated Any Base64 BaseModel BasePayload BaseStreamEvent ByTag ClassVar ConfigDict EmptyTuple EventType
    FAMILY Field FirstOf Integer Literal MODELS Number Omittable Optional RootModel Shadowable StreamEvent
    StrEnum TypeAlias TypeAliasType TypeIs Union UnknownEvent
"""
_TAKEN_ATTRIBUTES = {*keyword.kwlist, *_METHODS.split(), *_IN_CLASS_BODIES.split()}
_TAKEN_IN_EVENTS = {"envelope", "type", "within"}
_TAKEN_CLASSES = {*keyword.kwlist, *_IN_MODULES.split()}


class PythonNames:
    def __init__(self, contract: Contract) -> None:
        self._tag = contract.family.tag
        self._events = set(contract.events.values())
        self.guards: dict[Object, str] = {}
        self.members: dict[str, str] = {}
        for kind, event in contract.events.items():
            stem = snake_case(kind.name).removesuffix("_event")
            self.guards[event] = f"is_{unused(stem, {each[3:-6] for each in self.guards.values()})}_event"
            if kind.type not in self.members:
                is_shared = sum(each.type == kind.type for each in contract.events) > 1
                member = (plain_name(kind.type) if is_shared else stem).upper()
                self.members[kind.type] = unused(member, self.members.values())

    def attribute(self, owner: Object, field: Field) -> str:
        if owner in self._events and field.name in _TAKEN_IN_EVENTS:
            return "type" if field.key == self._tag == field.name == "type" else f"{field.name}_"
        return f"{field.name}_" if field.name in _TAKEN_ATTRIBUTES else field.name


def class_name(name: str) -> str:
    return f"{name}_" if name in _TAKEN_CLASSES else name


def docstring(text: str, indent: int = 4) -> str:
    """A literal that holds `text`, whatever is in it."""
    text = text.encode(errors="replace").decode()  # a class cannot hold half an emoji in its docstring
    lines = [printable(line.rstrip().replace("\\", "\\\\")) for line in text.strip().splitlines()]
    body = f"\n{' ' * indent}".join(lines).replace('"""', '\\"\\"\\"')
    ending = f"\n{' ' * indent}" if len(lines) > 1 else " " * body.endswith('"')
    return f'"""{body}{ending}"""'
