"""The engine's games, replayed by a referee that shares no code with it."""

import ast
import random
import sys
from collections import defaultdict
from itertools import combinations, islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_boxes import random_box
from referee import Foul, judge
from strategies import FOUR, boxes, random_expansion, random_party

from nwsim.ai.catalogue import catalogue
from nwsim.ai.teams import team_for
from nwsim.box.abilities import EFFECTS, MOMENTS
from nwsim.box.contents import lay_over, standard_box
from nwsim.box.layers import settings_layer
from nwsim.games.events import named_events
from nwsim.play.chunks import Chunk, play_chunk

SEED = 20
ALL = ("keelin", "vladimir", "wilko")
PARTIES = [ALL, *combinations(ALL, 2)]
OUTCOMES = ("win", "all_dead", "out_of_cards", "stalled")
TEAMS = ("random", "novice", "casual", "family", "skilled")
ROLES = ("movement", "crossroads", "sharing")
STANDARD = standard_box().values
FLIPS = {key: not value for key, value in STANDARD.items() if key.startswith("readings.")}


def box_with(changes):
    return lay_over(standard_box(), settings_layer(changes))


def games(box, heroes, policy, count, seed=SEED):
    """Yields the events of each game, and its record from a run that nobody watches."""
    team = team_for(policy)
    records = play_chunk(Chunk(box, heroes, team, seed, 0, count)).records
    for number, (outcome, *measures) in enumerate(records):
        log = play_chunk(Chunk(box, heroes, team, seed, number, 1, watched=True)).log
        yield named_events(log, box, heroes), (OUTCOMES[outcome], *measures)


def replay(box, heroes, policy, count, seed=SEED):
    """Judges the games, and returns the events of each."""
    judged = []
    for number, (events, record) in enumerate(games(box, heroes, policy, count, seed)):
        try:
            result = judge(box.values, heroes, events)
        except Foul as foul:
            lead_up = "\n".join(map(str, events[max(0, foul.index - 8) : foul.index + 1]))
            pytest.fail(f"{policy}, {heroes}, seed {seed}, game {number}: {foul}\n{lead_up}")
        assert result == record
        judged.append(events)
    return judged


def test_the_referee_imports_only_itself_and_the_standard_library():
    imported = set()
    for path in (Path(__file__).parent / "referee").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module)
    assert imported
    assert imported <= sys.stdlib_module_names


# The engine's games are legal.


@pytest.mark.slow
@pytest.mark.parametrize("heroes", PARTIES, ids="+".join)
@pytest.mark.parametrize("team", TEAMS)
def test_every_team_and_party(team, heroes):
    replay(standard_box(), heroes, team, 30)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("role", "name"), [(role, name) for role in ROLES for name in catalogue().policies[role]]
)
def test_every_policy(role, name):
    # Random partners ask for jumps and tiles, and lead the policy into odd positions.
    policy = "/".join(name if other == role else "random" for other in ROLES)
    replay(standard_box(), ALL, policy, 15)
    replay(standard_box(), ALL[1:], policy, 15)


@pytest.mark.parametrize("team", TEAMS)
@pytest.mark.parametrize("reading", [*FLIPS, "all"])
def test_every_reading(reading, team):
    box = box_with(FLIPS if reading == "all" else {reading: FLIPS[reading]})
    replay(box, ALL, team, 10)
    replay(box, ALL[:2], team, 10)


HOUSE_RULES = [
    {"rules.duds": ["skull", "nightwatch"]},
    {"heroes.wilko.extra_lives": 2},
    {"rules.revive_after": 2},
    {"rules.revive_after": 1, "heroes.vladimir.extra_lives": 1, "rules.duds": ["vega", "book"]},
]


@pytest.mark.parametrize("team", TEAMS)
@pytest.mark.parametrize("rules", HOUSE_RULES, ids=str)
def test_every_house_rule(rules, team):
    replay(box_with(rules), ALL, team, 8)
    replay(box_with(rules), ALL[1:], team, 8)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(40))
