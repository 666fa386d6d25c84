"""What a report says, and how it shows on a phone and on paper."""
# ruff: noqa: F811

import re

import matplotlib
import pytest
from browsing import browser, open_page  # noqa: F401

import nwsim
from nwsim.analyses.sweep import Sweep
from nwsim.api import report as reporting
from nwsim.box.schema import READERS
from nwsim.views.names import key_in_words

A4_PIXELS = 680  # 210 mm, less the margins


@pytest.fixture
def words_of(monkeypatch, tmp_path):
    """The text of a study's report. No chart is drawn for it."""
    monkeypatch.setattr(reporting, "_saved", lambda results, name, folder: (f"[{name}]", ""))

    def words(play, *args, **options):
        play(*args, **{"policy": "casual", "games": 60, "out": tmp_path, **options})
        page = nwsim.report(tmp_path).read_text(encoding="utf-8")
        text = re.sub(r'<(?:img alt="([^"]*))?[^>]*>', r" \1 ", page)
        return " ".join(text.replace("&#39;", "'").split())

    return words


def test_the_variant_that_was_asked_for_comes_first_and_is_explained(words_of):
    text = words_of(nwsim.simulate, variant="easy")
    for about in ("{}: the team wins", "{}: a typical game", "each outcome, for {}"):
        easy, plain = (
            text.index(about.format(f"2 players, {box}")) for box in ("easy", "standard")
        )
        assert easy < plain
    assert re.search(
        r"easy For 2 players. Compared with standard: [^.]*start with four lives each", text
    )
    assert "casual A way to play. A model of a family" in text
    assert "a miss A throw of the power dice" in text
    assert "the most lives that a hero can have 3 or 4, by row" in text
    assert "Keelin's power dice 2 × (feather, feather, potion, book, torch, sword)" in text


def test_the_heading_names_a_variant_that_all_rows_played(words_of, tmp_path_factory):
    path = tmp_path_factory.mktemp("variant") / "granny.toml"
    path.write_text('heroes.ria.dice = [["book", "torch"]]')
    text = words_of(nwsim.simulate, variant=path, players=4, games=5)
    assert "With 4 players, granny, casual." in text


def test_rows_that_are_left_out_are_named(words_of):
    text = words_of(nwsim.simulate, variant=["easy", "hard", "no_skulls"], games=5)
    assert "leave out: 2 players, standard; 3 players, standard." in text


def test_a_value_that_is_set_has_one_figure_and_plain_words(words_of):
    text = words_of(nwsim.simulate, set="cards.skull-=2")
    assert "the number of skull cards 2 " in text
    assert "cards.skull The number of skull cards." in text


def test_every_key_has_plain_words():
    assert not [key for key in READERS if "." in key_in_words(key) or "_" in key_in_words(key)]


def test_it_counts_all_the_games_that_were_played(words_of):
    text = words_of(nwsim.sensitivity, assumed=True, boxes=5, games=10, players=3)
    assert " 60 simulated games." in text


def test_one_lost_game_has_no_chart_of_wins(words_of):
    text = words_of(nwsim.simulate, policy="novice", games=1, players=3)
    assert (" 1 simulated game." in text, "[losses]" in text, "[margins]" in text) == (
        True,
        True,
        False,
    )


def test_heroes_without_lives_do_not_lose_on_a_miss(words_of):
    text = words_of(nwsim.simulate, set={"rules.lives": 0})
    assert "the heroes start with no lives" in text
    assert ("end on a miss" in text, "[course]" in text) == (False, False)


def test_extending_a_study_rewrites_its_report(words_of, tmp_path):
    words_of(nwsim.simulate, players=3)
    nwsim.simulate(players=3, policy="casual", games=90, out=tmp_path)
    assert "90 simulated games" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_users_matplotlib_settings_break_no_chart():
    results = nwsim.simulate(policy="novice", games=5)
    usual = results.plot()._repr_png_(), nwsim.open_box()._repr_png_()
    with matplotlib.rc_context({"text.usetex": True, "text.color": "white", "font.size": 40}):
        assert (results.plot()._repr_png_(), nwsim.open_box()._repr_png_()) == usual
        assert matplotlib.rcParams["text.usetex"]


@pytest.mark.slow
def test_on_a_phone_and_on_paper_nothing_is_tiny_or_hidden(open_page, tmp_path, monkeypatch):
    charts = Sweep.charts  # all are equally wide, so the first will do
    monkeypatch.setattr(Sweep, "charts", lambda *given: dict([*charts(*given).items()][:1]))
    options = {"policy": ["novice", "casual"], "games": 5, "out": tmp_path}
    nwsim.sweep(["rules.lives=2,3", "cards.vega=0..24"], players=3, **options)
    page = open_page(nwsim.report(tmp_path), width=390)
    cells = "[...document.querySelectorAll('td')]"
    rightmost = f"Math.max(...{cells}.map(c => c.getBoundingClientRect().right))"
    assert page.evaluate("document.images[0].getBoundingClientRect().right") <= 390
    for enlarge in page.get_by_label("Enlarge this chart").all():
        enlarge.check()
    # A chart is 576 points wide, and its smallest text is of 8 points.
    assert page.evaluate("Math.min(...[...document.images].map(i => i.width))") * 8 / 576 >= 10
    assert page.locator("figcaption").first.is_visible()
    assert (
        max(page.evaluate(rightmost), page.evaluate("document.documentElement.scrollWidth")) <= 390
    )
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4_PIXELS, "height": 1000})
    assert page.evaluate(rightmost) <= A4_PIXELS
    assert page.locator(".figures td.figure:visible").count() == 2 * 2 * 2 * 25  # rates and minutes
