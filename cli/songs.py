"""`humdex songs`: list or export the catalog."""

import io
from pathlib import Path

import click

from humdex.cli import options
from humdex.cli.output import print_json, printable


@click.command("songs")
@click.argument("words", nargs=-1)
@click.option("--csv", "as_csv", is_flag=True, help="Print a CSV that `humdex index` takes.")
@options.where
@options.library
@options.database
@options.json
def command(
    words: tuple[str, ...],
    as_csv: bool,
    where: dict[str, str],
    folder: Path | None,
    database: str | None,
    as_json: bool,
) -> None:
    """List the songs, or those whose text holds all the WORDS."""
    from humdex.indexer.library import Library

    if as_csv and as_json:
        raise click.UsageError("Choose one of --csv and --json.")
    with Library(folder, database) as library:
        if as_csv:
            table = io.StringIO()
            library.export(table, " ".join(words), where)
            click.echo(table.getvalue().encode("utf-8-sig", "replace"), nl=False)  # Excel needs the byte-order mark
            return
        songs = library.songs(" ".join(words), limit=None, where=where).songs
    id_width = min(max((len(song.id) for song in songs), default=0), 24)
    for song in songs:
        if as_json:
            print_json(song)
        else:
            artist = f" – {song.artist}" if song.artist else ""
            tags = click.style(f"  ({', '.join(song.tags.values())})", dim=True) if song.tags else ""
            click.echo(printable(f"{song.id:{id_width}}  {song.title}{artist}") + tags)
    if not songs and not as_json:
        click.echo("No songs.", err=True)
