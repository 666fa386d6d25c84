"""The analyses, their details and their pages, with abilities and with four heroes."""

from collections import Counter

import pytest
from folders import EXPANSIONS

import nwsim
from nwsim.box.contents import open_box
from nwsim.errors import InputError
from nwsim.studies.files import read_manifest
from nwsim.views.glossary import glossary

QUICK = {"policy": "casual", "games": 40}
# One card that both throws again and strikes, and wounds that can take more lives than are left.
ROUGH = {
    "cards": {"lucky": 8, "ambush": 3},
    "abilities.lucky": {"card": "lucky", "when": "played", "rethrow": True, "strike": 1},
    "abilities.ambush": {"card": "ambush", "when": "drawn", "lives": -2, "on": "all"},
    "abilities.cure": {"when": "defeat", "lives": 1, "on": "all"},
    "abilities.night": {"when": "quiet", "turns": 4, "burn": 1},
    "monsters.kinds.troll": 6,
}


def example(*names):
    return "+".join(str(EXPANSIONS / f"{name}.toml") for name in names)


def counted_from_replays(games, **options):
    """Apart from the engine's own counting: by the lives on the table around each event."""
    lost, deaths, by_cards = Counter(), 0, 0
    for game in range(games):
        replay = nwsim.replay(game, **options)
        before, cause = dict.fromkeys(replay._setup.heroes, 3), ""
        for event, pieces in replay._frames():
            if event["type"] == "lose_life" and (cause := event["cause"]) == "ability":
                lost[event["hero"]] += before[event["hero"]] - event["lives"]
            before = pieces.lives
        deaths += replay.outcome == "all_dead" and cause == "ability"
        by_cards += sum(line.count(",") + line.count(" and ") + 1 for line in card_takings(replay))
    return lost, deaths, by_cards


def card_takings(replay):
    return [
        line.partition(";")[0] for line in repr(replay).splitlines() if "The card takes" in line
    ]


@pytest.mark.slow
def test_the_details_count_what_the_replays_show(tmp_path):
    options, games = {"players": 3, "policy": "random", "set": ROUGH}, 12
    results = nwsim.simulate(games=games, details=True, out=tmp_path / "study", **options)
    lost, deaths, by_cards = counted_from_replays(games, **options)
    assert deaths
    for details in (results.details, nwsim.load(tmp_path / "study").details):
        heroes = details.heroes.set_index("hero")
        assert (heroes.lives_to_abilities * games).round().to_dict() == lost
        assert round(heroes.tokens_by_cards.sum() * games) == by_cards
        assert details.endings.deaths_by_ability.tolist() == [deaths]
        assert details.cards.set_index("card").played["lucky"] > 0
    assert "on an ability" in repr(results)


@pytest.mark.slow
def test_a_diagnosis_counts_the_lives_that_abilities_take():
    options = {"players": 3, "policy": "random", "set": ROUGH, "games": 12}
    (found,) = nwsim.diagnose(**options)._answer.diagnoses
    heroes = nwsim.simulate(details=True, **options).details.heroes
    assert found.danger.to_abilities == pytest.approx(heroes.lives_to_abilities.sum())
    assert sum(found.danger.by_space) == pytest.approx(
        heroes.filter(like="lives_to").sum().sum(), abs=0.01
    )


@pytest.mark.slow
def test_a_trace_has_the_events_of_the_replay():
    options = {"players": 3, "policy": "random", "set": ROUGH}
    events = nwsim.trace(games=6, **options).events
    told = [event for game in range(6) for event in nwsim.replay(game, **options).events]
    events = events[events.type != "token"]
    assert events.type.tolist() == [event["type"] for event in told]
    for column in ("card", "ability", "kind", "cause"):
        assert events[column].dropna().tolist() == [e[column] for e in told if column in e] != []


def test_a_box_that_lacks_what_is_varied_plays_once_beside_the_others(tmp_path):
    vary = {"abilities.nightfall.turns": [1, 2, 3]}
    results = nwsim.sweep(vary, variant=example("nightfall"), players=3, out=tmp_path, **QUICK)
    assert results.summary.variant.tolist() == ["standard", *["nightfall"] * 3]
    assert "This box does not have what is varied" in results._answer.findings()[0]
    assert "standard" in repr(results)
    terms = glossary(results._answer.rows, read_manifest(tmp_path))
    assert terms["nightfall"] == "Compared with standard: add nightfall, as told below."


