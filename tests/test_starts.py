"""Games that begin at a position. Margins are three standard errors."""

import json
import random
from dataclasses import replace
from itertools import islice
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from folders import TINY
from solving import Optimum
from test_positions import TYPED

import nwsim
from nwsim import InputError, Position
from nwsim.box.contents import standard_box
from nwsim.games.replay import PlayedGame
from nwsim.play.chunks import chunk_of, play_chunk
from nwsim.play.setups import plan_setups
from nwsim.policy import WHO_PAYS, WIN

HOPEFUL = TYPED.replace("pile = 12", "pile = 30").replace("lives = 0", "lives = 3")


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.toml").write_text(HOPEFUL)
    return tmp_path / "table.toml"


def rate_from(position, games, seed=0, **options):
    results = nwsim.simulate(start=position, games=games, seed=seed, jobs=1, **options)
    return results.as_json()["results"][0]["win_rate"]


@pytest.mark.long
@pytest.mark.parametrize(("policy", "players"), [("casual", 2), ("skilled", 3)])
def test_playing_on_from_a_policys_own_positions_gives_its_win_rate_again(policy, players):
    (setup,), rates = plan_setups(players, policy=policy), []
    for game in range(250):
        # A number of moves that does not depend on how the game goes.
        *_, (position, _) = islice(PlayedGame._played(setup, 0, game)._steps(), 20 + game % 197)
        played = play_chunk(chunk_of(replace(setup, start=position.start()), 2 + game, 0, 60))
        rates.append(np.mean(played.records["outcome"] == WIN))
    usual = nwsim.simulate(players=players, policy=policy, games=40_000, seed=1).summary.win_rate[0]
    assert np.mean(rates) == pytest.approx(usual, abs=3 * np.std(rates) / 250**0.5 + 0.005)


@pytest.mark.long
def test_expert_wins_what_the_exact_solver_says_from_any_position():
    box, heroes, rng = nwsim.open_box(TINY / "gate.toml"), ("keelin", "vladimir"), random.Random(0)
    optimum, gaps = Optimum(box, heroes), []
    for game in range(30):
        steps = list(nwsim.replay(game, box=box, heroes=heroes, policy="random")._steps())[:-1]
        # expert always pays for a jump or a tile, also a foolish one that `random` has asked for.
        position = rng.choice([at for at, _ in steps if at.game.phase != WHO_PAYS])
        best, rate = (
            optimum.value(position),
            rate_from(Position(position), 1500, game, policy="expert"),
        )
        assert rate <= best + 3 * (best * (1 - best) / 1500) ** 0.5 + 1e-9
        gaps.append(best - rate)
    assert abs(np.mean(gaps)) < 0.015  # one point for expert, and the rest for luck


def test_the_set_up_as_a_position_gives_the_usual_games():
    usual = nwsim.simulate(players=3, policy="casual", games=300).games
    assert nwsim.simulate(start=Position.start(), policy="casual", games=300).games.equals(usual)


def test_a_file_and_its_position_give_the_same_games_and_say_what_is_drawn(table):
    typed, loaded = (nwsim.simulate(start=s, games=300) for s in (table, Position.load(table)))
    assert typed.games.equals(loaded.games)
    assert "which 9 cards, 1 monster card and 1 token are used up" in repr(typed)
    assert (typed.as_json()["results"][0]["heroes"], loaded.as_json()["command"]) == (
        ["keelin", "wilko"],
        None,
    )


def test_what_is_unknown_is_drawn_anew_for_each_game(table):
    lanes = nwsim.VectorGames(600, start=table)
    lanes.reset()
    games = [lanes.game(lane) for lane in range(600)]
    assert {game.pile.sum() for game in games} == {30}
    assert np.mean([game.pile[11] for game in games]) == pytest.approx(4 * 30 / 39, abs=0.1)
    assert np.mean([game.monsters_defeated for game in games]) == pytest.approx(12 / 15, abs=0.05)
    assert all(g.unseen_token_total == 39 - 3 * g.monsters_found for g in games)


