"""Abilities in words: one declaration for each moment, and one for each effect.

A sentence is a moment with the clauses of its effects. It begins with the moment, so the Dutch of
each clause has its verb first.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from nwsim.box.abilities import (
    ABILITIES,
    AFTER_A_ROLL,
    AFTER_A_THROW,
    EFFECTS,
    KINDS,
    Ability,
    abilities_in,
    cards_with,
    heroes_in,
    monster_kinds_in,
)
from nwsim.box.components import CARDS, HEROES
from nwsim.box.spelling import word
from nwsim.language import listing, msg, nouns, plural, tr
from nwsim.views.wording import card_text, hero_text, in_words, own_text, spelt

MOST_OTHERS = 1  # wordings of one thing, beside its first


class MomentWords(NamedTuple):
    text: str
    picture: str
    note: str = ""  # what a table must also know, whatever the ability


class EffectWords(NamedTuple):
    say: Callable[[Ability, str], str]  # also gets what to call the hero in turn
    name: str  # of its size
    note: str


MOMENT_WORDS = {
    "drawn": MomentWords(
        msg("When a hero draws the {card} card, {effects}"),
        "hand",
        msg("A card that acts when it is drawn does so at the start too, and is then put away."),
    ),
    "played": MomentWords(
        msg("When the {card} card is played {timing}, {effects}"),
        "hand",
        msg(
            "A new card that is played stays in the hand until then. It works once, for any hero, "
            "and cannot be played if it would change nothing."
        ),
    ),
    "roll": MomentWords(
        msg("When {hero} is alive and rolls the step die, {effects}"),
        "die",
        msg("An ability on a roll comes before the card that the roll draws."),
    ),
    "reveal": MomentWords(
        msg("When {hero} turns up {monster}, {effects}"),
        "hidden",
        msg("A hero who dies on turning up a monster does not fight it."),
    ),
    "miss": MomentWords(
        msg("When {hero} fights {monster} and the throw takes no token, {effects}"),
        "die",
        msg("An ability on a miss works once in a fight, before any card is played."),
    ),
    "wound": MomentWords(
        msg("After {hero} has lost a life for a miss against {monster}, {effects}"), "life"
    ),
    "defeat": MomentWords(msg("When {monster} is defeated in {hero}'s turn, {effects}"), "monster"),
    "quiet": MomentWords(
        msg("Each time that a turn begins after {turns} without a fight, {effects}"),
        "clock",
        msg(
            "Count the turns in a row without a fight, whoever takes them. The count starts again "
            "after a fight, and whenever the ability has worked."
        ),
    ),
}
_TIMINGS = {
    "": msg("at any moment when a bandage can be"),
    AFTER_A_ROLL: msg("between a roll of the step die and its walk"),
    AFTER_A_THROW: msg("after a throw of the power dice"),
}


def _lives(ability: Ability, hero: str) -> str:
    if ability.on == "all":
        hero = tr("every hero")
    elif ability.names_hero:
        hero = tr("a hero of the team's choice")
    lives = spelt(abs(ability.lives), nouns("life", "lives"))
    if ability.lives > 0:
        return tr("{hero} gains {lives}", hero=hero, lives=lives)
    if ability.when == "wound":
        return tr("{hero} loses {lives} more", hero=hero, lives=lives)
    return tr("{hero} loses {lives}", hero=hero, lives=lives)


def _steps(ability: Ability, _: str) -> str:
    steps = spelt(abs(ability.steps), nouns("step", "steps"))
    if ability.steps > 0:
        return tr("the walk is {steps} longer", steps=steps)
    return tr("the walk is {steps} shorter", steps=steps)


def _strike(ability: Ability, _: str) -> str:
    tokens = spelt(ability.strike, nouns("token", "tokens"))
    return tr("the monster loses {tokens} of the team's choice", tokens=tokens)


def _draw(ability: Ability, hero: str) -> str:
    return tr("{hero} draws {cards}", hero=hero, cards=spelt(ability.draw, nouns("card", "cards")))


def _burn(ability: Ability, _: str) -> str:
    return plural(
        ability.burn, "{count} card leaves the pile unused", "{count} cards leave the pile unused"
    ).format(count=in_words(ability.burn))


EFFECT_WORDS = {
    "lives": EffectWords(
        _lives,
        msg("the lives that the ability {name} gives"),
        msg("No ability heals a hero above the most lives, and a life gained revives a dead hero."),
    ),
    "steps": EffectWords(
        _steps,
        msg("the steps that the ability {name} adds"),
        msg("However long the walk, the face of the step die decides whether a card is drawn."),
    ),
    "rethrow": EffectWords(
        lambda *_: tr("the power dice are thrown again"),
        msg("whether the ability {name} throws again"),
        msg("The dice are thrown again only if no token has been taken in that fight."),
    ),
    "shield": EffectWords(
        lambda *_: tr("the fight costs no life"),
        msg("whether the ability {name} shields"),
        msg("In a fight that costs no life, cards may still be played."),
    ),
    "strike": EffectWords(
        _strike,
        msg("the tokens that the ability {name} takes"),
        msg("A card that takes tokens counts as a power card, and takes as many as it can."),
    ),
    "draw": EffectWords(
        _draw,
        msg("the cards that the ability {name} draws"),
        msg("A card that an ability draws counts as any other. An empty pile just gives nothing."),
    ),
    "burn": EffectWords(
        _burn,
        msg("the cards that the ability {name} takes off the pile"),
        msg("If a card must leave the pile unused and the pile is empty, you lose."),
    ),
}
_OTHER_KEYS = {
    "when": msg("the moment of the ability {name}"),
    "card": msg("the card of the ability {name}"),
    "hero": msg("the hero of the ability {name}"),
    "monster": msg("the kind of monster of the ability {name}"),
    "uses": msg("how often the ability {name} works in a game"),
    "turns": msg("the turns without a fight that set off the ability {name}"),
    "on": msg("whose lives the ability {name} changes"),
}


def effects_text(ability: Ability, hero: str) -> str:
    """`hero` is what to call the hero in turn."""
    clauses = [EFFECT_WORDS[effect].say(ability, hero) for effect in ability.effects]
    return listing(clauses) if clauses else tr("nothing happens")


def ability_phrase(ability: Ability, abilities: Iterable[Ability] = ()) -> str:
    """Without its full stop. The box's other `abilities` may settle when its card is played."""
    of_its_card = (each for each in (ability, *abilities) if each.card == ability.card)
    effects = {effect for each in of_its_card for effect in each.effects}
    timing = _TIMINGS[max((EFFECTS[effect].played for effect in effects), default="")]
    if effects and effects <= {"rethrow", "shield"}:  # after a hit they would change nothing
        timing = msg("after a miss")
    names_nobody = ability.when in ("played", "quiet")
    that_hero = tr("the hero in turn") if names_nobody else tr("that hero")
    text = tr(
        MOMENT_WORDS[ability.when].text,
        card=card_text(ability.card),
        hero=hero_text(ability.hero) or tr("a hero"),
        monster=monster_text(ability.monster),
        timing=tr(timing),
        turns=spelt(ability.turns, nouns("turn", "turns")),
        effects=effects_text(ability, hero_text(ability.hero) or that_hero),
    )
    if ability.uses is None:
        return text
    if ability.uses == 0:
        return tr("{rule}, but this is switched off", rule=text)
    return plural(
        ability.uses,
        "{rule}, but only the first time in a game",
        "{rule}, but only the first {count} times in a game",
    ).format(rule=text, count=in_words(ability.uses))


