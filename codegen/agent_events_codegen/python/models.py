"""Emits the pydantic models: datamodel-code-generator writes them from plain schemas, with our templates."""

import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import datamodel_code_generator as generator
from datamodel_code_generator.enums import DataModelType
from datamodel_code_generator.format import PythonVersion
from datamodel_code_generator.parser import LiteralType

from agent_events.contract.model import (
    Anything,
    Array,
    Contract,
    Field,
    Map,
    Node,
    Nothing,
    Object,
    Scalar,
)
from agent_events.runtime.subschema import Schema

from .hints import RUNTIME_TYPES, Hints, is_base64
from .names import PythonNames, class_name, docstring

# It warns even where the extra that it asks for is declared.
warnings.filterwarnings("ignore", "Jinja2 will become optional", FutureWarning)

_FIELDS = "agent_events.runtime.fields"
# Whatever the templates may use. What a module does not need is removed when it is tidied.
_HEADER = f'''"""One frozen model for each event, and for each object inside one."""
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, TypeAlias
from pydantic import ConfigDict, Field
from {_FIELDS} import FROM_ARRAY, ByTag, FirstOf, Omittable, filled, now
from agent_events.runtime.models import Shadowable
from .base import FAMILY, BasePayload, BaseStreamEvent
'''
_A_TIME = "2000-01-01T00:00:00.000001+00:00"  # as `now` writes one


def models_module(contract: Contract, names: PythonNames) -> tuple[str, list[str]]:
    """The code, and the names of its classes and type aliases."""
    hints = Hints(contract)
    objects = {
        class_name(name): node for name, node in contract.definitions.items() if isinstance(node, Object)
    }
    classes = {name: _plain_schema(node, hints) for name, node in objects.items()}
    marks = {name: _class_marks(contract, names, node) for name, node in objects.items()}
    marks |= {name: {"mark": mark} for name, mark in hints.marks.items()}
    imported = {name: {"x-python-import": {"module": _FIELDS, "name": name}} for name in RUNTIME_TYPES}
    code = generator.generate(
        {"definitions": classes | hints.aliases | imported},
        input_file_type=generator.InputFileType.JsonSchema,
        output_model_type=DataModelType.PydanticV2BaseModel,
        target_python_version=PythonVersion.PY_311,
        custom_template_dir=Path(__file__).with_name("templates"),
        extra_template_data=defaultdict(dict, marks),
        custom_class_name_generator=str,
        custom_file_header=_HEADER,
        formatters=[],
        enum_field_as_literal=LiteralType.All,
        allow_remote_refs=False,
        skip_root_model=True,
        use_tuple_for_fixed_items=True,
        use_type_alias=True,
    )
    return str(code), sorted(classes | hints.aliases)


def _plain_schema(node: Object, hints: Hints) -> Schema:
    """Its keys are numbered, and all are required: the template has their names, and which may be absent."""
    nodes = [field.node for field in node.fields] + [node.rest] * _has_typed_rest(node)
    properties = {f"field{number}": hints.of(each) for number, each in enumerate(nodes)} or {"none": {}}
    return {"type": "object", "properties": properties, "required": list(properties)}


def _has_typed_rest(node: Object) -> bool:
    return not isinstance(node.rest, Anything | Nothing)


def _class_marks(contract: Contract, names: PythonNames, node: Object) -> dict[str, Any]:
    """What the template needs to know of a class."""
    kind = next((kind for kind, event in contract.events.items() if event is node), None)
    members = [
        _member(contract, field, names.attribute(node, field), is_event=bool(kind)) for field in node.fields
    ]
    pairs = list(zip(node.fields, members, strict=True))
    shadowable = any(each["alias"] and not field.required and not each["omittable"] for field, each in pairs)
    renamed = [
        f"The key {field.key!r} is the attribute `{each['name']}`."
        for field, each in pairs
        if each["name"].endswith("_")
    ]
    text = "\n\n".join(filter(None, [node.description.strip(), "\n".join(renamed)]))
    return {
        "bases": ("BaseStreamEvent" if kind else "BasePayload") + ", Shadowable" * shadowable,
        "summary": text and docstring(text),
        "pointers": repr(node.schema.pointers),
        "is_closed": isinstance(node.rest, Nothing),
        "has_typed_rest": _has_typed_rest(node),
        "event_type": repr(kind.type) if kind and all(each["name"] != "type" for each in members) else None,
        "members": members,
    }


def _member(contract: Contract, field: Field, name: str, *, is_event: bool) -> dict[str, Any]:
    leaves = contract.leaves(field.node)
    defaults = [each for each in field.defaults if _is_own_type(contract, field.node, each)]
    is_nullable = any(isinstance(leaf, Anything) or getattr(leaf, "type", "") == "null" for leaf in leaves)
    only = leaves[0] if len(leaves) == 1 and isinstance(leaves[0], Scalar) else None
    default = None if field.required else repr(defaults[0]) if defaults else "None"
    omittable = not (field.required or defaults or is_nullable)
    if (
        only
        and len(only.values or ()) == 1
        and (field.required or (is_event and field.key == contract.family.tag))
    ):
        default, omittable = (
            f"filled({(only.values or ())[0]!r}{', optional=True' * (not field.required)})",
            False,
        )
    elif only and field.required and only.patterns and only.schema.first("title") == "Timestamp":
        default = "filled(now)" if only.schema.accepts(_A_TIME) else None
    return {
        "name": name,
        "alias": repr(field.key) if name != field.key else None,
        "default": default,
        "omittable": omittable,
        "summary": field.description.strip() and docstring(field.description),
        "takes": list(filter(None, dict.fromkeys(_also_takes(contract, leaf) for leaf in leaves))),
    }


def _is_own_type(contract: Contract, node: Node, value: Any) -> bool:
    """Whether a default needs no conversion, as one that stands for a model or a tuple would."""
    match leaf := contract.leaf_of(node, value):
        case Array():
            return all(_is_own_type(contract, leaf.items, item) for item in value)
        case Map():
            return all(_is_own_type(contract, leaf.values, item) for item in value.values())
        case Scalar():
            return not is_base64(leaf) and (leaf.type != "integer" or isinstance(value, int))
    return isinstance(leaf, Anything)


def _also_takes(contract: Contract, leaf: Node) -> str | None:
    """What a constructor accepts here besides the attribute's own type."""
    if isinstance(leaf, Object):
        return "dict[str, Any]"
    if isinstance(leaf, Array) and any(isinstance(each, Object) for each in contract.leaves(leaf.items)):
        return "list[dict[str, Any]]"
    return "str | bytes" if is_base64(leaf) else None
