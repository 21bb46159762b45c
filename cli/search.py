"""`humdex search`"""

import gc
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

import click

from humdex.cli import options
from humdex.cli.output import answer_each, printable, song_name

if TYPE_CHECKING:
    from humdex.indexer.library import Library
    from humdex.indexer.results import SearchResult

method_option = click.option(
    "--method",
    type=click.Choice(["auto", "edit", "dtw", "oscm", "attention"]),  # spelled out to keep numpy out of --help
    default="auto",
    show_default=True,
    envvar="HUMDEX_SEARCH_METHOD",
    show_envvar=True,
    help="How candidates are ranked.",
)


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def _show(file: str, found: SearchResult) -> None:
    if not found.results:
        verdict = "no songs to compare it with"
    else:
        verdict = song_name(found.results[0]) if found.match else "no match; these are the nearest"
    click.secho(f"{printable(file)}: {verdict}", bold=True)
    for rank, result in enumerate(found.results, 1):
        passage = f"{_clock(result.start_s)}–{_clock(result.end_s)}"
        click.echo(f"{rank:3}. {result.confidence:4.0%}  {passage:>11}  {song_name(result)}")
        if result.also:
            click.echo(f"{'':24}also {'; '.join(map(song_name, result.also))}")


def _load_index(library: Library) -> None:
    with suppress(Exception):  # the search meets the same fault, and reports it
        library.view()


@click.command("search")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@options.top
@method_option
@options.where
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
    gc.set_threshold(1_000_000)  # most of the time goes on imports, which leave nothing to collect
    import humdex.indexer.search  # noqa: F401 - before the thread starts, as two threads must not import one package
    from humdex.indexer.library import Library

    with Library(folder, database) as library:
        Thread(target=_load_index, args=[library], daemon=True).start()  # while the first query is heard
        answer_each(files, lambda file: library.search(Path(file), top, method, where or None), _show, as_json)
    gc.freeze()  # or Python would walk it all on the way out