def test_a_variant_that_alone_has_the_heroes_is_not_compared():
    with pytest.raises(InputError, match="only one box has these heroes"):
        nwsim.compare(by="variant", players=4, variant=example("fourth"), **QUICK)


@pytest.mark.parametrize("by", ["players", "variant"])
def test_a_row_with_nothing_to_compare_it_to_still_plays(by):
    results = nwsim.compare(by=by, players=[3, 4], variant=example("fourth"), **QUICK)
    assert results.summary.games.tolist() == [QUICK["games"]] * 3
    assert len(results.differences) == 1


def test_sensitivity_weighs_new_cards_kinds_and_abilities():
    results = nwsim.sensitivity(players=3, set=ROUGH, policy="casual", games=10)
    weighed = {(each.key, each.change) for each in results._answer.sensitivities}
    assert weighed >= {
        *(("cards.lucky", "more"), ("monsters.kinds.troll", "fewer")),
        *(("abilities.night.turns", "more"), ("abilities.cure", "off")),
    }
    assert "the ability that matters most" in " ".join(results._answer.findings())


def test_what_no_game_will_show_gets_a_notice(command):
    spook = ("--set", "abilities.spook.card=spook", "--set", "abilities.spook.when=drawn")
    given = ("run", "--games", "5", "--variant", example("fourth"), *spook)
    said = command(*given, "--set", "abilities.spook.burn=1").stderr
    assert "'spook' has no count" in said
    assert "'ava' does not play here" in said
    given += ("--set", "abilities.spook.burn=1", "--set", "cards.spook=0", "--players", "3,4")
    assert "new" not in command(*given).stderr


def test_a_shown_box_says_its_additions_and_reads_back(command, tmp_path):
    odd = tmp_path / "odd.toml"
    odd.write_text(
        'cards."é $x" = 2\nmonsters.kinds."big [b]" = 1\n'
        'abilities."a {wish}" = { card = "é $x", when = "drawn", lives = 1 }\n',
        encoding="utf-8",
    )
    variant = f"{example('fourth', 'powers')}+{odd}"
    shown = command("box", "show", "--variant", variant, "--players", "4").stdout
    assert "# Ava is a new hero" in shown
    assert "# When a hero draws the é $x card, that hero gains one life." in shown
    (file := tmp_path / "shown.toml").write_text(shown, encoding="utf-8")
    assert open_box(file).values == nwsim.replay(0, players=4, variant=variant)._setup.box.values
    checked = command("box", "check", str(file)).stdout
    assert "can also be played with four" in checked
    assert "one is of the kind big [b]." in checked


@pytest.mark.slow
def test_a_report_on_four_heroes_says_what_is_added(tmp_path):
    variant = example("fourth", "trolls")
    results = nwsim.compare(by="players", players=[3, 4], variant=variant, out=tmp_path, **QUICK)
    assert results.summary.players.tolist() == [3, 3, 4]
    assert results.details.heroes.query("row == 2").hero.tolist()[-1] == "ava"
    page = nwsim.report(tmp_path).read_text(encoding="utf-8")
    additions = page.partition('id="additions"')[2].partition("</dl>")[0]
    for text in ("Ava is a new hero", "three are of the kind troll", "every hero gains one life"):
        assert text in additions


@pytest.mark.long
def test_the_sheet_for_four_says_the_abilities_of_the_box_and_of_the_variant(tmp_path):
    box, sheet = tmp_path / "ours.toml", tmp_path / "sheet.html"
    box.write_text('abilities.paws = { hero = "wilko", when = "roll", steps = 2 }')
    nwsim.levels(box=box, variant=example("fourth", "ambush"), players=4, games=10, sheet=sheet)
    page = sheet.read_text(encoding="utf-8")
    for text in ("In your box, paws: When Wilko", "New ability herb: when", "Ava joins as a new"):
        assert text in page
