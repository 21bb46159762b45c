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


def _pairs(ctx: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    if not all(":" in text for text in texts):
        raise click.BadParameter("write it as KEY:VALUE")
    return dict(text.split(":", 1) for text in texts)


where = click.option(
    "--where",
    metavar="KEY:VALUE",
    multiple=True,
    callback=_pairs,
    help="Only songs with this detail or tag, such as emotion:calm.",
)
top = click.option(
    "--top",
    type=click.IntRange(1),
    default=10,
    show_default=True,
    envvar="HUMDEX_TOP",
    show_envvar=True,
    help="How many tunes to list.",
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
