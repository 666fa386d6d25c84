"""Seeds, chunks, totals and the Python interface."""

import numpy as np
import pytest

import nwsim
from nwsim.engine.measures import RECORD
from nwsim.engine.state import MAX_TURNS, STALLED
from nwsim.play import chunks, workers
from nwsim.play.chunks import chunk_of, play_chunk
from nwsim.play.setups import plan_setups
from nwsim.studies.rows import Tally

FIGURES = ["outcome", "turns", "monsters_defeated"]
TEAMS = ["random", "novice", "skilled"]


def games_of(row=0, **options):
    games = nwsim.simulate(**{"players": 3, "games": 400, **options}).games
    return games[games.row == row][FIGURES].reset_index(drop=True)


@pytest.mark.parametrize("policy", TEAMS)
def test_jobs_and_chunk_size_change_no_game(policy, monkeypatch):
    expected = games_of(policy=policy, jobs=1)
    monkeypatch.setattr(workers, "FIRST_CHUNK_GAMES", 7)
    monkeypatch.setattr(workers, "MOST_CHUNK_GAMES", 13)
    assert games_of(policy=policy, jobs=3).equals(expected)


@pytest.mark.parametrize("policy", TEAMS)
def test_nothing_is_left_over_from_the_game_before(policy):
    (setup,) = plan_setups(players=2, policy=policy, settings={"readings.rescue_self": False})
    alone = [play_chunk(chunk_of(setup, 5, number, number + 1)).records for number in range(150)]
    assert (np.concatenate(alone) == play_chunk(chunk_of(setup, 5, 0, 150)).records).all()


def test_a_thread_seats_a_team_once_for_all_chunks_of_a_row(monkeypatch):
    seated, seating = [], chunks.Seating
    monkeypatch.setattr(chunks, "Seating", lambda *args: seated.append(args) or seating(*args))
    monkeypatch.setattr(workers, "MOST_CHUNK_GAMES", 5)
    nwsim.simulate(policy=["novice", "casual"], players=[2, 3], games=100, jobs=1)
    assert len(seated) == 4


@pytest.mark.parametrize("games", [1, 49, 50, 51, 301])
def test_a_run_is_the_start_of_any_longer_run(games):
    assert games_of(games=games).equals(games_of(games=400).head(games))


def test_other_rows_change_no_game():
    among_others = games_of(row=3, players=[2, 3], policy=["novice", "skilled"])
    assert among_others.equals(games_of(policy="skilled"))


def test_one_player_plays_the_very_games_of_three():
    assert games_of(players=1).equals(games_of(players=3))


def test_neighbouring_seeds_share_no_games():
    def stretches(seed):
        turns = games_of(seed=seed, games=2000, policy="random").turns.to_numpy()
        return {tuple(five) for five in np.lib.stride_tricks.sliding_window_view(turns, 5)}

    found = [stretches(seed) for seed in range(4)]
    assert len(set().union(*found)) == sum(map(len, found)) == 4 * 1996


def test_game_numbers_and_seeds_do_not_wrap_at_32_bits():
    (setup,) = plan_setups(players=3, policy="random")
    starts = [(0, 0), (0, 2**32), (2**32, 0), (2**63 - 1, 0)]
    played = {play_chunk(chunk_of(setup, seed, n, n + 20)).records.tobytes() for seed, n in starts}
    assert len(played) == len(starts)


def test_totals_do_not_overflow():
    tally = Tally()
    for _ in range(5):
        tally.add(np.array([(STALLED, MAX_TURNS, 32, 0, 0, 0)], RECORD).repeat(100_000))
    assert tally.games == 500_000
    assert tally.totals == {"turns": 5 * 10**9, "monsters_defeated": 16_000_000}


def test_stalled_games_are_reported_apart_with_all_their_turns():
    settings = {"rules.step_die": [0, 0], "cards.skull": 0}
    results = nwsim.simulate(players=2, policy="novice", games=20, set=settings)
    row = results.summary.iloc[0]
    assert (row.stalled, row.all_dead, row.out_of_cards, row.mean_turns) == (20, 0, 0, MAX_TURNS)
    assert "stalled" in repr(results)


def test_the_summary_adds_up_the_games():
    results = nwsim.simulate(games=500)
    assert results.summary.players.tolist() == [2, 3]
    for number, row in results.summary.iterrows():
        games = results.games[results.games.row == number]
        assert games.game.tolist() == list(range(500))
        assert (games.players == row.players).all()
        counts = games.outcome.value_counts(sort=False).tolist()
        assert counts == [row.wins, row.all_dead, row.out_of_cards, row.stalled]
        assert row.mean_turns == pytest.approx(games.turns.mean())
        assert row.mean_monsters_defeated == pytest.approx(games.monsters_defeated.mean())
    assert "board" in results.summary.attrs["assumed"]


@pytest.mark.slow
@pytest.mark.parametrize(("policy", "width"), [("skilled", 0.02), ("nearest/never/none", 0.0001)])
def test_precision_plays_until_the_interval_is_that_narrow_and_little_longer(policy, width):
    summary = nwsim.simulate(policy=policy, precision=width).summary
    assert (summary.ci_high - summary.ci_low).between(0.9 * width, width).all()
    alone = nwsim.simulate(policy=policy, precision=f"{width:.2%}", players=3, jobs=1).summary
    assert alone.games[0] == summary.games[1]


def test_games_that_were_not_kept_say_so():
    with pytest.raises(ValueError, match="keep_games=True"):
        _ = nwsim.simulate(games=1, keep_games=False).games
    with pytest.raises(nwsim.InputError, match="keep_games=False"):
        nwsim.simulate(games=10**9)


def test_a_users_name_stays_text_in_a_notebook(tmp_path):
    box = tmp_path / "box.toml"
    box.write_text('name = "<b>$^$"')
    page = nwsim.simulate(games=1, box=box)._repr_html_()
    assert "&lt;b&gt;$^$" in page
    assert "Assumed" in page


def test_generators_and_arrays_are_as_good_as_lists():
    options = {"policy": iter(["novice"]), "variant": iter(["easy"]), "players": np.array([3])}
    summary = nwsim.simulate(games=1, **options).summary
    assert summary[["policy", "variant"]].to_numpy().tolist() == [
        ["novice", "standard"],
        ["novice", "easy"],
    ]
