"""Answers go to standard output; progress and complaints go to standard error."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from humdex.core.errors import HumdexError
from humdex.core.progress import Progress

if TYPE_CHECKING:
    from humdex.indexer.results import SongName


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, default=asdict))


def printable(text: str) -> str:
    """Text from a file or a user, with nothing left in it that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def song_name(song: SongName) -> str:
    return printable(f"{song.title}{' — ' if song.artist else ''}{song.artist} [{song.id}]")


def answer_each[Answer](
    files: Iterable[str], answer: Callable[[str], Answer], show: Callable[[str, Answer], None], as_json: bool
) -> None:
    """Answer every file with a dataclass, going on past those that fail; then exit with 1 if any did."""
    failed = False
    for file in files:
        try:
            result: Any = answer(file)
        except (HumdexError, OSError) as cause:
            error = cause if isinstance(cause, HumdexError) else HumdexError("unreadable", cause.strerror or str(cause))
            failed = True
            if as_json:
                print_json({"file": file, "error": error.as_json()})
            else:
                click.echo(printable(f"{file}: {error.message} ({error.code})"), err=True)
        else:
            if as_json:
                print_json({"file": file, **asdict(result)})
            else:
                show(file, result)
    if failed:
        raise click.exceptions.Exit(1)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage, drawn once there is something to report."""
    from rich.console import Console
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

    bars = Bars(console=Console(stderr=True), redirect_stdout=False)
    tasks: dict[str, TaskID] = {}

    def report(stage: str, done: float, total: float | None) -> None:
        if stage not in tasks:
            bars.start()
            tasks[stage] = bars.add_task(stage)
        bars.update(tasks[stage], completed=done, total=total)

    try:
        yield report
    finally:
        if tasks:
            bars.stop()
