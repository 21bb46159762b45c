"""`humdex recommend`"""

from pathlib import Path

import click

from humdex.cli import options
from humdex.cli.output import print_json, printable, song_name


class Command(click.Command):
    """`--like A B` means `--like A --like B`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelled: list[str] = []
        for word in args:
            if len(spelled) > 1 and spelled[-2] in ("--like", "--dismiss") and not word.startswith("-"):
                spelled.append(spelled[-2])
            spelled.append(word)
        return super().parse_args(ctx, spelled)


@click.command("recommend", cls=Command)
@click.option("--like", metavar="ID...", multiple=True, help="Songs to find more of.")
@click.option("--dismiss", metavar="ID...", multiple=True, help="Songs to find less of.")
@click.option("--listener", metavar="ID", help="Go by the history that the API holds for this listener.")
@options.top
@options.library
@options.database
@options.json
def command(
    like: tuple[str, ...],
    dismiss: tuple[str, ...],
    listener: str | None,
    top: int,
    folder: Path | None,
    database: str | None,
    as_json: bool,
) -> None:
    """List songs to try next. Nothing is stored."""
    from humdex.indexer.library import Library

    if not like and not listener:
        raise click.UsageError("Give --like or --listener. `humdex songs` lists the ids.")
    with Library(folder, database) as library:
        library.learn()
        results = library.recommend(like, dismiss, library.listener(listener) if listener else None, top)
    if as_json:
        print_json({"results": results})
        return
    for rank, result in enumerate(results, 1):
        click.echo(
            f"{rank:3}. {song_name(result)}" + click.style(printable(f"  like {result.because.title}"), dim=True)
        )
    if not results:
        click.echo("Nothing to recommend: no song is liked, or none is left.", err=True)
