"""`humdex reindex`: rebuild FAISS from SQL."""

from pathlib import Path

import click

from humdex.cli import options
from humdex.cli.output import print_json, progress_bars


@click.command("reindex")
@options.library
@options.database
@options.json
def command(folder: Path | None, database: str | None, as_json: bool) -> None:
    """Rebuild the search index from the database. Needs no source file."""
    from humdex.indexer.library import Library

    with Library(folder, database) as library, progress_bars() as progress:
        library.reindex(progress)
        songs = len(library)
    if as_json:
        print_json({"songs": songs})
    else:
        click.echo(f"Rebuilt the search index of {songs:,} songs.")