def test_plausible_boxes(number):
    heroes = PARTIES[number % len(PARTIES)]
    box = random_box(random.Random(number), heroes)
    for team in TEAMS:
        replay(box, heroes, team, 2, seed=number)


@pytest.mark.slow
@settings(max_examples=250)
@given(boxes(), st.sampled_from(TEAMS), st.integers(0, 2**31))
def test_odd_boxes(box_and_heroes, team, seed):
    box, heroes = box_and_heroes
    replay(box, heroes, "random", 2, seed)
    replay(box, heroes, team, 1, seed + 1)


@pytest.mark.parametrize(
    ("changes", "outcome", "count"),
    [
        ({"monsters.tokens_each": 0}, "win", 10),
        ({"monsters.blanks": 13, "monsters.tokens_each": 1}, "win", 20),
        ({"rules.lives": 1, "cards.skull": 40}, "all_dead", 100),
        ({"rules.draw_on": [1, 2, 3, 4, 5, 6]}, "out_of_cards", 40),
        ({"rules.step_die": ["blank", 1, 2]}, "out_of_cards", 20),
        ({"rules.step_die": ["blank", "blank"], "cards.vega": 0}, "stalled", 1),
    ],
    ids=str,
)
def test_every_ending(changes, outcome, count):
    played = replay(box_with(changes), ALL, "random", count)
    assert outcome in {events[-1]["outcome"] for events in played}


def random_mix(number):
    rng = random.Random(number)
    settings = {key: rng.random() < 0.5 for key in FLIPS} | random_expansion(rng)
    settings["tokens.potion"] = 15  # enough if two of the rulebook's heroes are absent
    settings["monsters.tokens_each"] = rng.choice([0, 1, 2, 2, 3, 3])
    settings["rules.draw_on"] = rng.choice([[1], [1, 2, 3]])
    settings["rules.hand_limit"] = rng.choice([3, 4])
    return box_with(settings), random_party(rng)


# The event that shows an effect at work. The others show only in what the referee then expects.
SHOWN_BY = {"lives": ("gain_life", "lose_life"), "strike": ("remove",)}
SHOWN_BY |= {effect: (effect,) for effect in ("rethrow", "draw", "burn")}


def effects_seen(box, events):
    """Yields the moment, the owner and each effect of the abilities that really acted."""
    abilities = {ability.name: ability for ability in box.abilities}
    for index, event in enumerate(events):
        if event["type"] == "ability":
            ability = abilities[event["ability"]]
            for effect in ability.effects:
                if effect not in SHOWN_BY or events[index + 1]["type"] in SHOWN_BY[effect]:
                    yield ability.when, ability.owners[0], effect


@pytest.mark.parametrize(
    "mixes", [range(64), pytest.param(range(64, 500), marks=pytest.mark.long)], ids=["few", "many"]
)
def test_random_mixes_of_abilities(mixes):
    owners, moments, parties = defaultdict(set), defaultdict(set), set()
    for number in mixes:
        box, heroes = random_mix(number)
        parties.add(len(heroes))
        for team, count in (("random", 2), (TEAMS[1 + number % 4], 1)):
            for events in replay(box, heroes, team, count, seed=number):
                for when, owner, effect in effects_seen(box, events):
                    owners[when].add(owner)
                    moments[effect].add(when)
    assert owners == {when: set(allowed) for when, allowed in MOMENTS.items()}
    assert moments == {name: set(effect.moments) for name, effect in EFFECTS.items()}
    assert parties == {2, 3, 4}


@pytest.mark.long
def test_expert_plays_random_mixes_of_abilities():
    for number in range(30):
        replay(*random_mix(number), "expert:effort=low", 1, seed=number)


@pytest.mark.slow
@settings(max_examples=100)
@given(boxes(expanded=True), st.sampled_from(TEAMS), st.integers(0, 2**31))
def test_odd_boxes_with_abilities(box_and_heroes, team, seed):
    box, heroes = box_and_heroes
    replay(box, heroes, "random", 2, seed)
    replay(box, heroes, team, 1, seed + 1)


# Faults planted in the rules: the engine plays by one value and the referee judges by another.

