"""The tips do what their words say and no more, and the guide's figures are those of its tips."""

import json
import re
import shlex
from collections import Counter

import numpy as np
import pytest
from browsing import browser  # noqa: F401

import nwsim
from nwsim.ai.tips import LATE, TIPS
from nwsim.analyses.guide import guide_page
from nwsim.box.components import POWERS
from nwsim.engine import actions, state
from nwsim.engine.legality import action_table
from nwsim.language import speaking
from nwsim.views.tips import TIP_WORDS

FEW = {"games": 4000, "jobs": 1}


class Seen:
    """A question, and what a child at the table can tell about it."""

    def __init__(self, game, legal):
        self.game, self.legal, self.asked = game, legal, game.phase
        self.here, self.lives = game.position[game.active], game.lives[game.active]
        self.is_late = game.pile_size <= 5
        self.monsters = [n for n in range(13) if game.face_up >> n & 1]
        self.matched = [n for n in self.monsters if self.powers(n)]

    def powers(self, place):
        return [p for p in range(len(POWERS)) if self.game.tokens[place, p] and self.game.held[p]]

    def jump_to_pay_for(self):
        is_due = self.asked == state.WHO_PAYS and actions.kind_of(self.game.unpaid) == actions.JUMP
        return actions.target_of(self.game.unpaid) if is_due else None

    def fighting_only(self, monsters):
        if self.asked == state.NEXT_STEP:
            return self.legal - ({actions.STOP} if self.here not in monsters else set())
        if actions.FIGHT in self.legal:
            return {actions.FIGHT if self.here in monsters else actions.ROLL}
        return None


# Each gives the actions that its words allow, or None where they say nothing.


def wait_for_a_card(seen):
    if seen.is_late:
        return None
    if seen.jump_to_pay_for() in set(seen.monsters) - set(seen.matched):
        return {actions.PASS}
    return seen.fighting_only(seen.matched)


def mind_the_last_life(seen):
    return wait_for_a_card(seen) if seen.lives == 1 else None


def hurry_at_the_end(seen):
    by_dice = [n for n in seen.monsters if seen.game.can_hit[seen.game.active] >> n & 1]
    return seen.fighting_only(seen.matched + by_dice) if seen.is_late else None


def jump_at_the_end(seen):
    if seen.jump_to_pay_for() is not None:
        return seen.legal - {actions.PASS} if seen.is_late else {actions.PASS}
    jumps = seen.legal & {actions.jump(place) for place in seen.matched}
    return jumps if jumps and seen.is_late and seen.here not in seen.monsters else None


def help_after_a_miss(seen):
    if seen.asked != state.HELP_FIGHT or seen.game.tokens_removed:
        return None
    return seen.legal & {actions.strike(p, seen.here) for p in seen.powers(seen.here)} or None


def keep_cards_after_a_hit(seen):
    return {actions.PASS} if seen.asked == state.HELP_FIGHT and seen.game.tokens_removed else None


def heal_in_time(seen):
    if seen.asked != state.PLAY_CARDS or seen.game.moment != state.TURN_START:
        return None
    lives = list(seen.game.lives)
    weakest = {actions.heal(n) for n, own in enumerate(lives) if own == min(lives) <= 1}
    return seen.legal & weakest or None


def discard_tiles_first(seen):
    discards = [actions.discard(card) for card in (state.CROSSROAD, state.VEGA)]
    return next(({each} for each in discards if each in seen.legal), None)


@pytest.mark.parametrize("tip", TIPS)
def test_a_tip_does_what_it_says_and_leaves_the_rest_to_the_team(tip):
    games = nwsim.VectorGames(16, set={"cards.potion": 0, "cards.book": 0, "rules.draw_on": [1, 2]})
    by_number, step, counts = action_table(games._tables).actions, games.reset(), Counter()
    for _ in range(300):
        tipped, plain = games.choices(f"skilled+{tip}"), games.choices("skilled")
        for lane in range(games.count):
            seen = Seen(games.game(lane), set(by_number[step.masks[lane]].tolist()))
            if (allowed := globals()[tip](seen)) is None:
                assert tipped[lane] == plain[lane]
            else:
                assert by_number[tipped[lane]] in allowed
                counts["changed"] += tipped[lane] != plain[lane]
        step = games.step(np.where(np.arange(games.count) % 4, tipped, games.sample()))
    assert counts["changed"]


