"""The replay page, in a real browser."""
# ruff: noqa: F811

import pytest
from boards import HOSTILE_NAMES, hostile_file
from browsing import browser, open_page  # noqa: F401

import nwsim
from nwsim.views.board.naming import shown

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def replay():
    return nwsim.replay(players=3, find="win")


@pytest.fixture
def show(open_page, tmp_path):
    def show_replay(replay, **window):
        replay.save_html(tmp_path / "game.html")
        return open_page(tmp_path / "game.html", **window)

    return show_replay


def frame_of(page):
    return int(page.input_value("#slider"))


def test_the_buttons_and_the_slider_move_through_the_game(show, replay):
    page = show(replay)
    assert page.inner_text("#now").startswith("Set-up")
    assert "Assumed, not from the rulebook" in page.inner_text("footer")
    for button, frame in (("Step", 1), ("Step", 2), ("Back", 1), ("Start", 0), ("Back", 0)):
        page.get_by_role("button", name=button, exact=True).click()
        assert frame_of(page) == frame
    page.click("#slider")
    assert frame_of(page) == pytest.approx(int(page.get_attribute("#slider", "max")) / 2, rel=0.1)
    assert page.inner_text("#now") in repr(replay)
    page.click("#last")
    assert page.inner_text("#now").startswith("The heroes win")


def test_the_keys_move_through_the_game_wherever_the_focus_is(show, replay):
    page = show(replay)
    for focus in ("body", "#slider", "#step"):
        page.focus(focus)
        for key in ("Home", "ArrowRight", "ArrowRight", "ArrowLeft"):
            page.keyboard.press(key)
        assert frame_of(page) == 1
        for key in ("PageDown", "PageDown", "PageDown", "PageUp"):
            page.keyboard.press(key)
        assert page.inner_text("#now").startswith("Turn 2:")


def test_play_runs_until_paused_or_the_end(show, replay):
    page = show(replay)
    page.clock.install()
    page.keyboard.press("Space")
    page.clock.run_for(3500)
    page.get_by_role("button", name="Pause").click()
    paused = frame_of(page)
    page.clock.run_for(3500)
    assert frame_of(page) == paused >= 4
    for key in ("End", "ArrowLeft", "ArrowLeft", "Space"):
        page.keyboard.press(key)
    page.clock.run_for(3500)
    assert page.inner_text("#play") == "Play"
    assert page.inner_text("#now").startswith("The heroes win")


def test_the_page_shows_the_position(show, replay):
    page, turn = show(replay), 12
    for key in ["PageDown"] * (turn + 4) + ["PageUp"] * 4:
        page.keyboard.press(key)
    pieces = replay.position(turn)._pieces()
    assert page.inner_text("#pile") == f"{pieces.pile} cards"
    assert pieces.monsters
    for hero, lives in pieces.lives.items():
        assert page.inner_text(f"#lives-{hero}").count("♥") == lives
        assert page.locator(f"#hand-{hero} li:not(.none)").all_inner_texts() == pieces.hands[hero]
    for number, name in enumerate(pieces.board.locations):
        tokens = "".join(power[:2].title() for power in pieces.monsters.get(name, ()))
        card = page.text_content(f"#location-{number}")
        assert card == ("?" if name in pieces.face_down else tokens)


def test_after_a_click_the_keys_still_move_through_the_game(show, replay):
    page = show(replay, width=390, height=844)
    page.clock.install()
    for control in ("#zoom", "#turn-on", "#slider", "#board", "label"):
        page.click(control, position={"x": 5, "y": 5})
        before = frame_of(page)
        for key in ("ArrowRight", "ArrowRight", "ArrowLeft", "Space"):
            page.keyboard.press(key)
        assert page.inner_text("#play") == "Pause"
        page.keyboard.press("Space")
        assert (frame_of(page), page.input_value("#speed")) == (before + 2, "1000")


def test_a_control_that_is_reached_with_tab_keeps_its_own_keys(show, replay):
    page = show(replay)
    page.click("#turn-on")
    for key in ("Tab", "Space"):
        page.keyboard.press(key)
    assert page.inner_text("#now").startswith("The heroes win")


def test_the_address_keeps_the_moment(show, replay):
    page = show(replay)
    for key in ("PageDown", "PageDown", "ArrowRight"):
        page.keyboard.press(key)
    assert page.evaluate("location.hash") == "#turn=2&step=1"
    moment = (frame_of(page), page.inner_text("main"))
    page.reload()
    assert (frame_of(page), page.inner_text("main")) == moment
    page.goto("about:blank")
    page.go_back()
    assert (frame_of(page), page.inner_text("main")) == moment
    for link, told in (("turn=12", "Turn 12:"), ("turn=x", "Set-up"), ("turn=9999", "heroes win")):
        page.evaluate("link => { location.hash = link; }", link)
        page.locator("#now", has_text=told).wait_for(timeout=5000)


def test_paper_has_the_whole_story_and_no_buttons(show, replay):
    page = show(replay)
    assert not page.is_visible("#whole-story")
    page.emulate_media(media="print")
    assert page.locator(":is(button, input, select):visible").count() == 0
    printed = page.inner_text("#whole-story")
    sentences = page.evaluate("sentences")
    assert printed.split() == " ".join(["The whole game", *sentences]).split()


@pytest.mark.parametrize(("width", "height"), [(390, 844), (844, 390), (1280, 600)])
def test_the_whole_board_is_in_view(show, replay, width, height):
    page = show(replay, width=width, height=height)
    hidden = "b => [b.scrollWidth - b.clientWidth, b.scrollHeight - b.clientHeight]"
    assert page.eval_on_selector("#board", hidden) == [0, 0]
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_board_that_is_zoomed_in_scrolls_alone_and_follows_the_pawn(show, replay):
    page = show(replay, width=340, height=700)
    page.get_by_role("button", name="Zoom in").click()
    assert page.locator("#board svg").bounding_box()["width"] > 700
    for _ in range(12):
        page.keyboard.press("PageDown")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert 0 < page.locator("#pawn-wilko").bounding_box()["x"] < 320


def test_names_stay_text(show, tmp_path):
    page = show(nwsim.replay(players=3, policy="novice", find="win", box=hostile_file(tmp_path)))
    assert "</title><b>$^$[/b]" in page.inner_text("header")
    assert "board is assumed" not in page.inner_text("header")
    board = page.text_content("svg").replace(" ", "")
    assert all(shown(name).replace(" ", "") in board for name in HOSTILE_NAMES)
    seen, elements = page.evaluate(
        """() => {
            let seen = "", elements = 0;
            for (let frame = 0; frame <= lastFrame; frame++) {
                show(frame);
                seen += document.querySelector(".panels").textContent;
                elements += document.querySelectorAll("img, main b, nav b").length;
            }
            return [seen, elements];
        }"""
    )
    assert all(shown(name) in seen for name in HOSTILE_NAMES)
    assert elements == 0


@pytest.mark.long
def test_a_stalled_game_can_be_watched(show):
    stalling = {"rules.step_die": [0, 0], "cards.skull": 0}
    replay = nwsim.replay(find="stalled", games=1, players=2, policy="novice", set=stalling)
    assert "There is no choice here" in replay.position().ask("skilled")
    page = show(replay)
    assert any(told.startswith("Turn 10,000: Vladimir") for told in page.evaluate("sentences"))
    page.keyboard.press("End")
    assert page.inner_text("#moment") == "Turn 10000 of 10000"
    assert "stalled" in page.inner_text("#now")
