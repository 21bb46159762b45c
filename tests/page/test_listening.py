"""Likes and recommendations, tags, and what a play button plays."""

from playwright.sync_api import expect

from tests.library.tunes import midi, write
from tests.page.driving import TOKEN, button, check, choose, go_to, heading, hum_of


def test_a_visitor_likes_dismisses_and_erases(tab, library, serve):
    for seed in range(4):
        library.add(midi(seed), "x.mid", id=f"a/b?{seed}", title=f"<b>{seed}</b>")
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.goto(f"{serve(library)}#/recommend")
    tab.get_by_role("link", name="Browse the catalog").click()
    assert tab.evaluate("localStorage.length") == 0
    button(tab, "Like <b>0</b>").click()
    expect(button(tab, "Like <b>0</b>")).to_have_attribute("aria-pressed", "true")

    go_to(tab, "For you")
    tab.reload()
    offered = tab.get_by_role("region", name="Recommended").get_by_role("listitem")
    expect(offered).to_contain_text(["Because you like <b>0</b>"] * 3)
    button(tab, "Dismiss <b>2</b>").click()
    expect(offered).to_have_count(2)
    expect(heading(tab, "You have rated 2 songs")).to_be_visible()
    check(tab)

    tab.get_by_role("link", name="More like this: <b>1</b>").click()
    expect(heading(tab, "More like <b>1</b>")).to_be_visible()
    expect(tab.locator(".song")).to_have_count(4)
    tab.go_back()
    key = tab.evaluate("localStorage.getItem(localStorage.key(0))")
    assert library.listener(key, secret=True).history().total == 2
    button(tab, "Erase").click()
    button(tab.get_by_role("dialog"), "Erase").click()
    expect(heading(tab, "Like a song to begin")).to_be_visible()
    assert library.listener(key, secret=True).history().total == 0


def test_tags_are_shown_and_filter_the_catalog_and_a_search(page, demo_library):
    emotion, songs = min(demo_library.tags()["emotion"].items(), key=lambda pair: pair[1])
    page.get_by_text("Options").click()
    page.get_by_label("Filter by emotion").select_option(f"emotion:{emotion}")
    button(page, "Try a sample hum").click()
    expect(page.locator(".result").first).to_be_visible()
    assert set(page.locator(".result .tag").all_text_contents()) == {f"emotion {emotion}"}

    go_to(page, "Catalog")
    page.get_by_label("Filter by emotion").select_option(f"emotion:{emotion}")
    expect(page.locator(".song .tag")).to_have_text([f"emotion {emotion}"] * min(songs, 25))


COUNT_RECORDINGS = """
window.recordingsPlayed = 0;
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (...all) { recordingsPlayed++; return start.apply(this, all); };
"""


def test_the_owner_hears_the_recording_and_others_its_notes(tab, library, serve, tmp_path):
    file = write(tmp_path / "music" / "bingo.wav", hum_of("Bingo"))
    library.index(file, workers=1)
    tab.add_init_script(COUNT_RECORDINGS)

    def hears_recording(address):
        tab.goto("about:blank")
        tab.goto(address)
        choose(tab, hum_of("Bingo", 9))
        button(tab, "Play the passage of bingo").click()
        expect(tab.locator(".playhead")).not_to_have_attribute("x", "-9")
        return tab.evaluate("recordingsPlayed") == 1

    url = serve(library)
    assert not hears_recording(url)
    assert hears_recording(serve(library, previews=True, visitors="search"))
    expect(tab.get_by_role("link", name="More like this")).to_have_count(0)
    assert hears_recording(f"{url}#token={TOKEN}")
    file.unlink()
    assert not hears_recording(f"{url}#token={TOKEN}")


def test_every_view_is_in_sight_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 640})
    for each in (*page.get_by_role("navigation").get_by_role("link").all(), button(page, "Record")):
        expect(each).to_be_in_viewport(ratio=1)
        assert each.bounding_box()["height"] >= 36
