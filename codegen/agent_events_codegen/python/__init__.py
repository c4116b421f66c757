"""Emits a family's Python package. It needs the `codegen` extra."""

from agent_events.contract.model import Contract

from .models import models_module
from .modules import api_module, base_module, catalog_module, tidy
from .names import PythonNames

__all__ = ["catalog_module", "emit", "tidy"]


def emit(contract: Contract, catalog: str) -> dict[str, str]:
    """The modules of `generated/`, before `tidy`. `catalog` is the relative module that holds the family."""
    names = PythonNames(contract)
    models, classes = models_module(contract, names)
    return {
        "__init__.py": api_module(contract, names, classes),
        "base.py": base_module(contract, names, catalog),
        "models.py": models,
    }
