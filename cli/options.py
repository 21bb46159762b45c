"""Options that several commands share."""

from pathlib import Path

import click

library = click.option(
    "--library",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="HUMDEX_LIBRARY",
    show_envvar=True,
    help="The library's folder.  [default: your data folder]",
)
database = click.option(
    "--database",
    metavar="URL",
    envvar="HUMDEX_DATABASE",
    show_envvar=True,
    help="A SQLite or PostgreSQL URL.  [default: SQLite in the library's folder]",
)


def _remember_json(ctx: click.Context, _: click.Parameter, wanted: bool) -> bool:
    ctx.meta["json"] = wanted
    return wanted


json = click.option(
    "--json",
    "as_json",
    is_flag=True,
    envvar="HUMDEX_JSON",
    callback=_remember_json,
    help="Print one JSON line for each input, and nothing else.",
)
