"""The options and the error that the subcommands share."""

import click

from ..catalog import FAMILIES

FAMILY = click.Choice(list(FAMILIES))
CURRENT_LOG = "log"  # in a context's `meta`: the name of the log that the command is working on

format_option = click.option(
    "--format", "output_format", type=click.Choice(["text", "json"]), default="text", help="How to report."
)


class CouldNotRun(click.ClickException):
    exit_code = 2
