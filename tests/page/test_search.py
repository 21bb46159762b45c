"""Searching without the microphone, and what results show."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from humdex.core.synthesis.midi import midi_bytes
from humdex.fixtures.demo import SAMPLE_TITLE
from tests.page.driving import button, choose, found, heading, hum_of, melody_of, sign_in, unknown_hum

DROP = """(bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(bytes)], "tune.mid"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_the_sample_hum_gives_a_whole_result_that_plays(page):
    button(page, "Try a sample hum").click()
    expect(found(page)).to_have_text(SAMPLE_TITLE)
    result = page.locator(".result.sure")
    for words in ("Ludwig van Beethoven", "D major", "7 semitones lower", re.compile(r"0:\d\d–0:\d\d, from bar \d")):
        expect(result).to_contain_text(words)

    notes = [note.bounding_box() for note in result.locator(".note").all()]
    hum = result.locator(".contour").evaluate("path => path.getBoundingClientRect().toJSON()")
    assert hum["top"] == pytest.approx(min(note["y"] for note in notes), abs=25)
    assert hum["left"] == pytest.approx(notes[0]["x"], abs=50)
    assert hum["right"] == pytest.approx(notes[-1]["x"] + notes[-1]["width"], abs=70)

    play = button(result, f"Play the passage of {SAMPLE_TITLE}")
    play.click()
    expect(result.locator(".playhead")).to_have_attribute("x", re.compile("%"))
    button(page, "Sample hum").click()
    expect(play).to_have_attribute("aria-pressed", "false")


def test_a_chosen_file_is_found(page):
    choose(page, hum_of("Greensleeves"))
    expect(found(page)).to_have_text("Greensleeves")


def test_a_dropped_score_is_found(page):
    page.evaluate(DROP, list(midi_bytes(melody_of("Yankee Doodle"))))
    expect(found(page)).to_have_text("Yankee Doodle")


def test_no_match_offers_the_nearest_guesses(page):
    choose(page, unknown_hum(notes=20))
    expect(heading(page, "No sure match")).to_be_visible()
    expect(page.locator(".result").first).to_be_visible()
    expect(found(page)).to_have_count(0)


def test_a_tune_tapped_on_the_keys_is_found(page):
    page.evaluate("() => { performance.now = () => window.nowMs; }")
    button(page, "Tap the tune").click()
    for beat, letter in enumerate("ccvbbvcxzzxccxx"):
        page.evaluate(f"nowMs = {400 * beat}")
        page.keyboard.press(letter)
    button(page, "B5").click()
    expect(page.get_by_role("img", name="16 notes")).to_be_visible()
    button(page, "Undo").click()
    button(page, "Search").click()
    expect(page.locator(".result h3").first).to_have_text("Ode to Joy")


def test_changing_the_method_searches_again(page):
    button(page, "Try a sample hum").click()
    expect(found(page)).to_be_visible()
    page.get_by_text("Options").click()
    with page.expect_response("**/api/v1/search?*") as reply:
        page.get_by_label("Matching method").select_option("dtw")
    assert parse_qs(urlsplit(reply.value.url).query)["method"] == ["dtw"]
    expect(page.locator(".result h3").first).to_have_text(SAMPLE_TITLE)


def test_metadata_is_shown_links_and_filters(own_page, library):
    page = own_page
    for title, metadata in [
        ("Greensleeves", {"region": "Kent", "url": "https://example.org/greensleeves"}),
        ("Yankee Doodle", {"region": "Ohio: east & west"}),
    ]:
        library.add(midi_bytes(melody_of(title, 60)), "a.mid", id=title, title=title)
        library.edit(title, metadata=metadata)
    library.add(midi_bytes(melody_of("Greensleeves", 60)), "b.mid", title="What Child Is This")
    choose(page, hum_of("Greensleeves"))

    first = page.locator(".result").first
    expect(first.locator("h3 a")).to_have_attribute("href", "https://example.org/greensleeves")
    expect(first).to_contain_text("Same melody: What Child Is This")
    button(first, "region Kent").click()
    expect(page.locator(".result h3")).to_have_text(["Greensleeves"])
    for value, outcome in [("Ohio: east & west", "Yankee Doodle"), ("Atlantis", "No song has those details")]:
        page.get_by_label("Value").fill(value)
        page.keyboard.press("Enter")
        expect(heading(page, outcome)).to_be_visible()
        expect(heading(page, "Greensleeves")).to_have_count(0)


@pytest.mark.parametrize(
    ("data", "title"), [(b"", "That file is empty"), (b"words" * 99, "That file could not be read")]
)
def test_a_bad_file_says_why(page, data, title):
    choose(page, data)
    expect(heading(page, title)).to_be_visible()


def test_a_file_past_the_limit_is_refused_with_the_limit(tab, demo_library, serve):
    page = sign_in(tab, serve(demo_library, upload_bytes=2**20))
    choose(page, bytes(2**20 + 1))
    expect(page.get_by_role("alert")).to_contain_text("The limit is 1 MB.")


@pytest.mark.parametrize(
    "fail", [lambda route: route.abort(), lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>")]
)
def test_an_unreachable_server_can_be_tried_again(page, fail):
    page.route("**/api/v1/search?*", fail, times=1)
    choose(page, hum_of("Greensleeves"))
    expect(heading(page, "The server cannot be reached")).to_be_visible()
    button(page, "Try again").click()
    expect(found(page)).to_have_text("Greensleeves")
