import json

import pytest

import nwsim
from nwsim.box.components import HEROES, READINGS
from nwsim.box.contents import standard_box
from nwsim.box.variants import builtin_changes, variant_for
from nwsim.play.setups import plan_setups


def changed(name, heroes=HEROES):
    values = variant_for(name).applied(standard_box(), heroes).values
    return {key: value for key, value in values.items() if value != standard_box()[key]}


def test_every_built_in_changes_something_and_each_reading_has_its_other_side():
    changes = [changed(name, HEROES[:2]) for name in builtin_changes()]
    assert all(changes)
    for reading in (f"readings.{name}" for name in READINGS):
        assert {reading: not standard_box()[reading]} in changes


def test_built_ins_suit_another_box(tmp_path):
    (tmp_path / "box.toml").write_text("[cards]\nskull = 1\n[rules]\nlives = 5\nmax_lives = 6")
    setups = plan_setups(box=tmp_path / "box.toml", variant=list(builtin_changes()))
    easy = next(setup.box for setup in setups if setup.variant == "easy")
    assert (easy["cards.skull"], easy["rules.lives"], easy["rules.max_lives"]) == (0, 6, 7)


def test_variants_combine_in_order_and_may_be_for_one_count():
    assert changed("no_skulls+more_skulls") == {"cards.skull": 2}
    assert changed("more_skulls+no_skulls") == {"cards.skull": 0}
    assert changed("no_blanks_for_two+may_wait") == {"readings.may_wait": True}


def test_rows_come_after_the_plain_box_and_set_lies_over_all(command, tmp_path):
    (tmp_path / "ours.toml").write_text('players = 3\ncards.skull = "+=2"')
    options = ["--variant", tmp_path / "ours.toml", "--set", "cards.skull-=1", "--players", "1,2"]
    document = json.loads(command("run", "--games", 1, "--json", *options).stdout)
    assert [(row["variant"], row["set"]["cards.skull"]) for row in document["results"]] == [
        *(("standard", 3), ("standard", 3), ("ours", 5), ("ours", 3))
    ]
    assert document["equal_rows"] == [[1, 3]]


@pytest.mark.slow
def test_easy_and_hard_are_what_they_were_measured_to_be():
    for variant, policy, rate in (("easy", "casual", 0.7), ("hard", "skilled", 0.67)):
        rows = nwsim.simulate(variant=variant, policy=policy, games=4000).summary
        assert rows.win_rate[2:].mean() == pytest.approx(rate, abs=0.05)


@pytest.mark.slow
def test_skilled_adapts_to_the_readings():
    """A reading that only adds options must not seem to make the game harder."""
    freer = ["cards_outside_fights", "turn_back", "may_wait"]
    worth = nwsim.compare(by="variant", variant=[*freer, "no_rescue_self"], games=3000).differences
    assert (worth.difference[worth.variant.isin(freer)] > -0.025).all()  # four standard errors
    assert (worth.difference > -0.12).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--variant", "eazy"], "unknown variant 'eazy'. Did you mean 'easy'?"),
        (["--variant", "easy+"], "unknown variant ''"),
        (["--variant", "nope.toml"], "nope.toml: no such file"),
        (["--variant", "hard", "--set", "rules.lives=3"], "with the variant 'hard'"),
    ],
)
def test_a_bad_variant_is_named(command, options, message):
    done = command("run", *options)
    assert done.returncode == 2
    assert message in done.stderr


def test_the_list(command):
    assert all(name in command("variants").stdout for name in builtin_changes())
    easy = json.loads(command("variants", "--json").stdout)["variants"][0]
    assert easy["set"]["cards.skull"] == "-=2"


def test_namesakes_are_all_played_and_told_apart(tmp_path):
    (tmp_path / "hard.toml").write_text("cards.skull = 5")
    box = nwsim.open_box(tmp_path / "hard.toml")
    rows = nwsim.simulate(box=box, variant="hard", players=3, games=1).as_json()["results"]
    assert [row["variant"] for row in rows] == ["hard", "hard (2)"]
    assert "hard.toml" in rows[1]["arguments"]


def test_what_works_on_one_box_refuses_two_variants(tmp_path):
    with pytest.raises(nwsim.InputError, match="one --variant"):
        nwsim.tune("casual", variant=["easy", "hard"], budget=100, save=tmp_path / "new.json")
    with pytest.raises(nwsim.InputError, match="one box"):
        nwsim.VectorGames(1, variant=["easy", "hard"])
