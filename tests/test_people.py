"""The skill dial, seats, and fitting a table's skill."""

import json
import random
from functools import cache
from itertools import pairwise
from math import comb

import numpy as np
import pytest
from folders import TABLES
from random_boxes import plausible_box

import nwsim
from nwsim.analyses.fit.likelihood import Results, choices_in, fitted_skill
from nwsim.box.components import HEROES
from nwsim.engine.driver import role_for
from nwsim.policy import DEFER


def games_of(**options):
    games = nwsim.simulate(**{"players": 3, "games": 100} | options).games
    return games[["outcome", "turns", "fights"]]


def test_family_with_all_skill_plays_the_games_of_skilled():
    assert games_of(policy="family:skill=1").equals(games_of(policy="skilled"))


@cache
def dial(players, games=2000, seed=0):
    return nwsim.sweep(
        "policy.skill=0..1", policy="family", players=players, games=games, seed=seed
    )


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3])
def test_the_dial_rises_from_next_to_nothing_in_even_steps(players):
    """A step is about 8 points, and its standard error is under 1.6."""
    summary = dial(players).summary
    assert summary["policy.skill"].tolist() == pytest.approx(np.linspace(0, 1, 11))
    assert summary.win_rate[0] <= 0.05
    assert all(0 < high - low <= 0.15 for low, high in pairwise(summary.win_rate))


@pytest.mark.slow
@pytest.mark.parametrize("number", range(8))
def test_the_dial_rises_on_plausible_boxes(number):
    heroes = HEROES[: 2 + number % 2]
    box = plausible_box(random.Random(number), heroes)
    skills = {"policy.skill": [0, 0.3, 0.6, 1]}
    rates = nwsim.sweep(skills, policy="family", box=box, heroes=heroes, games=400).summary.win_rate
    assert all(low < high for low, high in pairwise(rates))


@pytest.mark.parametrize(
    ("vary", "reason"),
    [("policy.skill=0,2", "from 0 to 1"), ("policy.skil=0,1", "Did you mean 'skill'")],
)
def test_a_parameter_that_cannot_vary_so_is_refused(vary, reason):
    with pytest.raises(nwsim.InputError, match=reason):
        nwsim.sweep(vary, policy="family")


@pytest.mark.parametrize("policy", ["novice", "casual", "skilled"])
def test_one_policy_in_every_seat_plays_its_own_games(policy):
    assert games_of(seat=dict.fromkeys(HEROES, policy)).equals(games_of(policy=policy))


def test_a_seat_is_asked_in_its_own_heros_turns_only():
    asked = set()

    def sharing(game, box, memory):
        memory.notes["plain"] = asked.add(int(game.active))
        return DEFER

    games_of(
        policy="casual", seat={"vladimir": nwsim.team("casual", sharing=sharing)}, games=5, jobs=1
    )
    assert asked == {1}


@pytest.mark.slow
def test_one_skilled_seat_beside_two_casual_ones_wins_about_54_percent():
    """Four standard errors are 2.2 points, and the figure is rounded."""
    won = games_of(policy="casual", seat="keelin=skilled", games=8000).outcome == "win"
    assert won.mean() == pytest.approx(0.54, abs=0.035)


@pytest.mark.parametrize(
    ("seat", "reason"),
    [
        ("keeling=casual", "Did you mean 'keelin'"),
        ("casual", "HERO=POLICY"),
        ("wilko=casual", "wilko"),
    ],
)
def test_a_bad_seat_is_refused(command, seat, reason):
    done = command("run", "--players", 2, "--seat", seat)
    assert done.returncode == 2 and reason in done.stderr


@pytest.mark.long
def test_five_records_give_the_skill():
    """At a true coverage of 95%, under 10 of 12 has a chance of 2%."""
    near = covered = 0
    for seed, skill in enumerate(np.linspace(0.02, 0.98, 12).round(2)):
        policy = f"family:skill={skill}"
        records = [nwsim.replay(n, seed=seed, policy=policy, players=2) for n in range(5)]
        fit = nwsim.fit(*records, games=20).skill
        near += abs(fit.skill - skill) <= 0.15
        covered += fit.ci_low <= skill <= fit.ci_high
    assert near >= 11 and covered >= 10


