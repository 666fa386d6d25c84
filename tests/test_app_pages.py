"""The app in Chromium, against the real server."""

# ruff: noqa: F811
import io
import re
import shlex

import pytest
from browsing import EXPANSION, browser, fits, press, visit  # noqa: F401
from PIL import Image
from serving import ThreadedApp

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
    page.get_by_label("Wilko, die 2, face 1").select_option("blank")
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
    press(page, "Crossroad: ne")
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
    for tool, x, y in [("Start", 200, 200), ("Location", 600, 200), ("Crossroad", 400, 200)]:
        press(page, tool)
        canvas.click(position={"x": x, "y": y})
    press(page, "Turn the tile")
    press(page, "Location")
    canvas.focus()
    page.keyboard.press("Enter")
    page.get_by_label("Name", exact=True).fill(ODD_NAME)
    page.keyboard.press("Tab")
    press(page, "Road")
    for place in ("Start: start", "Crossroad: tile 1", "Crossroad: tile 1", "Location: place 1"):
        press(page, place)
    page.keyboard.press("4")
    page.locator(".remarks .error", has_text=ODD_NAME).wait_for()
    assert page.locator("[data-place^='<img'] .warning").count() == 1
    for place in ("Start: start", f"Location: {ODD_NAME}"):
        page.get_by_role("button", name=place).focus()
        page.keyboard.press("Enter")
    page.keyboard.press("Delete")
    press(page, "Undo")
    press(page, "Move")
    page.get_by_role("button", name="Start: start").drag_to(
        canvas, target_position={"x": 300, "y": 400}
    )
    box = saved_box(app, page, "drawn")
    roads = ("start", "tile 1.w", 2), ("tile 1.e", "place 1", 4), ("start", ODD_NAME, 4)
    assert box["board.roads"] == roads
    assert box["board.crossroads.tile 1"] == ("e", "w")
    assert box["board.positions.start"][1] < box["board.positions.tile 1"][1]
    assert "board" not in box.assumed
    Image.new("RGB", (90, 60)).save(photo := io.BytesIO(), "PNG")
    file = {"name": "board.png", "mimeType": "image/png", "buffer": photo.getvalue()}
    page.locator("input[accept^=image]").set_input_files(file)
    page.locator("svg image").wait_for()
    press(page, "Empty board")
    press(page, "Cancel")
    page.reload()
    page.get_by_role("button", name=f"Location: {ODD_NAME}").wait_for()
    assert page.locator("img").count() == 0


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
    press(page, "Find our levels")
    page.get_by_role("button", name="Cancel").wait_for()
    page.reload()
    page.locator(".level").first.wait_for(timeout=240_000)
    assert page.locator(".level").count() == 3
    with page.context.expect_page() as sheet:
        page.get_by_role("link", name="Open the sheet").click()
    assert "Easy" in sheet.value.locator("body").inner_text()
    monkeypatch.chdir(app.folder)
    done = command(*shlex.split(page.locator("code").inner_text())[1:], "--sheet", "again.html")
    assert done.returncode == 0, done.stderr
    again = re.sub("<!-- nwsim-sheet-.*\n", "", (app.folder / "again.html").read_text())
    assert again == (app.folder / "levels/levels-1/sheet.html").read_text()
    page.get_by_role("button", name="Play this level: easy").click()
    page.get_by_role("heading", name="easy, 2 players").wait_for()


@pytest.mark.parametrize("screen", ["box/-", "play", "rules"])
def test_each_screen_fits_a_phone_in_dutch(visit, screen):
    page = visit(screen, width=390, lang="nl")
    assert page.get_by_role("link", name="Onze doos").is_visible()
    assert fits(page)
    for step in ("dice", "questions", "board") if screen == "box/-" else ():
        page.locator(f"[data-key={step}]").click()
        assert fits(page)


def test_the_editor_keeps_an_expansion_and_can_take_out_what_is_broken(app, visit):
    broken = 'abilities.fog = { when = "mis", burn = 1 }\n'
    (path := app.folder / "kept.toml").write_text(EXPANSION)
    before = nwsim.open_box(path).values
    path.write_text(EXPANSION + broken)
    page = visit("box/kept")
    press(page, "Skull: more")
    press(page, "Save over it")
    press(page, "Take abilities.fog out of the box")
    page.get_by_text("Also in this box").wait_for()
    assert saved_box(app, page, "kept").values == before | {
        "cards.skull": before["cards.skull"] + 1
    }
    assert page.locator(".remarks .error").count() == 0
