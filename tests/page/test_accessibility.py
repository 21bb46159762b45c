"""Each view and dialog, scanned by axe and checked for sideways scrolling."""

import pytest
from playwright.sync_api import expect

from tests.page.driving import button, check, choose, found, go_to, heading


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1280, "light")])
def test_axe_finds_nothing_and_nothing_overflows(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 740})
    page.emulate_media(color_scheme=scheme)
    page.get_by_text("Options").click()
    button(page, "Add a filter").click()
    button(page, "Tap the tune").click()
    choose(page, b"")
    expect(heading(page, "That file is empty")).to_be_visible()
    check(page)

    button(page, "Try a sample hum").click()
    expect(found(page)).to_be_visible()
    page.get_by_text("Not it?").click()
    check(page)

    go_to(page, "Teach")
    check(page)

    go_to(page, "Catalog")
    page.get_by_role("searchbox").fill("Beethoven")
    expect(page.get_by_text("Page 1")).to_have_count(0)
    expect(button(page, "Edit Ode to Joy")).to_be_visible()
    check(page)
    button(page, "Edit Ode to Joy").click()
    check(page)

    page.keyboard.press("Escape")
    page.get_by_role("link", name="API reference").click()
    page.get_by_text("/api/v1/search").click()
    check(page)


def test_a_search_needs_no_mouse_and_is_announced(page):
    sample = button(page, "Try a sample hum")
    for _ in range(15):
        page.keyboard.press("Tab")
        if sample.evaluate("element => element === document.activeElement"):
            break
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Found Ode to Joy")