SHORT_PILE = {"rules.draw_on": [1, 2, 3, 4, 5, 6]}
MISREADINGS = [
    # Played by, judged by, and a reason that the referee must give.
    ({"readings.turn_back": True}, {}, "a walk may not turn back"),
    ({"readings.may_wait": True}, {}, "a living hero may not wait"),
    ({"readings.cards_outside_fights": True}, {}, "that card needs a fight"),
    ({"readings.die_clears_all": True}, {}, "turn is due"),
    ({}, {"readings.die_clears_all": True}, "remove is due"),
    ({}, {"readings.monsters_block": True}, "throw is due"),
    ({}, {"readings.dead_must_roll": True}, "a dead hero must roll"),
    ({}, {"readings.rescue_self": False}, "the fighter's cards are barred"),
    ({"readings.rescue_self": False}, {}, "throw is due"),
    ({"readings.jump_after_roll": True}, {}, "only a crossroad card fits in a walk"),
    (SHORT_PILE, {**SHORT_PILE, "readings.win_after_last_card": False}, "end is due"),
    ({**SHORT_PILE, "readings.win_after_last_card": False}, SHORT_PILE, "turn is due"),
    ({"rules.duds": ["skull"]}, {}, "lose_life is due"),
    ({}, {"rules.duds": ["bandage"]}, "the card is not held"),
    ({"rules.revive_after": 3}, {"rules.revive_after": 2}, "revive is due"),
    ({"rules.revive_after": 2}, {}, "roll is due"),
    ({"heroes.wilko.extra_lives": 1}, {}, "lives must be 2"),
    ({"rules.lives": 2}, {}, "lives must be 2"),
    ({"rules.max_lives": 4}, {}, "the hero is unhurt"),
    ({"rules.opening_cards": 2}, {}, "hero must be keelin"),
    ({"rules.opening_cards": 4}, {}, "hero must be vladimir"),
    ({"rules.hand_limit": 5}, {}, "discard is due"),
    ({"rules.hand_limit": 3}, {}, "step is due"),
    ({"rules.step_die": [1, 2, 3, 4, 5, 7]}, {}, "the step die has no such face"),
    ({"rules.draw_on": []}, {}, "draw is due"),
    ({"rules.draw_on": [1, 2]}, {}, "step is due"),
    ({"monsters.tokens_each": 2}, {}, "wrong number of tokens"),
    ({"monsters.blanks": 1}, {}, "no blank is left"),
    ({}, {"monsters.cards": 5, "monsters.blanks": 8}, "no monster card is left"),
    ({"tokens.fang": 6}, {}, "those tokens are not left"),
    ({"cards.nightwatch": 2}, {}, "the pile has no such card"),
    ({"cards.skull": 5, **SHORT_PILE}, SHORT_PILE, "the pile has no such card"),
    ({"cards.skull": 3, **SHORT_PILE}, SHORT_PILE, "draw is due"),
    ({"heroes.wilko.dice": [["fang", "book"]]}, {}, "wrong number of dice"),
    ({"heroes.wilko.dice": [["fang", "blood"]] * 2}, {}, "a die has no such face"),
    ({"board.crossroads.ne": ["n", "e"]}, {}, "a tile only turns"),
]


def reasons(values, heroes, event_lists):
    for events in event_lists:
        try:
            judge(values, heroes, events)
        except Foul as foul:
            yield foul.reason


@pytest.mark.parametrize(("played", "judged", "reason"), MISREADINGS, ids=str)
def test_a_wrong_rule_is_caught(played, judged, reason):
    event_lists = (events for events, _ in games(box_with(played), ALL, "random", 200))
    assert reason in reasons(box_with(judged).values, ALL, event_lists)


@pytest.mark.parametrize(
    ("played", "reason"),
    [
        ({"monsters.blanks_per_absent_hero": 6}, "no blank is left"),
        # With the powers swapped, the engine leaves fangs in the game and takes feathers out.
        ({"heroes.wilko.power": "feather", "heroes.keelin.power": "fang"}, "the pile has no"),
        ({"heroes.wilko.power": "feather", "heroes.keelin.power": "fang"}, "those tokens are not"),
    ],
    ids=str,
)
def test_a_wrong_set_up_for_two_is_caught(played, reason):
    event_lists = (events for events, _ in games(box_with(played), ALL[:2], "random", 200))
    assert any(found.startswith(reason) for found in reasons(STANDARD, ALL[:2], event_lists))


