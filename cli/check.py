"""`humdex check`: verify the library."""

from pathlib import Path

import click

from humdex.cli import options
from humdex.cli.output import print_json


@click.command("check")
@options.library
@options.database
@options.json
def command(folder: Path | None, database: str | None, as_json: bool) -> None:
    """Verify the database, and compare the search index with it."""
    from humdex.indexer.library import Library

    with Library(folder, database) as library:
        report = library.check()
    if as_json:
        print_json(report)
    else:
        click.echo("\n".join(report.problems) or f"All is well: {report.songs:,} songs, {report.lines:,} melodies.")
    if not report.ok:
        raise click.exceptions.Exit(1)
