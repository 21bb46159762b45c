import json
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from click.testing import CliRunner

from humdex import Library
from humdex.cli.main import main
from humdex.indexer.ingest import workers
from tests.library import processes
from tests.library.cluster import Cluster, find_programs


@pytest.fixture(scope="session")
def cluster():
    programs = find_programs()
    if not programs:
        pytest.skip("PostgreSQL is not installed")
    with tempfile.TemporaryDirectory() as folder:  # not pytest's, which other users cannot enter
        cluster = Cluster(programs, Path(folder))
        cluster.start()
        yield cluster
        cluster.stop()


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The address of an empty database."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/library/library.db"
    return request.getfixturevalue("cluster").new_database()


@pytest.fixture
def analysed(monkeypatch):
    """The names of the files analysed so far. It is done in this process, as starting workers would take most time."""
    names = []

    def analyse_batch(jobs, timeout_s):
        names.extend(name for _, name in jobs)
        return processes.analyse_here(jobs, timeout_s)

    monkeypatch.setattr(workers, "analyse_batch", analyse_batch)
    return names


@pytest.fixture
def open_library(tmp_path, database):
    """Opens the test's database, with its index in the folder of this name."""
    with ExitStack() as opened:
        yield lambda name="library": opened.enter_context(Library(tmp_path / name, database, create=True))


@pytest.fixture
def library(open_library, analysed):
    return open_library()


@pytest.fixture
def music(tmp_path):
    folder = tmp_path / "music"
    folder.mkdir()
    return folder


@pytest.fixture
def place(tmp_path, database):
    """The options that name the test's library."""
    return ["--library", str(tmp_path / "library"), "--database", database]


@pytest.fixture
def humdex(place, analysed):
    """Runs a command, and gives its exit status and its JSON lines."""

    def run(*arguments):
        result = CliRunner().invoke(main, [*map(str, arguments), *place, "--json"], catch_exceptions=False)
        return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]

    return run
