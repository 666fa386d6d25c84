"""What lies on the table, by name: a view of the engine's state."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from nwsim.box.components import POWERS
from nwsim.engine.positions import Kit
from nwsim.engine.state import SET_UP, Game
from nwsim.jit import Ints, each, words_of


class Pieces:
    def __init__(self, kit: Kit, game: Game) -> None:
        self.box, self.board, self._heroes, self.game = kit.box, kit.board, kit.heroes, game
        self._kit = kit
        self.turn, self.pile, self.is_set_up = game.turns, game.pile_size, game.moment == SET_UP

    def __reduce__(self) -> Any:
        return _from_words, (self._kit, words_of(self.game))

    @cached_property
    def active(self) -> str:
        return self._heroes[self.game.active] if self.turn else ""  # nobody, at set-up

    @cached_property
    def spaces(self) -> dict[str, int]:
        return dict(zip(self._heroes, self.game.position.tolist(), strict=True))

    @cached_property
    def lives(self) -> dict[str, int]:
        return dict(zip(self._heroes, self.game.lives.tolist(), strict=True))

    @cached_property
    def hands(self) -> dict[str, list[str]]:
        return {
            hero: _listed(self.box.cards, self.game.hands[n]) for n, hero in enumerate(self._heroes)
        }

    @cached_property
    def face_down(self) -> set[str]:
        return {self.board.locations[location] for location in each(self.game.face_down)}

    @cached_property
    def monsters(self) -> dict[str, list[str]]:
        """The tokens left, by location."""
        showing, names = each(self.game.face_up), self.board.locations
        return {names[at]: _listed(POWERS, self.game.tokens[at]) for at in showing}

    @cached_property
    def kinds(self) -> dict[str, str]:
        """Of the monsters that have one, by location."""
        kinds = zip(self.board.locations, self.game.kind_at.tolist(), strict=False)
        return {name: self.box.monster_kinds[kind - 1] for name, kind in kinds if kind}

    @cached_property
    def tiles(self) -> dict[str, tuple[str, ...]]:
        board, turns = self.board, self.game.tile_turn.tolist()
        return {name: board.tile_turns[n][turns[n]] for n, name in enumerate(board.crossroads)}


def _from_words(kit: Kit, words: Ints) -> Pieces:
    return Pieces(kit, Game(words.copy()))


def _listed(names: Sequence[str], counts: Ints) -> list[str]:
    return [name for name, count in zip(names, counts.tolist(), strict=False) for _ in range(count)]
