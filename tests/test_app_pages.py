"""The app in Chromium, against the real server."""

# ruff: noqa: F811
import io
import re
import shlex

import pytest
from browsing import EXPANSION, browser, fits, press, visit  # noqa: F401
from PIL import Image
from serving import ThreadedApp, save

import nwsim

pytestmark = pytest.mark.long
ODD_NAME = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with (
        pytest.MonkeyPatch.context() as patch,
        ThreadedApp(tmp_path_factory.mktemp("app")) as served,
    ):
        patch.setattr("nwsim.app.boxes.FIGURE_GAMES", 20)  # every change of a box asks for them
        patch.setattr("nwsim.app.games.secrets.randbits", lambda bits: 0)  # the seed of each game
        yield served


def new_box(app, name):
    app.http.put(f"/api/boxes/{name}", json={"version": "", "given": {}, "assumed": []})
    return f"box/{name}"


def saved_box(app, page, name):
    page.get_by_text(f"Saved as {name}.toml").wait_for()
    return nwsim.open_box(app.folder / f"{name}.toml")


def test_counts_dice_and_answers_are_saved_and_no_longer_assumed(app, visit):
    page = visit(new_box(app, "counted"))
    press(page, "Skull: less")
    press(page, "This is how ours is. Next")
    page.get_by_label("Wilko, die 2, face 1").click()
    press(page, "blank")
    press(page, "How do you play this?")
    page.get_by_role("group", name="turn round").get_by_role("button", name="Yes").click()
    box = saved_box(app, page, "counted")
    assert (box["cards.skull"], box["heroes.wilko.dice"][1][0]) == (3, "blank")
    assert box["readings.turn_back"]
    assert "readings.turn_back" not in box.open_readings
    assert [key for key in box.assumed if key.startswith("cards")] == []
    assert "heroes.keelin.dice" in box.assumed
    page.get_by_role("row", name="Casual play 2 players").wait_for()


def test_a_press_straight_after_typing_counts_and_so_does_the_typing(app, visit):
    page = visit(new_box(app, "typing"))
    page.get_by_label("Skull", exact=True).fill("7")
    page.get_by_role("button", name="Vega: more").click(delay=100)
    page.get_by_label("Bandage", exact=True).fill("9")
    page.get_by_role("button", name="Bandage: more").click(delay=100)
    press(page, "The board")
    press(page, "Crossroad: north-east")
    page.get_by_label("Name", exact=True).fill("bend")
    page.get_by_role("button", name="Turn the tile").click(delay=100)
    box, usual = saved_box(app, page, "typing"), nwsim.open_box()
    assert (box["cards.skull"], box["cards.bandage"]) == (7, 10)
    assert box["cards.vega"] == usual["cards.vega"] + 1
    assert box["board.crossroads.bend"] != usual["board.crossroads.ne"]


def test_undo_outlives_a_visit_to_another_screen(app, visit):
    page = visit(new_box(app, "visiting"))
    press(page, "Skull: more")
    assert saved_box(app, page, "visiting")["cards.skull"] == 5
    page.get_by_role("link", name="Play a game").click()
    page.get_by_role("heading", name="A new game").wait_for()
    page.go_back()
    press(page, "Undo")
    assert saved_box(app, page, "visiting")["cards.skull"] == 4


