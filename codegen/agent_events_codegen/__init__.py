"""Everything that is made from the schemas, as a function from a schemas folder to files."""

from pathlib import Path

from agent_events.contract.loading import load_schemas

from . import api, bundle, models, reference, vectors
from .checks import check_family

# Each takes a family, and gives texts by their path from the project's root.
EMITTERS = (bundle.emit, models.emit, api.emit, reference.emit, vectors.emit)


def generate(schemas: Path) -> dict[str, str]:
    """Raises `ContractError`, naming the file and the pointer, for a schema that it cannot honour."""
    files: dict[str, str] = {}
    for family in load_schemas(schemas):
        check_family(family)
        for emit in EMITTERS:
            files |= emit(family)
    return files
