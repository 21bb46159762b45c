"""`humdex train`: fit a model. These commands need the `train` extra."""

import logging
from importlib.util import find_spec
from pathlib import Path

import click

from humdex.cli import options
from humdex.cli.output import progress_bars
from humdex.core.errors import HumdexError

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
out = click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write the model to."
)


@click.group("train")
def command() -> None:
    """Fit a model on your own data."""


def _prepare() -> None:
    if not find_spec("torch"):
        raise HumdexError("missing_extra", "Training needs torch: pip install 'humdex[train]'")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("humdex.training").setLevel(logging.INFO)


@command.command("search")
@options.library
@options.database
@out
@click.option("--data", type=FOLDER, help="The research data, to calibrate on real hums, noise and speech too.")
@click.option(
    "--scale", type=click.FloatRange(0, min_open=True), default=1.0, show_default=True, help="Of the usual training."
)
def search(folder: Path | None, database: str | None, out: Path, data: Path | None, scale: float) -> None:
    """Fit the encoders, the re-ranker and the confidence to a library's songs, hummed by simulated singers."""
    _prepare()
    from humdex.indexer.library import Library
    from humdex.training.search.train import train_search

    with Library(folder, database) as library:
        train_search(library, out.absolute(), data, scale)
    click.echo(f"To search with these models, set HUMDEX_SEARCH_MODEL={out.absolute()} and run `humdex reindex`.")


@command.command("melody")
@out
@click.option("--data", type=FOLDER, required=True, help="The research data.")
def melody(out: Path, data: Path) -> None:
    """Fit the network that finds the tune in an arrangement."""
    _prepare()
    from humdex.training.scores.train import train_tracer

    with progress_bars() as progress:
        click.echo("\n".join(map(str, train_tracer(data, out, progress=progress))))


@command.command("transcriber")
@out
@click.option("--data", type=FOLDER, required=True, help="The research data.")
def transcriber(out: Path, data: Path) -> None:
    """Fit the pitch network and the note classifiers."""
    _prepare()
    from humdex.training.transcription.train import train_transcriber

    with progress_bars() as progress:
        click.echo("\n".join(map(str, train_transcriber(data, out, progress=progress))))
