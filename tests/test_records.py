"""Game records."""

import json
import re

import msgspec
import pytest
from boards import hostile_file
from test_positions import TYPED

import nwsim
from nwsim import InputError
from nwsim.box.contents import standard_box
from nwsim.box.stored import NEW_KEYS, StoredBox


def without_counts(replay):
    return [event | {"moves": 0} for event in replay.events]


@pytest.fixture
def record(tmp_path):
    nwsim.replay(players=2, policy="casual").save(tmp_path / "game.json")
    return tmp_path / "game.json"


@pytest.mark.parametrize("policy", ["novice", "casual", "random", "skilled"])
def test_a_record_opens_as_the_same_game_without_its_box_file(tmp_path, policy):
    played = nwsim.replay(
        2, players=3, policy=policy, box=(box := hostile_file(tmp_path)), variant="easy"
    )
    played.save(tmp_path / "game.json")
    box.unlink()
    opened = nwsim.open_game(tmp_path / "game.json")
    assert without_counts(opened) == without_counts(played)
    assert (repr(opened), opened.position()) == (repr(played), played.position())


def test_a_record_survives_a_program_that_sorts_its_keys(record):
    played = nwsim.replay(heroes="wilko,keelin", policy="random")
    played.save(record)
    record.write_text(json.dumps(json.loads(record.read_text()), sort_keys=True))
    assert without_counts(nwsim.open_game(record)) == without_counts(played)


def test_a_record_from_other_rules_opens_with_a_notice(record):
    record.write_text(json.dumps(json.loads(record.read_text()) | {"rules_version": 7}))
    with pytest.warns(UserWarning, match="played by other rules"):
        nwsim.open_game(record)


def test_a_record_runs_no_code(tmp_path, command):
    (plugin := tmp_path / "idea.py").write_text("print('loaded')\nsharing = 'selfish'")
    command("replay", "--players", 2, "--policy", plugin, "--save", tmp_path / "game.json")
    done = command("replay", tmp_path / "game.json")
    assert ("idea.py" in done.stdout, "loaded" in done.stdout + done.stderr) == (True, False)


def test_a_game_from_a_position_keeps_what_was_drawn_for_it(tmp_path):
    (tmp_path / "table.toml").write_text("rolled = 3\n" + TYPED)
    played = nwsim.replay(start=tmp_path / "table.toml")
    played.save(tmp_path / "game.json")
    assert without_counts(nwsim.open_game(tmp_path / "game.json")) == without_counts(played)
    assert sum(json.loads((tmp_path / "game.json").read_text())["start"]["pile"].values()) == 12


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (
            lambda game: game["moves"].insert(14, "drew skull"),
            "move 15, in turn 1: 'drew skull' is not",
        ),
        (lambda game: game["moves"].insert(2, 7), "move 3, at the set-up: '7' is not possible"),
        (lambda game: game["moves"].append("pass"), "cannot be played: the game is over"),
        (lambda game: game["moves"].pop(), "its last, the game is not over"),
        (lambda game: game.update(outcome="win"), "has ended in 'all_dead', but the record says"),
        (lambda game: game.update(format=2), "reads format 1, not 2"),
        (lambda game: game.update(players=9), "players"),
        (lambda game: game.pop("box"), "it lacks `box`"),
        (lambda game: game["box"]["values"].update({"cards.skull": -1}), "cards.skull: must be"),
        (lambda game: game["start"].update(turn="nobody"), "turn: nobody does not play"),
        (lambda game: game.pop("nwsim"), "not a game record"),
    ],
)
def test_a_damaged_record_is_refused_where_it_goes_wrong(record, command, damage, words):
    damage(game := json.loads(record.read_text()))
    record.write_text(json.dumps(game))
    done = command("review", record)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_a_record_that_is_cut_off_says_after_which_move(record):
    text = record.read_text()
    record.write_text(text[: list(re.finditer('",\n  "', text))[4].end() + 2])
    with pytest.raises(InputError, match="after move 5: it is not JSON"):
        nwsim.open_game(record)


@pytest.mark.parametrize(
    "key",
    ["cards.bandage", "rules.duds", "board.start", "board.crossroads.nw", *NEW_KEYS[max(NEW_KEYS)]],
)
def test_a_record_that_lacks_a_key_is_refused(record, key):
    game = json.loads(record.read_text())
    del game["box"]["values"][key]
    record.write_text(json.dumps(game))
    with pytest.raises(InputError, match=f"its box lacks {key}"):
        nwsim.open_game(record)


@pytest.mark.parametrize("edition", [1, 2])
def test_only_a_key_that_is_newer_than_a_stored_box_takes_its_default(edition):
    stored = msgspec.structs.replace(StoredBox.of(standard_box()), edition=None)
    newer = {key for number, keys in NEW_KEYS.items() if number > edition for key in keys}
    stored.values = {key: value for key, value in stored.values.items() if key not in newer}
    assert stored.opened().values == standard_box().values
    del stored.values[key := "rules.revive_after" if edition == 2 else "cards.skull"]
    with pytest.raises(InputError, match=f"lacks {key}"):
        stored.opened()


def test_damage_is_told_in_dutch(record, command):
    record.write_text(json.dumps(json.loads(record.read_text()) | {"players": "twee"}))
    assert (
        "beschadigd: `players` heeft een waarde" in command("replay", record, "--lang", "nl").stderr
    )
