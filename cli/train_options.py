"""What the `humdex train` commands share."""

import logging
from importlib.util import find_spec
from pathlib import Path

import click

from humdex.core.errors import HumdexError

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
out = click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write the model to."
)
scale = click.option(
    "--scale", type=click.FloatRange(0, min_open=True), default=1.0, show_default=True, help="Of the usual training."
)


def prepare() -> None:
    if not find_spec("torch"):
        raise HumdexError("missing_extra", "Training needs humdex's `train` extra installed.")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("humdex.training").setLevel(logging.INFO)
