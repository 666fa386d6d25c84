"""Positions, records, advice and reviews of games with abilities, kinds and a fourth hero."""

import random
import tomllib

import numpy as np
import pytest
from folders import EXPANSIONS
from strategies import random_expansion, random_party
from test_positions import walked
from test_records import without_counts

import nwsim
from nwsim import InputError, Position
from nwsim.analyses.review.account import account_of
from nwsim.box.components import READINGS
from nwsim.engine.starts import state_of
from nwsim.engine.state import SKULL
from nwsim.games.forecasts import Estimator

ALL = {
    f"{table}.{name}": value
    for path in EXPANSIONS.glob("*.toml")
    if path.stem in ("ambush", "armoury", "fourth", "nightfall", "powers", "trolls")
    for table, entries in tomllib.loads(path.read_text()).items()
    if table != "description"
    for name, value in entries.items()
}
TYPED = """\
turn = "ava"
quiet_turns = 0
pile = 30

[heroes.ava]
at = "well"
lives = 1
cards = ["elixir", "joker"]

[heroes.vladimir]
at = "library"

[heroes.keelin]
at = "library"

[monsters]
well = ["book", "torch"]
mill = []
farm = []

[kinds]
well = "troll"

[used]
kinds = { ghost = 1 }
abilities = { mist = 2 }
"""
QUIET = TYPED.replace("quiet_turns = 0", "quiet_turns = 1")


@pytest.fixture
def load(tmp_path):
    def load_text(text, **options):
        (tmp_path / "table.toml").write_text(text, encoding="utf-8")
        return Position.load(tmp_path / "table.toml", **options or {"set": ALL})

    return load_text


def random_table(seed):
    rng = random.Random(seed)
    readings = {f"readings.{name}": rng.random() < 0.5 for name in READINGS}
    others = {"tokens.book": 20, "rules.draw_on": [1, 2, 3], "monsters.tokens_each": 3 - seed % 4}
    return {"set": random_expansion(rng) | readings | others, "heroes": random_party(rng)}


@pytest.mark.parametrize("seed", range(8))
def test_every_position_of_a_random_game_is_equal_to_its_own_start(seed):
    for position in walked(Position.start(**random_table(seed)), random.Random(seed), 150):
        state = position._state
        assert state_of(state.start(), state.kit) == state


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_position_in_the_middle_of_an_ability_survives_its_file(tmp_path, seed):
    positions = list(walked(Position.start(**random_table(seed)), random.Random(seed)))
    for position in [*[each for each in positions if each.game.depth][:8], *positions[::-40]]:
        position.save(tmp_path / "saved.toml")
        assert Position.load(tmp_path / "saved.toml") == position


def test_a_file_gives_new_cards_heroes_kinds_and_uses(load):
    position = load(TYPED)
    assert "Monster at well (troll): book and torch." in repr(position)
    assert "mist 0" in repr(position)
    assert "use elixir" in map(str, position.actions())
    missed = position.after("fight").after("threw feather, feather")
    assert missed.after("use joker").after("take book at well").game.tokens_left[12] == 1
    dutch = TYPED.replace("[kinds]", "[Soorten]").replace("abilities =", "vaardigheden =")
    assert (
        load(dutch.replace('"troll"', "Troll").replace("quiet_turns", "stille beurten")) == position
    )
    assert load(TYPED.replace("mist = 2", "mist = 1")) != position


def test_nobody_has_to_type_quiet(load):
    burning = load(QUIET)
    assert "burned vega" in [str(move) for move, _ in burning.chances()]
    told = [
        load(f"moves = {moves}\n{QUIET}")
        for moves in (["burned vega", "burned book"], ["quiet", "burned book", "burned vega"])
    ]
    assert told == [burning.after("burned vega").after("burned book")] * 2
    assert load(TYPED).after("roll").after("rolled 2").after("step toward library").game.depth == 1
    tiring = ALL | {"abilities.nightfall": {"when": "quiet", "turns": 1, "lives": 1}}
    assert load(f"rolled = 2\n{QUIET}", set=tiring).game.lives[0] == 2


def test_the_kinds_of_monsters_that_nobody_remembers_are_drawn(load):
    cleared = "".join(f"{place} = []\n" for place in ("inn", "lake", "tower", "church", "forest"))
    position = load(TYPED.replace("mill = []\n", f"mill = []\n{cleared}"))
    lanes = nwsim.VectorGames(600, start=position, policy="novice")
    seen = lanes.reset().observations
    trolls = seen[:, lanes.observation_names.index("unseen_kinds.troll")]
    unseen = position.box.monsters + position.box.blanks - 2
    assert np.mean(trolls) == pytest.approx(2 * (1 - 6 / unseen), abs=0.09)  # 3 standard errors