def test_a_board_is_drawn_by_pointer_and_keys_with_undo(app, visit):
    page = visit(new_box(app, "drawn"))
    press(page, "The board")
    press(page, "Empty board")
    canvas = page.locator("svg.canvas")
    canvas.click(position={"x": 200, "y": 200})
    canvas.click(position={"x": 400, "y": 200})
    press(page, "Straight")
    canvas.click(position={"x": 600, "y": 200})
    page.keyboard.press("4")
    page.keyboard.press("Escape")
    canvas.press("Enter")
    page.get_by_label("Name", exact=True).fill(ODD_NAME)
    page.keyboard.press("Tab")
    page.locator(".remarks .error", has_text=ODD_NAME).wait_for()
    assert page.locator("[data-place^='<img'] .warning").count() == 1
    page.get_by_role("button", name="Start: start").press("Enter")
    page.get_by_role("button", name="Location: place 1").press("Backspace")
    page.keyboard.press("Control+z")
    press(page, "Move")
    page.get_by_role("button", name="Start: start").drag_to(
        canvas, target_position={"x": 300, "y": 400}
    )
    box = saved_box(app, page, "drawn")
    roads = ("start", "tile 1.w", 2), ("tile 1.e", "place 1", 4), (ODD_NAME, "start", 2)
    assert box["board.roads"] == roads
    assert box["board.crossroads.tile 1"] == ("e", "w")
    assert box["board.positions.start"][1] < box["board.positions.tile 1"][1]
    assert "board" not in box.assumed
    Image.new("RGB", (90, 60)).save(photo := io.BytesIO(), "PNG")
    file = {"name": "board.png", "mimeType": "image/png", "buffer": photo.getvalue()}
    page.locator("input[accept^=image]").first.set_input_files(file)
    page.locator("svg image").wait_for()
    press(page, "Empty board")
    press(page, "Cancel")
    page.reload()
    page.get_by_role("button", name=f"Location: {ODD_NAME}").wait_for()
    assert page.locator("img").count() == 0


def test_a_name_that_a_file_could_not_tell_apart_is_refused(app, visit):
    page = visit(new_box(app, "named"))
    press(page, "The board")
    for place, name in (("church", "Oude kerk"), ("tower", "Oude-kerk")):
        press(page, f"Location: {place}")
        page.get_by_label("Name", exact=True).fill(name)
        page.keyboard.press("Tab")
    page.get_by_role("alert").get_by_text("already has a name like").wait_for()
    assert {"Oude kerk", "tower"} < {*saved_box(app, page, "named")["board.locations"]}


def test_a_double_press_confirms_one_step_and_a_reload_keeps_what_is_being_typed(app, visit):
    page = visit(new_box(app, "double"))
    press(page, "Tokens")
    page.get_by_label("Book", exact=True).fill("12")
    page.reload()
    page.locator("input[data-key='tokens.book'][value='12']").wait_for()
    press(page, "Dice")
    page.locator("[data-key=agree]").dblclick()
    box = saved_box(app, page, "double")
    assert "heroes.keelin.dice" not in box.assumed and "readings.turn_back" in box.open_readings


def test_a_problem_leads_to_its_field_and_a_mended_file_opens(app, visit, tmp_path):
    page, path = visit("box/-"), tmp_path / "mended.toml"
    for text in ("[rules", "rules.max_lives = 2"):
        path.write_text(text)
        page.locator("input[accept^='.toml']").set_input_files(path)
        page.locator("#failure p, .remarks .error").wait_for()
    page.locator(".remarks .error .link").first.click()
    assert page.evaluate("document.activeElement.dataset.key") in ("rules.lives", "rules.max_lives")
    assert page.locator("#failure p").count() == 0


def test_a_hand_written_box_and_a_second_tab_both_ask_first(app, visit):
    (path := app.folder / "typed.toml").write_text(text := "[cards]\nvega = 1 # counted\n")
    page = visit("box/typed")
    press(page, "Skull: more")
    press(page, "Save mine as a copy")
    assert saved_box(app, page, "typed 2")["cards.vega"] == 1
    assert path.read_text() == text
    other = visit("box/typed 2")
    press(other, "Skull: more")
    assert saved_box(app, other, "typed 2")["cards.skull"] == 6
    press(page, "Vega: more")
    press(page, "Open the newer one")
    page.locator("input[data-key='cards.skull'][value='6']").wait_for()
    assert nwsim.open_box(app.folder / "typed 2.toml")["cards.vega"] == 1


