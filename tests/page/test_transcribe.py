import pytest
from playwright.sync_api import expect

from humdex.core.scores.read import read_score
from humdex.core.synthesis.hum import hum_wav
from humdex.core.transcription.transcribe import METHODS
from tests.notation.playing import SCALE, silence_wav
from tests.page.driving import button, choose, go_to, heading
from tests.page.test_accessibility import check


@pytest.fixture
def view(page):
    go_to(page, "Transcribe")
    return page


def test_a_recording_is_shown_played_and_downloaded(view):
    view.set_viewport_size({"width": 360, "height": 740})
    choose(view, hum_wav(SCALE), "my <idea>.wav")
    expect(heading(view, "8 notes in G major")).to_be_visible()
    expect(view.get_by_role("status")).to_have_text("8 notes in G major")
    expect(view.locator(".roll .note")).to_have_count(8)
    staff = view.get_by_role("img", name="Staff notation")
    expect(staff).to_have_js_property("naturalWidth", view.locator(".staff").evaluate("staff => staff.offsetWidth"))
    view.get_by_text("List the notes").click()
    expect(view.locator("td:first-child")).to_have_text(["G3", "A3", "B3", "C4", "D4", "E4", "F♯4", "G4"])
    check(view)

    button(view, "Both").click()
    expect(view.locator(".playhead")).not_to_have_attribute("x", "-9")

    with view.expect_download() as download:
        button(view, "MusicXML").click()
    (tune,) = read_score(download.value.path().read_bytes())
    assert download.value.suggested_filename.endswith(".musicxml")
    assert (tune.title, list(tune.lines[0].midi)) == ("my <idea>", list(SCALE.midi))


def test_silence_is_explained_and_another_method_tries_again(view):
    choose(view, silence_wav(3))
    expect(heading(view, "No notes heard")).to_be_visible()
    assert view.locator("option").evaluate_all("options => options.map(option => option.value)") == list(METHODS)
    with view.expect_request("**/transcribe?method=svm"):
        view.get_by_label("Method").select_option("svm")

    choose(view, b"not sound at all")
    expect(heading(view, "That file could not be read")).to_be_visible()
