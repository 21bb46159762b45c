"""`humdex demo`"""

import shutil
from typing import Any

import click

from humdex.cli.serve import given_settings, serve, settings_options


@click.command("demo")
@settings_options
def command(**values: Any) -> None:
    """Serve a catalog of well-known tunes, to try humdex out.

    The demo has a library of its own, and never touches yours.
    """
    from platformdirs import user_data_path

    from humdex.cli.output import progress_bars
    from humdex.fixtures.demo import CATALOG, sample_hum
    from humdex.indexer.library import Library

    settings = given_settings(values)
    with Library(user_data_path("humdex-demo", appauthor=False), create=True) as library:
        # Songs are known by their paths, so a second installation would otherwise add each of them again.
        books = shutil.copytree(CATALOG, library.folder / "catalog", copy_function=shutil.copyfile, dirs_exist_ok=True)
        with progress_bars() as progress:
            library.index(books, progress=progress)
        serve(library, settings, sample_hum())
