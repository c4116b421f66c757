"""The peers, each on our own bundles and at its best."""

import sys
import warnings
from collections.abc import Callable
from functools import cache, reduce
from operator import or_
from types import ModuleType
from typing import Annotated, Any

import datamodel_code_generator as generator
import jsonschema_rs
import orjson
from agent_events.runtime.bundles import installed_bundle
from pydantic import Field, TypeAdapter


def schema_check(family: str) -> Callable[[bytes], bool]:
    """orjson and jsonschema-rs, with one validator per type."""
    bundle, loads = installed_bundle(family), orjson.loads
    checks = {
        tag: jsonschema_rs.Draft7Validator(schema | {"definitions": bundle.definitions}).is_valid
        for tag, schema in bundle.events.items()
    }

    def is_valid(text: bytes) -> bool:
        try:
            value = loads(text)
            return checks[value["type"]](value)
        except (ValueError, KeyError, TypeError):
            return False

    return is_valid


@cache
def stock_models(family: str) -> TypeAdapter[Any]:
    """What datamodel-code-generator makes of the bundle by itself, in a tagged union."""
    bundle, module = installed_bundle(family), ModuleType(f"stock_{family}")
    with warnings.catch_warnings(action="ignore"):
        code = generator.generate(
            bundle.document,
            input_file_type=generator.InputFileType.JsonSchema,
            output_model_type=generator.DataModelType.PydanticV2BaseModel,
            enum_field_as_literal=generator.LiteralType.All,
            collapse_root_models=True,
            formatters=[],
        )
    sys.modules[module.__name__] = module
    exec(str(code), vars(module))
    union = reduce(or_, [getattr(module, schema["title"]) for schema in bundle.events.values()])
    return TypeAdapter(Annotated[union, Field(discriminator="type")])


def native_glue(family: str) -> Callable[[bytes], object]:
    """What a user would write for one known layout, in front of the stock models."""
    validate, loads = stock_models(family).validate_python, orjson.loads
    glue: dict[str, Callable[[Any], Any]] = {
        "apex": lambda value: {"type": "trace-record", "record": value},
        "mobilerun": lambda value: {"type": value["type"], **value["value"]},
        "pandaagi": lambda value: {"type": value.pop("event_type"), **value},
    }
    convert = glue[family]
    return lambda text: validate(convert(loads(text)))
