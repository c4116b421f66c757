"""`agent-events vendor`."""

import sys
from pathlib import Path
from typing import get_args

import click

from agent_events_codegen import vendored

from ..catalog import FAMILIES
from ..contract import vendoring
from ..contract.errors import ContractError
from ..contract.lock import Language
from ..runtime.display import printable
from .common import CouldNotRun


@click.command("vendor")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--family",
    "families",
    multiple=True,
    metavar="FAMILY",
    help=f"{', '.join(FAMILIES)}, a name from pyproject.toml, a path to schemas, or a generated package. "
    "Repeat for several. A new DIR gets all the built-in families by default.",
)
@click.option("--tag", metavar="KEY", help="The key that holds an event's type, in each family of your own.")
@click.option("--lang", "language", type=click.Choice(get_args(Language)), help="Also write a typed package.")
@click.option(
    "--package", metavar="NAME", help="The name of that npm package, Go module, crate or Java package."
)
@click.option("--check", is_flag=True, help="Write nothing, and fail on an edited, missing or outdated file.")
@click.option("--force", is_flag=True, help="Replace edited files, others' files and an unreadable lock.")
def command(
    folder: Path,
    families: tuple[str, ...],
    tag: str | None,
    language: Language | None,
    package: str | None,
    check: bool,
    force: bool,
) -> None:
    """Write schemas, conformance vectors and a typed package into DIR.

    Each family gets FAMILY.schema.json and FAMILY.conformance.jsonl. With --lang, DIR also becomes a
    package that builds and tests itself. agent-events.lock records the options and the hashes. Commit
    it all, and run again with no options after an upgrade or a change to the schemas.

    With --family, DIR ends up with just those families, and --check looks at just those. A file that
    was edited, or that this command did not write, is never replaced or removed without --force.
    CRLF line ends and a byte order mark are not edits.
    """
    if check and force:
        raise click.UsageError("--check writes nothing, so --force cannot go with it.")
    try:
        old = vendoring.trusted_lock(folder, force)
        if language in (None, old.language):
            language, package = old.language, old.package if package is None else package
        if package is not None and language is None:
            raise click.UsageError("--package needs --lang.")
        chosen = vendored.named_families(folder, old, families, tag)
        named = list(chosen)
        # A package is made from all its families, even where only some are checked.
        if not named or (check and language):
            chosen |= vendored.held_families(folder, old, None if named else tag, but=named)
        chosen = chosen or vendored.named_families(folder, old, list(FAMILIES), tag)
        wanted, files = vendored.contents(chosen, language, package)
        notes = (
            vendoring.check(folder, wanted, named)
            if check
            else vendoring.vendor(folder, wanted, files, force)
        )
    except ContractError as error:
        raise CouldNotRun(str(error)) from None
    for name, note in notes.items():
        print(printable(f"{folder / name}: {note}" if check else f"{note} {folder / name}"))
    if check and notes:
        print("Run `agent-events vendor` without --check to renew the copy; an edited file needs --force.")
        sys.exit(1)
    print(printable(f"{folder} matches contract {wanted.contract_version}."))
