"""A game and the sheet in Firefox, which Playwright cannot drive as its makers ship it."""

import base64
import io
import os
import random
import shutil
import socket

import pytest
from pypdf import PdfReader
from referee import judge
from serving import ThreadedApp, record_of
from sheets import proven_levels

import nwsim
from nwsim.analyses.levels.sheet import sheet_page
from nwsim.language import LANGUAGES, speaking

pytestmark = pytest.mark.long
MOST_PRESSES, ENTER = 300, "\ue007"
A4 = {"width": 21.0, "height": 29.7}


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program and "CI" not in os.environ:
        pytest.skip("firefox is not on PATH")
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log = str(tmp_path_factory.mktemp("firefox") / "log")
    driver = Marionette(port=port, bin=program, app="fxdesktop", headless=True, gecko_log=log)
    driver.start_session()
    driver.timeout.implicit = 15
    yield driver
    driver.cleanup()


def test_a_whole_game_passes_the_referee(firefox, tmp_path):
    def found(selector):
        return firefox.execute_script(
            "return [...document.querySelectorAll(arguments[0])]", [selector]
        )

    with ThreadedApp(tmp_path) as app:
        game, rng = app.begin({"keelin": "person", "wilko": "casual"}), random.Random(0)
        firefox.navigate(f"{app.address}?lang=nl#play/{game['name']}")
        firefox.find_element("css selector", ".controls option:last-child").click()  # at once
        for _ in range(MOST_PRESSES):
            firefox.find_element("css selector", ".asking:not([aria-busy=true]) h2")
            if found(".ending"):
                break
            rng.choice(found(".choices > button") or found(".target")).send_keys(ENTER)
        board = firefox.find_element("css selector", ".game svg.canvas").rect
        assert min(board["width"], board["height"]) > 300
        played = nwsim.open_game(record_of(app, game))
    judge(nwsim.open_box().values, list(game["seats"]), played.events)
    assert any(event["type"] == "throw" for event in played.events)


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_sheet_prints_as_one_page(firefox, tmp_path, code):
    with speaking(code):
        (tmp_path / "sheet.html").write_text(sheet_page(proven_levels("standard")), "utf-8")
    firefox.navigate((tmp_path / "sheet.html").as_uri())
    printed = base64.b64decode(firefox._send_message("WebDriver:Print", {"page": A4}, key="value"))
    assert len(firefox.find_elements("css selector", ".level")) == 6
    assert len(PdfReader(io.BytesIO(printed)).pages) == 1
