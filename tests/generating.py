"""Runs `agent-events codegen` on a test's own schemas, and imports what it wrote."""

import json
import sys
from importlib import import_module, invalidate_caches
from itertools import count

from click.testing import CliRunner

from agent_events.cli import main

_numbers = count()


def event(tag="zing", required=(), **properties):
    fields = {"type": {"const": tag}, **properties}
    return {"type": "object", "properties": fields, "required": ["type", *required]}


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def write(path, schema):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(schema))
    return path


def codegen(*arguments, status=0):
    result = CliRunner().invoke(main, ["codegen", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def generated(folder, schemas, *options):
    """The package of a path to schemas, or of one schema."""
    package = folder / f"family{next(_numbers)}"
    source = write(package.with_suffix(".json"), schemas) if isinstance(schemas, dict) else schemas
    codegen(source, "--out", package, *options)
    sys.path.append(str(folder))
    invalidate_caches()
    try:
        return import_module(package.name)
    finally:
        sys.path.remove(str(folder))
