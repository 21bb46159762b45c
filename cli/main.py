"""The `humdex` command. Commands import what is heavy only once they run, so that `--help` is instant."""

import os
from importlib import import_module
from typing import Any

import click

from humdex.core.errors import HumdexError

COMMANDS = (
    "demo",
    "index",
    "search",
    "serve",
    "songs",
    "remove",
    "recommend",
    "transcribe",
    "classify",
    "lyrics-fit",
    "evaluate",
    "check",
    "reindex",
    "train",
)
SEARCHING_COMMANDS = ("demo", "search", "serve", "evaluate")


class Commands(click.Group):
    """Finds each command as `command` in the module of its name, and reports users' errors in one place."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"humdex.cli.{cmd_name.replace('-', '_')}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except HumdexError as error:
            from humdex.cli.output import print_json

            if ctx.meta.get("json"):
                print_json({"error": error.as_json()})
            raise click.ClickException(f"{error.message} ({error.code})") from error


@click.group(cls=Commands)
@click.version_option(package_name="humdex")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Hum a tune, and find the song in your own catalog."""
    if ctx.invoked_subcommand in SEARCHING_COMMANDS:
        # One search, one thread: BLAS's helpers would spin on the cores that other searches need.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
