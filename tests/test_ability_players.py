"""The built-in players and plug-ins on boxes with abilities."""

import random
from copy import copy

import pytest
from folders import EXPANSIONS
from scene import A, B, Scene, box_with
from strategies import random_expansion, random_party

import nwsim
from nwsim import policy
from nwsim.ai import prices
from nwsim.ai.catalogue import catalogue
from nwsim.ai.plugins.compiling import compiled
from nwsim.ai.seating import fresh_memory
from nwsim.ai.teams import team_for
from nwsim.box.abilities import AFTER_A_ROLL, EFFECTS
from nwsim.box.components import HEROES, READINGS
from nwsim.box.contents import lay_over
from nwsim.box.layers import settings_layer
from nwsim.box.values import switch
from nwsim.box.variants import variant_for
from nwsim.engine import state
from nwsim.engine.actions import FIGHT, PASS, ROLL, discard, heal, strike, take
from nwsim.engine.driver import role_for
from nwsim.engine.positions import GameState
from nwsim.engine.state import BOOK, FANG, VEGA
from nwsim.errors import PolicyError
from nwsim.play.chunks import Chunk, play_chunk

MISS = "sword", "sword"  # no monster below has one
PLAYERS = ["skilled", "family:skill=1", "casual:slips=0"]
TROLLS = {
    "monsters.kinds.troll": 3,
    "abilities.club": {"monster": "troll", "when": "wound", "lives": -1},
}


def example(name, settings=None):
    box = variant_for(EXPANSIONS / f"{name}.toml").applied(box_with(), HEROES)
    return lay_over(box, settings_layer(settings or {}))


def played(name, box, games, heroes=HEROES, first=0):
    team = team_for(name) if isinstance(name, str) else name
    return play_chunk(Chunk(box, heroes, team, 0, first, games)).records


def win_rate(name, box, games):
    return (played(name, box, games)["outcome"] == state.WIN).mean()


def with_cards(more=None, **cards):
    abilities = {name: {"card": name, "when": "played", **each} for name, each in cards.items()}
    return Scene({"abilities": abilities, **{f"cards.{name}": 2 for name in cards}, **(more or {})})


def with_troll(scene, is_troll=True):
    """The monster on a."""
    (game := copy(scene.game)).kind_at[A] = is_troll
    scene.position = GameState.settling(scene.kit, game)
    return scene


def missed(scene, *tokens):
    scene.monster("a", *tokens or ("book", "torch")).place(0, "a").begin()
    while scene.phase == state.PLAY_CARDS:
        scene.do(PASS)
    return scene.do(FIGHT).throw(*MISS)


def choice(name, scene):
    asked = team_for(name).policies[role_for(scene.phase)]
    memory = fresh_memory(asked.memory, scene.tables, asked)
    action = asked.function(scene.game, scene.tables, memory)
    assert action in scene.legal
    return action


def test_every_effect_has_a_price():
    assert list(prices.PRICES) == list(EFFECTS)
    assert all(any(price) for price in prices.PRICES.values())


@pytest.mark.parametrize("effect", EFFECTS)
def test_every_effect_has_a_rule_and_a_worth(effect):
    def seen(game):
        is_luck = state.awaits_luck(game) and game.phase != state.ROLLING
        return game.lives[0], game.steps_left, game.tokens_showing, is_luck

    scene = with_cards(new={effect: True if EFFECTS[effect].read is switch else 1})
    scene.give(0, "new").with_lives(2)
    if EFFECTS[effect].played == AFTER_A_ROLL:
        scene.begin().roll(2)
    else:
        missed(scene, "book", "book")
    assert prices.worth_in_hand(scene.game, scene.tables, state.FIRST_NEW_CARD, 0.0) != 0
    after_use, after_pass = (scene.position.after(each) for each in (scene.use("new"), PASS))
    assert seen(after_use.game) != seen(after_pass.game)


