"""Emits the pydantic models: datamodel-code-generator reads a private, marked copy of the bundle."""

import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import datamodel_code_generator as generator
from datamodel_code_generator.enums import DataModelType
from datamodel_code_generator.format import PythonVersion
from datamodel_code_generator.parser import LiteralType

from agent_events.contract.loading import FamilySchemas
from agent_events.runtime.bundles import Bundle, Schema

from .layout import python_file
from .names import attribute

# String schemas with these titles have a meaning at run time.
RUNTIME_TYPES = {"Base64": {"class": "fields.Base64", "takes": "bytes"}, "Timestamp": {"filled": "now"}}

# It warns even where the extra that it asks for is declared.
warnings.filterwarnings("ignore", "Jinja2 will become optional", FutureWarning)

_RULES = ("minimum", "maximum", "minLength", "maxLength", "pattern")
_PLAIN_TYPES = {"string": "str", "integer": "int", "number": "int | float"}
_IMPORTS = [
    "typing.TYPE_CHECKING",
    "typing.Any",
    *(f"agent_events.runtime.fields.{name}" for name in ("Many", "Omittable", "filled", "now")),
    *(f"agent_events.runtime.models.{name}" for name in ("Payload", "Shadowable")),
]


def emit(family: FamilySchemas) -> dict[str, str]:
    bundle, types_module = family.bundle, f"agent_events.{family.name}.generated.types"
    scalars = _Scalars(bundle)
    classes = {title: scalars.private_copy(schema) for title, schema in bundle.definitions.items()}
    keys = {key for schema in classes.values() for key in schema["properties"]}
    imported = {name: {"x-python-import": {"module": types_module, "name": name}} for name in scalars.aliases}
    code = generator.generate(
        {"definitions": classes | imported},
        input_file_type=generator.InputFileType.JsonSchema,
        output_model_type=DataModelType.PydanticV2BaseModel,
        target_python_version=PythonVersion.PY_311,
        custom_template_dir=Path(__file__).with_name("templates"),
        extra_template_data=defaultdict(dict, {title: _marks(bundle, title) for title in classes}),
        aliases={key: attribute(key) for key in sorted(keys) if attribute(key) != key},
        base_class=f"{types_module}.BaseStreamEvent",
        additional_imports=_IMPORTS,
        custom_file_header='"""One frozen model for each event, and for each object inside one."""',
        formatters=[],
        enum_field_as_literal=LiteralType.All,
        allow_remote_refs=False,
        collapse_root_models=True,
        disable_future_imports=True,
        field_constraints=True,
        infer_union_discriminators=True,
        skip_root_model=True,
        use_annotated=True,
        use_field_description=True,
        use_schema_description=True,
        use_single_line_docstring=True,
        use_type_alias=True,
    )
    types = _types_module(family, scalars.aliases)
    return python_file(family.name, "models", str(code)) | python_file(family.name, "types", types)


class _Scalars:
    """Swaps each number and each restricted string for a named alias that checks it as JSON Schema does."""

    def __init__(self, bundle: Bundle) -> None:
        self._classes = bundle.definitions
        self.aliases: dict[str, str] = {}

    def private_copy(self, schema: Schema) -> Schema:
        copy = {
            key: value
            for key, value in schema.items()
            if key not in ("title", "default", "examples", "deprecated")
        }
        kind, rules = schema.get("type"), {key: schema[key] for key in _RULES if key in schema}
        if kind == "number" or rules:
            name = self._alias(schema.get("title", str(kind).title()), {"type": kind} | rules)
            return {"$ref": f"#/definitions/{name}", "description": schema.get("description")}
        for key in ("items", "additionalProperties"):
            if key in schema:
                copy[key] = self.private_copy(schema[key])
        for key in ("anyOf", "oneOf"):
            if key in schema:
                copy[key] = [self.private_copy(branch) for branch in schema[key]]
        if "properties" in schema:
            copy["properties"] = {key: self.private_copy(each) for key, each in schema["properties"].items()}
            # The generator would let an optional key be null. The template says which may be absent.
            copy["required"] = list(schema["properties"])
        return copy

    def _alias(self, title: str, rules: Schema) -> str:
        plain = _PLAIN_TYPES[rules["type"]]
        if plain == "str":
            plain = RUNTIME_TYPES.get(title, {}).get("class", plain)
        code = f"Annotated[{plain}, fields.Rules({', '.join(f'{k}={v!r}' for k, v in rules.items())})]"
        name, number = title, 1
        while name in self._classes or self.aliases.setdefault(name, code) != code:
            name = f"{title}{(number := number + 1)}"
        return name


def _marks(bundle: Bundle, title: str) -> dict[str, Any]:
    """What the template needs to know of a class."""
    schema = bundle.definitions[title]
    fields = {
        attribute(key): _field_marks(bundle, field, key in schema.get("required", ()))
        for key, field in schema["properties"].items()
    }
    shadowable = any(
        key != attribute(key) and key not in schema.get("required", ()) and not marks["omittable"]
        for key, marks in zip(schema["properties"], fields.values(), strict=True)
    )
    base = "BaseStreamEvent" if schema in bundle.events.values() else "Payload"
    return {"marks": fields, "bases": base + ", Shadowable" * shadowable}


def _field_marks(bundle: Bundle, field: Schema, required: bool) -> dict[str, Any]:
    default = None
    if not required:
        default = repr(field.get("default"))
    elif "const" in field:
        default = f"filled({field['const']!r})"
    elif maker := _runtime(field).get("filled"):
        default = f"filled({maker})"
    omittable = not required and "default" not in field and not bundle.is_nullable(field)
    takes = dict.fromkeys(_also_takes(bundle, option) for option in bundle.alternatives(field))
    many = any(map(_can_be_sliced, bundle.alternatives(field)))
    return {"default": default, "omittable": omittable, "many": many, "takes": list(filter(None, takes))}


def _can_be_sliced(schema: Schema) -> bool:
    typed_items = schema.get("items") or schema.get("additionalProperties")
    return bool(typed_items) and "properties" not in schema and schema.get("minItems", 0) <= 1


def _also_takes(bundle: Bundle, schema: Schema) -> str | None:
    """What a constructor accepts here besides the attribute's own type."""
    if "properties" in schema:
        return "dict[str, Any]"
    if any("properties" in each for each in bundle.alternatives(schema.get("items", {}))):
        return "list[dict[str, Any]]"
    return (takes := _runtime(schema).get("takes")) and f"str | {takes}"


def _runtime(schema: Schema) -> dict[str, str]:
    return RUNTIME_TYPES.get(schema.get("title", ""), {}) if "pattern" in schema else {}


def _types_module(family: FamilySchemas, aliases: dict[str, str]) -> str:
    events = family.bundle.events.values()
    shared = sorted(set.intersection(*(set(event["required"]) for event in events)) - {"type"})
    shared_fields = "".join(f"        {attribute(key)}: Any\n" for key in shared)
    return f'''"""What this family's models are built from."""
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeAlias
from agent_events.runtime import fields
from agent_events.runtime.models import Event

{"".join(f"{name}: TypeAlias = {code}{chr(10)}" for name, code in sorted(aliases.items()))}
class BaseStreamEvent(Event):
    """The base of every {family.name} event."""

    family: ClassVar[str] = "{family.name}"
{f"{chr(10)}    if TYPE_CHECKING:{chr(10)}{shared_fields}" if shared else ""}'''
