"""`humdex remove`: delete songs."""

from pathlib import Path

import click

from humdex.cli import options
from humdex.cli.output import print_json, printable
from humdex.core.errors import HumdexError


@click.command("remove")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@options.library
@options.database
@options.json
def command(ids: tuple[str, ...], folder: Path | None, database: str | None, as_json: bool) -> None:
    """Delete songs. Their files are untouched, and later runs of `index` keep the songs out."""
    from humdex.indexer.library import Library

    failed = False
    with Library(folder, database) as library:
        for song_id in dict.fromkeys(ids):
            try:
                song = library.song(song_id)
                library.remove([song_id])
            except HumdexError as error:
                failed = True
                if as_json:
                    print_json({"id": song_id, "file": song_id, "error": error.as_json()})
                else:
                    click.echo(printable(f"{error.message} ({error.code})"), err=True)
            else:
                if as_json:
                    print_json(song)
                else:
                    click.echo(printable(f"Removed {song.id}: {song.title}"))
    if failed:
        raise click.exceptions.Exit(1)
