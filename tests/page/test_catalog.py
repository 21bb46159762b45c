"""Finding, adding, teaching, editing and deleting songs."""

import re

from playwright.sync_api import expect

from humdex.core.synthesis.midi import midi_bytes
from tests.page.driving import button, choose, found, go_to, heading, hum_of, melody_of

MARKUP = """<img src=x onerror="alert(1)"><script>alert(2)</script> &amp; '"><b>bold"""


def test_the_list_is_paged_and_searched_by_text(page, demo_library):
    go_to(page, "Catalog")
    titles = page.locator(".song h2")
    expect(titles).to_have_count(25)
    button(page, "Next").click()
    expect(page.get_by_text(f"26–50 of {len(demo_library)} songs")).to_be_visible()
    expect(titles.first).to_have_text(demo_library.songs(offset=25).songs[0].title)

    page.get_by_role("searchbox").fill("greensl")
    expect(titles).to_have_text(["Greensleeves"])
    button(page, "Play Greensleeves").click()
    expect(page.locator(".song .time")).to_have_text(re.compile("0:0[1-9]"))
    page.get_by_role("searchbox").fill("no such tune")
    expect(heading(page, "No song has those words")).to_be_visible()


def test_a_song_added_to_an_empty_catalog_is_found(own_page):
    page = own_page
    expect(heading(page, "The catalog is empty")).to_be_visible()
    page.get_by_role("link", name="Add songs").click()
    with page.expect_file_chooser() as chooser:
        button(page, "Add songs").click()
    files = {"broken.mid": b"MThd nonsense", "Green.mid": midi_bytes(melody_of("Greensleeves", 60))}
    chooser.value.set_files([{"name": name, "mimeType": "audio/midi", "buffer": data} for name, data in files.items()])

    expect(page.locator(".upload-warning")).to_contain_text("broken.mid")
    expect(page.locator(".upload-check")).to_contain_text("Added “Green”.")
    expect(page.locator(".song h2")).to_have_text(["Green"])
    go_to(page, "Search")
    choose(page, hum_of("Greensleeves"))
    expect(found(page)).to_have_text("Green")


def test_an_upload_shows_its_progress(own_page):
    page = own_page
    go_to(page, "Catalog")
    page.route("**/api/v1/songs", lambda route: None)  # holds it until `unroute_all`
    with page.expect_request("**/api/v1/songs"):
        choose(page, midi_bytes(melody_of("Bingo")), "Bingo.mid", "audio/midi")
    expect(page.get_by_role("progressbar", name="Upload of Bingo.mid")).to_be_visible()
    page.unroute_all()
    expect(page.locator(".upload-check")).to_contain_text("Added “Bingo”.")
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_a_song_is_edited_and_deleted(own_page, library):
    page, id = own_page, "a/b?c#d 100%"
    library.add(midi_bytes(melody_of("Bingo")), "Bingo.mid", id=id)
    library.edit(id, metadata={"words": "two\nlines", "old": "gone"})
    go_to(page, "Catalog")
    button(page, "Edit Bingo").click()
    page.get_by_label("Title", exact=True).fill("B-I-N-G-O")
    page.get_by_label("Artist", exact=True).fill("Trad.")
    button(page, "Remove detail old").click()
    button(page, "Add a detail").click()
    page.get_by_label("Value").last.fill("Kent")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Give each detail a name")
    page.get_by_label("Name").last.fill("region")
    button(page, "Save").click()

    expect(button(page, "Edit B-I-N-G-O")).to_be_focused()
    song = library.song(id)
    assert (song.artist, song.metadata) == ("Trad.", {"words": "two\nlines", "region": "Kent"})

    button(page, "Delete B-I-N-G-O").click()
    button(page, "Cancel").click()
    assert len(library) == 1
    button(page, "Delete B-I-N-G-O").click()
    button(page, "Delete").click()
    expect(heading(page, "The catalog is empty")).to_be_visible()
    assert len(library) == 0


def test_markup_stays_text_everywhere(own_page, library):
    page = own_page
    score = midi_bytes(melody_of("Greensleeves", 60))
    for id in "ab":
        library.add(score, "a.mid", id=id, title=MARKUP, artist=MARKUP)
        library.edit(id, metadata={"<i>": MARKUP, "url": "javascript:alert(3)"})
    injected = page.locator("main, dialog, #announcer").locator("img, script, b, i, a[href^=javascript]")

    choose(page, hum_of("Greensleeves"), name=f"{MARKUP}.wav")
    expect(found(page)).to_have_text(MARKUP)
    expect(page.locator(".also")).to_contain_text(MARKUP)
    expect(injected).to_have_count(0)

    go_to(page, "Catalog")
    expect(page.locator(".song h2")).to_have_text([MARKUP, MARKUP])
    choose(page, b"no score", name=f"{MARKUP}.mid")
    expect(page.locator(".upload-warning")).to_contain_text(MARKUP)
    button(page, f"Delete {MARKUP}").first.click()
    expect(page.get_by_role("dialog")).to_contain_text(MARKUP)
    expect(injected).to_have_count(0)


def test_a_song_taught_by_singing_is_found(own_page, microphone):
    page = own_page
    microphone.write_bytes(hum_of("Yankee Doodle"))
    go_to(page, "Teach")
    expect(button(page, "Add to the catalog")).to_be_disabled()
    button(page, "Record").click()
    expect(page.get_by_text("Listening… 0:1")).to_be_visible()
    button(page, "Stop recording").click()
    page.get_by_label("Title").fill("Grandpa’s tune")
    button(page, "Add to the catalog").click()
    expect(heading(page, "Learned “Grandpa’s tune”")).to_be_visible()
    expect(button(page, "Replay")).to_have_count(0)

    page.get_by_role("link", name="Try humming it").click()
    expect(heading(page, "What’s that tune?")).to_be_visible()
    choose(page, hum_of("Yankee Doodle", seconds=8))
    expect(page.locator(".result h3")).to_have_text(["Grandpa’s tune"])
