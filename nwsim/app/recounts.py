"""A real table may show more of a card or a token than the box was guessed to have."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

import msgspec

from nwsim.box.components import POWERS
from nwsim.box.contents import Box, supply_for
from nwsim.box.stored import StoredBox
from nwsim.engine import state
from nwsim.engine.positions import GameState

_ENTERED = {state.DRAWING: "drew", state.BURNING: "burned", state.SHOWING_TOKEN: "token"}


class Recount(msgspec.Struct):
    """One piece changes its kind, so that the pile stays as high as it was."""

    more: str  # a key of the box
    fewer: str  # empty if no other guess has one to spare
    stop: int = -1  # which of people's choices brought it; -1 is the position


def is_guess(box: Box, key: str) -> bool:
    return any(f"{key}.".startswith(f"{assumed}.") for assumed in box.assumed)


def in_play(box: Box, heroes: Iterable[str]) -> Counter[str]:
    """The cards and tokens by their keys, without the power of an absent hero."""
    supply = supply_for(box, list(heroes))
    keys = [*(f"cards.{card}" for card in box.cards), *(f"tokens.{power}" for power in POWERS)]
    counts = zip(keys, (*supply.cards, *supply.tokens), strict=True)
    return Counter({key: count for key, count in counts if count == box[key]})


def recount_for(box: Box, key: str, unseen: Mapping[str, int], stop: int = -1) -> Recount:
    table = key.partition(".")[0]
    spare = [k for k, n in unseen.items() if n > 0 and k.startswith(table) and is_guess(box, k)]
    return Recount(key, max(spare, key=unseen.__getitem__, default=""), stop)


def recounted(box: Box, recount: Recount, by: int = 1) -> Box:
    changes = {recount.more: by, recount.fewer: -by}
    values = {key: box[key] + change for key, change in changes.items() if key}
    return StoredBox.of(replace(box, values={**box.values, **values})).opened()


def surprises_in(position: GameState, stop: int) -> dict[str, Recount]:
    """What luck cannot bring here only because of a guess, by the words of the move."""
    game, box = position.game, position.kit.box
    if game.phase not in _ENTERED:
        return {}
    is_token = game.phase == state.SHOWING_TOKEN
    table, names = ("tokens", POWERS) if is_token else ("cards", box.cards)
    counts = (game.unseen_tokens if is_token else game.pile).tolist()
    unseen = {f"{table}.{name}": count for name, count in zip(names, counts, strict=False)}
    playing = in_play(box, position.kit.heroes)
    return {
        f"{_ENTERED[game.phase]} {name}": recount_for(box, key, unseen, stop)
        for name, key in zip(names, unseen, strict=True)
        if not unseen[key] and key in playing and is_guess(box, key)
    }