def test_a_position_brings_its_box(table):
    position = Position.load(table, variant="easy")
    own = nwsim.simulate(start=position, games=300).games.turns
    varied = nwsim.simulate(start=table, variant="easy", games=300).games.query("variant == 'easy'")
    assert own.tolist() == varied.turns.tolist()


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "run --details",
        "compare casual skilled",
        "sweep --vary cards.vega=0..2",
        "balance --target 30% --vary cards.skull=0,4",
        "sensitivity",
        "sensitivity --assumed --boxes 5",
        "tune casual --budget 400",
        "experiment empty.toml",
    ],
)
def test_every_command_that_plays_takes_a_position(command, table, monkeypatch, line):
    monkeypatch.chdir(table.parent)
    Path("empty.toml").write_text("games = 5")
    done = command(*line.split(), "--from", "table.toml", "--games", 40, "--json")
    answer = json.loads(done.stdout)
    assert answer["position"]["file"] == "table.toml"
    assert "--from table.toml" in answer["command"]
    assert all(row["heroes"] == ["keelin", "wilko"] for row in answer["results"])
    assert (
        "vary" not in answer
        or "1 × card vega, but the box has 0" in answer["impossible"][0]["reason"]
    )


def test_a_replay_from_a_position_is_the_game_that_the_run_counted(table):
    table.write_text("rolled = 1\nturn_number = 40\n" + HOPEFUL)
    counted = nwsim.simulate(start=table, policy="casual", games=6).games
    for game in range(6):
        replay = nwsim.replay(game, start=table, policy="casual")
        assert [replay.outcome, replay.events[-1]["turn"] - 39] == counted.loc[
            game, ["outcome", "turns"]
        ].tolist()
        assert "Turn 40: Keelin, 2 lives, on church" in repr(replay)
        assert replay.events[1] | {"moves": 0} == {
            "type": "roll",
            "turn": 40,
            "hero": "keelin",
            "pips": 1,
            "moves": 0,
        }


def test_a_study_does_not_go_on_from_another_position(table):
    options = {"start": table, "games": 20, "out": table.with_name("study")}
    first = nwsim.simulate(**options)
    assert nwsim.load(options["out"]).as_json() == first.as_json()
    table.write_text(HOPEFUL.replace("lives = 2", "lives = 1"))
    for start in (table, None):
        with pytest.raises(InputError, match="another position"):
            nwsim.simulate(**options | {"start": start, "heroes": "keelin,wilko"})


def test_gymnasiums_reset_takes_a_position(table):
    env = gymnasium.make("nwsim.rl:Nachtwacht-v0", heroes="keelin,wilko").unwrapped
    usual, _ = env.reset(seed=1)
    there, _ = env.reset(seed=1, options={"start": Position.load(table)})
    assert (there == nwsim.VectorGames(1, start=table, seed=1).reset().observations[0]).all()
    assert (there != usual).any()
    with pytest.raises(InputError, match="must be one of keelin, wilko"):
        env.reset(options={"start": Position.start()})


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [
        (HOPEFUL, "--players 3", "played by keelin, wilko"),
        (HOPEFUL, "--heroes wilko,keelin", "in that order"),
        (TYPED.replace("lives = 2", "lives = 0"), "", "has ended in 'all_dead'"),
    ],
)
def test_a_start_that_cannot_be_played_is_bad_input(command, table, text, flags, words):
    table.write_text(text)
    done = command("run", "--from", table, *flags.split())
    assert (done.returncode, words in done.stderr) == (2, True)


def test_cleared_locations_of_which_nothing_is_said_leave_the_blanks_at_their_odds(tmp_path):
    cleared = "".join(f"{name} = []\n" for name in standard_box()["board.locations"][:10])
    heroes = 'heroes.keelin.at = "library"\nheroes.wilko.at = "library"'
    (path := tmp_path / "late.toml").write_text(f'turn = "keelin"\n{heroes}\n[monsters]\n{cleared}')
    state = nwsim.Position.load(path)._state
    blanks = [state.settled(key).unseen_blanks for key in range(2000)]
    # Six of the sixteen cards are still unseen. The tolerance is four standard errors.
    assert sum(blanks) / 2000 == pytest.approx(3 * 6 / 16, abs=0.07)