# Faults planted in the events of legal games.

FORCED = (
    *("draw", "turn", "roll", "wait", "step", "turn_up", "throw"),
    *("remove", "defeat", "lose_life", "discard", "end"),
)


@pytest.fixture(scope="module")
def legal_games():
    return [events for events, _ in games(standard_box(), ALL, "random", 30)]


def assert_all_caught(legal_games, kind, tamper, values=STANDARD, heroes=ALL):
    """Replaces the first and last event of this type in each game by what tamper makes of it."""
    tampered = []
    for events in legal_games:
        found = [index for index, event in enumerate(events) if event["type"] == kind]
        for index in found[:1] + found[1:][-1:]:
            tampered.append([*events[:index], *tamper(events[index]), *events[index + 1 :]])
    tampered = list(islice(tampered, 12))
    assert len(tampered) == 12
    assert len(list(reasons(values, heroes, tampered))) == 12


@pytest.mark.parametrize("kind", FORCED)
def test_a_dropped_event_is_caught(legal_games, kind):
    assert_all_caught(legal_games, kind, lambda event: [])


@pytest.mark.parametrize("kind", FORCED)
def test_a_repeated_event_is_caught(legal_games, kind):
    assert_all_caught(legal_games, kind, lambda event: [event, event])


@pytest.mark.parametrize(
    ("kind", "field"),
    [
        *((kind, "hero") for kind in FORCED if kind not in ("remove", "defeat", "end")),
        *((kind, "location") for kind in ("turn_up", "throw", "remove", "defeat")),
        *((kind, "turn") for kind in ("turn", "play", "end")),
        *[("lose_life", "lives"), ("lose_life", "cause"), ("end", "outcome")],
        *[("remove", "power"), ("discard", "card"), ("play", "holder"), ("step", "space")],
    ],
)
def test_a_changed_event_is_caught(legal_games, kind, field):
    assert_all_caught(legal_games, kind, lambda event: [{**event, field: "other"}])


# Faults planted in abilities, in both of those ways.

EXPANSION = {
    "cards": {"trap": 3, "charm": 4, "cloak": 4, "joker": 4, "boots": 4, "tonic": 4},
    "monsters.kinds.troll": 6,
    "heroes.ava.dice": [["book", "torch", "fang"]],
    "abilities": {
        "trap": {"card": "trap", "when": "drawn", "lives": -1, "on": "all"},
        "charm": {"card": "charm", "when": "played", "rethrow": True},
        "cloak": {"card": "cloak", "when": "played", "shield": True},
        "joker": {"card": "joker", "when": "played", "strike": 2},
        "boots": {"card": "boots", "when": "played", "steps": 2},
        "tonic": {"card": "tonic", "when": "played", "lives": 1},
        "paws": {"hero": "ava", "when": "roll", "steps": 1},
        "club": {"monster": "troll", "when": "wound", "lives": -1},
        "mist": {"when": "miss", "shield": True, "uses": 2},
        "loot": {"when": "reveal", "draw": 1},
        "cure": {"when": "defeat", "lives": 1, "on": "all"},
        "dusk": {"when": "quiet", "turns": 3, "burn": 1},
    },
}
EXPANDED = box_with(EXPANSION).values


@pytest.fixture(scope="module")
def expanded_games():
    return replay(box_with(EXPANSION), FOUR, "random", 40)


