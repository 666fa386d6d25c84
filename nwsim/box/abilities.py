"""Abilities: what a box's own cards, heroes and monsters do, as rows over a few effects.

An effect has its form here, its rule in `engine/rules/abilities.py`, its sentence in
`views/abilities.py` and its price in `ai/prices.py`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from nwsim.box import components as parts
from nwsim.box import values
from nwsim.box.problems import Problem
from nwsim.box.values import Count, Reader, one_of
from nwsim.errors import quote, suggestion, unknown
from nwsim.language import alternatives, msg, tr

ABILITIES, KINDS = "abilities.", "monsters.kinds."
GAME = "game"  # owns an ability that names no owner
OWNERS = ("card", "hero", "monster")

# Each moment, with those who may own an ability that fires then.
MOMENTS = {
    "drawn": ("card",),
    "played": ("card",),
    "roll": ("hero", GAME),
    "reveal": ("hero", "monster", GAME),
    "miss": ("hero", "monster", GAME),
    "wound": ("hero", "monster", GAME),
    "defeat": ("hero", "monster", GAME),
    "quiet": (GAME,),
}
AFTER_A_THROW, AFTER_A_ROLL = "throw", "roll"


class Effect(NamedTuple):
    read: Reader
    moments: Sequence[str]
    played: str = ""  # when a card with it is played; empty for whenever a bandage can be


# In the order in which one ability's effects come.
EFFECTS = {
    "lives": Effect(Count(parts.MAX_LIVES, -parts.MAX_LIVES), tuple(MOMENTS)),
    "steps": Effect(Count(parts.MAX_ROLL, -parts.MAX_ROLL), ("roll", "played"), AFTER_A_ROLL),
    "rethrow": Effect(values.switch, ("miss", "played"), AFTER_A_THROW),
    "shield": Effect(values.switch, ("miss", "played"), AFTER_A_THROW),
    "strike": Effect(Count(parts.MAX_TOKENS), ("played",), AFTER_A_THROW),
    "draw": Effect(Count(parts.MAX_CARDS), tuple(each for each in MOMENTS if each != "drawn")),
    "burn": Effect(Count(parts.MAX_CARDS), tuple(MOMENTS)),
}
READERS: dict[str, Reader] = {
    "when": one_of(msg("moment"), tuple(MOMENTS)),
    "card": values.card_name,
    "hero": values.own_name,
    "monster": values.own_name,
    "uses": Count(parts.MAX_TURNS),
    "turns": Count(parts.MAX_TURNS, 1),
    "on": one_of(msg("target"), ("hero", "all")),
    **{name: effect.read for name, effect in EFFECTS.items()},
}


@dataclass(frozen=True)
class Ability:
    """Its fields are its keys in a box file."""

    name: str
    when: str = ""
    card: str = ""
    hero: str = ""
    monster: str = ""
    uses: int | None = None
    turns: int = 0
    on: str = "hero"
    lives: int = 0
    steps: int = 0
    rethrow: bool = False
    shield: bool = False
    strike: int = 0
    draw: int = 0
    burn: int = 0

    @property
    def effects(self) -> dict[str, int]:
        """Those that it has, with their sizes."""
        return {name: int(getattr(self, name)) for name in EFFECTS if getattr(self, name)}

    @property
    def owners(self) -> list[str]:
        return [owner for owner in OWNERS if getattr(self, owner)] or [GAME]

    @property
    def names_hero(self) -> bool:
        """Whether the team chooses a hero for it."""
        return self.when == "played" and self.lives != 0 and self.on != "all"


RULEBOOK_ABILITIES = (
    Ability("skull", "drawn", card="skull", lives=-1),
    Ability("bandage", "played", card="bandage", lives=1),
)


def _names_under(table: str, box: Mapping[str, Any]) -> list[str]:
    names = (key.removeprefix(table).partition(".")[0] for key in box if key.startswith(table))
    return list(dict.fromkeys(names))


def abilities_in(box: Mapping[str, Any]) -> tuple[Ability, ...]:
    """In the order in which they fire."""
    fields: dict[str, dict[str, Any]] = {}
    for key in box:
        if key.startswith(ABILITIES):
            _, name, field = key.split(".")
            fields.setdefault(name, {})[field] = box[key]
    return tuple(Ability(name, **fields[name]) for name in sorted(fields))


def cards_with(abilities: Sequence[Ability]) -> tuple[str, ...]:
    return (*parts.CARDS, *sorted({each.card for each in abilities} - {"", *parts.CARDS}))


def monster_kinds_in(box: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(sorted(_names_under(KINDS, box)))


def heroes_in(box: Mapping[str, Any]) -> tuple[str, ...]:
    """In turn order."""
    return tuple(dict.fromkeys([*parts.HEROES, *_names_under("heroes.", box)]))


def ability_problems(box: Mapping[str, Any]) -> Iterator[Problem]:
    abilities = abilities_in(box)
    cards, kinds, heroes = cards_with(abilities), monster_kinds_in(box), heroes_in(box)
    yield from _limit_problems(box)
    yield from _card_problems(box, abilities, cards)
    for hero in heroes[len(parts.HEROES) :]:
        yield from _hero_problems(box, hero)
    for ability in abilities:
        table = ABILITIES + ability.name
        found = [*_form_problems(box, ability), *_owner_problems(ability, heroes, kinds)]
        for field, message in found:
            yield Problem(f"{table}.{field}", message, related=(table,))


def _limit_problems(box: Mapping[str, Any]) -> Iterator[Problem]:
    """Each blames the first one that is too many."""
    names, kinds = _names_under(ABILITIES, box), _names_under(KINDS, box)
    if len(names) > (most := parts.MAX_ABILITIES):
        text = tr("{count} abilities; the limit is {most}.", count=len(names), most=most)
        yield Problem(ABILITIES + names[most], text)
    if len(kinds) > (most := parts.MAX_MONSTER_KINDS):
        text = tr("{count} kinds of monster; the limit is {most}.", count=len(kinds), most=most)
        yield Problem(KINDS + kinds[most], text)
    cards = dict.fromkeys(parts.CARDS, "")
    for key in (f"{ABILITIES}{name}.card" for name in names):
        if key in box:
            cards.setdefault(box[key], key)
    if len(cards) > (most := parts.MAX_CARD_KINDS):
        text = tr(
            "{count} kinds of card, with the rulebook's {known}; the limit is {most}.",
            count=len(cards),
            known=len(parts.CARDS),
            most=most,
        )
        yield Problem(list(cards.values())[most], text)
    if (of_kinds := sum(box[KINDS + kind] for kind in kinds)) > box["monsters.cards"]:
        text = tr(
            "{count} monsters have a kind, but monsters.cards is {cards}.",
            count=of_kinds,
            cards=box["monsters.cards"],
        )
        yield Problem(KINDS + kinds[-1], text)


def _card_problems(
    box: Mapping[str, Any], abilities: Sequence[Ability], cards: Sequence[str]
) -> Iterator[Problem]:
    for card in (card for card in box["rules.duds"] if card not in cards):
        yield Problem("rules.duds", unknown(msg("card"), card, cards))
    for card in cards[len(parts.CARDS) :]:
        own = [each for each in abilities if each.card == card and each.when in ("drawn", "played")]
        needs: dict[str, str] = {}  # by the moment to play it, an effect that needs that one
        for ability in own:
            table = ABILITIES + ability.name
            if ability.when != own[0].when:
                text = tr(
                    "a card is either drawn or played, and the ability {other} makes {card} "
                    "{when!r}.",
                    other=quote(own[0].name),
                    card=quote(card),
                    when=own[0].when,
                )
                yield Problem(f"{table}.when", text)
            for effect in (name for name in ability.effects if EFFECTS[name].played):
                is_first = EFFECTS[effect].played not in needs
                needs.setdefault(EFFECTS[effect].played, effect)
                if is_first and len(needs) > 1 and ability.when == "played":
                    text = tr(
                        "{card} cannot have both: {one} is played after a throw, and {other} "
                        "after a roll.",
                        card=quote(card),
                        one=needs[AFTER_A_THROW],
                        other=needs[AFTER_A_ROLL],
                    )
                    yield Problem(f"{table}.{effect}", text)


def _hero_problems(box: Mapping[str, Any], hero: str) -> Iterator[Problem]:
    table = f"heroes.{hero}"
    if f"{table}.dice" not in box:
        text = tr(
            "a new hero needs dice. The rulebook's heroes are {heroes}.",
            heroes=", ".join(parts.HEROES),
        )
        yield Problem(table, text)
    elif f"{table}.power" in box:
        text = tr("a new hero has no power of its own: its absence takes nothing out.")
        yield Problem(f"{table}.power", text)


def _form_problems(box: Mapping[str, Any], ability: Ability) -> Iterator[tuple[str, str]]:
    """Each with the field that is at fault."""
    given = [field for field in READERS if f"{ABILITIES}{ability.name}.{field}" in box]
    if not ability.when:
        others = [name for name in _names_under(ABILITIES, box) if name != ability.name]
        text = tr("is missing. Give one of: {moments}.", moments=", ".join(MOMENTS))
        yield "when", text + suggestion(ability.name, others)
        return
    if not EFFECTS.keys() & given:
        yield "when", tr("has no effect. Add one of: {effects}.", effects=", ".join(EFFECTS))
    for effect in ability.effects:
        if ability.when not in EFFECTS[effect].moments:
            text = tr(
                "does not go with the moment {when!r}, only with {moments}.",
                when=ability.when,
                moments=alternatives(map(repr, EFFECTS[effect].moments)),
            )
            yield effect, text
    if ability.when == "quiet" and not ability.turns:
        yield "when", tr("'quiet' needs turns: how many must pass without a fight.")
    if ability.when != "quiet" and ability.turns:
        yield "turns", tr("goes only with the moment 'quiet'.")
    if ability.on == "all" and "lives" not in given:
        yield "on", tr("goes only with lives.")


def _owner_problems(
    ability: Ability, heroes: Sequence[str], kinds: Sequence[str]
) -> Iterator[tuple[str, str]]:
    owner, *others = ability.owners
    if others:
        yield others[0], tr("an ability has one owner, and this one has {key} too.", key=owner)
    elif ability.when and owner == GAME and GAME not in MOMENTS[ability.when]:
        yield "when", tr("{when!r} needs the name of its card, as card.", when=ability.when)
    elif ability.when and owner not in MOMENTS[ability.when]:
        moments = [repr(when) for when in MOMENTS if owner in MOMENTS[when]]
        text = tr(
            "does not go with the moment {when!r}, only with {moments}.",
            when=ability.when,
            moments=alternatives(moments),
        )
        yield owner, text
    elif ability.card in parts.CARDS:
        text = tr(
            "{card} is one of the rulebook's cards, which take no abilities. Give a new name.",
            card=quote(ability.card),
        )
        yield owner, text
    elif owner == "hero" and ability.hero not in heroes:
        text = tr(
            "the box has no hero {name}.{hint} It has: {heroes}.",
            name=quote(ability.hero),
            hint=suggestion(ability.hero, heroes),
            heroes=", ".join(heroes),
        )
        yield owner, text
    elif owner == "monster" and ability.monster not in kinds:
        text = tr(
            "the box has no monster of the kind {name}.{hint} Give its count under monsters.kinds.",
            name=quote(ability.monster),
            hint=suggestion(ability.monster, kinds),
        )
        yield owner, text
