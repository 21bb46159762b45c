"""One Chromium for all tests, and real servers in threads of this process."""

import shutil
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from humdex.fixtures.demo import CATALOG, sample_hum
from humdex.indexer.library import Library
from tests.page.driving import PLAIN_HTTP_HOST, serving, sign_in

PATIENCE_MS = 60_000


@pytest.fixture(scope="package")
def microphone(tmp_path_factory):
    """The WAV file that the fake microphone plays, once, each time that it is opened."""
    return tmp_path_factory.mktemp("microphone") / "sound.wav"


@pytest.fixture(scope="package")
def browser(microphone):
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("Chromium is not installed")
    arguments = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}%noloop",
        f"--host-resolver-rules=MAP {PLAIN_HTTP_HOST} 127.0.0.1",
    ]
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=arguments)


@pytest.fixture(scope="package")
def demo_library(browser, tmp_path_factory):
    """Shared by all tests, so none may change it."""
    with Library(tmp_path_factory.mktemp("demo"), create=True) as library:
        library.index([CATALOG], workers=1)
        library.warm_up()
        yield library


@pytest.fixture(scope="package")
def demo_url(demo_library):
    with serving(demo_library, sample_hum()) as url:
        yield url


@pytest.fixture
def serve():
    """Starts servers that last as long as the test: `serve(library, **settings)` gives the address."""
    with ExitStack() as servers:
        yield lambda library, **settings: servers.enter_context(serving(library, **settings))


@pytest.fixture
def tab(browser):
    """A blank tab. A script error, a breach of the content policy or a request to another host fails the test."""
    faults = []

    def logged(message):
        refused_by_api = "Failed to load resource" in message.text and "/api/" in message.location["url"]
        if message.type == "error" and not refused_by_api:
            faults.append(f"{message.text} at {message.location['url']}")

    def requested(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1", "localhost", PLAIN_HTTP_HOST):
            faults.append(request.url)

    with browser.new_context(permissions=["microphone"], reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE_MS)
        tab = context.new_page()
        tab.on("pageerror", faults.append)
        tab.on("console", logged)
        tab.on("request", requested)
        yield tab
    assert not faults


@pytest.fixture
def page(tab, demo_url):
    """The demo catalog's search view, signed in."""
    return sign_in(tab, demo_url)


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library", create=True) as library:
        yield library


@pytest.fixture
def own_page(tab, library, serve):
    """Like `page`, on the test's own `library`, which starts empty."""
    return sign_in(tab, serve(library))
