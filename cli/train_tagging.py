"""`humdex train classifier` and `humdex train taggers`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from humdex.cli import options
from humdex.cli.output import print_json, printable, progress_bars
from humdex.cli.train_options import FOLDER, out, prepare, scale
from humdex.core.errors import HumdexError

if TYPE_CHECKING:
    from humdex.training.tagging.folder import Report


def _show(report: Report) -> None:
    for failure in report.failed:
        click.echo(printable(f"Left out {failure.file}: {failure.error['message']}"), err=True)
    width = max(map(len, report.labels))
    click.echo(f"{report.files:,} labelled files, each judged by a model that had not heard it. Rows are true labels.")
    click.echo(" " * (width + 4) + "".join(f"{number:5}" for number in range(1, len(report.labels) + 1)))
    for number, (label, row) in enumerate(zip(report.labels, report.confusion, strict=True), start=1):
        click.echo(f"{number:3} {printable(label):{width}}" + "".join(f"{count:5}" for count in row))
    low, high = report.interval
    click.echo(f"Accuracy {report.accuracy:.1%} (95% interval {low:.0%} to {high:.0%}).")
    click.echo(printable(f"To use it: humdex classify --model {report.model} FILE"))


@click.command("classifier")
@click.argument("folder", type=FOLDER)
@click.option(
    "-o",
    "--out",
    "path",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    default="classifier.npz",
    show_default=True,
    help="The file to write the model to.",
)
@click.option(
    "--kind",
    type=click.Choice(["genre", "instrument", "emotion"]),
    default="instrument",
    show_default=True,
    help="Which list of `humdex classify` your labels fill.",
)
@click.option(
    "--method",
    type=click.Choice(["auto", "dbn"]),
    default="auto",
    show_default=True,
    help="Build on the shipped networks, or pretrain a deep belief network on your clips.",
)
@options.json
def classifier(folder: Path, path: Path, kind: str, method: str, as_json: bool) -> None:
    """Learn your own classes: a subfolder for each label.

    Clips that lie in FOLDER itself, or in a subfolder called `unlabelled`, are used without a label.
    """
    prepare()
    from humdex.training.tagging.folder import train_folder

    if not path.parent.is_dir():
        raise HumdexError("invalid", f"There is no folder {str(path.parent)!r} to write the model in.")
    with progress_bars() as progress:
        report = train_folder(folder, path, kind, method, progress)
    (print_json if as_json else _show)(report)


@click.command("taggers")
@out
@click.option("--data", type=FOLDER, required=True, help="The research data.")
@click.option("--musicnn", type=FOLDER, required=True, help="The unpacked musicnn package, which holds MSD_musicnn.")
@scale
def taggers(out: Path, data: Path, musicnn: Path, scale: float) -> None:
    """Fit the shipped models of genre, instrument and emotion."""
    prepare()
    from humdex.training.tagging.train import STEPS, train_taggers

    with progress_bars() as progress:
        click.echo("\n".join(map(str, train_taggers(data, musicnn, out, max(round(scale * STEPS), 1), progress))))
