"""Signing in, and what each kind of visitor is shown."""

from playwright.sync_api import expect

from tests.page.driving import TOKEN, button, go_to, heading


def tabs(page):
    return page.get_by_role("navigation").get_by_role("link")


def test_the_link_signs_in_until_signing_out_and_leaves_the_address(page):
    assert TOKEN not in page.url
    page.reload()
    expect(tabs(page).filter(has_text="Teach")).to_be_visible()
    button(page, "Sign out").click()
    expect(button(page, "Sign in")).to_be_visible()
    page.reload()
    go_to(page, "Catalog")
    expect(page.locator(".song").first).to_be_visible()
    expect(page.get_by_role("button", name="Delete")).to_have_count(0)
    expect(tabs(page).filter(has_text="Teach")).to_have_count(0)


def test_a_stale_link_says_so(tab, demo_url):
    tab.goto(f"{demo_url}#token=stale")
    expect(tab.get_by_role("status")).to_contain_text("not this server’s")
    expect(button(tab, "Sign in")).to_be_visible()


def test_a_visitor_who_may_only_search_gets_that_view(tab, demo_library, serve):
    tab.goto(f"{serve(demo_library, visitors='search')}#/catalog")
    expect(button(tab, "Record")).to_be_visible()
    expect(tabs(tab).filter(has_text="Catalog")).to_have_count(0)


def test_a_private_catalog_opens_to_a_pasted_link(tab, demo_library, serve):
    url = serve(demo_library, visitors="none")
    tab.goto(url)
    expect(heading(tab, "This catalog is private")).to_be_visible()
    button(tab, "Sign in").click()
    for text in ("wrong", "wröng ♪"):
        tab.get_by_label("Link or token").fill(text)
        tab.keyboard.press("Enter")
        expect(tab.get_by_role("dialog")).to_contain_text("not this server’s")
    tab.get_by_label("Link or token").fill(f" {url}#token={TOKEN} ")
    tab.keyboard.press("Enter")
    expect(button(tab, "Record")).to_be_visible()
