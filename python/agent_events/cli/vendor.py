"""`agent-events vendor`."""

import sys
from pathlib import Path

import click

from ..contract import vendoring
from ..contract.errors import ContractError
from ..runtime.display import printable
from .common import FAMILY, CouldNotRun


@click.command("vendor")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--family",
    "families",
    type=FAMILY,
    multiple=True,
    help="Repeat for several. The default is the families that DIR has, or all for a new DIR.",
)
@click.option("--check", is_flag=True, help="Write nothing, and fail on an edited, missing or outdated file.")
@click.option("--force", is_flag=True, help="Replace edited files, others' files and an unreadable lock.")
def command(folder: Path, families: tuple[str, ...], check: bool, force: bool) -> None:
    """Copy the schemas and conformance vectors into DIR.

    Each family gets FAMILY.schema.json and FAMILY.conformance.jsonl, and agent-events.lock records
    the contract's version and the hashes. Commit them all, and run again after an upgrade.

    With --family, DIR ends up with just those families, and --check looks at just those. A file that
    was edited, or that this command did not write, is never replaced or removed without --force.
    CRLF line ends and a byte order mark are not edits.
    """
    if check and force:
        raise click.UsageError("--check writes nothing, so --force cannot go with it.")
    try:
        notes = vendoring.check(folder, families) if check else vendoring.vendor(folder, families, force)
    except ContractError as error:
        raise CouldNotRun(str(error)) from None
    for name, note in notes.items():
        print(printable(f"{folder / name}: {note}" if check else f"{note} {folder / name}"))
    if check and notes:
        print("Run `agent-events vendor` without --check to renew the copy; an edited file needs --force.")
        sys.exit(1)
    print(printable(f"{folder} matches contract {vendoring.contract_version()}."))
