"""Sweeps, comparisons by other traits, sensitivity, and the details."""

import json
import random
from collections import Counter

import pytest
from numba.core import event
from random_boxes import plausible_box

import nwsim
from nwsim.analyses.axes import read_axes
from nwsim.analyses.plausible import guesses
from nwsim.box.board import board_of
from nwsim.box.components import CARDS, HEROES, READINGS
from nwsim.box.contents import open_box
from nwsim.engine.roads import UNREACHABLE, road_tables
from nwsim.play import chunks

QUICK = {"policy": "casual", "players": 3}
EMPTY_PILE = """
turn = "keelin"
pile = 0
heroes.keelin.at = "library"
heroes.wilko.at = "library"
"""


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("cards.skull=0..3", (0, 1, 2, 3)),
        ("cards.skull = 4, 2,2", (4, 2)),
        ("cards.skull=[1,2]", (1, 2)),
        ("readings.may_wait=false,true", (False, True)),
        ("rules.draw_on=[1],[1,2],[]", ((1,), (1, 2), ())),
        ("rules.draw_on=[1,2]", ((1, 2),)),
        ("heroes.wilko.power=fang,book", ("fang", "book")),
    ],
)
def test_what_vary_takes(text, values):
    assert read_axes(text)[0].values == values


def test_a_sweeps_cells_are_plain_runs_and_it_compiles_nothing():
    alone = nwsim.simulate(set={"cards.skull": 2}, games=300, details=True, **QUICK).as_json()
    with event.install_recorder("numba:compile") as compiles:
        swept = nwsim.sweep({"cards.skull": range(4)}, games=300, **QUICK)
    assert not compiles.buffer
    assert swept.as_json()["results"][2:3] == alone["results"]


def test_an_impossible_cell_is_shown_with_its_reason_and_the_rest_run(command):
    options = ("sweep", "--vary", "tokens.book=7..8", "--vary", "rules.lives=3,4", "--games", 5)
    document = json.loads(command(*options, "--json").stdout)
    assert [(r["players"], *r["set"].values()) for r in document["results"]] == [
        *((2, 8, 3), (3, 7, 3), (3, 8, 3))
    ]
    assert len(document["impossible"]) == 5
    text = command(*options).stdout
    assert text.count("impossible") == 2 * 5  # among the win rates, and among the minutes
    assert "too few tokens with 2 heroes" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("sweep", "takes --vary once or twice"),
        ("sweep --vary cards.skull", "must be KEY=FROM..TO"),
        ("sweep --vary cards.skul=1..2", "Did you mean 'cards.skull'?"),
        ("sweep --vary cards.skull=-1..2", "from 0 to 250"),
        ("sweep --vary cards.skull=0..999999999", "from 1 to 1,000 values"),
        ("sweep --vary cards.skull=", "from 1 to 1,000 values"),
        ("sweep --vary cards.skull=1 --vary cards.skull=2", "given twice"),
        ("sweep --vary rules.lives=7..9", "no cell of the sweep can be played"),
        ("sweep --vary cards.skull=0..200 --vary cards.vega=0..200", "the limit is 10,000"),
        ("sweep --vary cards.skull=1 --chart a.jpeg", "must end in .png"),
        ("compare --by player", "Did you mean 'players'?"),
        ("compare --by variant", "needs a variant"),
        ("compare --by players --players 2", "at least two player counts"),
        ("sensitivity --boxes 10", "goes with --assumed"),
    ],
)
def test_bad_input(command, options, message):
    done = command(*options.split())
    assert done.returncode == 2
    assert message in done.stderr


def test_comparing_player_counts_and_variants():
    results = nwsim.compare(by="players", players=[3, 1, 2], policy="casual", games=3000)
    solo, two = results.differences.itertuples()
    assert (solo.baseline, solo.difference, two.verdict) == ("3:keelin,vladimir,wilko", 0, "worse")
    assert "1 player and 3 players are equal by construction" in repr(results)
    by_variant = nwsim.compare(by="variant", variant=["easy", "hard"], games=500, **QUICK)
    assert by_variant.differences.verdict.tolist() == ["better", "worse"]
    assert "easy is easier than standard" in repr(by_variant)


