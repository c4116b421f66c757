"""Compares schemas/ with the same folder at a git ref, and fails on a breaking change."""

import io
import subprocess
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import click

from agent_events import cli
from agent_events.cli.common import CouldNotRun


@click.command(help=f"{__doc__} REF defaults to the latest tag, or else to main.")
@click.argument("ref", required=False)
def main(ref: str | None) -> None:
    ref = ref or _git("describe", "--tags", "--abbrev=0").stdout.decode().strip() or "main"
    archive = _git("archive", "--format=zip", "--end-of-options", ref, "schemas")
    if archive.returncode:
        raise CouldNotRun(f"cannot read schemas/ at {ref}: {archive.stderr.decode(errors='replace').strip()}")
    print(f"Comparing schemas/ with {ref}.")
    with TemporaryDirectory() as folder:
        ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
        cli.main(["diff", f"{folder}/schemas", "schemas"])


def _git(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", *arguments], capture_output=True, check=False)


if __name__ == "__main__":
    main()