@pytest.mark.parametrize("name", PLAYERS)
class TestAPlayer:
    @pytest.mark.parametrize("effect", [{"shield": True}, {"rethrow": True}, {"strike": 1}])
    def test_answers_a_miss_with_a_friends_new_card(self, name, effect):
        scene = missed(with_cards(new=effect).give(1, "new"), "book")
        assert choice(name, scene) == scene.use("new")

    def test_spends_no_card_behind_a_shield(self, name):
        mist = {"abilities.mist": {"when": "miss", "shield": True}}
        for more, due in ((None, strike(BOOK, A)), (mist, PASS)):
            scene = with_cards(more, charm={"rethrow": True}).give(0, "book", "charm", "nightwatch")
            assert choice(name, missed(scene, "book", "torch", "potion")) == due

    def test_keeps_a_cure_for_all_until_it_helps_most(self, name):
        for lives, is_due in (((3, 2, 3), False), ((1, 2, 2), True)):
            scene = with_cards(elixir={"lives": 1, "on": "all"}).give(1, "elixir")
            scene.with_lives(*lives).begin()
            assert choice(name, scene) == (scene.use("elixir") if is_due else PASS)

    def test_heals_the_weakest(self, name):
        scene = with_cards(salve={"lives": 1}).give(0, "salve").with_lives(2, 2, 1).begin()
        assert choice(name, scene) == scene.use("salve", 2)

    def test_never_plays_a_card_that_loses_the_game(self, name):
        scene = with_cards(pact={"lives": 3, "burn": 2}).give(0, "pact").with_lives(1, 0, 0)
        assert choice(name, scene.with_pile("book").begin()) == PASS

    def test_discards_by_worth(self, name):
        cards = {"curse": {"lives": -1}, "elixir": {"lives": 1, "on": "all"}}
        for held in ("curse", "elixir"):
            scene = with_cards({"rules.hand_limit": 1}, **cards).give(0, held).clear("d").begin()
            while scene.phase != state.OVER_LIMIT:
                if scene.phase == state.ROLLING:
                    scene.roll(1).draw("vega")
                else:
                    scene.do(PASS)
            worst = scene.box.cards.index("curse") if held == "curse" else VEGA
            assert choice(name, scene) == discard(worst)

    def test_takes_the_token_that_no_card_in_hand_fits(self, name):
        scene = missed(with_cards(axe={"strike": 1}).give(0, "axe", "book"), "book", "fang")
        assert choice(name, scene.do(scene.use("axe"))) == take(FANG, A)

    def test_walks_further_only_if_that_reaches_a_goal(self, name):
        for pips, is_due in ((2, True), (5, False)):  # b is four steps from home
            scene = with_cards(boots={"steps": 2}).give(0, "boots").clear("a", "c", "d")
            scene.with_pile("book", "book").begin().roll(pips)
            assert scene.game.moment == state.AFTER_ROLL
            assert choice(name, scene) == (scene.use("boots") if is_due else PASS)


@pytest.mark.parametrize("lives", [(1, 0, 0), (2, 0, 0), (1, 3, 3)])
def test_skilled_avoids_a_troll_that_would_take_its_last_life(lives):
    def at_a_monster(pile, powers, is_troll):
        scene = Scene(TROLLS).with_lives(*lives).with_pile(*["book"] * pile).place(0, "a")
        scene.monster("a", *powers).monster("b", *powers)
        return choice("skilled", with_troll(scene.begin(), is_troll))

    choices = {
        (at_a_monster(pile, powers, False), at_a_monster(pile, powers, True))
        for pile in (1, 2, 3, 5, 10, 30)
        for powers in (
            ["book"],
            ["book", "torch"],
            ["feather", "book"],
            ["feather", "book", "torch"],
        )
    }
    assert (FIGHT, ROLL) in choices
    assert (ROLL, FIGHT) not in choices


def test_skilled_heals_before_a_trolls_blow_or_an_ambush_ends_the_game():
    for is_troll in (False, True):
        scene = Scene(TROLLS).with_lives(2, 0, 0).give(0, "bandage")
        with_troll(missed(scene), is_troll)
        assert choice("skilled", scene) == (heal(0) if is_troll else PASS)
    ambush = {"card": "ambush", "when": "drawn", "lives": -1, "on": "all"}
    for count in (0, 1):
        scene = Scene({"abilities.ambush": ambush, "cards.ambush": count}).with_lives(1, 1, 1)
        assert choice("skilled", scene.give(0, "bandage").begin()) == (heal(0) if count else PASS)