def ability_sentences(abilities: Sequence[Ability]) -> dict[str, str]:
    """For all of a box's abilities, by name."""
    return {each.name: f"{ability_phrase(each, abilities)}." for each in abilities}


def ability_lines(abilities: Sequence[Ability]) -> list[str]:
    return [f"{own_text(name)}: {text}" for name, text in ability_sentences(abilities).items()]


def ability_notes(ability: Ability) -> list[str]:
    """The limits that its sentence leaves out."""
    notes = [MOMENT_WORDS[ability.when].note, *(EFFECT_WORDS[e].note for e in ability.effects)]
    return [tr(note) for note in notes if note]


def ability_key_text(name: str, field: str) -> str:
    words = EFFECT_WORDS[field].name if field in EFFECT_WORDS else _OTHER_KEYS[field]
    return tr(words, name=own_text(name))


def dice_text(dice: Iterable[Iterable[str]]) -> str:
    each = (tr("a die with {faces}", faces=", ".join(map(word, die))) for die in dice)
    return tr(", and ").join(each)


def additions(box: Mapping[str, Any]) -> dict[str, str]:
    """All that a box's values add to the rulebook's game: a sentence for each of its own tables."""
    abilities, said = abilities_in(box), {}
    for hero in heroes_in(box)[len(HEROES) :]:
        dice = dice_text(box[f"heroes.{hero}.dice"])
        text = tr("{hero} is a new hero, who fights with {dice}.", hero=hero_text(hero), dice=dice)
        said[f"heroes.{hero}"] = text
    for kind in monster_kinds_in(box):
        said[KINDS + kind] = plural(
            box[KINDS + kind],
            "Of the monster cards, {count} is of the kind {kind}.",
            "Of the monster cards, {count} are of the kind {kind}.",
        ).format(count=in_words(box[KINDS + kind]), kind=own_text(kind))
    for card in cards_with(abilities)[len(CARDS) :]:
        count = box.get(f"cards.{card}", 0)
        cards = spelt(count, nouns("{power} card", "{power} cards")).format(power=card_text(card))
        said[f"cards.{card}"] = tr("The pile has {cards}.", cards=cards)
    return said | {ABILITIES + name: text for name, text in ability_sentences(abilities).items()}


def additions_in(boxes: Iterable[Mapping[str, Any]]) -> list[tuple[str, str]]:
    """Each name of these boxes' own, with all that is said of it in any of them."""
    wordings: dict[str, dict[str, None]] = {}
    for box in boxes:
        for table, text in additions(box).items():
            wordings.setdefault(table, {})[text] = None
    by_name: dict[str, list[str]] = {}
    for table, (first, *others) in wordings.items():
        texts = [tr("In some rows instead: {rule}", rule=text) for text in others[:MOST_OTHERS]]
        texts += [tr("Other rows differ again.")] * (len(others) > MOST_OTHERS)
        by_name.setdefault(own_text(table.rpartition(".")[2]), []).extend([first, *texts])
    return [(name, " ".join(texts)) for name, texts in by_name.items()]


def monster_text(kind: str) -> str:
    return tr("a monster of the kind {kind}", kind=own_text(kind)) if kind else tr("a monster")
