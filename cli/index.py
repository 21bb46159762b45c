"""`humdex index`: add and update songs."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from humdex.cli import options
from humdex.cli.output import print_json, printable, progress_bars
from humdex.indexer.ingest.options import FILE_TIMEOUT_S

if TYPE_CHECKING:
    from humdex.indexer.ingest.report import IndexReport


def setting(*names: str, **details: Any) -> Any:
    envvar = "HUMDEX_" + names[0].removeprefix("--").replace("-", "_").upper()
    return click.option(*names, envvar=envvar, show_envvar=True, **details)


@click.command("index")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
@setting(
    "--workers", type=click.IntRange(1, 256), metavar="N", help="Processes that read files.  [default: one a core]"
)
@setting("--scheduler", metavar="URL", help="Read files on the workers of this Dask scheduler.")
@setting(
    "--file-timeout-s",
    type=click.IntRange(1, 86_400),
    default=FILE_TIMEOUT_S,
    metavar="S",
    show_default=True,
    help="Give up on a file after this long.",
)
@click.option("--prune", is_flag=True, help="Remove the songs that these paths no longer hold.")
@click.option("--restore", is_flag=True, help="Bring back the songs in these paths that were removed by hand.")
@click.option("--dry-run", is_flag=True, help="Report what would happen, and change nothing.")
@options.library
@options.database
@options.json
def command(paths: tuple[Path, ...], folder: Path | None, database: str | None, as_json: bool, **choices: Any) -> None:
    """Add files, folders, or the files that a CSV lists.

    Takes MIDI, MusicXML, ABC, kern and recordings. A CSV has the column `file`, and optionally `id`, `title`,
    `artist`, `tune` and any others. Running again reads only what has changed.
    """
    from humdex.indexer.library import Library

    gc.set_threshold(100_000)  # a run keeps a few objects for every file, which collections would only walk again
    with Library(folder, database, create=True) as library, progress_bars() as progress:
        report = library.index(paths, progress=progress, **choices)
    if as_json:
        print_json(report)
    else:
        _show(report, choices["dry_run"])
    if report.failed:
        raise click.exceptions.Exit(1)


def _show(report: IndexReport, dry_run: bool) -> None:
    for failure in report.failed:
        click.echo(printable(f"{failure.file}: {failure.error['message']} ({failure.error['code']})"), err=True)
    for song in report.pruned:
        click.echo(printable(f"{'Would remove' if dry_run else 'Removed'} {song.id}: {song.title}"))
    click.echo(
        f"{report.added:,} added, {report.updated:,} updated, {report.unchanged:,} unchanged, "
        f"{report.skipped:,} skipped, {len(report.failed):,} failed"
        + (f", {len(report.pruned):,} pruned." if report.pruned else ".")
    )
    if report.kept_out:
        click.echo(f"{report.kept_out:,} of those skipped were removed by hand; --restore brings them back.")
    if dry_run:
        click.echo("This was a dry run: nothing was changed.")
