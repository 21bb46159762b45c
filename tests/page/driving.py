"""What the page's tests do over and over."""

from contextlib import contextmanager

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from humdex.core.melody.types import Melody
from humdex.core.synthesis.hum import hum_wav
from humdex.fixtures.demo import tunes
from humdex.server.app import create_app
from humdex.server.settings import Settings
from tests.server.support import listening

TOKEN = "owner-token"
PLAIN_HTTP_HOST = "humdex.test"  # Chromium is told that it is 127.0.0.1, yet does not count it as secure


@contextmanager
def serving(library, sample=None, **values):
    settings = Settings(**{"port": 0, "token": TOKEN, "search_threads": 1, "queue_length": 4, **values})
    with listening(create_app(library, settings, sample)) as listener:
        yield listener.url


def sign_in(tab, url):
    tab.goto(f"{url}#token={TOKEN}")
    expect(button(tab, "Record")).to_be_visible()
    return tab


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def heading(scope, name):
    return scope.get_by_role("heading", name=name, exact=True)


def go_to(page, view):
    link = page.get_by_role("navigation").get_by_role("link", name=view)
    title = page.get_by_role("heading", level=1).element_handle()
    link.click()
    title.wait_for_element_state("hidden")


def check(page):
    scan = Axe().run(page)
    assert scan.violations_count == 0, scan.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def choose(scope, data, name="hum.wav", media_type="audio/wav"):
    chooser = scope.locator("input[type=file]:not([capture])")
    chooser.set_input_files({"name": name, "mimeType": media_type, "buffer": data})


def found(scope):
    """The title of the result that the page is sure of."""
    return scope.locator(".result.sure h3")


def melody_of(title, seconds=14):
    return tunes()[title].lines[0].between(0, seconds)


def hum_of(title, seconds=14):
    melody = melody_of(title, seconds)
    return hum_wav(Melody(melody.midi - 9, melody.onset_s, melody.offset_s))


def unknown_hum(notes):
    """Leaps at random, as no song does; 0.4 s a note."""
    onset_s = 0.4 * np.arange(notes)
    return hum_wav(Melody(np.random.default_rng(1).integers(50, 68, notes), onset_s, onset_s + 0.4))
