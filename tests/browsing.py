"""A real browser. Import `browser` and `open_page` into a test module to use them."""

import os
import shutil
from pathlib import Path

import pytest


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
    assert not faults
