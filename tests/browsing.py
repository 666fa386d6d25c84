"""A real browser. Import `browser` and `open_page` into a test module to use them."""

import os
import shutil
from pathlib import Path

import pytest

TOLD_AT_ONCE = "if (location.host) localStorage['nwsim pace'] ??= 0"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and "CI" not in os.environ:
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser):
    """Opens a file offline. The test fails if the page has an error, or asks for anything more."""
    context, faults = browser.new_context(offline=True), []

    def open_file(path, width=1280, height=800):
        address, page = Path(path).resolve().as_uri(), context.new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.on("pageerror", faults.append)
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("request", lambda asked: asked.url != address and faults.append(asked.url))
        page.goto(address)
        return page

    yield open_file
    context.close()
    assert not faults, faults


@pytest.fixture
def visit(browser, app):
    """The test fails if a page has an error, or asks another site for anything."""
    context, faults = browser.new_context(reduced_motion="reduce", has_touch=True), []
    context.set_default_timeout(15_000)
    context.add_init_script(TOLD_AT_ONCE)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda r: r.url.startswith(app.address) or faults.append(r.url))

    def open_page(screen, width=1280, lang="en"):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800 if width > 600 else 740})
        page.goto(f"{app.address}?lang={lang}#{screen}")
        page.locator("main h1").wait_for()
        return page

    yield open_page
    context.close()
    assert not faults, faults


def press(page, name):
    """Without the mouse, or a test's quick presses would count as double ones."""
    page.get_by_role("button", name=name, exact=True).press("Enter")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


EXPANSION = """\
cards = { "<b>salve" = 30, constructor = 2 }
monsters.kinds = { "<i>troll" = 13 }
heroes."<u>de heks".dice = [["book", "torch"], ["sword", "potion"]]
abilities.salve = { card = "<b>salve", when = "played", lives = -1 }
abilities.maker = { card = "constructor", when = "played", strike = 1 }
abilities.club = { monster = "<i>troll", when = "wound", burn = 1, uses = 2 }
"""
