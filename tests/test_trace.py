"""The tables of turns and events, against replays of the same games."""

import pytest

import nwsim

OPTIONS = {"policy": "family", "players": 2, "seed": 5}


@pytest.fixture(scope="module")
def traced():
    return nwsim.trace(games=400, **OPTIONS)


@pytest.mark.parametrize("game", [0, 217, 399])
def test_the_events_are_those_of_the_replay(traced, game):
    rows = traced.events.query("game == @game and type != 'token'").to_dict("records")
    events = nwsim.replay(game, **OPTIONS).events
    assert len(rows) == len(events)
    for row, event in zip(rows, events, strict=True):
        row |= {"location": row["place"], "faces": [row["die_1"], row["die_2"]]}
        if event["type"] in ("play", "refuse"):
            row["hero"] = row["target"] if event["card"] == "bandage" else event.get("hero")
        keys = event.keys() & row.keys() - {"space"}
        assert {key: row[key] for key in keys} == {key: event[key] for key in keys}


def test_the_turns_add_up_to_the_games_of_a_run(traced):
    games, turns = nwsim.simulate(games=400, **OPTIONS).games, traced.turns.groupby("game")
    assert turns.size().tolist() == games.turns.tolist()
    assert turns.fought.sum().tolist() == games.fights.tolist()
    assert turns.outcome.first().tolist() == games.outcome.tolist()


def test_a_turn_shows_the_table_as_it_begins(traced):
    row = traced.turns.query("game == 3 and turn == 9").iloc[0]
    game = nwsim.replay(3, **OPTIONS).position(9).game
    assert [row.lives_keelin, row.lives_vladimir, row.pile] == [*game.lives, game.pile_size]


def test_too_many_games_are_refused_at_once():
    with pytest.raises(nwsim.InputError, match="from 1 to 20,000"):
        nwsim.trace(games=20_001)
