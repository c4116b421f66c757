"""The `agent-events` command. Each subcommand is the `command` of the module with its name."""

from __future__ import annotations

import io
import os
import sys
from importlib import import_module

import click

from ..runtime.display import printable
from .common import CURRENT_LOG, CouldNotRun

_COMMANDS = ["validate", "convert", "show", "runs", "codegen", "vendor", "diff"]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        """Click would exit with 1 in these cases, which here means that problems were found."""
        if sys.stdout is None:
            raise CouldNotRun("standard output is closed")
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except KeyboardInterrupt:
            sys.exit(130)
        except BrokenPipeError:
            # Python flushes once more on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)
        except OSError as error:
            raise CouldNotRun(printable(str(error))) from None
        except MemoryError:
            pass  # leaving the handler frees what the error holds on to
        log = ctx.meta.get(CURRENT_LOG)
        raise CouldNotRun(f"{printable(log)}: cannot be read: out of memory" if log else "out of memory")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="agent-events")
def main() -> None:
    """Validate, convert and view the events of AI agents, and vendor their schemas.

    The exit status is 0 if all is well, 1 if problems were found, and 2 if the command could not run.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(write_through=False)  # the commands flush before they wait for input
