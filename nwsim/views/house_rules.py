"""House rules: every difference between an owner's box and a game that is played with it.

To add a kind of rule, write a function with `@kind` and the keys that it is about. The text, the
sheet and the search then know it. A key that no kind is about is an error.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, NamedTuple

from nwsim.box.abilities import ABILITIES, KINDS, Ability, abilities_in
from nwsim.box.components import CARDS, HEROES
from nwsim.box.schema import POSITIONS, own_table
from nwsim.box.spelling import word
from nwsim.box.variants import Values, board_values, differences
from nwsim.language import alternatives, listing, msg, nouns, plural, tr
from nwsim.views.abilities import MOMENT_WORDS, ability_notes, ability_phrase, dice_text
from nwsim.views.board.naming import board_in_words
from nwsim.views.readings import reading_in_words
from nwsim.views.wording import card_text, hero_text, in_words, own_text, sentence, spelt

Nouns = tuple[str, str]


class When(Enum):
    """When a family must think of a rule."""

    AT_SET_UP, IN_PLAY, BOTH = range(3)


@dataclass(frozen=True)
class HouseRule:
    """Two are equal if they say the same."""

    text: str  # what to do, as a phrase
    picture: str
    when: When
    follows: tuple[str, ...] = ()  # sentences that can stand apart from it, and hold no count
    stand_in: str = ""  # a sentence, if it needs pieces that the box lacks
    times: int = 1  # that the picture is shown
    crossed_out: bool = False
    settings: Values = field(default_factory=dict, compare=False)

    @property
    def instruction(self) -> str:
        return f"{sentence(self.text)} {self.stand_in}".strip()


def house_rules(played: Values, own: Values, heroes: Sequence[str] = HEROES) -> list[HouseRule]:
    """What these heroes must do differently with the box `own`, to play the game `played`."""
    changed = differences(played, own)
    groups: dict[tuple[int, str], dict[str, Any]] = {}
    for key in [*changed, *(key for key in own if key not in played and own_table(key))]:
        number = _kind_of(key)
        whole = own_table(key) if key.startswith(ABILITIES) else key
        settings = groups.setdefault((number, "" if _KINDS[number].together else whole), {})
        settings |= {key: changed[key]} if key in changed else {}
    game = _Game(played, own, heroes)
    return [
        replace(rule, settings=settings)
        for (number, key), settings in sorted(groups.items(), key=lambda group: group[0])
        for rule in _KINDS[number].rules(game, key)
    ]


def phrases(rules: Iterable[HouseRule]) -> str:
    return "; ".join(rule.text for rule in rules) or tr("change nothing")


def explanations(rules: Iterable[HouseRule]) -> list[str]:
    """All that their phrases leave out, each thing once."""
    said = (text for rule in rules for text in (rule.stand_in, *rule.follows))
    return list(dict.fromkeys(filter(None, said)))


def in_full(rules: Sequence[HouseRule]) -> str:
    return " ".join([sentence(phrases(rules)), *explanations(rules)])


def in_common(games: Sequence[Sequence[HouseRule]]) -> list[HouseRule]:
    return [rule for rule in games[0] if all(rule in other for other in games)]


class _Game(NamedTuple):
    new: Values
    old: Values
    heroes: Sequence[str]

    @property
    def absent(self) -> list[str]:
        return [hero for hero in HEROES if hero not in self.heroes]


Rules = Iterator[HouseRule]
_Say = Callable[[_Game, str], Rules]


class _Kind(NamedTuple):
    patterns: Sequence[str]
    rules: _Say
    together: bool


_KINDS: list[_Kind] = []  # in the order in which they are said


def kind(*patterns: str, together: bool = False) -> Callable[[_Say], _Say]:
    """Its function gets each key that differs, or is called once for keys that go `together`.
    For an ability it gets the table.

    It yields nothing only if the difference plays no part in a game of these heroes.
    """

    def register(rules: _Say) -> _Say:
        _KINDS.append(_Kind(patterns, rules, together))
        return rules

    return register


@cache
def _kind_of(key: str) -> int:
    for number, each in enumerate(_KINDS):
        if any(fnmatchcase(key, pattern) for pattern in each.patterns):
            return number
    raise NotImplementedError(f"no house rule has words for {key}")


_CARD, _LIFE, _TURN = nouns("card", "cards"), nouns("life", "lives"), nouns("turn", "turns")
_MONSTER_CARD = nouns("monster card", "monster cards")
_BLANK = nouns("blank monster card", "blank monster cards")
_CARD_NOUNS = {
    "skull": nouns("skull", "skulls"),
    "bandage": nouns("bandage", "bandages"),
    "vega": nouns("Vega card", "Vega cards"),
    "crossroad": nouns("crossroad card", "crossroad cards"),
    "nightwatch": nouns("nightwatch card", "nightwatch cards"),
}
_COINS = msg("Use coins for the lives that do not fit on the counter.")
_SPARE_MONSTERS = msg(
    "Shuffle the monsters and any blank cards together, and lay one on each location. "
    "Those that are left over go back in the box unseen."
)
_PLAIN_MONSTERS = msg(
    "Monsters that are added, are taken out or run away are of no special kind. One that runs "
    "away sets off no ability."
)
_SPARE_TOKENS = msg("Tokens that are left over go back in the box unseen.")


def _card_nouns(card: str) -> Nouns:
    return _CARD_NOUNS.get(card, nouns("{power} card", "{power} cards"))


def _picture_of(card: str) -> str:
    return card if card in CARDS else "hand"


def _cut_out(lacking: int, names: Nouns) -> str:
    if lacking <= 0:
        return ""
    return tr(
        "The box is {pieces} short: make what is missing from cardboard, with the same back.",
        pieces=spelt(lacking, names),
    )


@kind("board.*", together=True)
def _another_board(game: _Game, _: str) -> Rules:
    new, old = (
        {key: value for key, value in board_values(values).items() if not key.startswith(POSITIONS)}
        for values in (game.new, game.old)
    )
    if new == old:
        return
    follows = board_in_words(new), tr(_SPARE_MONSTERS), tr(_SPARE_TOKENS)
    stand_in = tr("Draw the other board on a large sheet of paper.")
    text = tr("play on the other board that is described below")
    yield HouseRule(text, "crossroad", When.AT_SET_UP, follows, stand_in)


@kind("heroes.*.power")
def _absent_power(game: _Game, key: str) -> Rules:
    if (hero := key.split(".")[1]) in game.absent:
        text = tr(
            "without {hero}, take out the cards and tokens with {new}, and not those with {old}",
            hero=hero_text(hero),
            new=word(game.new[key]),
            old=word(game.old[key]),
        )
        yield HouseRule(text, game.new[key], When.AT_SET_UP, crossed_out=True)


@kind("cards.*", "tokens.*")
def _pieces(game: _Game, key: str) -> Rules:
    table, _, name = key.partition(".")
    if name in (game.new[f"heroes.{hero}.power"] for hero in game.absent):
        return
    new, old, is_card = game.new.get(key, 0), game.old.get(key, 0), table == "cards"
    if new == old:
        return
    names = _card_nouns(name) if is_card else nouns("{power} token", "{power} tokens")
    if new > old:
        text = tr("add {count}", count=spelt(new - old, names))
    elif new:
        text = tr("play with only {count}, and take out the rest", count=spelt(new, names))
    else:
        text = tr("take out all {pieces}", pieces=plural(2, *names))
    text, stand_in = (
        each.format(power=card_text(name)) for each in (text, _cut_out(new - old, names))
    )
    follows = () if is_card else (tr(_SPARE_TOKENS),)
    times = new - old if new > old else new or old
    yield HouseRule(text, _picture_of(name), When.AT_SET_UP, follows, stand_in, times, not new)


@kind("monsters.cards", "monsters.blanks", "monsters.blanks_per_absent_hero", together=True)
def _monster_cards(game: _Game, _: str) -> Rules:
    """A monster that runs away is a blank that needs no new card."""

    def blanks(values: Values, absent: int) -> int:
        return int(values["monsters.blanks"] + absent * values["monsters.blanks_per_absent_hero"])

    new, old = (blanks(values, len(game.absent)) for values in (game.new, game.old))
    fewer = game.old["monsters.cards"] - game.new["monsters.cards"]
    fleeing, spare = max(min(fewer, new - old), 0), (tr(_SPARE_MONSTERS),)
    new, fewer = new - fleeing, fewer - fleeing
    is_special = any(key.startswith((KINDS, ABILITIES)) for key in game.new)
    plain = (tr(_PLAIN_MONSTERS),) if is_special else ()
    if fewer:
        count = spelt(abs(fewer), _MONSTER_CARD)
        text = tr("take out {count}", count=count) if fewer > 0 else tr("add {count}", count=count)
        stand_in = _cut_out(-fewer, _MONSTER_CARD)
        yield HouseRule(
            text, "monster", When.AT_SET_UP, (*spare, *plain), stand_in, abs(fewer), fewer > 0
        )
    if new != old:
        count = spelt(new, _BLANK)
        if not new:
            text = tr("shuffle in no blank monster cards")
        elif old:
            text = tr("shuffle in {blanks}, not {usual}", blanks=count, usual=in_words(old))
        else:
            text = tr("shuffle {blanks} in with the monsters", blanks=count)
        turned_up = tr(
            "To win, you must also walk to each blank card and turn it up. It then leaves the "
            "board with its tokens, and your turn is over."
        )
        follows = (*spare, turned_up) if new else ()
        stand_in = _cut_out(new - blanks(game.old, 1), _BLANK)
        yield HouseRule(text, "blank", When.AT_SET_UP, follows, stand_in, new or old, not new)
    if fleeing:
        text = plural(
            fleeing,
            "before you start, pick {count} monster that will run away",
            "before you start, pick {count} monsters that will run away",
        ).format(count=in_words(fleeing))
        turned_up = tr(
            "Write down which monsters will run away. Shuffle and lay out the cards as usual, with "
            "any blank cards too. You must still walk to such a monster and turn it up. There is "
            "no fight: it counts as defeated and leaves the board with its tokens, and your turn "
            "is over."
        )
        yield HouseRule(text, "monster", When.BOTH, (turned_up, *plain), "", fleeing, True)


@kind(f"{KINDS}*")
def _monster_kind(game: _Game, key: str) -> Rules:
    new, old, name = game.new.get(key, 0), game.old.get(key, 0), own_text(key.removeprefix(KINDS))
    if new == old:
        return
    text = tr("make {count} of the kind {kind}", count=spelt(new, _MONSTER_CARD), kind=name)
    text = tr("{rule}, not {usual}", rule=text, usual=in_words(old)) if old else text
    text = text if new else tr("monsters of the kind {kind} count as plain ones", kind=name)
    stand_in = tr("Write its kind on a sticker on the face of such a card.") if new > old else ""
    follows = tr("A monster has one kind at most, which shows when its card is turned up.")
    yield HouseRule(text, "monster", When.AT_SET_UP, (follows,), stand_in, new or old, not new)


@kind("monsters.tokens_each")
def _tokens_each(game: _Game, key: str) -> Rules:
    count = game.new[key]
    text = tr("lay {count} at each monster card", count=spelt(count, nouns("token", "tokens")))
    bare = tr("A monster with no tokens is defeated as soon as it is turned up.")
    follows = tr(_SPARE_TOKENS) if count else bare
    yield HouseRule(text, "token", When.AT_SET_UP, (follows,), "", max(count, 1), not count)


def _coins(game: _Game, heroes: Iterable[str]) -> str:
    def most(values: Values, hero: str) -> int:
        return int(values["rules.max_lives"] + values.get(f"heroes.{hero}.extra_lives", 0))

    return tr(_COINS) if any(most(game.new, h) > most(game.old, h) for h in heroes) else ""


@kind("rules.lives", "rules.max_lives", together=True)
def _lives(game: _Game, _: str) -> Rules:
    lives, most = game.new["rules.lives"], game.new["rules.max_lives"]
    text = tr(
        "start with {lives} each, and never heal above {most}",
        lives=spelt(lives, _LIFE),
        most=in_words(most),
    )
    has_extra = any(game.new.get(f"heroes.{hero}.extra_lives") for hero in game.heroes)
    follows = (tr(_EXTRA_LIVES),) if has_extra else ()
    stand_in = _coins(game, game.heroes)
    yield HouseRule(text, "life", When.AT_SET_UP, follows, stand_in, max(lives, 1))


_EXTRA_LIVES = msg(
    "A hero with extra lives starts with that many more, and may also heal to that many more."
)


@kind("heroes.*.extra_lives")
def _extra_lives(game: _Game, key: str) -> Rules:
    if (hero := key.split(".")[1]) not in game.heroes:
        return
    new, old = game.new.get(key, 0), game.old.get(key, 0)
    count = spelt(new, nouns("extra life", "extra lives"))
    text = tr("{hero} has {count}", hero=hero_text(hero), count=count)
    text = tr("{rule}, not {usual}", rule=text, usual=in_words(old)) if old else text
    follows = (tr(_EXTRA_LIVES),)
    yield HouseRule(text, "life", When.AT_SET_UP, follows, _coins(game, [hero]), max(new, 1))


@kind("rules.opening_cards")
def _opening_cards(game: _Game, key: str) -> Rules:
    text = tr("start with {count} each", count=spelt(game.new[key], _CARD))
    yield HouseRule(text, "hand", When.AT_SET_UP)


_NEW_HERO = msg(
    "A new hero starts like the others. It has no power of its own, so it takes no cards or "
    "tokens out of the game."
)


@kind("rules.step_die", "heroes.*.dice")
def _dice(game: _Game, key: str) -> Rules:
    if key == "rules.step_die":
        new, old = [game.new[key]], [game.old[key]]
        text = tr("walk with a die that shows {faces}", faces=listing(map(str, new[0])))
    elif (hero := key.split(".")[1]) in game.heroes:
        new, old = game.new[key], game.old.get(key, ())
        if not old:
            text = tr("{hero} joins as a new hero", hero=hero_text(hero))
            stand_in = tr("Use any pawn for a new hero, and coins for its lives.")
            yield HouseRule(text, "star", When.AT_SET_UP, (tr(_NEW_HERO),), stand_in)
        text = tr("{hero} fights with {dice}", hero=hero_text(hero), dice=dice_text(new))
    else:
        return
    needed, at_hand = (Counter(tuple(sorted(die)) for die in each) for each in (new, old))
    stickers = tr("For a die that the box lacks, put stickers on any die with as many sides.")
    yield HouseRule(text, "die", When.IN_PLAY, stand_in=stickers if needed - at_hand else "")


@kind("rules.draw_on")
def _draw_on(game: _Game, key: str) -> Rules:
    rolls = [str(roll) for roll in sorted(set(game.new[key]))]
    if not rolls:
        yield HouseRule(tr("no roll draws a card, or loses the game"), "die", When.IN_PLAY)
        return
    text = tr("draw a card whenever you roll {rolls}", rolls=alternatives(rolls))
    if set(game.old[key]) - set(game.new[key]):
        text = tr("{rule}, and on no other roll", rule=text)
    if game.new["readings.win_after_last_card"]:
        text = tr(
            "{rule}, and lose the game if anyone rolls {rolls} once the pile is empty",
            rule=text,
            rolls=alternatives(rolls),
        )
    yield HouseRule(text, "die", When.IN_PLAY, (tr("After drawing a card, you walk as usual."),))


@kind("rules.hand_limit")
def _hand_limit(game: _Game, key: str) -> Rules:
    text = tr("hold at most {count} each", count=spelt(game.new[key], _CARD))
    yield HouseRule(text, "hand", When.IN_PLAY)


@kind("rules.duds")
def _duds(game: _Game, key: str) -> Rules:
    def named(cards: Iterable[str]) -> str:
        return listing(
            plural(2, *_card_nouns(card)).format(power=card_text(card)) for card in cards
        )

    new, old = game.new[key], game.old[key]
    if added := [card for card in new if card not in old]:
        text = tr("{cards} do nothing: put them away as they are drawn", cards=named(added))
        follows = tr(
            "Cards that do nothing stay in the pile. Whoever draws one, at the start too, gets no "
            "other card for it."
        )
        yield HouseRule(text, _picture_of(added[0]), When.IN_PLAY, (follows,), crossed_out=True)
    if lifted := [card for card in old if card not in new]:
        text = tr("{cards} count again: no longer put them away", cards=named(lifted))
        yield HouseRule(text, _picture_of(lifted[0]), When.IN_PLAY)


@kind("rules.revive_after")
def _revival(game: _Game, key: str) -> Rules:
    if not (turns := game.new[key]):
        text = tr("a dead hero no longer comes back without a bandage")
        yield HouseRule(text, "revive", When.IN_PLAY, crossed_out=True)
        return
    text = tr(
        "a hero who has been dead for {turns} of their own gets one life as the next begins",
        turns=spelt(turns, _TURN),
    )
    follows = tr(
        "A dead hero who has waited for a life comes back on the same space, and plays that turn "
        "as usual. Until then, the usual rules hold for dead heroes and for bandages. If all "
        "heroes are dead at once, you still lose."
    )
    yield HouseRule(text, "revive", When.IN_PLAY, (follows,))


@kind(f"{ABILITIES}*")
def _ability(game: _Game, table: str) -> Rules:
    def in_play(values: Values) -> dict[str, Ability]:
        return {each.name: each for each in abilities_in(values) if each.hero in ("", *game.heroes)}

    name, now = table.removeprefix(ABILITIES), in_play(game.new)
    new, old = now.get(name), in_play(game.old).get(name)
    if new == old:
        return
    if new is None:
        text = tr("play without the ability {name}", name=own_text(name))
        yield HouseRule(text, "star", When.IN_PLAY, crossed_out=True)
        return
    rule = ability_phrase(new, now.values())
    wording = msg("the ability {name} is now: {rule}") if old else msg("new ability {name}: {rule}")
    text = tr(wording, name=own_text(name), rule=rule[0].lower() + rule[1:])
    follows = ability_notes(new)
    if sum((each.when, each.card) == (new.when, new.card) for each in now.values()) > 1:
        follows.append(tr("Abilities of one moment work in the alphabetical order of their names."))
    needs_coins = _is_counted(new) and not (old and _is_counted(old))
    stand_in = tr("Keep count with coins.") if needs_coins else ""
    yield HouseRule(text, MOMENT_WORDS[new.when].picture, When.IN_PLAY, tuple(follows), stand_in)


def _is_counted(ability: Ability) -> bool:
    return bool(ability.uses) or ability.turns > 1


@kind("readings.*")
def _reading(game: _Game, key: str) -> Rules:
    yield HouseRule(reading_in_words(key, game.new[key]), "book", When.IN_PLAY)


@kind("pace.*", together=True)
def _pace(game: _Game, _: str) -> Rules:
    text = tr(
        "the minutes are for {turn} seconds a turn, and {fight} more for a fight",
        turn=game.new["pace.turn_seconds"],
        fight=game.new["pace.fight_seconds"],
    )
    yield HouseRule(text, "clock", When.IN_PLAY)
