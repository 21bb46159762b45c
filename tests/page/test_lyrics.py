from playwright.sync_api import expect

from humdex.core.synthesis.midi import midi_bytes
from tests.lyrics.songs import TWINKLE, TWINKLE_TUNE
from tests.page.driving import choose, go_to, heading
from tests.page.test_accessibility import check


def test_words_are_set_under_the_tune_and_judged_again_as_they_change(page):
    page.set_viewport_size({"width": 360, "height": 740})
    go_to(page, "Lyrics")
    choose(page, midi_bytes(TWINKLE_TUNE), "tune.mid")
    expect(heading(page, "Now the words")).to_be_visible()
    words = page.get_by_label("Words, in English")
    words.fill(TWINKLE)
    expect(heading(page, "The words suit the tune")).to_be_visible()
    expect(page.locator(".lyric-line")).to_have_count(4)
    expect(page.locator(".syllable rect")).to_have_count(28)

    page.get_by_text("Use part of the tune").click()
    page.get_by_label("To second").fill("8")
    expect(heading(page, "The words fight the tune")).to_be_visible()
    expect(page.get_by_text("28 syllables on 14 notes")).to_be_visible()
    expect(page.get_by_role("listitem").filter(has_text="no note of its own")).to_be_visible()
    check(page)

    words.fill("一闪一闪亮晶晶")
    expect(page.get_by_role("alert")).to_contain_text("do not seem to be in English")