def test_hero_pairs_are_equal_by_construction_only_on_like_dice():
    like = nwsim.simulate(heroes="all", games=200).as_json()
    assert like["equal_rows"] == [[0, 1, 2]]
    assert len({row["mean_turns"] for row in like["results"]}) == 1
    unlike = nwsim.simulate(heroes="all", games=1, set={"heroes.wilko.dice": [["fang", "book"]]})
    assert unlike.as_json()["equal_rows"] == [[1, 2]]


@pytest.mark.slow
def test_sensitivity_nudges_every_piece_both_ways():
    results = nwsim.sensitivity(players=2, policy="casual", games=1500)
    worth = results.sensitivities.set_index(["key", "change"])
    kinds = Counter(key.partition(".")[0] for key, _ in worth.index)
    assert kinds == {"cards": 22, "tokens": 12, "rules": 2, "readings": 9}  # Wilko's are out
    assert worth.set["rules.lives", "more"] == {"rules.lives": 4, "rules.max_lives": 4}
    assert worth.set["tokens.book", "more"] == {"tokens.book": 9, "tokens.potion": 8}
    assert worth.set["tokens.potion", "fewer"] == {"tokens.potion": 8, "tokens.book": 9}
    assert worth.ci_high["rules.lives", "fewer"] < 0 < worth.ci_low["rules.lives", "more"]
    summary = results.summary
    assert worth.difference.to_numpy() == pytest.approx(summary.win_rate[1:] - summary.win_rate[0])


def test_a_nudge_that_cannot_be_played_is_listed():
    results = nwsim.sensitivity(games=5, set={"cards.vega": 0}, **QUICK)
    assert results.impossible.set.tolist() == [{"cards.vega": -1}]


@pytest.mark.slow
def test_plausible_boxes_vary_only_what_is_assumed(tmp_path):
    box = tmp_path / "box.toml"
    given = "\n".join(f"{card} = 3" for card in ("potion", "book", "torch", "sword"))
    box.write_text(f"[cards]\n{given}\n[rules]\nmax_lives = 3")
    options = {
        "players": 3,
        "policy": ["novice", "casual"],
        "variant": "may_wait",
        "set": {"cards.vega": 5},
    }
    results = nwsim.sensitivity(assumed=True, boxes=20, games=400, box=box, **options)
    varied = {key for drawn in results.as_json()["boxes"] for key in drawn["set"]}
    tiles = (f"board.crossroads.{name}" for name in ("nw", "ne", "se", "sw"))
    readings = (f"readings.{name}" for name in READINGS)
    assert varied == {*results.assumed, "board.roads", *tiles, *readings} - {
        "board",
        *options["set"],
    }
    holds = results.conclusions.groupby("by").holds.agg(set).to_dict()
    assert holds == {"policy": {True}, "variant": {False}}  # neither team ever waits


@pytest.mark.slow
def test_plausible_boxes_find_the_guess_that_matters():
    """Among a few, since 40 boxes cannot rank all 25."""
    box = nwsim.open_box()
    keys = {*box.assumed, *box.open_readings, "board.roads"} - {"board", "cards.bandage"}
    pinned = {key: box[key] for key in sorted(keys) if not key.startswith("tokens.")}
    results = nwsim.sensitivity(assumed=True, boxes=40, games=200, set=pinned, **QUICK)
    spread = results.components.set_index("component").spread
    assert spread.index[0] == "cards.bandage"
    assert spread["cards.bandage"] > 3 * spread["tokens"]


