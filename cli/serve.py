"""`humdex serve`"""

import gc
import logging
import signal
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import click

from humdex.cli import options
from humdex.server.settings import Settings

if TYPE_CHECKING:
    from humdex.indexer.library import Library


def settings_options(function: Callable[..., None]) -> Callable[..., None]:
    """An option for each of the server's settings."""
    for setting in reversed(fields(Settings)):
        function = click.option(
            f"--{setting.name.replace('_', '-')}",
            default=setting.default or None,
            is_flag=setting.type is bool,
            show_default=True,
            envvar=f"HUMDEX_{setting.name.upper()}",
            show_envvar=True,
            **setting.metadata,
        )(function)
    return function


def given_settings(values: dict[str, Any]) -> Settings:
    return Settings(**{name: value for name, value in values.items() if value is not None})


def serve(library: Library, settings: Settings, sample_hum: bytes | None = None) -> None:
    """Answer requests until SIGTERM or Ctrl-C."""
    from rich.console import Console

    from humdex.server.app import create_app
    from humdex.server.listener import Listener

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%dT%H:%M:%S%z")
    logging.getLogger("humdex").setLevel(logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every wait, however short
    app = create_app(library, settings, sample_hum)
    listener = Listener(app, settings)
    with Console(stderr=True).status("Getting ready. The first start compiles the search, and takes longer."):
        library.warm_up()
    gc.freeze()  # a full collection would walk every imported module while it held up all requests

    def stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one does not wait
        listener.stop()

    signal.signal(signal.SIGTERM, stop)
    signal.signal(signal.SIGINT, stop)
    token = quote(app.extensions["humdex"].tokens.write, safe="")
    click.echo(f"Serving {len(library):,} songs at {listener.url}")
    click.echo(f"Sign in as the owner: {settings.public_url or listener.url}#token={token}")
    listener.run()


@click.command("serve")
@options.library
@options.database
@settings_options
def command(folder: Path | None, database: str | None, **values: Any) -> None:
    """Serve the page and the API."""
    from humdex.indexer.library import Library

    settings = given_settings(values)
    with Library(folder, database, create=True) as library:
        serve(library, settings)
