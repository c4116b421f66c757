"""`agent-events codegen`."""

from __future__ import annotations

import difflib
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import click

from agent_events_codegen.writing import Plan, apply, read

from ..contract.errors import ContractError
from ..contract.loading import load_families, load_family
from ..contract.settings import find_project
from ..runtime.display import printable
from .common import CouldNotRun


@click.command("codegen")
@click.argument("schemas", required=False)
@click.option(
    "--out",
    metavar="PACKAGE",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write. Its name is the family's.",
)
@click.option(
    "--tag", metavar="KEY", help="The key that holds an event's type. It is usually found by itself."
)
@click.option(
    "--check", is_flag=True, help="Write nothing. Print a diff, and fail, if a file is out of date."
)
def command(schemas: str | None, out: Path | None, tag: str | None, check: bool) -> None:
    """Write a typed Python package from JSON Schemas.

    SCHEMAS is a folder with one file an event, one file, or FILE#/pointer. With no SCHEMAS, this writes
    every family that pyproject.toml configures. A file that it did not write is never replaced or removed.
    """
    if (schemas is None) != (out is None) or (tag is not None and schemas is None):
        raise click.UsageError("SCHEMAS and --out go together, and --tag needs them.")
    if not (find_spec("datamodel_code_generator") and find_spec("ruff")):
        raise CouldNotRun("codegen needs this package's `codegen` extra: install agent-events[codegen]")
    from agent_events_codegen.packages import plan_package

    plan = Plan()
    try:
        if schemas is not None and out is not None:
            plan_package(plan, load_family(schemas, name=out.resolve().name, tag=tag), out)
        else:
            _plan_project(plan)
        changes = plan.changes()
    except ContractError as error:
        raise CouldNotRun(str(error)) from None
    if not check:
        apply(changes)
    for path, text in sorted(changes.items()):
        if check:
            old, new = (read(path) or "").splitlines(), (text or "").splitlines()
            for line in difflib.unified_diff(old, new, str(path), f"{path} (regenerated)", lineterm=""):
                print(printable(line))
        else:
            print("removed" if text is None else "wrote", printable(str(path)))
    if check and changes:
        print(f"Generated files that are out of date: {len(changes)}. Run `agent-events codegen`.")
        sys.exit(1)
    print(f"{len(plan.files)} generated files are up to date.")


def _plan_project(plan: Plan) -> None:
    from agent_events_codegen.packages import plan_package, plan_packages, plan_typescript

    project = find_project()
    root, table = project

    def attempt(step: Callable[[], None]) -> None:
        """Goes on after a fault, so that one run reports those of every family."""
        try:
            step()
        except ContractError as error:
            plan.faults += str(error).splitlines()

    def plan_configured(name: str, package: str) -> None:
        plan_package(plan, project.load(name), root / package)

    if (schemas := table.schemas) and (package := table.python):
        docs = root / table.docs if table.docs else None
        attempt(lambda: plan_packages(plan, load_families(root / schemas), root / package, docs))
    for name, family in table.families.items():
        if family.python:
            attempt(partial(plan_configured, name, family.python))
    if modules := table.typescript:
        attempt(lambda: plan_typescript(plan, [*map(project.load, project.families())], root / modules))
    if not plan.files and not plan.faults:
        raise ContractError("give SCHEMAS and --out, or set `schemas` and `python` in pyproject.toml")
