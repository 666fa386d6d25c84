import json
import math
from functools import cache

import numpy as np
import pytest

import nwsim
from nwsim.analyses import differences
from nwsim.policy import DEFER, Memory, random_below
from nwsim.stats import paired_interval

EASY = {"monsters.blanks": 13, "monsters.tokens_each": 2}  # novice wins 61%, in short games


class Salt(Memory):
    skips: int = 1
    salted: int


def other_luck(game, box, memory: Salt):
    """Exactly as strong as its base, but it breaks its ties differently."""
    while memory.salted < memory.skips:
        memory.salted += 1 + random_below(memory, 1)
    return DEFER


def twin(skips):
    return nwsim.team("novice", movement=other_luck, parameters={"skips": skips})


def at_most(share, trials):
    """With three standard errors of room for the trials' own luck."""
    return share + 3 * math.sqrt(share * (1 - share) / trials)


def test_it_opens_with_the_verdict_and_keeps_the_definitions_for_the_details(command):
    words = "compare", "casual", "novice", "--players", 3, "--games", 50
    short, long = command(*words).stdout, command(*words, "--details").stdout
    assert short.startswith("3 players: novice is worse than casual")
    assert "dead spell" in long and "dead spell" not in short


def test_the_paired_interval_has_tangos_published_values():
    # Agresti's survey of 1,600 people, asked twice: 86 came to approve and 150 ceased to.
    assert paired_interval(86, 150, 1600) == pytest.approx((-0.059, -0.021), abs=5e-4)
    low, high = paired_interval(0, 0, 100)
    assert -low == high == pytest.approx(3.8415 / 103.8415, abs=1e-5)


@pytest.mark.parametrize(
    ("gain", "loss", "games"), [(0.1, 0.08, 2000), (0.003, 0.0005, 1000), (0.6, 0.01, 50)]
)
def test_the_paired_interval_covers(gain, loss, games):
    counts = np.random.default_rng(1).multinomial(games, [gain, loss, 1 - gain - loss], 3000)
    interval_of = cache(paired_interval)  # many counts recur
    intervals = [interval_of(gains, losses, games) for gains, losses, _ in counts.tolist()]
    assert np.mean([not low <= gain - loss <= high for low, high in intervals]) < at_most(
        0.05, 3000
    )


@pytest.mark.long
def test_intervals_from_real_games_cover_the_true_difference():
    trials, games = 3000, 200
    played = nwsim.compare(
        "novice", "nearest/never/selfish", players=3, set=EASY, games=trials * games
    )
    baseline, policy = (played.games.outcome == "win").to_numpy().reshape(2, trials, games)
    counts = zip((policy & ~baseline).sum(axis=1), (baseline & ~policy).sum(axis=1), strict=True)
    low, high = np.transpose([paired_interval(*pair, games) for pair in counts])
    truth = played.differences.difference[0]
    assert 0.03 < np.mean((truth < low) | (truth > high)) < at_most(0.05, trials)


@pytest.mark.long
@pytest.mark.parametrize("until_decided", [False, True])
def test_equal_policies_with_different_luck_are_rarely_called_different(until_decided):
    teams, alarms, trials = [twin(skips) for skips in (1, 2, 3)], 0, 200
    options = {"players": 3, "set": EASY, "keep_games": False, "until_decided": until_decided}
    for seed in range(trials):
        games = 4000 if until_decided else 500
        pairs = nwsim.compare(*teams, games=games, seed=seed, **options).as_json()["differences"]
        assert all(pair["only_row_won"] and pair["only_baseline_won"] for pair in pairs)
        alarms += any(pair["verdict"] in ("better", "worse") for pair in pairs)
    assert alarms / trials < at_most(0.05, trials)


@pytest.mark.slow
def test_pairing_saves_half_the_games_for_close_settings_of_skilled():
    games = nwsim.compare("skilled", "skilled:fight_on=0.3", players=3, games=10_000).games
    won = (games.outcome == "win").to_numpy(float).reshape(2, -1)
    assert (won[0] != won[1]).any()
    assert won.var(axis=1).sum() / (won[0] - won[1]).var() > 2  # measured: 2.5, give or take 0.07


def test_the_difference_and_its_examples_come_from_the_games(monkeypatch):
    monkeypatch.setattr(differences, "MOST_GAMES_HELD", 7)
    comparison = nwsim.compare("casual", "skilled", players=2, games=100)
    baseline, policy = (comparison.games.outcome == "win").to_numpy().reshape(2, -1)
    row = comparison.differences.iloc[0]
    assert (row.policy, row.baseline, row.verdict) == ("skilled", "casual", "better")
    assert row.difference == pytest.approx(policy.mean() - baseline.mean())
    assert row.games_gained == np.flatnonzero(policy & ~baseline)[:3].tolist()
    assert row.games_lost == np.flatnonzero(baseline & ~policy)[:3].tolist()


def test_more_comparisons_widen_each_interval():
    one = nwsim.compare("novice", "casual", players=3, games=500).differences.iloc[0]
    four = nwsim.compare("novice", "casual", "random", games=500).differences.iloc[2]
    assert one.difference == four.difference
    assert four.ci_low < one.ci_low < one.ci_high < four.ci_high


def test_until_decided_stops_at_a_known_sign_or_within_the_margin():
    def decided(*policies, **options):
        comparison = nwsim.compare(*policies, players=3, until_decided=True, set=EASY, **options)
        return tuple(comparison.differences.iloc[0][["verdict", "games"]])

    assert decided("novice", "random") == ("worse", 500)
    verdict, games = decided("novice", twin(1), margin="2%")
    assert verdict == "equal"
    assert 500 < games <= 32_000
    words = repr(nwsim.compare("novice", twin(1), players=3, margin="9%", games=500, set=EASY))
    assert "are equal to within 9 points" in words
    assert decided("novice", twin(1), games=700) == ("undecided", 700)


def test_the_command_gives_verdicts_in_words_and_as_json(command):
    options = ("compare", "casual", "skilled", "--policy", "casual", "--games", 200)
    text = command(*options).stdout
    assert "3 players: skilled is better than casual: +" in text
    assert "casual and casual are equal by construction" in text
    assert "games that the other lost" in text
    assert "Assumed" in text
    document = json.loads(command(*options, "--json").stdout)
    assert (len(document["results"]), len(document["differences"])) == (6, 4)
    wanted = {"players", "variant", "policy", "baseline", "difference", "ci_low", "ci_high"}
    assert wanted <= set(document["differences"][0])


@pytest.mark.parametrize("policies", [[], ["casual"]])
def test_a_comparison_needs_two(command, policies):
    done = command("compare", *policies)
    assert done.returncode == 2
    assert "at least two policies" in done.stderr