def test_details_change_no_game_and_agree_with_the_replays(monkeypatch):
    monkeypatch.setattr(chunks, "USUAL_LOG_ROWS", 300)  # so that the log has to grow
    games, plain = 30, nwsim.simulate(games=30, **QUICK)
    results = nwsim.simulate(games=games, details=True, **QUICK)
    assert results.games.equals(plain.games)
    events = [e for game in range(games) for e in nwsim.replay(game, **QUICK).events]

    def mean(kind, **fields):
        return sum(e["type"] == kind and fields.items() <= e.items() for e in events) / games

    cards, heroes = (
        results.details.cards.set_index("card"),
        results.details.heroes.set_index("hero"),
    )
    for card in CARDS:
        told = [mean(kind, card=card) for kind in ("draw", "play", "discard")]
        assert cards.loc[card, ["drawn", "played", "discarded"]].tolist() == pytest.approx(told)
    for_self = sum(mean("play", card="bandage", holder=hero, hero=hero) for hero in heroes.index)
    assert cards.shared["bandage"] == pytest.approx(cards.played["bandage"] - for_self)
    for hero, row in heroes.iterrows():
        assert (row.turns, row.fights) == (mean("turn", hero=hero), mean("throw", hero=hero))
        assert row.lives_to_skulls == mean("lose_life", hero=hero, cause="skull")
        assert 0 < row.turns_dead < row.turns
    assert (heroes.tokens_by_dice + heroes.tokens_by_cards).sum() == pytest.approx(mean("remove"))
    assert heroes.share.sum() == pytest.approx(1)
    lengths, course = results.details.lengths, results.details.course
    assert (lengths.turns * lengths.win).sum() == plain.games.turns[
        plain.games.outcome == "win"
    ].sum()
    assert course.games.sum() == plain.games.turns.sum()
    opening_skulls = mean("lose_life", turn=0)
    assert (course.pile[0], course.lives[0]) == pytest.approx((35, 9 - opening_skulls), abs=1e-3)


def test_close_wins_are_those_on_the_last_life_or_an_empty_pile():
    def close_share(**settings):
        easy = {"monsters.tokens_each": 0, "rules.draw_on": [], "cards.skull": 0, **settings}
        results = nwsim.simulate(games=20, details=True, set=easy, **QUICK)
        return results.details.endings.close_wins[0] / results.summary.wins[0]

    assert close_share() == 0
    assert close_share(cards={**dict.fromkeys(CARDS, 0), "book": 9}) == 1


def test_plausible_boxes_leave_out_what_a_position_fixes(tmp_path):
    (tmp_path / "end.toml").write_text(EMPTY_PILE)
    options = {"start": tmp_path / "end.toml", "policy": "novice", "games": 1}
    boxes = nwsim.sensitivity(assumed=True, boxes=5, **options).as_json()["boxes"]
    tables = {key.partition(".")[0] for drawn in boxes for key in drawn["set"]}
    assert "heroes" in tables
    assert "cards" not in tables


def test_a_study_from_before_a_reading_goes_on_with_its_own_boxes(tmp_path, monkeypatch, meter):
    options = {"assumed": True, "boxes": 5, "games": 2, "out": tmp_path, **QUICK}
    with monkeypatch.context() as earlier:
        earlier.setattr("nwsim.analyses.assumed.VERSION", 2)
        earlier.setattr("nwsim.analyses.plausible.READINGS", READINGS[:8])
        boxes = nwsim.sensitivity(**options).as_json()["boxes"]
    assert meter.of(lambda: nwsim.sensitivity(**options).as_json()["boxes"]) == (boxes, 0)


def test_few_boxes_rank_nothing_and_equal_rows_lead_to_no_conclusion():
    options = {"players": [1, 3], "policy": ["novice", "novice"], "games": 5}
    results = nwsim.sensitivity(assumed=True, boxes=10, **options)
    assert results.components.empty
    assert results.conclusions.empty
    assert "too few boxes" in repr(results)


def test_plausible_boxes_differ_in_shape_tiles_and_readings_and_every_location_is_in_reach():
    rng = random.Random(0)
    boxes = [plausible_box(rng, HEROES) for _ in range(30)]
    boards = [board_of(box.values) for box in boxes]
    assert len({frozenset(road[:2] for road in board.roads) for board in boards}) > 20
    assert {len(sides) for board in boards for _, sides in board.tiles} == {2, 3}
    assert all({box[f"readings.{name}"] for box in boxes} == {True, False} for name in READINGS)
    for board in boards:
        assert road_tables(board).distances[0, board.places.index(board.start)].max() < UNREACHABLE


def test_a_reading_that_the_owner_has_given_does_not_vary(tmp_path):
    (file := tmp_path / "ours.toml").write_text("readings.may_wait = false")
    varied = {guess.component for guess in guesses(open_box(file), random.Random(0))}
    assert "readings.turn_back" in varied and "readings.may_wait" not in varied
