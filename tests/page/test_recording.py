"""Humming into the fake microphone."""

import io
import wave

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.page.driving import PLAIN_HTTP_HOST, button, found, go_to, heading, hum_of, sign_in, unknown_hum

# Notes each search's WAV file, and how many other searches were then unanswered.
SPY = """
    window.searches = [];
    let unanswered = 0;
    const { send } = XMLHttpRequest.prototype;
    XMLHttpRequest.prototype.send = function (body) {
      if (body instanceof FormData) {
        searches.push({ file: body.get("audio"), unanswered: unanswered++ });
        this.addEventListener("readystatechange", () => this.readyState === 4 && unanswered--);
      }
      send.call(this, body);
    };
"""
READ_SPY = """Promise.all(searches.map(async ({ file, unanswered }) => (
    { header: [...new Uint8Array(await file.slice(0, 44).arrayBuffer())], unanswered }
)))"""
KEEP_STREAM = """
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (wanted) => (window.stream = await open(wanted));
"""
STOP_AT_ONCE = """() => {
    const record = document.querySelector(".record");
    const stop = () => record.dataset.state === "recording" && record.click();
    new MutationObserver(stop).observe(record, { attributeFilter: ["data-state"] });
}"""


def sent_seconds(page):
    searches = page.evaluate(READ_SPY)
    assert not any(search["unanswered"] for search in searches)
    seconds = []
    for search in searches:
        with wave.open(io.BytesIO(bytes(search["header"]))) as wav:
            assert (wav.getnchannels(), wav.getsampwidth()) == (1, 2)
            seconds.append(wav.getnframes() / wav.getframerate())
    return seconds


def noise(level):
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, 16000, 0, "NONE", ""))
        wav.writeframes(np.random.default_rng(0).normal(0, level * 32767, 16000 * 12).astype(np.int16).tobytes())
    return file.getvalue()


@pytest.mark.parametrize("rate_hz", [8000, 44100, 96000])
def test_a_hum_is_drawn_and_found_and_recording_stops_by_itself(tab, demo_url, microphone, rate_hz):
    microphone.write_bytes(hum_of("Ode to Joy"))
    tab.add_init_script(SPY + KEEP_STREAM)
    tab.add_init_script(
        f"AudioContext = class extends AudioContext {{ constructor() {{ super({{ sampleRate: {rate_hz} }}); }} }}"
    )
    page = sign_in(tab, demo_url)
    button(page, "Record").click()

    expect(page.locator(".live-pitch:not(.sketch) path")).to_be_visible()
    expect(found(page)).to_have_text("Ode to Joy")
    expect(page.locator(".result.sure")).to_contain_text("9 semitones lower")
    assert sent_seconds(page)[-1] < 14
    assert page.evaluate("stream.getTracks()[0].readyState") == "ended"
    button(page, "Replay").click()
    expect(button(page, "Replay")).to_have_attribute("aria-pressed", "true")


def test_an_unknown_tune_gets_guesses_every_second_and_ends_at_15_s(tab, demo_url, microphone):
    microphone.write_bytes(unknown_hum(notes=45))
    tab.add_init_script(SPY)
    tab.set_viewport_size({"width": 360, "height": 740})
    page = sign_in(tab, demo_url)
    button(page, "Record").click()

    expect(page.locator(".guess").first).to_be_in_viewport()
    expect(button(page, "Stop recording")).to_be_visible()
    expect(heading(page, "No sure match")).to_be_visible()
    expect(found(page)).to_have_count(0)
    seconds = sent_seconds(page)
    assert seconds[0] >= 3
    assert seconds[-1] == pytest.approx(15, abs=0.05)
    assert (np.diff(seconds[:-1]) >= 1).all()


def test_stopping_at_once_is_too_short(page, microphone):
    microphone.write_bytes(noise(0))
    page.evaluate(STOP_AT_ONCE)
    button(page, "Record").click()
    expect(heading(page, "That was too short")).to_be_visible()


@pytest.mark.parametrize(("level", "title"), [(0.001, "That was too quiet"), (0.1, "No melody heard")])
def test_a_take_with_no_voice_ends_by_itself_and_says_why(page, microphone, level, title):
    microphone.write_bytes(noise(level))
    button(page, "Record").click()
    expect(heading(page, title)).to_be_visible()


def test_leaving_the_view_releases_the_microphone(page, microphone):
    microphone.write_bytes(unknown_hum(notes=45))
    page.evaluate(f"() => {{ {KEEP_STREAM} }}")
    button(page, "Record").click()
    expect(button(page, "Stop recording")).to_be_visible()
    go_to(page, "Catalog")
    page.evaluate("async () => { while (stream.active) await new Promise((wake) => setTimeout(wake, 50)); }")
    assert page.evaluate("stream.getTracks()[0].readyState") == "ended"


def test_a_refused_microphone_says_what_to_do(page):
    page.context.clear_permissions()
    page.context.grant_permissions([])
    button(page, "Record").click()
    expect(heading(page, "The microphone is blocked")).to_be_visible()
    expect(button(page, "Use the device’s recorder")).to_be_visible()


def test_an_absent_microphone_says_what_to_do(page):
    page.evaluate("() => { navigator.mediaDevices.getUserMedia = () => Promise.reject({ name: 'NotFoundError' }); }")
    button(page, "Record").click()
    expect(heading(page, "No microphone found")).to_be_visible()


def test_on_plain_http_the_button_opens_the_devices_recorder(tab, demo_library, serve):
    url = serve(demo_library, public_url=f"http://{PLAIN_HTTP_HOST}/")
    tab.goto(url.replace("127.0.0.1", PLAIN_HTTP_HOST))
    expect(heading(tab, "This page is not on HTTPS")).to_be_visible()

    with tab.expect_file_chooser() as chooser:
        button(tab, "Record").click()
    assert chooser.value.element.get_attribute("capture")
    chooser.value.set_files({"name": "memo.wav", "mimeType": "audio/wav", "buffer": hum_of("Jingle Bells")})
    expect(found(tab)).to_have_text("Jingle Bells")
