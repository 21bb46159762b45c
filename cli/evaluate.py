"""`humdex evaluate`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from humdex.cli import options
from humdex.cli.output import print_json, printable, progress_bars
from humdex.cli.search import method_option

if TYPE_CHECKING:
    from humdex.indexer.evaluation import Evaluation


def _show(scores: Evaluation) -> None:
    for query in scores.failed:
        click.echo(printable(f"{query.file}: {query.error['message']} ({query.error['code']})"), err=True)
    click.echo(f"{scores.queries:,} queries: top-1 {scores.top1:.3f}, top-10 {scores.top10:.3f}, MRR {scores.mrr:.3f}")
    click.echo(f"{scores.matches:,} were called a match, {scores.right_matches:,} of them rightly.")
    if scores.failed:
        click.echo(f"{len(scores.failed):,} failed, and count as misses.")
    if scores.unanswerable:
        click.echo(f"{scores.unanswerable:,} name no id that is in the library, and count as misses.")


@click.command("evaluate")
@click.argument("table", metavar="QUERIES.csv", type=click.Path(path_type=Path))
@click.option("--split", envvar="HUMDEX_SPLIT", show_envvar=True, help="Only the rows with this in a `split` column.")
@method_option
@options.library
@options.database
@options.json
def command(
    table: Path, split: str | None, method: str, folder: Path | None, database: str | None, as_json: bool
) -> None:
    """Score the library on queries with known answers.

    The CSV has the columns `file`, relative to the CSV, and `answers`: the right ids, between spaces. A result is right
    when it or a song with the same melody is an answer. MRR counts ranks up to 10. A query that fails is a miss.
    """
    from humdex.indexer.evaluation import evaluate
    from humdex.indexer.library import Library

    with Library(folder, database) as library, progress_bars() as progress:
        scores = evaluate(library, table, split, method, progress)
    (print_json if as_json else _show)(scores)