def test_the_armoury_spares_skilled_most_losses_and_helps_the_others():
    """The standard errors are under one point, and the margins at least ten of them."""
    cards = example("armoury")
    duds = example("armoury", {"rules.duds": ["elixir", "charm", "cloak", "joker"]})
    assert 1 - win_rate("skilled", cards, 2000) <= 0.6 * (1 - win_rate("skilled", duds, 2000))
    for name in ("casual", "family"):
        assert win_rate(name, cards, 3000) > win_rate(name, duds, 3000) + 0.1


def test_skilled_hurries_under_a_timer():
    """Against a timer that costs nothing, it fights at least twice as often."""

    def fights_a_turn(box):
        games = played("skilled", box, 300)
        return games["fights"].sum() / games["turns"].sum()

    timer = example("nightfall")
    idle = example("nightfall", {"abilities.nightfall.burn": 0})
    assert fights_a_turn(timer) > 2 * fights_a_turn(idle)


def mixes(count):
    for seed in range(count):
        rng = random.Random(seed)
        flipped = {f"readings.{name}": rng.random() < 0.5 for name in READINGS if seed % 2}
        enough = {"tokens.book": 20}  # for any party
        yield box_with(random_expansion(rng) | flipped | enough), random_party(rng)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["casual", "family", "skilled", "expert"])
def test_a_built_in_plays_any_mix_legally_and_the_same_each_time(name):
    games = 4 if name == "expert" else 40
    for box, heroes in mixes(60):
        together = played(name, box, games, heroes)
        assert played(name, box, 1, heroes, first=games - 1)[0] == together[-1]


@pytest.mark.long
@pytest.mark.parametrize("name", ["skilled", "expert"])
def test_a_built_in_stays_in_bounds_on_any_mix(name):
    roles = {role: named[name].function for role, named in catalogue().policies.items()}
    checked = compiled(nwsim.team("random", **roles))
    assert checked.is_compiled
    for box, heroes in mixes(60):
        assert len(played(checked, box, 3, heroes)) == 3


def test_a_plug_in_can_tell_what_cards_and_monsters_do():
    scene = with_cards(TROLLS, magic_cloak={"shield": True}, salve={"lives": 2})
    with_troll(missed(scene.give(1, "magic_cloak", "salve").monster("b", "book")))
    game, box = scene.game, scene.tables
    cloak, salve, none = (
        policy.card_number(box, policy.named(name)) for name in ("Magic cloak", "salve", "troll")
    )
    assert (scene.box.cards[cloak], scene.box.cards[salve], none) == ("magic_cloak", "salve", -1)
    assert policy.usable_cards(game, box) == policy.only(cloak)
    sizes = [policy.card_effect(game, box, card, policy.LIVES) for card in (cloak, salve, none)]
    assert sizes == [0, 2, 0]
    kinds = [policy.kind_number(box, policy.named(name)) for name in ("troll", "salve")]
    assert [policy.monster_kind(game, A), -1, policy.monster_kind(game, B)] == [*kinds, 0]
    blows = [policy.monster_effect(game, box, at, policy.ON_WOUND, policy.LIVES) for at in (A, B)]
    assert blows == [-1, 0]


def test_an_illegal_action_names_new_cards():
    box = example("armoury")
    joker = box.cards.index("joker")

    def sharing(game, box, memory):
        memory.notes.clear()  # plain Python, which spares a compile
        is_asked = game.phase == policy.PLAY_CARDS and policy.usable_cards(game, box)
        return policy.use(joker, 0) if is_asked else policy.DEFER

    with pytest.raises(PolicyError, match=r"chose use\('joker', 0\).*use\('elixir', 0\)"):
        played(compiled(nwsim.team("skilled", sharing=sharing)), box, 50)


@pytest.mark.slow
@pytest.mark.parametrize(("line", "code"), [("pass", 0), ("use(0, 0)", 1)])
def test_only_a_plug_in_that_plays_new_cards_must_suit_four_heroes(tmp_path, command, line, code):
    (path := tmp_path / "three.py").write_text(
        "from nwsim.policy import *\n"
        "def sharing(game, box, memory):\n"
        f"    {line}\n"
        "    memory.notes[[0, 1, 2][game.active]] = True\n"
        "    return DEFER\n"
    )
    done = command("policies", "check", path)
    assert done.returncode == code
    assert "On a box with abilities, with 4 heroes" in done.stdout
