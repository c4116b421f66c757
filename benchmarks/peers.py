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
from pydantic import Discriminator, Field, Tag, TypeAdapter

from agent_events import schema
from agent_events.contract.naming import find_family


def engine(family: str) -> Callable[[bytes], bool]:
    """The bare engine on text, which misjudges some of the text rules."""
    return jsonschema_rs.JsonTextValidator(schema(family), offline=True, validate_formats=False).is_valid


@cache
def stock_models(family: str, *, keeps_unknown_keys: bool = False) -> TypeAdapter[Any]:
    """What datamodel-code-generator makes of the bundle by itself, in a tagged union."""
    bundle, module = find_family(family).bundle, ModuleType(f"stock_{family}")
    with warnings.catch_warnings(action="ignore"):
        code = generator.generate(
            bundle.document,
            input_file_type=generator.InputFileType.JsonSchema,
            output_model_type=generator.DataModelType.PydanticV2BaseModel,
            enum_field_as_literal=generator.LiteralType.All,
            collapse_root_models=True,
            extra_fields="allow" if keeps_unknown_keys else None,
            strict_nullable=True,
            formatters=[],
        )
    sys.modules[module.__name__] = module
    exec(str(code), vars(module))
    by_type = {kind.type: bundle.kinds_of(kind.type) for kind in bundle.kinds}
    unions = [reduce(or_, [getattr(module, kind.name) for kind in kinds]) for kinds in by_type.values()]
    if len(unions) == len(bundle.kinds):
        return TypeAdapter(Annotated[reduce(or_, unions), Field(discriminator="type")])
    # Some events share a type, which pydantic's own discriminator refuses.
    tagged = [Annotated[union, Tag(type)] for type, union in zip(by_type, unions, strict=True)]
    return TypeAdapter(Annotated[reduce(or_, tagged), Discriminator(lambda value: value["type"])])
