"""The options and the error that the subcommands share."""

import click

from ..runtime.bundles import family_names

FAMILY = click.Choice(family_names())

format_option = click.option(
    "--format", "output_format", type=click.Choice(["text", "json"]), default="text", help="How to report."
)


class CouldNotRun(click.ClickException):
    exit_code = 2