@pytest.mark.parametrize(
    ("key", "value", "reason"),
    [
        ("abilities.trap.on", "hero", "hero must be"),
        ("abilities.trap.lives", -2, "lives must be"),
        ("abilities.charm.rethrow", False, "the card changes nothing"),
        ("abilities.charm.uses", 0, "the card changes nothing"),
        ("abilities.cloak.strike", 1, "remove is due"),
        ("abilities.joker.strike", 1, "turn is due"),
        ("abilities.joker.strike", 3, "remove is due"),
        ("abilities.joker.shield", True, "a token has been removed"),
        ("abilities.boots.steps", 3, "step is due"),
        ("abilities.tonic.steps", 1, "no walk is to come"),
        ("abilities.tonic.shield", True, "that card needs a fight"),
        ("abilities.paws.steps", 2, "step is due"),
        ("abilities.paws.hero", "wilko", "ability is due"),
        ("abilities.club.monster", None, "ability is due"),
        ("abilities.mist.shield", False, "lose_life is due"),
        ("abilities.mist.uses", 3, "ability is due"),
        ("abilities.mist.uses", 1, "lose_life is due"),
        ("abilities.loot.draw", 2, "draw is due"),
        ("abilities.cure.when", "reveal", "ability must be cure"),
        ("abilities.dusk.turns", 2, "ability is due"),
        ("abilities.dusk.turns", 4, "roll is due"),
        ("abilities.dusk.burn", 2, "burn is due"),
        ("monsters.kinds.troll", 1, "no monster of that kind is left"),
        ("monsters.kinds.troll", 12, "no monster of that kind is left"),
        ("cards.joker", 1, "the pile has no such card"),
        ("heroes.ava.dice", [["book", "torch"]], "a die has no such face"),
    ],
    ids=str,
)
def test_a_wrong_ability_is_caught(expanded_games, key, value, reason):
    found = reasons(EXPANDED | {key: value}, FOUR, expanded_games)
    assert any(each.startswith(reason) for each in found)


@pytest.mark.parametrize("copies", [0, 2])
@pytest.mark.parametrize("kind", ["ability", "gain_life", "burn", "rethrow"])
def test_a_dropped_or_repeated_event_of_an_ability_is_caught(expanded_games, kind, copies):
    assert_all_caught(expanded_games, kind, lambda event: [event] * copies, EXPANDED, FOUR)


@pytest.mark.parametrize(
    ("kind", "field"),
    [
        *((kind, "hero") for kind in ("ability", "gain_life", "rethrow")),
        *[("ability", "ability"), ("gain_life", "lives"), ("burn", "card"), ("turn_up", "kind")],
        *[("rethrow", "location"), ("rethrow", "faces"), ("lose_life", "cause")],
    ],
)
def test_a_changed_event_of_an_ability_is_caught(expanded_games, kind, field):
    assert_all_caught(expanded_games, kind, lambda e: [{**e, field: "other"}], EXPANDED, FOUR)


# Fouls that depend on the position, scripted on a small board:
#
#     home - (0, 1) - inn - (1, 1) - x - mill        x lies open to the west and the east,
#                                    |               and has no road to the north
#                                   well