def test_levels_are_found_printed_played_and_given_by_their_command(
    app, visit, command, monkeypatch
):
    page = visit("rules")
    page.get_by_label("Box", exact=True).select_option(label="our guess at the box")
    page.get_by_label("Vladimir", exact=True).uncheck()
    page.get_by_label("How well Wilko plays").fill("0.3")
    page.get_by_label("Who plays Wilko?").fill(ODD_NAME[:20])
    press(page, "Wilko plays earlier")
    press(page, "Wilko plays earlier")
    press(page, "Find our levels")
    page.get_by_role("button", name="Cancel").wait_for()
    page.get_by_role("link", name="Nederlands").click()
    page.locator("main button").first.wait_for()
    page.get_by_role("link", name="English").click()
    assert page.get_by_label("How well Wilko plays").input_value() == "0.3"
    page.locator(".level").first.wait_for(timeout=240_000)
    assert page.locator(".level", has_text=f"{ODD_NAME[:20]} and Keelin").count() == 3
    with page.context.expect_page() as sheet:
        page.get_by_role("link", name="Open the sheet").click()
    assert "Easy" in sheet.value.locator("body").inner_text()
    monkeypatch.chdir(app.folder)
    done = command(*shlex.split(page.locator("code").text_content())[1:], "--sheet", "again.html")
    assert done.returncode == 0, done.stderr
    again = re.sub("<!-- nwsim-sheet-.*\n", "", (app.folder / "again.html").read_text())
    assert again == (app.folder / "levels/levels-1/sheet.html").read_text()
    page.get_by_label("How well Wilko plays").fill("0.8")
    page.get_by_text("Out of date: who plays").wait_for()
    page.get_by_role("button", name="Play this level: easy").click()
    page.get_by_role("heading", name="easy, 2 players").wait_for()


def test_a_guide_is_made_and_opened_to_print(app, visit):
    save(app, "quick", {"monsters.tokens_each": 2, "rules.draw_on": [1, 2, 3], "rules.lives": 2})
    app.call("PUT", "family", {"box": "quick"})
    page = visit("rules", lang="nl")
    press(page, "Maak onze gids")
    with page.context.expect_page(timeout=240_000) as guide:
        page.get_by_role("link", name="Open de gids").click(timeout=240_000)
    assert page.locator("details ol li").first.inner_text() in guide.value.inner_text("body")


def test_a_real_game_takes_three_presses_and_teaches_the_pace(app, visit):
    app.call("PUT", "family", {"box": ""})
    page = visit("log", width=390)
    page.get_by_role("button", name="Lost").tap()
    page.reload()
    page.get_by_role("button", name="No house rules").press("Enter")
    page.get_by_role("button", name="90 minutes").dblclick()
    page.get_by_text("You won 0 of the 1 game in the log").wait_for(timeout=120_000)
    assert [(each["won"], each["minutes"]) for each in app.call("GET", "log")] == [(False, 90)]
    assert fits(page) and page.locator(".presses [aria-pressed=true]").count() == 0
    press(page, "Take over this pace")
    page.get_by_label("Seconds for a turn", exact=True).wait_for()
    box = nwsim.open_box(app.folder / f"{app.call('GET', 'family')['box']}.toml")
    assert box["pace.turn_seconds"] > 18 and "pace.turn_seconds" not in box.assumed


@pytest.mark.parametrize("screen", ["box/-", "play", "rules", "log"])
def test_each_screen_fits_a_phone_in_dutch(visit, screen):
    page = visit(screen, width=390, lang="nl")
    assert page.get_by_role("link", name="Onze doos").is_visible()
    assert fits(page)
    for step in ("dice", "questions", "board") if screen == "box/-" else ():
        page.locator(f"[data-key='step {step}']").click()
        assert fits(page)


def test_the_editor_keeps_an_expansion_and_can_take_out_what_is_broken(app, visit):
    broken = 'abilities.fog = { when = "mis", burn = 1 }\n'
    (path := app.folder / "kept.toml").write_text(EXPANSION)
    before = nwsim.open_box(path).values
    path.write_text(EXPANSION + broken)
    page = visit("box/kept")
    press(page, "Skull: more")
    press(page, "Save over it")
    press(page, "Take 'fog' out of the box")
    page.get_by_text("Also in this box").wait_for()
    assert saved_box(app, page, "kept").values == before | {
        "cards.skull": before["cards.skull"] + 1
    }
    assert page.locator(".remarks .error").count() == 0
