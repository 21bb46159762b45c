"""`humdex search`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from humdex.cli import options
from humdex.cli.output import answer_each, printable

if TYPE_CHECKING:
    from humdex.indexer.results import SearchResult, SongName

method_option = click.option(
    "--method",
    type=click.Choice(["auto", "edit", "dtw", "oscm", "attention"]),  # spelled out to keep numpy out of --help
    default="auto",
    show_default=True,
    envvar="HUMDEX_SEARCH_METHOD",
    show_envvar=True,
    help="How candidates are ranked.",
)


def _pairs(ctx: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    if not all(":" in text for text in texts):
        raise click.BadParameter("write it as KEY:VALUE")
    return dict(text.split(":", 1) for text in texts)


def _name(song: "SongName") -> str:
    return printable(f"{song.title}{' — ' if song.artist else ''}{song.artist} [{song.id}]")


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def _show(file: str, found: "SearchResult") -> None:
    if not found.results:
        verdict = "no songs to compare it with"
    else:
        verdict = _name(found.results[0]) if found.match else "no match; these are the nearest"
    click.secho(f"{printable(file)}: {verdict}", bold=True)
    for rank, result in enumerate(found.results, 1):
        passage = f"{_clock(result.start_s)}–{_clock(result.end_s)}"
        click.echo(f"{rank:3}. {result.confidence:4.0%}  {passage:>11}  {_name(result)}")
        if result.also:
            click.echo(f"{'':24}also {'; '.join(map(_name, result.also))}")


@click.command("search")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--top",
    type=click.IntRange(1),
    default=10,
    show_default=True,
    envvar="HUMDEX_TOP",
    show_envvar=True,
    help="How many tunes to list.",
)
@method_option
@click.option("--where", metavar="KEY:VALUE", multiple=True, callback=_pairs, help="Only songs with this metadata.")
@options.library
@options.database
@options.json
def command(
    files: tuple[str, ...],
    top: int,
    method: str,
    where: dict[str, str],
    folder: Path | None,
    database: str | None,
    as_json: bool,
) -> None:
    """Find the song that each recording or short score holds."""
    from humdex.indexer.library import Library

    with Library(folder, database) as library:
        answer_each(files, lambda file: library.search(Path(file), top, method, where or None), _show, as_json)