PAIR = ALL[:2]
SMALL = {
    **{key: value for key, value in STANDARD.items() if not key.startswith("board.")},
    "rules.lives": 1,
    "board.start": "home",
    "board.locations": ("inn", "mill", "well"),
    "board.roads": (("home", "inn", 1), ("inn", "x.w", 1), ("x.e", "mill", 0), ("x.s", "well", 0)),
    "board.crossroads.x": ("e", "w"),
}
FIELDS = {
    "draw": ("hero", "card"),
    "lay": ("crossroad", "open"),
    "turn": ("hero",),
    "roll": ("hero", "pips"),
    "wait": ("hero",),
    "step": ("hero", "space"),
    "turn_up": ("hero", "location", "monster", "tokens"),
    "throw": ("hero", "location", "faces"),
    "remove": ("location", "power"),
    "lose_life": ("hero", "lives", "cause"),
    "discard": ("hero", "card"),
    "refuse": ("card",),
    "open_fight": ("hero", "location"),
    "ability": ("ability", "hero"),
    "bandage": ("holder", "hero"),
    "vega": ("holder", "hero", "location"),
    "crossroad": ("holder", "crossroad", "open"),
    "book": ("holder", "location"),
}
K, V = PAIR
DEAL = [
    *(("draw", K, card) for card in ("bandage", "vega", "crossroad")),
    *(("draw", V, card) for card in ("book", "vega", "crossroad")),
]
AT_INN = [("turn", K), ("roll", K, 3), ("step", K, [0, 1]), ("step", K, "inn")]
SHOWN = [*AT_INN, ("turn_up", K, "inn", True, ["book", "torch", "sword"])]
MISSED = [*SHOWN, ("throw", K, "inn", ["potion", "potion"])]
K_DEAD = [*MISSED, ("lose_life", K, 0, "fight"), ("turn", V)]
K_HIT = [*SHOWN, ("throw", K, "inn", ["book", "potion"]), ("remove", "inn", "book"), ("turn", V)]
V_STEPS = [("roll", V, 2), ("step", V, [0, 1]), ("step", V, "inn")]
V_HITS = [*V_STEPS, ("throw", V, "inn", ["torch", "potion"]), ("remove", "inn", "torch")]
V_PASSES = [("roll", V, 6), ("step", V, [0, 1]), ("step", V, "inn"), ("step", V, [1, 1])]
REVIVED_LATE = [*K_DEAD, *V_HITS, ("turn", K), ("roll", K, 1), ("draw", K, "book")]
REVIVED_LATE += [("bandage", K, K)]
V_WAITING = [("turn", K), ("vega", K, V, "mill"), *K_HIT[1:]]
NO_RESCUE, JUMPS = {"readings.rescue_self": False}, {"readings.jump_after_roll": True}
V_OPENS = [*SHOWN, ("throw", K, "inn", ["torch", "potion"]), ("remove", "inn", "torch")]
V_OPENS += [("turn", V), *V_STEPS, ("open_fight", V, "inn")]
V_STRUCK = [*V_OPENS, ("book", V, "inn"), ("remove", "inn", "book")]
V_STRUCK += [("throw", V, "inn", ["potion", "potion"])]
SCRIPTS = {
    # The last line of each is the foul.
    "another's card before the throw": (
        [*SHOWN, ("open_fight", K, "inn"), ("book", V, "inn")],
        "only the fighter's cards",
        NO_RESCUE,
    ),
    "a bandage before the throw": ([*V_OPENS, ("bandage", K, K)], "before a throw", NO_RESCUE),
    "a life lost after an own card": (
        [*V_STRUCK, ("lose_life", V, 0, "fight")],
        "turn is due",
        NO_RESCUE,
    ),
    "a miss after an own card": (
        [*V_STRUCK, ("ability", "mist", V)],
        "turn is due",
        NO_RESCUE | {"abilities.mist.when": "miss", "abilities.mist.shield": True},
    ),
    "another's jump after a roll": (
        [*AT_INN[:2], ("vega", K, V, "mill")],
        "only the hero who rolled",
        JUMPS,
    ),
    "a walk after a jump": (
        [*AT_INN[:2], ("vega", K, K, "mill"), ("step", K, "x")],
        "turn_up is due",
        JUMPS,
    ),
    "a dead hero's jump after a roll": (
        [*K_DEAD, *V_HITS, ("turn", K), ("roll", K, 2), ("vega", K, K, "mill")],
        "turn is due",
        JUMPS,
    ),
    "abilities out of order": (
        [*AT_INN[:2], ("ability", "b", K)],
        "ability must be a",
        {"abilities.b.when": "roll", "abilities.a.when": "roll"},
    ),
    "a throw of the killed": (
        [*SHOWN, ("ability", "fright", K), ("lose_life", K, 0, "ability"), MISSED[-1]],
        "turn is due",
        {"abilities.fright.when": "reveal", "abilities.fright.lives": -1},
    ),
    "passing a face-down card": ([*AT_INN, ("step", K, [1, 1])], "turn_up is due"),
    "a skipped fight": ([*SHOWN, ("turn", V)], "throw is due"),
    "a card before the throw": ([*SHOWN, ("book", V, "inn")], "throw is due"),
    "a blank's tokens": ([*AT_INN, ("turn_up", K, "inn", False, ["book"])], "stay unseen"),
    "a jump in a fight": ([*MISSED, ("vega", K, K, "mill")], "does not fit in a fight"),
    "a card on another fight": ([*MISSED, ("book", V, "mill")], "the fight is elsewhere"),
    "another hero's card": ([*MISSED, ("book", K, "inn")], "not held"),
    "a card with no token": ([*K_HIT[:-1], ("book", V, "inn")], "no such token"),
    "a fight from afar": ([*K_HIT, ("throw", V, "inn", ["book", "book"])], "roll is due"),
    "an extra step": ([*K_HIT, *V_STEPS, ("step", V, [1, 1])], "throw is due"),
    "a short walk": ([*K_HIT, *V_PASSES, ("turn", K)], "step is due"),
    "a fight after a roll": (
        [*K_HIT, *V_HITS, ("turn", K), ("roll", K, 2), ("throw", K, "inn", ["book", "book"])],
        "step is due",
    ),
    "a closed side": (
        [*K_HIT, *V_PASSES, ("step", V, "x"), ("step", V, "well")],
        "no open road",
    ),
    "a tile turned far from it": ([*AT_INN[:3], ("crossroad", K, "x", "ns")], "at no crossroad"),
    "a tile turned to no effect": ([("turn", K), ("crossroad", K, "x", "we")], "same roads"),
    "a jump in a walk": ([*K_HIT, *V_PASSES, ("vega", V, V, "mill")], "only a crossroad card"),
    "a jump asked for in a walk": ([*K_HIT, *V_PASSES, ("refuse", "vega")], "cannot be asked"),
    "a jump to the start": ([*K_HIT, ("vega", V, K, "home")], "ends on a location"),
    "a jump on the spot": ([*K_HIT, ("vega", V, K, "inn")], "there already"),
    "a roll after a jump": ([("turn", K), ("vega", V, K, "inn"), ("roll", K, 2)], "turn_up is due"),
    "a dead hero's jump": ([*K_DEAD, ("vega", V, K, "mill")], "only a living hero"),
    "a dead hero's fight": (
        [*K_DEAD, *V_HITS, ("turn", K), ("throw", K, "inn", ["book", "book"])],
        "roll is due",
    ),
    "a walk after a late revival": ([*REVIVED_LATE, ("step", K, [1, 1])], "turn is due"),
    "a jump after a late revival": ([*REVIVED_LATE, ("vega", K, K, "mill")], "may not jump"),
    "a roll from a face-down card": ([*V_WAITING, ("roll", V, 2)], "turn_up is due"),
    "a jump from a face-down card": ([*V_WAITING, ("vega", V, V, "well")], "may not jump"),
    "a bandage after a deadly skull": (
        [
            *[("turn", K), ("roll", K, 1), ("draw", K, "skull")],
            *[("lose_life", K, 0, "skull"), ("bandage", K, K)],
        ],
        "turn is due",
    ),
    "a discard within the limit": (
        [("turn", K), ("roll", K, 1), ("draw", K, "book"), ("discard", K, "book")],
        "step is due",
    ),
    "waiting on a monster": (
        [*K_HIT, *V_HITS, ("turn", K), ("wait", K)],
        "on a monster may not wait",
        {"readings.may_wait": True},
    ),
    "a card on a face-down monster": (
        [("turn", K), ("book", V, "inn")],
        "no face-up monster",
        {"readings.cards_outside_fights": True},
    ),
    "a tile with no open road": ([("lay", "x", "n")], "onto a road", {"board.crossroads.x": "e"}),
}


def scripted_events(lines):
    turn = 0
    for kind, *values in lines:
        turn += kind == "turn"
        event = {"type": kind, "turn": turn, **dict(zip(FIELDS[kind], values, strict=True))}
        yield {**event, "type": "play", "card": kind} if "holder" in event else event


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_scripted_foul_is_caught(name):
    lines, reason, *changes = SCRIPTS[name]
    events = list(scripted_events(DEAL + lines))
    with pytest.raises(Foul) as caught:
        judge(SMALL | dict(*changes), PAIR, events)
    assert reason in caught.value.reason
    assert caught.value.index == len(events) - 1
