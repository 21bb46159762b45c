"""`humdex train`: fit a model. These commands need the `train` extra."""

from pathlib import Path

import click

from humdex.cli import options, train_tagging
from humdex.cli.output import progress_bars
from humdex.cli.train_options import FOLDER, out, prepare, scale


@click.group("train", commands=[train_tagging.classifier, train_tagging.taggers])
def command() -> None:
    """Fit a model on your own data."""


@command.command("search")
@options.library
@options.database
@out
@click.option("--data", type=FOLDER, help="The research data, to calibrate on real hums, noise and speech too.")
@scale
def search(folder: Path | None, database: str | None, out: Path, data: Path | None, scale: float) -> None:
    """Fit the encoders, the re-ranker and the confidence to a library's songs, hummed by simulated singers."""
    prepare()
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
    prepare()
    from humdex.training.scores.train import train_tracer

    with progress_bars() as progress:
        click.echo("\n".join(map(str, train_tracer(data, out, progress=progress))))


@command.command("transcriber")
@out
@click.option("--data", type=FOLDER, required=True, help="The research data.")
def transcriber(out: Path, data: Path) -> None:
    """Fit the pitch network and the note classifiers."""
    prepare()
    from humdex.training.transcription.train import train_transcriber

    with progress_bars() as progress:
        click.echo("\n".join(map(str, train_transcriber(data, out, progress=progress))))


@command.command("lyrics")
@out
@click.option("--data", type=FOLDER, required=True, help="The research data, or a folder with songs in its layout.")
@scale
@click.option("--relabel", is_flag=True, help="Make the emotion lexicon anew too. This downloads a text model.")
def lyrics(out: Path, data: Path, scale: float, relabel: bool) -> None:
    """Fit the network that judges lyrics against a melody."""
    prepare()
    from humdex.training.lyrics.train import train_lyrics

    with progress_bars() as progress:
        click.echo("\n".join(map(str, train_lyrics(data, out, scale, relabel, progress))))


@command.command("lead")
@out
@click.option("--data", type=FOLDER, required=True, help="The research data.")
def lead(out: Path, data: Path) -> None:
    """Fit the network that follows the melody through a band."""
    prepare()
    from humdex.training.mixes.train import train_lead

    with progress_bars() as progress:
        click.echo("\n".join(map(str, train_lead(data, out, progress=progress))))
