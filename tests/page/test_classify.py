import numpy as np
import pytest
from playwright.sync_api import expect

from humdex.core.tagging.circle import EMOTIONS, PLACES
from tests.audio.files import encoded
from tests.page.driving import check, choose, go_to, heading
from tests.tagging.sounds import MINOR, noise, score


def test_emotion_is_drawn_on_the_circle_and_the_unclear_is_explained(page):
    go_to(page, "Classify")
    page.set_viewport_size({"width": 360, "height": 740})
    choose(page, score(MINOR, 0.9), "lament.mid", "audio/midi")
    expect(page.get_by_role("status")).to_contain_text("sad")

    def centre(disc):
        return np.array([float(disc.get_attribute("cx")), -float(disc.get_attribute("cy"))])

    for emotion, place in zip(EMOTIONS, PLACES, strict=True):
        assert centre(page.locator(".place", has_text=emotion).locator("circle")) == pytest.approx(80 * place)
    assert (centre(page.locator(".piece")) < 0).all()
    check(page)

    choose(page, encoded(noise(4)))
    expect(heading(page, "No clear genre")).to_be_visible()
    expect(heading(page, "No solo instrument")).to_be_visible()
    with page.expect_request("**/classify?model=dbn"):
        page.get_by_label("Model").select_option("dbn")
    choose(page, encoded(0 * noise(1)))
    expect(heading(page, "Nothing heard")).to_be_visible()
