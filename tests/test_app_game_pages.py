"""Games in the app, in Chromium against the real server."""

# ruff: noqa: F811
import random

import pytest
from browsing import EXPANSION, browser, fits, press, visit  # noqa: F401
from playwright.sync_api import expect
from referee import judge
from serving import PEOPLE, ThreadedApp

import nwsim

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with (
        pytest.MonkeyPatch.context() as patch,
        ThreadedApp(tmp_path_factory.mktemp("app")) as served,
    ):
        patch.setattr("nwsim.app.games.secrets.randbits", lambda bits: 0)  # the seed of each game
        yield served


def settle(page):
    page.locator(".asking:not([aria-busy=true]) h2").wait_for()


def test_a_whole_game_by_clicking_passes_the_referee_and_is_reviewed(app, visit):
    game = app.begin({"keelin": "person", "vladimir": "casual", "wilko": "person"})
    page, rng = visit(f"play/{game['name']}"), random.Random(0)
    press(page, "Turn the tile on crossroad north-east")
    press(page, "Hint")
    assert "%" in page.locator(".hints li").first.inner_text()
    page.locator(".choices > .main").click()
    settle(page)
    while not page.locator(".ending").count():
        wanted = "button.card" if rng.random() < 0.1 else ".target .ring"
        found = page.locator(wanted).all() or page.locator(".target .ring, .choices > button").all()
        rng.choice(found).dispatch_event("click")
        settle(page)
    played = nwsim.open_game(app.folder / "games" / f"{game['name']}.json")
    judge(nwsim.open_box(None).values, list(game["seats"]), played.events)
    assert next(each for each in played.events if each["type"] == "lay")["crossroad"] == "ne"
    assert any(each["type"] == "play" and each["holder"] == "wilko" for each in played.events)
    with page.context.expect_page(timeout=180_000) as review:
        page.get_by_role("link", name="Watch the game again").click(timeout=180_000)
    assert "Luck came to" in review.value.locator("#review").inner_text()
    page.get_by_role("button", name="Try this turn again").first.click()
    page.get_by_role("heading", name="again from turn").wait_for()


def test_a_position_is_set_up_and_played_with_real_dice_by_keys(app, visit):
    page = visit("play", width=390)
    page.get_by_label("Box or level").select_option(label="our guess at the box")
    page.get_by_label("Vladimir", exact=True).select_option(label="does not play")
    page.get_by_label("We use the real dice").check()
    page.get_by_label("Go on from the game").check()
    page.get_by_role("button", name="inn", exact=True).tap()
    page.get_by_label("Inn", exact=True).select_option(label="turned up")
    page.get_by_label("Tokens at inn").select_option(label="book")
    assert fits(page)
    page.get_by_role("link", name="Our box").click()
    page.get_by_role("heading", name="Our box").wait_for()
    page.go_back()
    page.reload()
    press(page, "Begin")
    page.get_by_role("heading", name="It is Keelin's turn.").wait_for()
    page.get_by_role("button", name="Fight").press("Enter")
    for die in ("Die 1", "Die 2"):
        page.get_by_role("group", name=die).get_by_role("button", name="book").press("Enter")
    page.locator(".story", has_text="The monster at inn is defeated.").wait_for(state="attached")
    page.reload()
    press(page, "Undo")
    page.get_by_role("heading", name="What did Keelin throw?").wait_for()
    assert fits(page)


FIGHT = {
    "turn": "keelin",
    "heroes": {
        "keelin": {"at": "inn", "cards": ["vega", "bandage", "crossroad", "torch"]},
        "vladimir": {"at": "library", "cards": ["book"]},
        "wilko": {"at": "library"},
    },
    "monsters": {"inn": ["book", "sword"]},
}


@pytest.mark.parametrize(("width", "lang"), [(390, "nl"), (390, "en"), (1280, "nl"), (1280, "en")])
def test_the_board_the_dice_the_question_and_the_hands_fit_on_one_screen(app, visit, width, lang):
    game = app.begin(PEOPLE, start=FIGHT, real_dice=True)
    for text in ("Fight", "feather and feather"):
        game = app.move(game, next(c for c in game["choices"] if c["text"] == text)["moves"])
    page = visit(f"play/{game['name']}", width, lang)
    settle(page)
    for part in (".game svg.canvas", ".fight .dice", ".asking", ".hands"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.locator(".thrown").count() == 2 and page.locator(".thrown.hits").count() == 0


def test_the_computers_turn_can_be_paused_and_looked_back_on(app, visit):
    game = app.begin({"keelin": "casual", "wilko": "person"})
    page = visit(f"play/{game['name']}")
    page.get_by_label("Speed").select_option(label="slow")
    press(page, "Pause")
    press(page, "Start the game")
    page.get_by_role("button", name="Skip to now").wait_for()
    shown = page.locator(".story [aria-current]")
    first, told = shown.inner_text(), page.locator(".story li").count()
    press(page, "One step on")
    assert page.locator(".story li").count() == told + 1
    press(page, "One step back")
    assert shown.inner_text() == first
    press(page, "Skip to now")
    page.get_by_role("heading", name="It is Wilko's turn").wait_for()


def test_a_double_press_enters_one_card(app, visit):
    game = app.begin(PEOPLE, real_dice=True)
    page = visit(f"play/{game['name']}")
    page.get_by_role("button", name="vega", exact=True).dblclick(delay=60)
    page.get_by_role("img", name="Keelin's vega").wait_for()
    settle(page)
    assert app.call("GET", f"games/{game['name']}")["table"]["hands"]["keelin"] == ["vega"]


def test_four_heroes_play_with_abilities_whose_names_stay_text(app, visit):
    (app.folder / "expansion.toml").write_text(EXPANSION)
    page, rng = visit("play"), random.Random(0)
    page.get_by_label("Box or level").select_option(label="expansion")
    page.get_by_label("<u>de Heks").select_option(label="a person")
    press(page, "Begin")
    press(page, "Start the game")
    settle(page)
    assert page.locator(".pawns > g").count() == 4
    assert "Uses left: 2." in page.locator(".abilities").inner_text()
    page.get_by_role("button", name="Keelin's <b>salve").first.click()
    press(page, "Play the <b>salve on <u>de Heks")
    settle(page)
    assert page.locator(".hero").last.get_by_label("Lives: 2").count() == 1
    while not page.locator(".kind").count():
        rng.choice(page.locator(".choices > button, .target").all()).click()
        settle(page)
    assert page.locator(".kind").first.text_content() == "<i>troll"
    assert page.locator("main :is(b, i, u)").count() == 0
