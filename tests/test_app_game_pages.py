"""Games in the app, in Chromium against the real server."""

# ruff: noqa: F811
import random

import pytest
from browsing import EXPANSION, browser, fits, press, visit  # noqa: F401
from referee import judge
from serving import ThreadedApp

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
    press(page, "Turn ne")
    press(page, "Hint")
    assert "%" in page.locator(".hints li").first.inner_text()
    press(page, "Start the game")
    settle(page)
    while not page.locator(".ending").count():
        wanted = "button.card" if rng.random() < 0.1 else ".target .ring"
        found = page.locator(wanted).all() or page.locator(".choice").all()
        rng.choice(found).dispatch_event("click")
        settle(page)
    played = nwsim.open_game(app.folder / "games" / f"{game['name']}.json")
    judge(nwsim.open_box(None).values, list(game["seats"]), played.events)
    assert next(each for each in played.events if each["type"] == "lay")["crossroad"] == "ne"
    assert any(each["type"] == "play" and each["holder"] == "wilko" for each in played.events)
    with page.context.expect_page(timeout=180_000) as review:
        page.get_by_role("link", name="Watch the game again").click(timeout=180_000)
    assert "Luck came to" in review.value.locator("#review").inner_text()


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
    press(page, "Begin")
    page.get_by_text("It is Keelin's turn.").wait_for()
    page.get_by_role("button", name="Fight").press("Enter")
    page.get_by_text("What did Keelin throw?").wait_for()
    page.get_by_role("button", name="book and book").press("Enter")
    page.get_by_text("The monster at inn is defeated.").wait_for()
    page.reload()
    press(page, "Undo")
    page.get_by_text("What did Keelin throw?").wait_for()
    assert fits(page)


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