@pytest.mark.slow
def test_the_interval_from_results_covers_every_skill():
    """Summed exactly over the eight results that seven games can have."""
    rows = dial(2, games=600, seed=1)._answer.rows
    fits, truth = (
        [fitted_skill(Results(rows, won, 7), [], None)[0] for won in range(8)],
        dial(2).summary,
    )
    for skill, rate in zip(truth["policy.skill"], truth.win_rate, strict=True):
        covering = [won for won, fit in enumerate(fits) if fit.ci_low <= skill <= fit.ci_high]
        assert sum(comb(7, n) * rate**n * (1 - rate) ** (7 - n) for n in covering) >= 0.95


@pytest.mark.slow
@pytest.mark.parametrize("skill", [0.2, 0.5])
def test_two_records_come_near_the_skill(skill):
    records = [nwsim.replay(n, policy=f"family:skill={skill}", players=2) for n in range(2)]
    fit = nwsim.fit(*records, games=2).skill
    assert fit.ci_low <= skill <= fit.ci_high < fit.ci_low + 0.4


@cache
def recorded(name):
    return nwsim.open_game(TABLES / f"{name}.json")


@pytest.mark.parametrize("change", [{"variant": "extra_life"}, {"set": {"cards.vega": 0}}])
def test_a_change_is_laid_over_the_box_of_the_record(change):
    own, given = (
        nwsim.fit(recorded("on_our_box"), games=30, **change, **box)._answer
        for box in ({}, {"box": TABLES / "ours.toml"})
    )
    assert [row.wins for row in own.rows] == [row.wins for row in given.rows]
    assert own.findings() == given.findings() and "on the box ours" in own.findings()[1]


def test_a_variant_that_the_record_was_played_with_counts_once():
    played = nwsim.replay(policy="novice", players=2, variant="extra_life")
    own, again = (nwsim.fit(played, games=20, variant=v)._answer for v in (None, "extra_life"))
    assert own.rows == again.rows and "on the box extra_life" in own.findings()[1]


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"won": 10, "of": 20, "box": TABLES / "ours.toml"}])
def test_the_order_of_the_records_does_not_matter(options):
    both = [recorded("on_our_box"), recorded("on_another_box")]
    one, other = (
        nwsim.fit(*records, games=10, **options)._answer.findings()
        for records in (both, both[::-1])
    )
    assert one == other and "With 2 players on the box ours" in one[1]


def test_results_beside_records_of_unlike_tables_need_the_table_named():
    with pytest.raises(nwsim.InputError, match=r"different boxes \(ours; standard\)"):
        nwsim.fit(recorded("on_another_box"), recorded("on_our_box"), won=10, of=20)
    with pytest.raises(nwsim.InputError, match="different heroes"):
        nwsim.fit(
            recorded("on_another_box"), nwsim.replay(policy="novice", players=2), won=10, of=20
        )


def test_only_peoples_turns_count():
    """Keelin always took the first choice, and `expert` played the other two."""
    played = recorded("mixed_seats")
    asked = [at.game for at, _ in played._steps() if at.is_question and at.game.active == 0]
    assert len(choices_in(played).roles) == len({(g.turns, role_for(g.phase)) for g in asked})
    fit = nwsim.fit(played, games=2)._answer
    assert fit.ci_high < 0.9
    assert "The turns that the computer played do not count." in fit.findings()


@pytest.mark.slow
def test_poor_choices_that_the_model_never_makes_lower_the_skill():
    records = [nwsim.replay(n, policy="random", players=2) for n in range(5)]
    assert nwsim.fit(*records, games=2).skill.ci_high < 0.25


def test_the_command_fits_a_record_once_and_warns_of_play_that_the_model_lacks(command, tmp_path):
    nwsim.replay(policy="random", players=2).save(record := tmp_path / "game.json")
    done = command("fit", record, record, "--games", 20)
    assert "counts once" in done.stderr and "that the model never makes" in done.stdout
    fit = json.loads(command("fit", "--won", 2, "--of", 7, "--games", 50, "--json").stdout)
    assert fit["ci_low"] < fit["skill"] < fit["ci_high"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [("", "needs game records"), ("--won 2", "both --won and --of"), ("--won 8 --of 7", "0 to 7")],
)
def test_fit_refuses_what_says_nothing(command, line, reason):
    done = command("fit", *line.split())
    assert done.returncode == 2 and reason in done.stderr
