"""The options and the error that the subcommands share."""

import click

from ..catalog import FAMILIES

FAMILY = click.Choice(list(FAMILIES))

format_option = click.option(
    "--format", "output_format", type=click.Choice(["text", "json"]), default="text", help="How to report."
)


class CouldNotRun(click.ClickException):
    exit_code = 2
