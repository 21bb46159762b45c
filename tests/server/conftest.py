import shutil
import threading
from types import SimpleNamespace

import pytest

from humdex.core.synthesis.hum import hum_wav
from humdex.core.synthesis.midi import midi_bytes
from humdex.indexer.library import Library
from humdex.server.app import create_app
from humdex.server.settings import Settings
from tests.server.support import READ_TOKEN, SONG_COUNT, TOKEN, tune


@pytest.fixture(scope="session")
def original_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served") / "library"
    with Library(folder, create=True) as library:
        for seed in range(SONG_COUNT):
            metadata = {"side": "AB"[seed % 2]}
            library.add(midi_bytes(tune(seed)), "t.mid", f"song{seed}", f"Tune {seed}", "Trad.", metadata)
    return folder


@pytest.fixture
def folder(original_folder, tmp_path):
    """A library of song0 to song5, for this test alone."""
    return shutil.copytree(original_folder, tmp_path / "library")


@pytest.fixture
def library(folder):
    with Library(folder) as library:
        yield library


@pytest.fixture
def make_app(library):
    return lambda **settings: create_app(library, Settings(port=0, token=TOKEN, read_token=READ_TOKEN, **settings))


@pytest.fixture
def client(make_app):
    return make_app().test_client()


@pytest.fixture(scope="session")
def hum():
    """The middle of song3."""
    return hum_wav(tune(3)[8:28])


@pytest.fixture
def held(library, monkeypatch):
    """Searches set `held.started`, then wait for `held.release`."""
    gates = SimpleNamespace(started=threading.Event(), release=threading.Event())
    search = library.search

    def wait_then_search(*arguments):
        gates.started.set()
        assert gates.release.wait(60)
        return search(*arguments)

    monkeypatch.setattr(library, "search", wait_then_search)
    yield gates
    gates.release.set()
