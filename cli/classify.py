"""`humdex classify`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from humdex.cli import options
from humdex.cli.output import answer_each, printable

if TYPE_CHECKING:
    from humdex.core.tagging.tags import Labels, Tag

SHOWN = 3
WORTH_SHOWING = 0.1


def _line(tags: list[Tag]) -> str:
    from humdex.core.tagging.tags import SURE, UNCLEAR

    best, *others = tags[:SHOWN]
    if best.probability < UNCLEAR:
        return "unclear"
    shown = [best, *(tag for tag in others if tag.probability >= WORTH_SHOWING)]
    hedge = "" if best.probability >= SURE else "perhaps "
    return hedge + ", ".join(f"{tag.label} {tag.probability:.0%}" for tag in shown)


def _show(file: str, labels: Labels) -> None:
    click.secho(printable(file if labels.emotion else f"{file}: nothing to judge by"), bold=True)
    for kind, tags in ("genre", labels.genre), ("instrument", labels.instrument), ("emotion", labels.emotion):
        if tags:
            click.echo(printable(f"  {kind:12}{_line(tags)}"))
    if labels.emotion:
        click.echo(f"  {'':12}valence {labels.valence:+.2f}, arousal {labels.arousal:+.2f}")


@click.command("classify")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--model",
    metavar="auto|dbn|PATH",
    default="auto",
    show_default=True,
    envvar="HUMDEX_CLASSIFY_MODEL",
    show_envvar=True,
    help="The most accurate models, the deep belief networks, or a file from `humdex train classifier`.",
)
@options.json
def command(files: tuple[str, ...], model: str, as_json: bool) -> None:
    """Name each recording's genre, instrument and emotion."""
    from humdex.core.tagging.classify import classify, open_model

    chosen = open_model(model)
    answer_each(files, lambda file: classify(Path(file), chosen), _show, as_json)
