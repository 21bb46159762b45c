"""`humdex demo`"""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

import click

from humdex.cli.serve import given_settings, serve, settings_options

COMPILING_TIMEOUT_S = 120


@click.command("demo")
@settings_options
def command(**values: Any) -> None:
    """Serve a catalog of well-known tunes, to try humdex out.

    The demo has a library of its own, and never touches yours.
    """
    from platformdirs import user_data_path

    from humdex.cli.output import progress_bars
    from humdex.core.matching.methods import compile_matchers
    from humdex.core.matching.query import read_query
    from humdex.fixtures.demo import CATALOG, sample_hum
    from humdex.indexer.library import Library
    from humdex.indexer.sandbox import Sandbox

    settings = given_settings(values)
    with Library(user_data_path("humdex-demo", appauthor=False), create=True) as library:
        # Songs are known by their paths, so a second installation would otherwise add each of them again.
        books = shutil.copytree(CATALOG, library.folder / "catalog", copy_function=shutil.copyfile, dirs_exist_ok=True)
        with ThreadPoolExecutor() as pool, closing(Sandbox()) as sandbox, progress_bars() as progress:
            # A first start is mostly compiling, so another process takes half of that.
            compiled = pool.submit(sandbox.run, compile_matchers, [] if len(library) else [()], COMPILING_TIMEOUT_S)
            library.index(books, progress=progress)
            progress("Getting ready", 0, None)
            read_query(sample_hum())
            compiled.result()
        serve(library, settings, sample_hum())