def test_an_ambush_can_leave_a_dead_hero_on_a_face_down_card(load):
    dead = 'turn = "keelin"\nheroes.keelin.at = "library"\nheroes.wilko = { at = "inn", lives = 0 }'
    assert load(dead).game.lives[1] == 0
    with pytest.raises(InputError, match="would have been turned up"):
        load(dead, variant=EXPANSIONS / "fourth.toml")


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('"elixir"', '"elixer"', 8, "Did you mean 'elixir'?"),
        ('"elixir"', '"herb"', 8, "never held"),
        ('"elixir"', "joker, joker", 8, "3 × card joker, but the box has 2"),
        ("heroes.vladimir", "heroes.eva", 10, "unknown hero 'eva'"),
        ('"troll"', '"trol"', 22, "Did you mean 'troll'?"),
        ('well = "troll"', 'mill = "troll"', 22, "no monster shows there"),
        ("ghost = 1", "ghost = 1, troll = 2 }\nmonsters = 1\ncards = {", 25, "more than used.mon"),
        ("ghost = 1", "ghost = 3", 24, "more monsters and blanks than"),
        ("mist = 2", "mist = 3", 26, "its `uses` is 2"),
        ("mist = 2", "fog = 1", 26, "unknown ability 'fog'"),
        ("quiet_turns = 0", "quiet_turns = 3\nturn_number = 3", 2, "only 2 came before"),
    ],
)
def test_what_cannot_be_is_refused_with_its_line(load, old, new, line, words):
    with pytest.raises(InputError, match=f"table.toml, line {line}: ") as refusal:
        load(TYPED.replace(old, new))
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("kinds", "words"),
    [({"troll": 0, "ghost": 1}, "1 × troll, but the box has 0"), ({"ghost": 8}, None)],
)
def test_a_kind_cannot_show_more_often_than_the_box_has_it(load, kinds, words):
    settings = ALL | {"monsters.kinds": {"troll": 1, "hoarder": 4} | kinds}
    with pytest.raises(InputError, match=words or "1 plain monsters, but the box has 0"):
        load(TYPED if words else TYPED.replace('well = "troll"', ""), set=settings)


def test_a_position_with_new_names_passes_the_plain_box_by(tmp_path):
    (table := tmp_path / "table.toml").write_text(
        'turn = "keelin"\nheroes.keelin = { at = "library", cards = ["elixir"] }\n'
        'heroes.wilko.at = "library"'
    )
    options = {"start": table, "games": 10, "policy": "novice"}
    run = nwsim.simulate(variant=EXPANSIONS / "armoury.toml", **options)
    assert run.summary.variant.tolist() == ["armoury"]
    with pytest.raises(InputError, match=r"line 2: .*unknown card 'elixir'"):
        nwsim.simulate(**options)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_a_record_of_a_random_box_opens_as_the_same_game_also_from_a_position(tmp_path, seed):
    policy = ("random", "novice")[seed // 4]
    replay = nwsim.replay(seed, policy=policy, **random_table(seed))
    going = [position for position, _ in replay._steps() if not position.past_quiet().outcome]
    firing = [position for position in going if position.game.depth] or going
    later = nwsim.replay(seed, policy=policy, start=Position(firing[len(firing) // 2]))
    for played in (replay, later):
        played.save(path := tmp_path / f"{played is later}.json")
        assert without_counts(nwsim.open_game(path)) == without_counts(played)
        assert played.position().outcome == played.outcome


@pytest.mark.slow
def test_advice_names_a_new_card_and_its_hero(load):
    easier = load(TYPED, set=ALL | {"abilities.nightfall.turns": 9, "monsters.tokens_each": 2})
    advice = nwsim.advise(easier.after("fight").after("threw feather, feather"), games=200)
    assert "Best for Ava: " in repr(advice)
    assert any("joker, then take " in text for text in advice.options.text)
    with pytest.raises(InputError, match=r'moves = \["burned '):
        nwsim.advise(load(QUIET), games=10)


@pytest.mark.slow
def test_a_review_and_a_fit_take_four_heroes_with_abilities(tmp_path):
    options = {"players": 4, "set": ALL | {"abilities.ambush.burn": 1}, "policy": "casual"}
    nwsim.replay(1, **options).save(path := tmp_path / "game.json")
    game = nwsim.open_game(path, estimate=True)
    assert {"burn", "rethrow"} <= {event["type"] for event in game.events}
    assert all(0 <= e["win_chance"] <= 1 for e in game.events if e["type"] == "turn")
    assert sum(nwsim.review(path, games=20).shares.share) == pytest.approx(
        float(game.outcome == "win")
    )
    assert "With 4 players" in repr(nwsim.fit(path, games=20))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "estimate"),
    [
        ("cards", lambda game: game.pile[SKULL]),
        ("power_dice", lambda game: game.unseen_token_total + game.tokens_showing),
        ("monsters", lambda game: game.unseen_kinds[2]),
    ],
)
def test_burns_rethrows_and_kinds_are_luck_of_their_own_source(load, monkeypatch, source, estimate):
    """Each estimate counts what only one source moves. No card is ever drawn."""
    monkeypatch.setattr(Estimator, "of", lambda _, position: float(estimate(position.game)))
    start = load(TYPED, set=ALL | {"rules.draw_on": [], "abilities.second_arrow.uses": 50})
    played = nwsim.replay(start=start, policy="novice")
    assert {"burn", "rethrow"} <= {event["type"] for event in played.events}
    luck = account_of(played).luck
    assert [name for name in luck if abs(luck[name]) > 1e-9] == [source]