@pytest.mark.parametrize("steps", range(1, 7))
def test_a_waiting_hero_walks_to_a_matched_monster_or_keeps_off_the_other(tmp_path, steps):
    cleared = set(nwsim.open_box(None)["board.locations"]) - {"church", "mill"}
    (path := tmp_path / "table.toml").write_text(
        'turn = "keelin"\npile = 20\n'
        'heroes.keelin = { at = "graveyard", cards = ["book"] }\n'
        'heroes.wilko = { at = "library" }\n'
        '[monsters]\nchurch = ["torch"]\nmill = ["book"]\n'
        + "".join(f"{place} = []\n" for place in cleared)
    )
    fixed = {"rules.step_die": [steps] * 6, "rules.draw_on": []}
    played = nwsim.replay(start=path, policy="casual:slips=1+wait_for_a_card", set=fixed)
    fights = [event for event in played.events if event["type"] == "throw"]
    assert fights[0]["location"] == "mill"


def test_every_tip_has_its_words_and_they_name_the_pile_that_is_played():
    assert tuple(TIP_WORDS) == TIPS
    assert set(re.findall(r"\d+", " ".join(w.text for w in TIP_WORDS.values()))) == {str(LATE)}


@pytest.mark.parametrize(
    ("policy", "reason"),
    [("casual+wait", "wait_for_a_card"), ("policies/heal_early.py+heal_in_time", "a plug-in")],
)
def test_a_tip_that_cannot_be_taken_up_is_refused(policy, reason):
    with pytest.raises(nwsim.InputError, match=reason):
        nwsim.simulate(policy=policy, games=1)


def test_a_sweep_of_a_parameter_keeps_the_tips():
    swept = nwsim.sweep({"policy.slips": [0.3]}, policy="casual+heal_in_time", players=3, games=9)
    assert "casual:slips=0.3+heal_in_time" in swept.as_json()["results"][0]["arguments"]


@pytest.fixture(scope="module")
def seated():
    table = {"policy": "casual", "seat": {"wilko": "novice"}, "set": {"cards.skull": 2}}
    return table, nwsim.guide(**table, **FEW)


def test_each_tips_policy_gives_its_figures_for_the_whole_table(seated, command):
    table, guide = seated
    document = guide.as_json()
    rates = [row["win_rate"] for row in document["results"]]
    assert 2 <= len(document["tips"]) <= 5 and rates == sorted(set(rates))
    for tip in document["tips"]:
        again = nwsim.simulate(**table | {"policy": tip["policy"]}, players=3, details=True, **FEW)
        assert again.summary.win_rate[0] == tip["win_rate"]
        assert again.summary.median_minutes[0] == tip["minutes"]
    flags = shlex.split(document["results"][-1]["arguments"])
    row = json.loads(command("run", *flags, "--games", FEW["games"], "--json").stdout)["results"][0]
    assert row["win_rate"] == rates[-1] and row["policy"].count("+") == 2 * len(document["tips"])
    assert f"from winning {rates[0]:.0%} of its games to {rates[-1]:.0%}" in str(guide)
    assert "house rules were played: play with only two skulls, and take out the rest" in str(guide)


def test_a_table_that_no_tip_helps_gets_none(command, tmp_path):
    sheet = tmp_path / "guide.html"
    sure = ("--set", "monsters.tokens_each=0", "--set", "rules.draw_on=[]")
    told = command("guide", *sure, "--games", 50, "--sheet", sheet).stdout
    assert "None of the 6 tips" in told and "None of the 6 tips" in sheet.read_text("utf-8")


def test_a_guide_is_for_one_party():
    with pytest.raises(nwsim.InputError, match="one party"):
        nwsim.guide(players=[2, 3])


@pytest.mark.long
def test_the_tips_lift_a_casual_team_to_55_in_100_and_fit_a_page(browser):  # noqa: F811
    results = nwsim.guide()
    assert results.tips.ci_low.iloc[-1] >= 0.55
    page = browser.new_page()
    rules = "easy+no_rescue_self+experiments/abilities/armoury.toml"
    wordy = nwsim.guide(policy="novice", variant=rules, **FEW)
    for guide, code in ((results, "en"), (results, "nl"), (wordy, "nl")):
        with speaking(code):
            page.set_content(guide_page(guide._answer))
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(prefer_css_page_size=True))) == 1
