"""Why one hero is worth more than another: their dice against the tokens, and what else differs."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nwsim.box.components import HEROES, POWERS
from nwsim.box.contents import Box, supply_for
from nwsim.box.spelling import word
from nwsim.language import alternatives, listing, msg, tr
from nwsim.views.wording import hero_text, own_text, percent


class Member(NamedTuple):
    hero: str
    team: Sequence[str]  # which settles the tokens in play


def hit_chance(box: Box, member: Member) -> float:
    """That one throw takes a token from a monster that has just been turned up."""
    tokens, dealt = _tokens(box, member), box["monsters.tokens_each"]
    shown = {frozenset[str](): 1.0}
    for die in box[f"heroes.{member.hero}.dice"]:
        before, shown = shown, dict[frozenset[str], float]()
        for faces, chance in before.items():
            for face in die:
                shown[faces | {face}] = shown.get(faces | {face}, 0) + chance / len(die)
    misses = (
        chance * math.comb(tokens.total() - sum(tokens[face] for face in faces), dealt)
        for faces, chance in shown.items()
    )
    return max(1 - math.fsum(misses) / math.comb(tokens.total(), dealt), 0.0)


def how_they_differ(box: Box, one: Member, other: Member) -> Iterator[str]:
    """A sentence for each thing that tells them apart."""
    members, names = (one, other), {"one": hero_text(one.hero), "other": hero_text(other.hero)}
    first, second = (percent(hit_chance(box, each), 0) for each in members)
    if first != second:
        yield tr(
            "Against a fresh monster, the dice of {one} take a token in {first} of the throws, "
            "and those of {other} in {second}.",
            first=first,
            second=second,
            **names,
        )
    blind = [_never_shown(box, each) for each in members]
    if blind[0].total() != blind[1].total():
        member, powers = max(zip(members, blind, strict=True), key=lambda pair: pair[1].total())
        yield tr(
            "The dice of {hero} never show {powers}, which is {count} of the {total} tokens.",
            hero=hero_text(member.hero),
            powers=alternatives(map(word, powers)),
            count=powers.total(),
            total=_tokens(box, member).total(),
        )
    pieces = [_own_pieces(box, each.hero) for each in members]
    if pieces[0] != pieces[1]:
        for member, (tokens, cards) in zip(members, pieces, strict=True):
            yield tr(
                "Without {hero}, {tokens} of the tokens and {cards} of the cards stay in the box.",
                hero=hero_text(member.hero),
                tokens=tokens,
                cards=cards,
            )
    lives = [box["rules.lives"] + box[f"heroes.{each.hero}.extra_lives"] for each in members]
    if lives[0] != lives[1]:
        text = msg("The lives at the start are {first} for {one}, and {second} for {other}.")
        yield tr(text, first=lives[0], second=lives[1], **names)
    for member in members:
        if own := [own_text(each.name) for each in box.abilities if each.hero == member.hero]:
            hero = hero_text(member.hero)
            yield tr("Only {hero} has {abilities}.", hero=hero, abilities=listing(own))


def _tokens(box: Box, member: Member) -> Counter[str]:
    return Counter(dict(zip(POWERS, supply_for(box, member.team).tokens, strict=True)))


def _never_shown(box: Box, member: Member) -> Counter[str]:
    faces = {face for die in box[f"heroes.{member.hero}.dice"] for face in die}
    tokens = _tokens(box, member).items()
    return Counter({power: count for power, count in tokens if count and power not in faces})


def _own_pieces(box: Box, hero: str) -> tuple[int, int]:
    """The tokens and the cards of its own power. A new hero has none."""
    if hero not in HEROES:
        return 0, 0
    power = box[f"heroes.{hero}.power"]
    return box[f"tokens.{power}"], box[f"cards.{power}"]
